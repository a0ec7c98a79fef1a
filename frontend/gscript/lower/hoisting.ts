// A nested function is visible in all of its block, while a Go closure exists only once it is made. This decides where
// in the block each is made: where it is written, or else just before the first statement that may reach it. Only
// what that forces is declared ahead of its value, since such a variable must be captured by reference.

import type { Block, FunctionDef } from "../typed.ts";
import type { Entity } from "../types.ts";

export interface Hoisting {
  /** By the index of a statement: the functions to make before it, in order. */
  readonly functions: ReadonlyMap<number, readonly FunctionDef[]>;
  /** The variables and functions that are captured before they get their values. */
  readonly early: ReadonlySet<Entity>;
}

export function planHoisting({ stmts, mentions }: Block): Hoisting {
  const unplaced = new Map<Entity, { fn: FunctionDef; uses: ReadonlySet<Entity> }>();
  const undeclared = new Set<Entity>();
  stmts.forEach((stmt, i) => {
    if (stmt.kind === "Function") unplaced.set(stmt.entity, { fn: stmt, uses: mentions[i] });
    if (stmt.kind === "Function" || stmt.kind === "Variable") undeclared.add(stmt.entity);
  });
  const functions = new Map<number, FunctionDef[]>();
  const early = new Set<Entity>();

  /** Depth first, so that a function comes after those that it uses unless they use it too. */
  const place = (roots: Iterable<Entity>): FunctionDef[] => {
    const placed: FunctionDef[] = [];
    const path: { fn: FunctionDef | null; rest: Iterator<Entity> }[] = [{ fn: null, rest: roots[Symbol.iterator]() }];
    while (path.length > 0) {
      const { fn, rest } = path[path.length - 1];
      const next = rest.next();
      if (next.done) {
        path.pop();
        if (fn === null) continue;
        placed.push(fn);
        undeclared.delete(fn.entity);
        continue;
      }
      const found = unplaced.get(next.value);
      unplaced.delete(next.value);
      if (found !== undefined) path.push({ fn: found.fn, rest: found.uses.values() });
      else if (undeclared.has(next.value)) early.add(next.value);
    }
    return placed;
  };

  stmts.forEach((stmt, i) => {
    if (unplaced.size > 0) functions.set(i, place(stmt.kind === "Function" ? [stmt.entity] : mentions[i]));
    if (stmt.kind === "Variable") undeclared.delete(stmt.entity);
  });
  return { functions, early };
}

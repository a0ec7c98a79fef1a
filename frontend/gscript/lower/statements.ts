// Lowers statements. A nested function becomes a function literal in a variable of its name, so it is captured,
// rewritten and called exactly as a Go closure is.

import type * as go from "../../syntax/ast.ts";
import * as node from "../../syntax/parser/nodes.ts";
import type { Block, For, FunctionDef, If, Stmt } from "../typed.ts";
import { type Entity, voidType } from "../types.ts";
import { assign, call, define, discard, type Emitter, ifStmt, select, stringLiteral } from "./emitter.ts";
import { lowerEffect, lowerExpr } from "./expressions.ts";
import { planHoisting } from "./hoisting.ts";

const nameOf = ({ pos, goName }: Entity): go.Ident => node.ident(pos, goName);

export function lowerFunction(e: Emitter, { pos, entity, params, body }: FunctionDef): [go.FuncTypeExpr, go.BlockStmt] {
  const { type } = entity;
  if (type.kind !== "func") throw new Error(`${entity.name} is no function`);
  const stmts = [...lowerBlock(e, body).stmts];
  // The end is known to be out of reach, but Go's rule for that is narrower.
  if (type.result !== voidType && stmts.at(-1)?.kind !== "Return") {
    stmts.push(node.exprStmt(call(body.end, node.ident(body.end, "panic"), [stringLiteral(body.end, "unreachable")])));
  }
  return [e.signature(pos, type, params), node.blockStmt(body.pos, stmts, body.end)];
}

const closure = (e: Emitter, fn: FunctionDef): go.Expr => node.funcLit(fn.pos, ...lowerFunction(e, fn));

function lowerBlock(e: Emitter, block: Block): go.BlockStmt {
  const { functions, early } = planHoisting(block);
  const [stmts] = e.collect(() => {
    for (const entity of early) {
      if (entity.shadows) e.names.distinguish(entity);
      e.emit(node.declStmt(entity.pos, [e.variable(entity)]));
      e.emit(discard(nameOf(entity)));
    }
    const give = (entity: Entity, value: go.Expr): void => {
      if (early.has(entity)) e.emit(assign(entity.pos, nameOf(entity), value));
      else declare(e, entity, value);
    };
    block.stmts.forEach((stmt, i) => {
      for (const fn of functions.get(i) ?? []) give(fn.entity, closure(e, fn));
      if (stmt.kind === "Variable" && stmt.value !== null) give(stmt.entity, lowerExpr(e, stmt.value));
      else if (stmt.kind !== "Variable" || !early.has(stmt.entity)) lowerStatement(e, stmt);
    });
  });
  return node.blockStmt(block.pos, stmts, block.end);
}

/** Go wants every variable used. */
function declare(e: Emitter, entity: Entity, value: go.Expr | null): void {
  const { pos, goName } = entity;
  e.emit(value === null ? node.declStmt(pos, [e.variable(entity)]) : define(pos, goName, value));
  e.emit(discard(nameOf(entity)));
}

export function lowerStatement(e: Emitter, stmt: Stmt): void {
  const { pos } = stmt;
  switch (stmt.kind) {
    case "Function": // Its block places it.
      break;
    case "Variable":
      declare(e, stmt.entity, stmt.value && lowerExpr(e, stmt.value));
      break;
    case "Allocate": {
      const { receiver } = stmt;
      if (receiver.type.kind !== "class") throw new Error("a receiver is an object");
      declare(e, receiver, call(pos, node.ident(pos, "new"), [e.name(pos, receiver.type)]));
      for (const fn of stmt.closures)
        e.emit(assign(pos, select(pos, nameOf(receiver), fn.entity.goName), closure(e, fn)));
      break;
    }
    case "Expr":
      lowerEffect(e, stmt.x);
      break;
    case "Block":
      e.emit(lowerBlock(e, stmt));
      break;
    case "If":
      lowerIf(e, stmt);
      break;
    case "For":
      e.emit(node.blockStmt(pos, e.collect(() => lowerFor(e, stmt))[0], stmt.body.end));
      break;
    case "Branch":
      e.emit(node.branchStmt(pos, stmt.keyword, null));
      break;
    case "Return":
      e.emit(node.returnStmt(pos, stmt.value === null ? [] : [lowerExpr(e, stmt.value)]));
      break;
  }
}

function lowerIf(e: Emitter, { arms, otherwise }: If): void {
  const lowered = arms.map(({ cond, body }) => [...e.collect(() => lowerExpr(e, cond)), lowerBlock(e, body)] as const);
  let rest: go.IfStmt["otherwise"] = otherwise && lowerBlock(e, otherwise);
  for (const [before, cond, body] of lowered.reverse()) {
    const arm = node.ifStmt({ pos: cond.pos, init: null, cond, body }, rest);
    rest = before.length === 0 ? arm : node.blockStmt(cond.pos, [...before, arm], body.end);
  }
  if (rest !== null) e.emit(rest);
}

/**
 * The header's variables are declared before the loop, which takes copies of them to have its own in each iteration.
 * A condition or update that is more than Go's header can hold goes to the start of the body.
 */
function lowerFor(e: Emitter, { pos, init, cond, update, body }: For): void {
  for (const stmt of init) lowerStatement(e, stmt);
  const variables = init.flatMap((stmt) => (stmt.kind === "Variable" ? [stmt.entity] : []));
  const names = variables.map(nameOf);
  const values: go.Expr[] = variables.map(nameOf);
  const start = variables.map((entity) => discard(nameOf(entity)));

  const [steps] = e.collect(() => {
    for (const x of update) lowerEffect(e, x);
  });
  let post: go.Stmt | null = steps[0] ?? null;
  if (steps.length > 1) {
    const again = e.names.fresh("");
    names.push(node.ident(pos, again));
    values.push(node.ident(pos, "false"));
    post = assign(pos, node.ident(pos, again), node.ident(pos, "true"));
    start.push(ifStmt(node.ident(pos, again), steps));
  }

  const [before, test] = e.collect(() => cond && lowerExpr(e, cond));
  const inBody = test !== null && (before.length > 0 || steps.length > 1);
  const exit = inBody ? [ifStmt(node.unary(pos, "!", test), [node.branchStmt(pos, "break", null)])] : [];
  const stmts = [...start, ...before, ...exit, lowerBlock(e, body)];
  const header = names.length === 0 ? null : node.assignStmt(pos, names, values, true);
  e.emit(node.forStmt(pos, header, inBody ? null : test, post, node.blockStmt(body.pos, stmts, body.end)));
}

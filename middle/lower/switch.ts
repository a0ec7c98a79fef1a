// Switches. Constant integer cases are found by ranges, masks, a jump table or a binary search, and constant strings first by length.

import { toInt } from "../../frontend/constant/index.ts";
import type { Expr, Stmt, SwitchStmt } from "../../frontend/syntax/ast.ts";
import { isInteger, isInterface, isSigned, isString } from "../metadata/kinds.ts";
import { type Block, Exit, type Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import { compareWith } from "./arithmetic.ts";
import { transientValue } from "./borrowing.ts";
import type { Builder, Operand } from "./builder.ts";
import { toInt64 } from "./convert.ts";
import { boolOperand, branchOn, evaluate } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { hoist } from "./order.ts";
import { lowerStatement, lowerStatements } from "./stmt.ts";

interface IntegerCase {
  readonly value: bigint;
  readonly target: Block;
}

const mostComparedInTurn = 3;
const fewestForTable = 6;
/** A table may have this many entries for each case, and more if that makes at most 256. */
const sparsestTable = { any: 4, short: 12 };

/** Up to this many targets are told apart by a mask each, if all their cases fit in a word. */
const mostMasks = 2;

/** The index is known to be in range. */
export function jumpThroughTable(b: Builder, index: Value, entries: readonly Block[]): void {
  const numbers = new Map([...new Set(entries)].map((target, i) => [target, i]));
  if (numbers.size === 1) return b.jump(entries[0]);
  b.end(Exit.Switch, [index], [...numbers.keys()]);
  b.block.table = entries.map((target) => numbers.get(target) ?? 0);
}

/** The stretches of consecutive values that have one target. */
function runsOf(cases: readonly IntegerCase[]): IntegerCase[][] {
  const runs: IntegerCase[][] = [];
  for (const [at, { value, target }] of cases.entries()) {
    if (at === 0 || cases[at - 1].target !== target || cases[at - 1].value !== value - 1n) runs.push([]);
    runs[runs.length - 1].push(cases[at]);
  }
  return runs;
}

/** `cases` ascend. */
function dispatch(b: Builder, x: Value, signed: boolean, cases: readonly IntegerCase[], otherwise: Block): void {
  const runs = runsOf(cases);
  if (runs.length <= mostComparedInTurn) {
    for (const { 0: first, length } of runs) {
      const differs =
        length === 1
          ? b.test(Op.Ne, x, b.int(first.value))
          : b.test(Op.LeU, b.int(length), b.op(Op.Sub, x, b.int(first.value)));
      b.require(differs, first.target);
    }
    b.jump(otherwise);
    return;
  }
  const least = cases[0].value;
  const span = cases[cases.length - 1].value - least + 1n;
  const targets = new Set(cases.map(({ target }) => target));
  if (span <= 64n && targets.size <= mostMasks) {
    const index = b.op(Op.Sub, x, b.int(least));
    b.require(b.test(Op.LtU, index, b.int(span)), otherwise);
    for (const own of targets) {
      const mask = cases.reduce(
        (bits, { value, target }) => (target === own ? bits | (1n << (value - least)) : bits),
        0n,
      );
      b.require(b.test(Op.Eq, b.op(Op.And, b.op(Op.ShrU, b.int(mask), index), b.int(1)), b.int(0)), own);
    }
    b.jump(otherwise);
    return;
  }
  if (
    cases.length >= fewestForTable &&
    span <= Math.max(cases.length * sparsestTable.any, Math.min(cases.length * sparsestTable.short, 256))
  ) {
    const index = b.op(Op.Sub, x, b.int(least));
    b.require(b.test(Op.LtU, index, b.int(span)), otherwise, span <= 2 * cases.length ? 1 : 0);
    const byIndex = new Map(cases.map(({ value, target }) => [Number(value - least), target]));
    const entries = Array.from({ length: Number(span) }, (_, i) => byIndex.get(i) ?? otherwise);
    jumpThroughTable(b, index, entries);
    return;
  }
  const middle = cases.indexOf(runs[runs.length >> 1][0]);
  const upper = b.newBlock();
  b.require(b.test(signed ? Op.LtS : Op.LtU, x, b.int(cases[middle].value)), upper);
  dispatch(b, x, signed, cases.slice(0, middle), otherwise);
  b.enter(upper);
  dispatch(b, x, signed, cases.slice(middle), otherwise);
}

const ascending = (a: IntegerCase, b: IntegerCase) => (a.value < b.value ? -1 : 1);

interface Case {
  readonly expr: Expr;
  readonly target: Block;
}

function compareInTurn(f: Frame, tag: Operand | null, cases: readonly Case[], otherwise: Block): void {
  const { b } = f;
  for (const { expr, target } of cases) {
    const next = b.newBlock();
    if (tag === null && !isInterfaceTyped(f, expr)) branchOn(f, expr, target, next);
    else {
      hoist(f, expr);
      b.branch(compareWith(f, "==", tag ?? boolOperand(b.bool(true)), expr, expr.pos), target, next);
    }
    b.enter(next);
  }
  b.jump(otherwise);
}

const isInterfaceTyped = (f: Frame, expr: Expr) => isInterface(f.typeOf(expr));

function selectCase(f: Frame, tag: Operand | null, cases: readonly Case[], otherwise: Block): void {
  const { b } = f;
  const searchable = tag !== null && (isInteger(tag.type) || isString(tag.type)) && cases.length > mostComparedInTurn;
  if (!searchable || cases.some(({ expr }) => expr.value === null)) return compareInTurn(f, tag, cases, otherwise);
  const groups = new Map<bigint, Case[]>();
  for (const each of cases) {
    const { value } = each.expr;
    const key = value?.kind === "string" ? BigInt(value.value.length) : ((value && toInt(value)) ?? 0n);
    groups.get(key)?.push(each) ?? groups.set(key, [each]);
  }
  const ofStrings = isString(tag.type);
  const keyed = [...groups].map(([value, group]) => ({
    value,
    group,
    target: ofStrings ? b.newBlock() : group[0].target,
  }));
  dispatch(b, ofStrings ? tag.parts[1] : toInt64(b, tag), isSigned(tag.type), keyed.sort(ascending), otherwise);
  if (ofStrings) {
    for (const { group, target } of keyed) {
      b.enter(target);
      compareInTurn(f, tag, group, otherwise);
    }
  }
}

function fallsThrough(body: readonly Stmt[]): boolean {
  let last: Stmt | undefined = body.findLast((stmt) => stmt.kind !== "Empty");
  while (last?.kind === "Labeled") last = last.stmt;
  return last?.kind === "Branch" && last.keyword === "fallthrough";
}

export function lowerSwitch(f: Frame, stmt: SwitchStmt): void {
  const { b } = f;
  lowerStatement(f, stmt.init);
  const bodies = stmt.clauses.map(() => b.newBlock());
  const done = b.newBlock();
  const cases = stmt.clauses.flatMap((clause, i) => (clause.cases ?? []).map((expr) => ({ expr, target: bodies[i] })));
  if (stmt.tag !== null) hoist(f, stmt.tag);
  const read = cases.every(({ expr }) => expr.value !== null) ? transientValue : evaluate;
  const tag = stmt.tag === null ? null : b.snapshot(read(f, stmt.tag));
  selectCase(f, tag, cases, bodies[stmt.clauses.findIndex((clause) => clause.cases === null)] ?? done);
  f.targets.set(stmt, { break: done, continue: null });
  stmt.clauses.forEach(({ body }, i) => {
    b.enter(bodies[i]);
    lowerStatements(f, body);
    b.jump(fallsThrough(body) ? bodies[i + 1] : done);
  });
  b.enter(done);
}

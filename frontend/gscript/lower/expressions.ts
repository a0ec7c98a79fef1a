// Lowers expressions, keeping GScript's order. Go runs a statement's calls first and reads its variables afterwards,
// and has no assignment inside an expression. So an operand goes into a temporary whenever a later one calls
// something or needs statements of its own.

import type * as go from "../../syntax/ast.ts";
import * as node from "../../syntax/parser/nodes.ts";
import type { Pos } from "../../syntax/source.ts";
import type { Assignment, Expr, Operation } from "../typed.ts";
import { nilType, voidType } from "../types.ts";
import { assign, discard, type Emitter, ifStmt } from "./emitter.ts";
import { applyOperator, type Value } from "./operations.ts";

/** A longer run of operators is cut into statements, so that later stages need not recurse along it. */
const longestRun = 100;

const fixed = (pos: Pos, name: string): Value => ({ expr: node.ident(pos, name), nature: "fixed" });

const keep = (e: Emitter, value: Value): Value =>
  value.nature === "constant" || value.nature === "fixed" ? value : fixed(value.expr.pos, e.temporary(value.expr));

/** Emits whatever must run first, and gives an expression that must be the next thing evaluated. */
export const lowerExpr = (e: Emitter, x: Expr): go.Expr => lowerValue(e, x).expr;

export function lowerEffect(e: Emitter, x: Expr): void {
  if (x.kind === "Assignment") e.emit(assign(x.pos, ...lowerSides(e, x)));
  else if (x.type === voidType) e.emit(node.exprStmt(lowerExpr(e, x)));
  else if (x.type !== nilType) e.emit(discard(lowerExpr(e, x)));
}

function lowerValue(e: Emitter, x: Expr): Value {
  const run: Operation[] = [];
  let first = x;
  while (first.kind === "Operation" && first.operands.length > 0 && !e.targets.has(first)) {
    run.push(first);
    first = first.operands[0];
  }
  let value = lowerLeaf(e, first);
  for (const [i, operation] of run.reverse().entries()) {
    if (i % longestRun === longestRun - 1) value = keep(e, value);
    const { operator, operands } = operation;
    if (operator.op === "logical") value = lowerLogical(e, operation, operator.symbol, value);
    else value = applyOperator(e, operation, lowerInOrder(e, [value], operands.slice(1)));
  }
  return value;
}

function lowerLeaf(e: Emitter, x: Expr): Value {
  const readTarget = e.targets.get(x);
  if (readTarget !== undefined) return { expr: readTarget(), nature: "reads" };
  switch (x.kind) {
    case "Literal":
      return { expr: e.literal(x), nature: x.value === null ? "fixed" : "constant" };
    case "Reference":
      return { expr: e.name(x.pos, x.entity), nature: x.entity.kind === "variable" ? "reads" : "fixed" };
    case "Operation":
      return applyOperator(e, x, []);
    case "Assignment": {
      const [target, value] = lowerSides(e, x, true);
      const stored = e.temporary(value);
      e.emit(assign(x.pos, target, node.ident(x.pos, stored)));
      return fixed(x.pos, stored);
    }
  }
}

/** Adds the values of `rest` to those of the operands before them. */
function lowerInOrder(e: Emitter, values: Value[], rest: readonly Expr[]): Value[] {
  let kept = 0;
  for (const operand of rest) {
    const [before, value] = e.collect(() => lowerValue(e, operand));
    if (before.length > 0 || value.nature === "calls") {
      for (; kept < values.length; kept++) values[kept] = keep(e, values[kept]);
    }
    e.emitAll(before);
    values.push(value);
  }
  return values;
}

function lowerLogical(e: Emitter, { pos, operands }: Operation, op: "&&" | "||", left: Value): Value {
  const [before, right] = e.collect(() => lowerValue(e, operands[1]));
  if (before.length === 0) {
    const calls = left.nature === "calls" || right.nature === "calls";
    return { expr: node.binary(pos, op, left.expr, right.expr), nature: calls ? "calls" : "reads" };
  }
  const result = e.temporary(left.expr);
  const undecided = op === "&&" ? node.ident(pos, result) : node.unary(pos, "!", node.ident(pos, result));
  e.emit(ifStmt(undecided, [...before, assign(pos, node.ident(pos, result), right.expr)]));
  return fixed(pos, result);
}

/** The two sides of a Go assignment. With `valueFirst`, the right may be evaluated before the left. */
function lowerSides(e: Emitter, { target, value, updates }: Assignment, valueFirst = false): [go.Expr, go.Expr] {
  if (target.kind === "Reference") return [e.name(target.pos, target.entity), lowerExpr(e, value)];
  if (!updates && !valueFirst) {
    const values = lowerInOrder(e, [], [...target.operands, value]);
    return [applyOperator(e, target, values.slice(0, -1)).expr, values[values.length - 1].expr];
  }
  const names = target.operands.map((operand) => e.temporary(lowerExpr(e, operand)));
  const operands = () => names.map((name) => fixed(target.pos, name));
  const place = () => applyOperator(e, target, operands()).expr;
  e.targets.set(target, place);
  return [place(), lowerExpr(e, value)];
}

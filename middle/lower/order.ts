// gc's order of evaluation: a statement's calls, receives and a few other operations run first, from left to right,
// and its plain variables are read afterwards. `hoist` runs the first kind and keeps their values for `readValue`.

import type { Expr } from "../../frontend/ast.ts";
import { under } from "../../frontend/type-ops.ts";
import { forEachOperand, isLogical } from "../closures/operands.ts";
import { isString } from "../types/kinds.ts";
import { readValue, readValues } from "./expr.ts";
import type { Frame } from "./frame.ts";

function runsEarly(f: Frame, expr: Expr): boolean {
  switch (expr.kind) {
    case "Call":
      return !expr.fun.isType || (isString(f.typeOf(expr.args[0])) && under(f.typeOf(expr)).kind === "slice");
    case "Unary":
      return expr.op === "<-";
    case "Binary":
      return isLogical(expr);
    case "CompositeLit":
      return under(f.typeOf(expr)).kind === "map";
    default:
      return expr.kind === "Slice" || expr.kind === "Assert";
  }
}

export function hoist(f: Frame, expr: Expr): void {
  if (expr.isType || expr.value !== null || expr.kind === "Ident" || f.hoisted.has(expr)) return;
  if (runsEarly(f, expr)) f.hoisted.set(expr, readValues(f, expr));
  else hoistOperands(f, expr);
}

export function hoistOperands(f: Frame, expr: Expr): void {
  forEachOperand(expr, (operand) => hoist(f, operand));
}

/** Reads the expression now, for every later use. */
export function pin(f: Frame, expr: Expr): void {
  if (expr.value === null) f.hoisted.set(expr, [f.b.snapshot(readValue(f, expr))]);
}

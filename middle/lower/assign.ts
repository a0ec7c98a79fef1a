// Assignments and declarations. As the specification says, the operands on the left and the values on the right
// are evaluated first, and the variables then change from left to right.

import { builtinName, type CallExpr, type Expr, type UpdateStmt, unparen } from "../../frontend/ast.ts";
import { makeInt } from "../../frontend/constant.ts";
import { declaredBy } from "../closures/captures.ts";
import type { Value } from "../ssa/ir.ts";
import { elemOf, isArray, isPointer, underAs } from "../types/kinds.ts";
import { binaryOperation } from "./arithmetic.ts";
import { isBlock, type Operand, type Place } from "./builder.ts";
import { receive } from "./channels.ts";
import { fill, fillableLiteral } from "./composite.ts";
import { constantOperand } from "./constants.ts";
import { boolOperand, evaluate, locate, readValue, readValues, valueAs } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { coerce, tryAssertType } from "./interfaces.ts";
import { insert, isMapIndex, lookUp } from "./maps.ts";
import { hoist, hoistOperands, pin } from "./order.ts";
import { inMemory } from "./places.ts";
import { appendValues } from "./slices.ts";

export const isBlank = (expr: Expr): boolean => {
  const inner = unparen(expr);
  return inner.kind === "Ident" && inner.name === "_";
};

function targetPlace(f: Frame, expr: Expr): Place {
  const target = unparen(expr);
  if (target.kind !== "Index" || !isMapIndex(f, target)) return inMemory(f.b, locate(f, target));
  const map = readValue(f, target.x);
  const key = valueAs(f, target.indices[0], underAs(map.type, "map").key);
  f.b.at(target.pos);
  return insert(f.b, map, key);
}

function assignOne(f: Frame, target: Expr, value: Operand): void {
  const { b } = f;
  if (isBlank(target)) return;
  const declared = declaredBy(target);
  if (declared !== null) {
    const variable = f.variableOf(declared);
    f.declare(variable, coerce(b, value, variable.type));
    return;
  }
  const coerced = coerce(b, value, f.typeOf(target));
  // Inserting may move the entries, and the value may be part of one.
  const settled = isMapIndex(f, target) ? b.snapshot(coerced) : coerced;
  b.store(targetPlace(f, target), settled);
}

/** Reads the pointers and indexes that say which variable the target is. */
function pinOperands(f: Frame, expr: Expr): void {
  const target = unparen(expr);
  if (target.kind === "Unary") pin(f, target.x);
  if (target.kind !== "Index" && (target.kind !== "Selector" || target.selection === null)) return;
  const outer = f.typeOf(target.x);
  if (target.kind === "Index" ? isArray(outer) : !isPointer(outer)) pinOperands(f, target.x);
  else pin(f, target.x);
  if (target.kind === "Index") pin(f, target.indices[0]);
}

/** `early` runs the calls on the right side. Extra values are dropped. */
export function assignValues(f: Frame, lhs: readonly Expr[], read: () => readonly Operand[], early = () => {}): void {
  for (const target of lhs) hoist(f, target);
  early();
  if (lhs.length > 1) for (const target of lhs) pinOperands(f, target);
  const values = read().slice(0, lhs.length);
  const settled = lhs.length > 1 ? values.map((value) => f.b.snapshot(value)) : values;
  for (const [i, target] of lhs.entries()) assignOne(f, target, settled[i]);
}

function commaOk(f: Frame, expr: Expr): Operand[] {
  const { b } = f;
  const pair = ([value, ok]: [Operand, Value]) => [value, boolOperand(ok)];
  if (expr.kind === "Index") {
    const [place, found] = lookUp(f, expr, true);
    return pair([b.load(place), found]);
  }
  if (expr.kind !== "Unary" && expr.kind !== "Assert") throw new Error(`a ${expr.kind} has only one value`);
  const x = evaluate(f, expr.x);
  b.at(expr.pos);
  return pair(expr.kind === "Unary" ? receive(b, x) : tryAssertType(b, x, f.typeOf(expr)));
}

/** Whether two expressions are the same variable, field or indirection, with nothing in them to run. */
function isSameVariable(a: Expr, b: Expr): boolean {
  if (a.kind === "Ident") return b.kind === "Ident" && a.obj === b.obj && a.obj?.kind === "var";
  if (a.kind === "Unary") return b.kind === "Unary" && a.op === "*" && b.op === "*" && isSameVariable(a.x, b.x);
  return a.kind === "Selector" && b.kind === "Selector" && a.name.name === b.name.name && isSameVariable(a.x, b.x);
}

function appendsInPlace(target: Expr, call: CallExpr): boolean {
  const isLocal = target.kind === "Ident" && target.obj?.kind === "var" && target.obj.role !== "global";
  return builtinName(call) === "append" && !call.spread && !isLocal && isSameVariable(target, call.args[0]);
}

export function lowerAssignment(f: Frame, lhs: readonly Expr[], rhs: readonly Expr[]): void {
  const first = unparen(rhs[0]);
  if (lhs.length > rhs.length && first.kind !== "Call") {
    assignValues(
      f,
      lhs,
      () => commaOk(f, first),
      () => hoistOperands(f, first),
    );
    return;
  }
  if (lhs.length === 1 && first.kind === "Call" && appendsInPlace(lhs[0], first)) {
    hoistOperands(f, first);
    const home = targetPlace(f, lhs[0]);
    const values = first.args.slice(1).map((arg) => valueAs(f, arg, elemOf(home.type)));
    f.b.at(first.pos);
    appendValues(f.b, f.b.load(home), values, home);
    return;
  }
  const declared = lhs.length === 1 ? declaredBy(lhs[0]) : null;
  const variable = declared === null ? null : f.variableOf(declared);
  const literal = variable !== null && isBlock(variable.type) ? fillableLiteral(f, first, variable.type) : null;
  const hoistValues = () => {
    for (const expr of rhs) hoist(f, expr);
  };
  if (variable === null || literal === null) {
    assignValues(f, lhs, () => rhs.flatMap((expr) => readValues(f, expr)), hoistValues);
    return;
  }
  hoistValues();
  fill(f, f.declare(variable, null), literal);
}

export function lowerUpdate(f: Frame, { op, x, y, pos }: UpdateStmt): void {
  const { b } = f;
  hoist(f, x);
  const operand = y === null ? constantOperand(b, makeInt(1n), f.typeOf(x)) : evaluate(f, y);
  const update = (old: Operand) => {
    b.at(pos);
    return binaryOperation(b, op, old, operand);
  };
  // An operation that may panic must not leave a new entry in the map.
  if (isMapIndex(f, x) && ["/", "%", "<<", ">>"].includes(op)) {
    pinOperands(f, x);
    assignOne(f, x, update(readValue(f, x)));
    return;
  }
  const place = targetPlace(f, x);
  b.store(place, update(b.load(place)));
}

/** Evaluates an expression that gives `count` variables their values. */
export function valuesOfAssignment(f: Frame, count: number, expr: Expr): readonly Operand[] {
  const inner = unparen(expr);
  const isCommaOk = count > 1 && inner.kind !== "Call";
  if (isCommaOk) hoistOperands(f, inner);
  else hoist(f, expr);
  return isCommaOk ? commaOk(f, inner) : readValues(f, expr);
}

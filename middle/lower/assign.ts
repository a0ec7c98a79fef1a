// Assignments and declarations. As the specification says, the operands on the left and the values on the right
// are evaluated first, and the variables then change from left to right.

import { makeInt } from "../../frontend/constant/index.ts";
import { type Expr, type UpdateStmt, unparen } from "../../frontend/syntax/ast.ts";
import type { Type } from "../../frontend/types/model.ts";
import { declaredBy } from "../closures/captures.ts";
import { isArray, isPointer, underAs } from "../metadata/kinds.ts";
import type { Value } from "../ssa/ir.ts";
import { appendsInPlace, lowerAppendInPlace } from "./append.ts";
import { binaryOperation } from "./arithmetic.ts";
import { keepInLoop } from "./benchmark-loops.ts";
import { borrowKey } from "./borrowing.ts";
import { isBlock, type Operand, type Place } from "./builder.ts";
import { receive } from "./channels.ts";
import { fill, fillableLiteral, isLiteral } from "./composite.ts";
import { constantOperand } from "./constants.ts";
import { boolOperand, evaluate, locate, readValue, readValues, valueAs } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { coerce, tryAssertType } from "./interfaces.ts";
import { insert, isMapIndex, lookUp } from "./maps.ts";
import { hoist, hoistOperands, hoistTarget, pin } from "./order.ts";
import { inMemory } from "./places.ts";

export const isBlank = (expr: Expr): boolean => {
  const inner = unparen(expr);
  return inner.kind === "Ident" && inner.name === "_";
};

export function targetPlace(f: Frame, expr: Expr): Place {
  const target = unparen(expr);
  if (target.kind !== "Index" || !isMapIndex(f, target)) return inMemory(f.b, locate(f, target));
  const map = readValue(f, target.x);
  const key = valueAs(f, target.indices[0], underAs(map.type, "map").key);
  f.b.at(target.pos);
  return insert(f.b, map, key);
}

function assignOne(f: Frame, target: Expr, value: Operand): void {
  const { b } = f;
  keepInLoop(f, [value]);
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
  for (const target of lhs) hoistTarget(f, target);
  early();
  if (lhs.length > 1) for (const target of lhs) pinOperands(f, target);
  const values = read().slice(0, lhs.length);
  const settled = lhs.length > 1 ? values.map((value) => f.b.snapshot(value)) : values;
  for (const [i, target] of lhs.entries()) assignOne(f, target, settled[i]);
}

function hoistCommaOk(f: Frame, expr: Expr): void {
  if (expr.kind === "Index") borrowKey(f, expr);
  hoistOperands(f, expr);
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

function targetType(f: Frame, target: Expr): Type | null {
  if (isBlank(target)) return null;
  const declared = declaredBy(target);
  return declared === null ? f.typeOf(target) : f.variableOf(declared).type;
}

export function lowerAssignment(f: Frame, lhs: readonly Expr[], rhs: readonly Expr[]): void {
  const first = unparen(rhs[0]);
  if (lhs.length > rhs.length && first.kind !== "Call") {
    assignValues(
      f,
      lhs,
      () => commaOk(f, first),
      () => hoistCommaOk(f, first),
    );
    return;
  }
  if (lhs.length === 1 && first.kind === "Call" && appendsInPlace(f, lhs[0], first))
    return lowerAppendInPlace(f, lhs[0], first);
  const declared = lhs.length === 1 ? declaredBy(lhs[0]) : null;
  const variable = declared === null ? null : f.variableOf(declared);
  const literal = variable !== null && isBlock(variable.type) ? fillableLiteral(f, first, variable.type) : null;
  const hoistValues = () => {
    for (const [i, expr] of rhs.entries()) hoist(f, expr, targetType(f, lhs[i]));
  };
  if (variable === null || literal === null) {
    const type = lhs.length === 1 && first.kind === "Ident" ? targetType(f, lhs[0]) : null;
    const read = () => (type === null ? rhs.flatMap((expr) => readValues(f, expr)) : [valueAs(f, rhs[0], type)]);
    assignValues(f, lhs, read, hoistValues);
    return;
  }
  hoistValues();
  const place = f.declare(variable, null);
  fill(f, place, literal);
  keepInLoop(f, [f.b.load(place)]);
}

export function lowerUpdate(f: Frame, { op, x, y, pos }: UpdateStmt): void {
  const { b } = f;
  hoistTarget(f, x);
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
  const updated = update(b.load(place));
  keepInLoop(f, [updated]);
  b.store(place, updated);
}

/** Evaluates the initialiser of `count` globals. As in gc, each element of a literal there is a statement of its own. */
export function valuesOfAssignment(f: Frame, count: number, expr: Expr): readonly Operand[] {
  const inner = unparen(expr);
  const isCommaOk = count > 1 && inner.kind !== "Call";
  if (isCommaOk) hoistCommaOk(f, inner);
  else if (!isLiteral(f, inner)) hoist(f, expr);
  return isCommaOk ? commaOk(f, inner) : readValues(f, expr);
}

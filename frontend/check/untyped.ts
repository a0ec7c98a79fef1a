// Untyped values take their type from the context. Until then the tree holds the untyped type; `settle` replaces it,
// in the operands too, which is how the 1 of `var x int64 = 1 << s` becomes an int64.

import {
  bitLength,
  type Constant,
  constantString,
  fromNumber,
  imag,
  makeComplex,
  makeInt,
  real,
  toFloat,
  toFloat32,
  toFloat64,
  toInt,
} from "../constant/index.ts";
import type { BinaryOp, Expr } from "../syntax/ast.ts";
import { basicHas, basicSize, Class, defaultType, isUntyped, joinUntyped } from "../types/basic.ts";
import { BasicKind, type BasicType, type Type } from "../types/model.ts";
import { allBasic, asInterface, everyType, hasNil, isInvalid, under } from "../types/predicates.ts";
import { constant, Mode, Operand } from "./operand.ts";
import { type Scope, say } from "./scope.ts";

/** gc's limit on the size of an untyped integer. */
const integerPrecision = 512;
const longestString = 2 ** 27;

/** By the size in bytes: the least and the greatest. */
const unsignedRanges = Array.from({ length: 9 }, (_, size) => [0n, (1n << BigInt(8 * size)) - 1n]);
const signedRanges = unsignedRanges.map(([, most]) => [-(most >> 1n) - 1n, most >> 1n]);

export function isComparison(op: BinaryOp): boolean {
  return op === "==" || op === "!=" || op === "<" || op === "<=" || op === ">" || op === ">=";
}

function roundFloat(value: Constant, size: number | null): Constant | null {
  const exact = toFloat(value);
  if (exact === null || size === null) return exact;
  const rounded = fromNumber(size === 4 ? toFloat32(exact) : toFloat64(exact));
  return rounded.kind === "unknown" ? null : rounded;
}

/** The value as the type holds it, or null if it is not representable. */
export function represent(value: Constant, type: BasicType): Constant | null {
  if (value.kind === "unknown") return value;
  if (value.kind === "bool") return basicHas(type, Class.Boolean) ? value : null;
  if (value.kind === "string") return basicHas(type, Class.String) ? value : null;
  const size = isUntyped(type) ? null : basicSize(type);
  if (basicHas(type, Class.Integer)) {
    const integer = toInt(value);
    if (integer === null) return null;
    const ranges = basicHas(type, Class.Signed) ? signedRanges : unsignedRanges;
    if (size !== null && (integer < ranges[size][0] || integer > ranges[size][1])) return null;
    return value.kind === "int" ? value : makeInt(integer);
  }
  if (basicHas(type, Class.Float)) return roundFloat(value, size);
  if (!basicHas(type, Class.Complex)) return null;
  const [re, im] = [roundFloat(real(value), size && size / 2), roundFloat(imag(value), size && size / 2)];
  return re === null || im === null ? null : makeComplex(re, im);
}

export function representIn(value: Constant, type: Type): Constant | null {
  const underlying = under(type);
  return underlying.kind === "basic" ? represent(value, underlying) : null;
}

/** Why a constant does not fit a type, as a suffix for messages. */
export function misfit(x: Operand, type: Type): string {
  if (x.value === null || !allBasic(x.type, Class.Numeric) || !allBasic(type, Class.Numeric)) return "";
  const truncated = allBasic(type, Class.Integer) ? toInt(x.value) === null : toFloat(x.value) === null;
  return truncated && !allBasic(type, Class.Complex) ? " (truncated)" : " (overflows)";
}

/** The result of an operation on constants, which must fit its type. */
export function foldedConstant(c: Scope, expr: Expr, type: Type, value: Constant): Operand {
  if (value.kind === "unknown") return c.fail(expr, "constant result is not representable", expr.pos);
  if (value.kind === "int" && isUntyped(type) && bitLength(value.value) > integerPrecision) {
    return c.fail(expr, "constant overflow", expr.pos);
  }
  if (value.kind === "string" && value.value.length > longestString)
    return c.fail(expr, "constant string too long (>128 MiB)");
  const fitted = representIn(value, type);
  if (fitted !== null) return constant(expr, type, fitted);
  return c.fail(expr, say`constant ${constantString(value)} overflows ${type}`);
}

/** Gives an untyped expression its type. */
export function settle(c: Scope, expr: Expr, type: Type): void {
  const old = expr.type;
  if (old === null || !isUntyped(old) || old === type) return;
  if (expr.value !== null) {
    const fitted = type.kind === "typeParam" ? expr.value : representIn(expr.value, type);
    const x = constant(expr, old, expr.value);
    if (fitted === null) c.error(expr, say`cannot use ${x} as ${type} value${misfit(x, type)}`);
    else expr.value = fitted;
  } else if (expr.kind === "Paren" || expr.kind === "Unary") {
    settle(c, expr.x, type);
  } else if (expr.kind === "Binary" && (expr.op === "<<" || expr.op === ">>")) {
    if (isUntyped(type) || allBasic(type, Class.Integer)) settle(c, expr.x, type);
    else c.error(expr.x, say`invalid operation: shifted operand ${expr.x} (type ${type}) must be integer`);
  } else if (expr.kind === "Binary" && !isComparison(expr.op)) {
    settle(c, expr.x, type);
    settle(c, expr.y, type);
  }
  expr.type = type;
}

function fits(x: Operand, type: Type): boolean {
  const underlying = under(type);
  if (underlying.kind !== "basic" || x.type.kind !== "basic") return false;
  if (x.value !== null) return represent(x.value, underlying) !== null;
  return basicHas(underlying, x.type.basic === BasicKind.UntypedBool ? Class.Boolean : Class.Numeric);
}

const fitsAll = (x: Operand, type: Type): boolean => everyType(type, (member) => fits(x, member));

/** Converts an untyped operand implicitly. Null, with nothing reported, if it cannot be. */
export function adopt(c: Scope, x: Operand, target: Type): Operand | null {
  if (x.isInvalid || !isUntyped(x.type) || isInvalid(target)) return x;
  if (x.isNil) return hasNil(target) || target === x.type ? x : null;
  let type: Type | null = target;
  if (isUntyped(target)) type = joinUntyped(x.type, target);
  else if (asInterface(target) !== null) type = defaultType(x.type);
  if (type === null || !(type.kind === "typeParam" ? fitsAll(x, type) : fits(x, type))) return null;
  settle(c, x.expr, type);
  if (x.value === null || type.kind === "typeParam") return new Operand(Mode.Value, x.expr, type);
  return constant(x.expr, type, representIn(x.value, type) ?? x.value);
}

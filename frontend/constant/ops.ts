// Arithmetic and comparison on exact constants. The checker has already matched the operands' types. Numbers of
// different kinds meet at the wider kind, in the order int, float, complex. An operation with no result is unknown.

import type { BinaryOp, ComparisonOp, UnaryOp } from "../syntax/ast.ts";
import type { Fraction } from "./fraction.ts";
import {
  type Constant,
  imag,
  makeBool,
  makeComplex,
  makeFloat,
  makeInt,
  makeString,
  real,
  toFraction,
  toInt,
  unknown,
} from "./value.ts";

/** `unsignedBits` is the width of an unsigned operand, which `^` needs, and otherwise 0. */
export function unaryOp(op: UnaryOp, x: Constant, unsignedBits: number): Constant {
  switch (op) {
    case "+":
      return x;
    case "-":
      return negate(x);
    case "!":
      return x.kind === "bool" ? makeBool(!x.value) : unknown;
    case "^": {
      const value = toInt(x);
      if (value === null) return unknown;
      return makeInt(unsignedBits > 0 ? BigInt.asUintN(unsignedBits, ~value) : ~value);
    }
    default:
      return unknown;
  }
}

function negate(x: Constant): Constant {
  if (x.kind === "int") return makeInt(-x.value);
  if (x.kind === "float") return { kind: "float", num: -x.num, den: x.den };
  return x.kind === "complex" ? makeComplex(negate(x.re), negate(x.im)) : unknown;
}

/** Shifts and comparisons have functions of their own. With `integerDivision`, `/` truncates. */
export function binaryOp(x: Constant, op: BinaryOp, y: Constant, integerDivision: boolean): Constant {
  if (x.kind === "bool" && y.kind === "bool") {
    return op === "&&" ? makeBool(x.value && y.value) : op === "||" ? makeBool(x.value || y.value) : unknown;
  }
  if (x.kind === "string" && y.kind === "string") return op === "+" ? makeString(x.value + y.value) : unknown;
  const bothIntegers = x.kind === "int" && y.kind === "int";
  const onIntegers = op === "/" ? integerDivision : bothIntegers || (op !== "+" && op !== "-" && op !== "*");
  if (onIntegers) {
    const [a, b] = [toInt(x), toInt(y)];
    return a === null || b === null ? unknown : integerOp(a, op, b);
  }
  if (x.kind === "complex" || y.kind === "complex") return complexOp(x, op, y);
  const [a, b] = [toFraction(x), toFraction(y)];
  return a === null || b === null ? unknown : fractionOp(a, op, b);
}

function integerOp(a: bigint, op: BinaryOp, b: bigint): Constant {
  switch (op) {
    case "+":
      return makeInt(a + b);
    case "-":
      return makeInt(a - b);
    case "*":
      return makeInt(a * b);
    case "/":
      return b === 0n ? unknown : makeInt(a / b);
    case "%":
      return b === 0n ? unknown : makeInt(a % b);
    case "&":
      return makeInt(a & b);
    case "|":
      return makeInt(a | b);
    case "^":
      return makeInt(a ^ b);
    case "&^":
      return makeInt(a & ~b);
    default:
      return unknown;
  }
}

function fractionOp(a: Fraction, op: BinaryOp, b: Fraction): Constant {
  switch (op) {
    case "+":
      return makeFloat(a.num * b.den + b.num * a.den, a.den * b.den);
    case "-":
      return makeFloat(a.num * b.den - b.num * a.den, a.den * b.den);
    case "*":
      return makeFloat(a.num * b.num, a.den * b.den);
    case "/":
      return makeFloat(a.num * b.den, a.den * b.num);
    default:
      return unknown;
  }
}

function complexOp(x: Constant, op: BinaryOp, y: Constant): Constant {
  const apply = (left: Constant, operator: BinaryOp, right: Constant) => binaryOp(left, operator, right, false);
  const times = (left: Constant, right: Constant) => apply(left, "*", right);
  const [a, b, c, d] = [real(x), imag(x), real(y), imag(y)];
  if (op === "*") return makeComplex(apply(times(a, c), "-", times(b, d)), apply(times(a, d), "+", times(b, c)));
  if (op !== "/") return makeComplex(apply(a, op, c), apply(b, op, d));
  const norm = apply(times(c, c), "+", times(d, d));
  const scaled = times(x, makeComplex(c, negate(d)));
  return makeComplex(apply(real(scaled), "/", norm), apply(imag(scaled), "/", norm));
}

/** The caller bounds `count`. */
export function shift(x: Constant, op: "<<" | ">>", count: number): Constant {
  const value = toInt(x);
  if (value === null) return unknown;
  return makeInt(op === "<<" ? value << BigInt(count) : value >> BigInt(count));
}

/** False if either operand is unknown. */
export function compare(x: Constant, op: ComparisonOp, y: Constant): boolean {
  if (x.kind === "unknown" || y.kind === "unknown") return false;
  if (x.kind === "int" && y.kind === "int") return holds(x.value, op, y.value);
  if (x.kind === "string" && y.kind === "string") return holds(x.value, op, y.value);
  if (x.kind === "bool" && y.kind === "bool") return holds(x.value, op, y.value);
  if (x.kind === "complex" || y.kind === "complex") {
    return holds(compare(real(x), "==", real(y)) && compare(imag(x), "==", imag(y)), op, true);
  }
  const [a, b] = [toFraction(x), toFraction(y)];
  return a === null || b === null ? op === "!=" : holds(a.num * b.den, op, b.num * a.den);
}

function holds<T extends bigint | string | boolean>(a: T, op: ComparisonOp, b: T): boolean {
  switch (op) {
    case "==":
      return a === b;
    case "!=":
      return a !== b;
    case "<":
      return a < b;
    case "<=":
      return a <= b;
    case ">":
      return a > b;
    case ">=":
      return a >= b;
  }
}

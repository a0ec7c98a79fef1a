// The representation of exact constants: making them, and converting between their kinds and to machine numbers.

import { type Fraction, nearestNumber, normalise } from "./fraction.ts";

export type Constant =
  | { readonly kind: "bool"; readonly value: boolean }
  /** One character for each byte. */
  | { readonly kind: "string"; readonly value: string }
  | { readonly kind: "int"; readonly value: bigint }
  /** A fraction in lowest terms, with a positive denominator. */
  | { readonly kind: "float"; readonly num: bigint; readonly den: bigint }
  | { readonly kind: "complex"; readonly re: Constant; readonly im: Constant }
  /** The result of an operation that was reported as an error. */
  | { readonly kind: "unknown" };

export const unknown: Constant = { kind: "unknown" };

export function makeBool(value: boolean): Constant {
  return { kind: "bool", value };
}

export function makeString(bytes: string): Constant {
  return { kind: "string", value: bytes };
}

export function makeInt(value: bigint): Constant {
  return { kind: "int", value };
}

/** Unknown if `den` is zero or the value overflows. */
export function makeFloat(num: bigint, den: bigint): Constant {
  const fraction = den === 0n ? null : normalise(num, den);
  return fraction === null ? unknown : { kind: "float", num: fraction.num, den: fraction.den };
}

export function makeComplex(re: Constant, im: Constant): Constant {
  return re.kind === "unknown" || im.kind === "unknown" ? unknown : { kind: "complex", re, im };
}

/** The exact value, as a float; unknown for an infinity or NaN. */
export function fromNumber(value: number): Constant {
  if (!Number.isFinite(value)) return unknown;
  let scaled = value;
  let doublings = 0;
  for (; !Number.isInteger(scaled); doublings++) scaled *= 2;
  return { kind: "float", num: BigInt(scaled), den: 1n << BigInt(doublings) };
}

export function real(x: Constant): Constant {
  return x.kind === "complex" ? x.re : x;
}

export function imag(x: Constant): Constant {
  if (x.kind === "unknown") return x;
  return x.kind === "complex" ? x.im : makeInt(0n);
}

/** -1, 0 or 1. A complex number gives 0 only if it is zero. Unknown gives 1, so that it causes no further error. */
export function sign(x: Constant): number {
  if (x.kind === "complex") return sign(x.re) || sign(x.im);
  const num = x.kind === "int" ? x.value : x.kind === "float" ? x.num : 1n;
  return num < 0n ? -1 : num > 0n ? 1 : 0;
}

/** Null unless the value is a real number. */
export function toFraction(x: Constant): Fraction | null {
  if (x.kind === "float") return x;
  if (x.kind === "int") return { num: x.value, den: 1n };
  return x.kind === "complex" && sign(x.im) === 0 ? toFraction(x.re) : null;
}

/** Null unless the value is exactly an integer. */
export function toInt(x: Constant): bigint | null {
  if (x.kind === "int") return x.value;
  const fraction = toFraction(x);
  return fraction?.den === 1n ? fraction.num : null;
}

/** Null unless the value is a real number. */
export function toFloat(x: Constant): Constant | null {
  const fraction = toFraction(x);
  return fraction === null ? null : { kind: "float", num: fraction.num, den: fraction.den };
}

/** Rounds the real part to nearest, ties to even. Overflow gives an infinity, and unknown gives 0. */
export function toFloat64(x: Constant): number {
  const fraction = toFraction(real(x));
  return fraction === null ? 0 : nearestNumber(fraction, 53, -1074);
}

/** As `toFloat64`. It rounds once, straight from the exact value; `fround` only turns overflow into infinity. */
export function toFloat32(x: Constant): number {
  const fraction = toFraction(real(x));
  return fraction === null ? 0 : Math.fround(nearestNumber(fraction, 24, -149));
}

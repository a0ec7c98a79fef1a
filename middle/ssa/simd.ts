// The operations on a `Ty.V128`. Each target has a line of instructions for each, and lowering makes the rest of package
// simd out of them.

import type { Ty } from "./ops.ts";

/** Operands are vectors, and the result is one, unless a comment says otherwise. */
export enum Simd {
  And,
  Or,
  Xor,
  /** (x, y): y without the bits of x. */
  Clear,
  Add,
  Sub,
  /** Not for lanes of I8 or I64. */
  Mul,
  // These five are for I8 and I16. The last is unsigned, and rounds up.
  AddSaturatedS,
  AddSaturatedU,
  SubSaturatedS,
  SubSaturatedU,
  Average,
  // A comparison gives a mask, each of whose lanes is all ones or all zeros. Integers are signed.
  Equal,
  Greater,
  /** These are for floats. With a NaN or two zeros, the extremes are what the target's instructions give. */
  GreaterEqual,
  Div,
  Sqrt,
  Min,
  Max,
  Floor,
  Ceil,
  Trunc,
  Round,
  /** (addend, x, y), rounded once. */
  MulAdd,
  /** Between I32 and F32. */
  ToFloat,
  ToInt,
  /** (x, count). On amd64 the count is the lowest 64 bits. On arm64 it is in each lane, and negative to the right. */
  Shl,
  ShrU,
  /** Not for I64. */
  ShrS,
  InterleaveLow,
  InterleaveHigh,
  /** (bytes, indexes, 0x70 in each byte): zero for an index above 15. */
  Lookup,
  /** (scalar): it, in each lane. */
  Spread,
  /** (mask, weights): an I32 with a bit for each lane. Each lane of the weights has its own bit, modulo 8 for bytes. */
  ToBits,
  /** (integer, weights): the mask. */
  FromBits,
}

export const simdAux = (operation: Simd, lane: Ty): number => 8 * operation + lane;
export const operationOf = (aux: number): Simd => aux >> 3;
export const laneOf = (aux: number): Ty => aux & 7;

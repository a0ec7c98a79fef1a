// The operations on vectors. Most have the names and the meanings that package simd/archsimd gives them, so on 256 and 512
// bits those that move lanes about work within each 128 bits, as the instructions do. Each target has a table of
// instructions for the operations and lanes that it has.

import type { Value } from "./ir.ts";
import { isFloatTy, Op, sizeOfTy, Ty } from "./ops.ts";

/** Operands are vectors, in the order of archsimd's methods. A mask is a vector whose lanes are all ones or all zeros. */
export enum Simd {
  And,
  Or,
  Xor,
  AndNot,
  OrNot,
  Not,
  /** (x, y, z, table). */
  Tern,

  Add,
  Sub,
  Mul,
  Div,
  MulAdd,
  /** The upper half of each product, of U16 or U32. */
  MulHigh,
  /** The whole product of the lower halves of each U64. */
  MulHalves,
  MulWiden,
  AddSaturated,
  SubSaturated,
  Average,
  Min,
  Max,
  Abs,
  Neg,
  Sqrt,
  Floor,
  Ceil,
  Trunc,
  Round,
  LeadingZeros,
  OnesCount,
  /** (x, y, which halves). */
  CarrylessMultiply,
  CarrylessMultiplyWidenLo,
  DotProductPairs,
  DotProductPairsSaturated,
  SumOf8AbsDiff,

  ShiftLeft,
  ShiftRight,
  RotateLeft,
  RotateRight,
  /** (x, an unsigned I64). */
  ShiftAllLeft,
  ShiftAllRight,

  Equal,
  NotEqual,
  Greater,
  GreaterEqual,
  /** (x, mask, y). */
  IfElse,
  Masked,
  Compress,
  Expand,
  /** Between a mask and an I64 with a bit for each lane. */
  ToBits,
  FromBits,
  /** Gives a boolean. */
  IsZero,

  /**
   * To the second type of lane. The narrower lanes are the first of their vector, which may be a smaller one. For a
   * source that may be an F32 or F64. The rest of a result is zero.
   */
  Convert,
  Saturate,
  ConcatSaturate,

  /** (scalar): it, in each lane. */
  Spread,
  /** (x, index), and (x, scalar, index). */
  Elem,
  SetElem,
  Lo,
  Hi,
  SetLo,
  SetHi,
  Enlarge,
  InterleaveLo,
  InterleaveHi,
  InterleaveEven,
  InterleaveOdd,
  ConcatEven,
  ConcatOdd,
  /** (x, y, start). */
  ConcatWindow,
  /** These five have a byte of indexes last. */
  ConcatPermute128Scalars,
  ConcatSelectedConstant,
  PermuteScalars,
  PermuteScalarsLo,
  PermuteScalarsHi,
  LookupMod,
  LookupModOrZero,
  LookupOrZero,
  ConcatLookupMod,

  ConcatAddPairs,
  ConcatSubPairs,
  ConcatAddPairsSaturated,
  ConcatSubPairsSaturated,
  ConcatMinPairs,
  ConcatMaxPairs,
  /** These four leave their result in the first lane. */
  MinPosUnsigned,
  ReduceMin,
  ReduceMax,
  ReduceSum,
}

export type LaneFamily = "signed" | "unsigned" | "float";

export class Lane {
  readonly size: number;
  readonly isFloat: boolean;
  readonly isSigned: boolean;
  /** As in `i8`, `u64` and `f32`. */
  readonly name: string;

  constructor(
    readonly type: Ty,
    readonly family: LaneFamily,
  ) {
    this.size = sizeOfTy(type);
    this.isFloat = isFloatTy(type);
    this.isSigned = family === "signed";
    this.name = (this.isSigned ? "i" : family[0]) + 8 * this.size;
  }
}

const integerTys = [Ty.I8, Ty.I16, Ty.I32, Ty.I64];
const lanes: readonly Lane[] = [
  ...integerTys.flatMap((type) => [new Lane(type, "signed"), new Lane(type, "unsigned")]),
  ...[Ty.F32, Ty.F64].map((type) => new Lane(type, "float")),
];

export function laneFor(family: LaneFamily, size: number): Lane {
  const found = lanes.find((lane) => lane.family === family && lane.size === size);
  if (found === undefined) throw new Error(`no ${family} lane has ${size} bytes`);
  return found;
}

export const unsignedLane = (size: number): Lane => laneFor("unsigned", size);

export const simdAux = (operation: Simd, lane: Lane, to = lane): number =>
  (operation << 8) | (lanes.indexOf(lane) << 4) | lanes.indexOf(to);
export const operationOf = (aux: number): Simd => aux >> 8;
export const laneOf = (aux: number): Lane => lanes[(aux >> 4) & 15];
export const resultLaneOf = (aux: number): Lane => lanes[aux & 15];

export const isSimd = ({ op, aux }: Value, operation: Simd): boolean =>
  op === Op.Simd && operationOf(aux) === operation;

/** As in `Add.u8` and `Convert.u8.u32`. */
export function simdName(aux: number): string {
  const [lane, to] = [laneOf(aux), resultLaneOf(aux)];
  return [Simd[operationOf(aux)], lane.name, ...(to === lane ? [] : [to.name])].join(".");
}

export function parseSimdName(text: string): number | null {
  const [name, ...laneNames] = text.split(".");
  const [lane, to] = laneNames.map((wanted) => lanes.find((each) => each.name === wanted));
  return name in Simd && lane !== undefined ? simdAux(Simd[name as keyof typeof Simd], lane, to) : null;
}

const takingAnyByte = new Set([
  ...[Simd.Tern, Simd.CarrylessMultiply, Simd.ConcatPermute128Scalars, Simd.ConcatSelectedConstant],
  ...[Simd.PermuteScalars, Simd.PermuteScalarsLo, Simd.PermuteScalarsHi],
]);

/** How many values the last operand may have, if it is an I8 that the instruction needs as a constant. Otherwise 0. */
export function immediateRange(operation: Simd, lane: Lane): number {
  if (operation === Simd.Elem || operation === Simd.SetElem) return 16 / lane.size;
  return operation === Simd.ConcatWindow ? 33 : takingAnyByte.has(operation) ? 256 : 0;
}

/** The bits of a vector with a number in each lane. */
export function vectorBits(type: Ty, laneSize: number, numberAt: (lane: number) => bigint): bigint {
  let bits = 0n;
  for (let lane = sizeOfTy(type) / laneSize - 1; lane >= 0; lane--)
    bits = (bits << BigInt(8 * laneSize)) | BigInt.asUintN(8 * laneSize, numberAt(lane));
  return BigInt.asIntN(8 * sizeOfTy(type), bits);
}

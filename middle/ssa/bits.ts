// The arithmetic of a `Const`'s bits: integers wrapped to their width, and floats to and from their IEEE encoding.

import { sizeOfTy, Ty } from "./ops.ts";

export const widthOf = (type: Ty): number => sizeOfTy(type) * 8;

/** As a `Const` holds it. */
export const signed = (type: Ty, n: bigint): bigint => BigInt.asIntN(widthOf(type), n);
export const unsigned = (type: Ty, n: bigint): bigint => BigInt.asUintN(widthOf(type), n);

/** The number of binary digits of a number that is not negative. */
export const bitLength = (n: bigint): number => (n === 0n ? 0 : n.toString(2).length);

/** The k for which n is 2 to the k, or -1. */
export const exactLog2 = (n: bigint): number => (n > 0n && (n & (n - 1n)) === 0n ? bitLength(n) - 1 : -1);

const scratch = new DataView(new ArrayBuffer(8));

export function floatFromBits(type: Ty, bits: bigint): number {
  scratch.setBigUint64(0, bits, true);
  return type === Ty.F32 ? scratch.getFloat32(0, true) : scratch.getFloat64(0, true);
}

/** Rounds to the type. The bits of a NaN are unspecified. */
export function floatToBits(type: Ty, x: number): bigint {
  if (type === Ty.F32) {
    scratch.setFloat32(0, x, true);
    return BigInt(scratch.getUint32(0, true));
  }
  scratch.setFloat64(0, x, true);
  return scratch.getBigUint64(0, true);
}

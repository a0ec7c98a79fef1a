// Where arguments and results travel: gc's ABIInternal, which package reflect also implements. A Go value goes in
// registers whole or not at all, so the assignment is made while Go's types are still known.

import type { Layout } from "./ir.ts";
import { isFloatTy, isVectorTy, sizeOfTy, Ty } from "./ops.ts";

export type Arch = "amd64" | "arm64";

/** One SSA argument or result. */
export interface Passed {
  /** Ptr for a block. */
  readonly type: Ty;
  /** The index among the target's integer or float argument registers, or -1 on the stack. */
  readonly register: number;
  /** On the stack: the offset from the caller's stack pointer at the call. */
  readonly offset: number;
  /** Set for an aggregate that is copied through the stack as bytes. */
  readonly block: Layout | null;
}

export interface Signature {
  readonly params: readonly Passed[];
  readonly results: readonly Passed[];
  /** The bytes of stack arguments and results together, a multiple of 8. */
  readonly stackSize: number;
}

export interface Scalar {
  readonly type: Ty;
  readonly offset: number;
}

/** A Go value as the convention sees it. */
export interface Passable {
  readonly size: number;
  readonly align: number;
  /** Null for an aggregate that stays in memory. */
  readonly scalars: readonly Scalar[] | null;
  readonly layout: Layout;
}

const registerCounts = { amd64: { ints: 9, floats: 15 }, arm64: { ints: 16, floats: 16 } };

export const alignUp = (size: number, align: number): number => Math.ceil(size / align) * align;

export function assignSignature(arch: Arch, params: readonly Passable[], results: readonly Passable[]): Signature {
  const limit = registerCounts[arch];
  let stackSize = 0;
  const assign = (values: readonly Passable[]): Passed[] => {
    const passed: Passed[] = [];
    let ints = 0;
    let floats = 0;
    for (const value of values) {
      const { scalars } = value;
      // To reflect, a vector is a struct with an array in it.
      if (scalars !== null && value.size > 0 && !scalars.some(({ type }) => isVectorTy(type))) {
        const floatCount = scalars.filter((scalar) => isFloatTy(scalar.type)).length;
        if (floats + floatCount <= limit.floats && ints + scalars.length - floatCount <= limit.ints) {
          for (const { type } of scalars) {
            passed.push({ type, register: isFloatTy(type) ? floats++ : ints++, offset: 0, block: null });
          }
          continue;
        }
      }
      const start = alignUp(stackSize, value.align);
      stackSize = start + value.size;
      if (scalars === null) passed.push({ type: Ty.Ptr, register: -1, offset: start, block: value.layout });
      else
        for (const { type, offset } of scalars)
          passed.push({ type, register: -1, offset: start + offset, block: null });
    }
    stackSize = alignUp(stackSize, 8);
    return passed;
  };
  return { params: assign(params), results: assign(results), stackSize };
}

function passableScalar(type: Ty): Passable {
  const size = sizeOfTy(type);
  const layout = { size, align: size, pointers: type === Ty.Ptr ? [0] : [], stride: size };
  return { size, align: size, scalars: [{ type, offset: 0 }], layout };
}

/** The signature of a function whose parameters and results are single scalars. */
export function scalarSignature(arch: Arch, params: readonly Ty[], results: readonly Ty[]): Signature {
  return assignSignature(arch, params.map(passableScalar), results.map(passableScalar));
}

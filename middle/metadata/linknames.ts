// What a package records of `//go:linkname`, so that the link step can refuse a declaration that would not work.

import { isFloatTy, sizeOfTy } from "../ssa/ops.ts";
import type { Passed } from "../ssa/signature.ts";

/** How far parameters or results reach into each kind of place. Their types do not matter. */
export type Extent = readonly [integers: number, floats: number, stackBytes: number];

export interface CallShape {
  /** Of a definition, the parameters that it has names for. */
  readonly params: Extent;
  /** Of a declaration, the results that some call reads. */
  readonly results: Extent;
  /** Where on the stack the first result lies, or -1. */
  readonly resultOffset: number;
  readonly stackSize: number;
}

/** A name that other packages may use: a function's shape, or null for a variable. */
export type Offers = Readonly<Record<string, CallShape | null>>;

/** A declaration that stands for another package's function or variable, and that the compiler could not vouch for. */
export interface Pull {
  readonly symbol: string;
  /** `file:line:column`. */
  readonly place: string;
  readonly shape: CallShape | null;
  /** The functions and data that use it. None of them is inlined, so each is linked if its code is. */
  readonly users: readonly string[];
}

export interface Offering {
  readonly offers: Offers;
  /** The runtime's other names, which `-checklinkname=0` opens. */
  readonly internals: Offers;
}

export const isRuntimeName = (symbol: string): boolean => symbol.startsWith("runtime.");

export function extentOf(values: readonly Passed[]): Extent {
  const extent: [number, number, number] = [0, 0, 0];
  for (const { type, register, offset, block } of values) {
    const kind = register < 0 ? 2 : Number(isFloatTy(type));
    extent[kind] = Math.max(extent[kind], register < 0 ? offset + (block?.size ?? sizeOfTy(type)) : register + 1);
  }
  return extent;
}

const covers = (a: Extent, b: Extent): boolean => a.every((reach, kind) => reach >= b[kind]);

function describe(extent: Extent): string {
  const units = ["integer register", "float register", "stack byte"];
  const parts = extent.flatMap((count, kind) => (count === 0 ? [] : `${count} ${units[kind]}${count > 1 ? "s" : ""}`));
  return parts.join(" and ") || "nothing";
}

/** Why calls made for the declaration cannot work, or null. */
export function findMismatch(declared: CallShape | null, defined: CallShape | null): string | null {
  if (declared === null) return defined === null ? null : "it is a function, not a variable";
  if (defined === null) return "it is a variable, not a function";
  if (!covers(declared.params, defined.params)) {
    return `its parameters take ${describe(defined.params)}, and the declared ones ${describe(declared.params)}`;
  }
  if (declared.stackSize < defined.stackSize) {
    return `it takes ${defined.stackSize} bytes of the caller's stack, and the declaration gives ${declared.stackSize}`;
  }
  // Libraries pass on the result of `procUnpin() int`, say, to callers that drop it.
  if (covers([0, 0, 0], defined.results)) return null;
  if (!covers(defined.results, declared.results)) {
    return `its results take ${describe(defined.results)}, and the declared ones ${describe(declared.results)}`;
  }
  const isMisplaced = declared.results[2] > 0 && declared.resultOffset !== defined.resultOffset;
  return isMisplaced ? "its results lie elsewhere on the stack" : null;
}

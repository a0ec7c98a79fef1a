// What an `Op.Vector` does to each element: a straight list of steps, all on one type.

import { Op, type Ty } from "./ops.ts";

export const vectorBytes = 16;
/** The count of bytes that an `Op.Vector` is given is a multiple of this, and not zero. */
export const bytesPerRound = 2 * vectorBytes;

/**
 * A `Load` reads the array that operand number `operand` of the value points at, a `Store` writes its input there, and
 * a `Copy` is that operand in every lane. A shift is by `operand` bits, and for an `FMulAdd` it is the `aux`.
 * Inputs are indexes of earlier steps.
 */
export interface VectorStep {
  readonly op: Op;
  readonly inputs: readonly number[];
  readonly operand: number;
}

export interface VectorLoop {
  readonly type: Ty;
  readonly steps: readonly VectorStep[];
  /** If there is one, the value is all the elements of step `input`, joined by `op`. */
  readonly reduction: { readonly op: Op; readonly input: number } | null;
}

export function printVectorLoop({ steps, reduction }: VectorLoop): string {
  const parts = steps.map(({ op, inputs, operand }) =>
    [Op[op], ...inputs.map((input) => `s${input}`), operand || []].flat().join(" "),
  );
  if (reduction !== null) parts.push(`reduce ${Op[reduction.op]} s${reduction.input}`);
  return `{${parts.join("; ")}}`;
}

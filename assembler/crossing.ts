// Where each argument and result of a function is in our convention, and where in ABI0, which has them all on the stack.

import type { FuncObj, VarObj } from "../frontend/types/objects.ts";
import { type Reach, reachesOf } from "../middle/metadata/reach.ts";
import { shapeOf } from "../middle/metadata/shape.ts";
import { isFloatTy, sizeOfTy } from "../middle/ssa/ops.ts";
import { type Arch, alignUp, assignSignature, type Passed } from "../middle/ssa/signature.ts";

export interface Transfer {
  /** In ABI0. */
  readonly offset: number;
  readonly size: number;
  readonly isFloat: boolean;
  /** In our convention. */
  readonly passed: Passed;
}

export interface Crossing {
  readonly params: readonly Transfer[];
  readonly results: readonly Transfer[];
  /** The bytes of stack that each convention takes. */
  readonly abi0Size: number;
  readonly ownSize: number;
  /** By their offsets in ABI0. */
  readonly reaches: readonly Reach[];
}

/** Where a function may have stored pointers, which it does without a barrier. Its bridge tells the collector afterwards. */
export interface Border {
  readonly reaches: readonly Reach[];
  readonly globals: readonly string[];
}

export function crossingOf(arch: Arch, { type }: FuncObj): Crossing {
  const shapesOf = (variables: readonly VarObj[]) => variables.map((variable) => shapeOf(variable.type));
  const variables = type.receiver === null ? type.params : [type.receiver, ...type.params];
  const params = shapesOf(variables);
  const results = shapesOf(type.results);
  const signature = assignSignature(arch, params, results);
  let end = 0;
  const layOut = (shapes: typeof params, places: readonly Passed[]): Transfer[] => {
    const transfers: Transfer[] = [];
    for (const { size, align, scalars } of shapes) {
      const start = alignUp(end, align);
      end = start + size;
      const parts = scalars?.map(({ type, offset }) => ({
        offset: start + offset,
        size: sizeOfTy(type),
        isFloat: isFloatTy(type),
      }));
      for (const part of parts ?? [{ offset: start, size, isFloat: false }])
        transfers.push({ ...part, passed: places[transfers.length] });
    }
    end = alignUp(end, 8);
    return transfers;
  };
  let offset = 0;
  const reaches = variables.flatMap((variable, i) => {
    const start = alignUp(offset, params[i].align);
    offset = start + params[i].size;
    return reachesOf(variable.type, true, start);
  });
  return {
    reaches,
    params: layOut(params, signature.params),
    results: layOut(results, signature.results),
    abi0Size: end,
    ownSize: signature.stackSize,
  };
}

/** Cuts bytes from `start` to `end` into the largest pieces of at most 8. */
export function* piecesOf(start: number, end: number): Generator<readonly [offset: number, size: number]> {
  for (let at = start, size = 8; at < end; at += size) {
    while (at + size > end) size /= 2;
    yield [at, size];
  }
}

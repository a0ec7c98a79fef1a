// Package simd/archsimd makes constants and broadcasts in several steps, which these rules fold.

import { unsigned } from "../ssa/bits.ts";
import type { Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import { isSimd, laneOf, operationOf, Simd, vectorBits } from "../ssa/simd.ts";
import { isConstant, type Rewriter, type Rules } from "./rewriter.ts";

function element({ type, aux, args: [vector, index] }: Value, r: Rewriter): Value | null {
  if (index.op !== Op.Const || index.bits < 0n) return null;
  if (vector.op === Op.Const)
    return r.constant(type, unsigned(type, vector.bits >> (8n * BigInt(laneOf(aux).size) * index.bits)));
  const isSet = isSimd(vector, Simd.SetElem) && vector.args[2] === index && vector.args[1].type === type;
  return isSet ? vector.args[1] : null;
}

const bitwise: Partial<Record<Simd, (x: bigint, y: bigint) => bigint>> = {
  [Simd.And]: (x, y) => x & y,
  [Simd.Or]: (x, y) => x | y,
  [Simd.Xor]: (x, y) => x ^ y,
  [Simd.AndNot]: (x, y) => x & ~y,
};

function foldVector(value: Value, r: Rewriter): Value | null {
  const { type, aux, args } = value;
  const [x, y] = args;
  const [operation, lane] = [operationOf(aux), laneOf(aux)];
  const combine = bitwise[operation];
  if (combine !== undefined && x.op === Op.Const && y.op === Op.Const) return r.constant(type, combine(x.bits, y.bits));
  switch (operation) {
    case Simd.Spread:
      return x.op === Op.Const
        ? r.constant(
            type,
            vectorBits(type, lane.size, () => x.bits),
          )
        : null;
    case Simd.Elem:
      return element(value, r);
    case Simd.Equal:
      return x === y && !lane.isFloat ? r.constant(type, -1n) : null;
    case Simd.And:
      return isConstant(x, -1n) ? y : isConstant(y, -1n) ? x : null;
    case Simd.Xor:
      return isSimd(x, Simd.Xor) && x.args[1] === y ? x.args[0] : null;
    case Simd.IfElse:
      if (isSimd(y, Simd.Xor) && isConstant(y.args[1], -1n)) value.args = [args[2], y.args[0], x];
      return null;
    default:
      return null;
  }
}

export const simdRules: Rules = [[[Op.Simd], foldVector]];

// Package simd keeps a mask as bits, and the processor as a vector. One that goes there and back stays a vector.

import type { Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import { laneOf, operationOf, Simd, simdAux } from "../ssa/simd.ts";
import type { Rules } from "./rewriter.ts";

function roundTrip({ aux, args: [narrow] }: Value): Value | null {
  if (operationOf(aux) !== Simd.FromBits || narrow.op !== Op.Truncate) return null;
  const [bits] = narrow.args;
  return bits.op === Op.Simd && bits.aux === simdAux(Simd.ToBits, laneOf(aux)) ? bits.args[0] : null;
}

export const simdRules: Rules = [[[Op.Simd], roundTrip]];

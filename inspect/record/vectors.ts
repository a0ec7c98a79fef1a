// Reads off a function's SSA which innermost loops work with vectors, be they the vectoriser's or those of package simd.

import { Loops } from "../../middle/analysis/loops.ts";
import type { Func, Value } from "../../middle/ssa/ir.ts";
import { isVectorTy, Op, sizeOfTy } from "../../middle/ssa/ops.ts";
import { outermost } from "../phrases.ts";
import type { VectorLoop } from "./facts.ts";

const widthOf = ({ type, args }: Value): number =>
  Math.max(0, ...[type, ...args.map((arg) => arg.type)].filter(isVectorTy).map((each) => 8 * sizeOfTy(each)));

const isWork = (value: Value): boolean =>
  [Op.Simd, Op.Load, Op.Store, Op.MaskedLoad, Op.MaskedStore].includes(value.op) && widthOf(value) > 0;

export function vectorLoopsIn(fn: Func): VectorLoop[] {
  const loops = Loops.of(fn);
  return loops.all.flatMap((loop) => {
    if (loop.blocks.some((block) => loops.loopOf(block) !== loop)) return [];
    const work = loop.blocks.flatMap(({ values }) => values.filter(isWork));
    if (work.length === 0) return [];
    return { pos: outermost(work[0].pos), bits: Math.max(...work.map(widthOf)), operations: work.length };
  });
}

// Makes one unsigned comparison of two that bound a number from both sides, as in `'0' <= c && c <= '9'`. Either half
// alone is often hard to predict where the whole is not.

import { biasOf, probabilityOf } from "../ssa/bias.ts";
import { signed, unsigned, widthOf } from "../ssa/bits.ts";
import { keepOnlyEdge, phiCount, removeUnreachable } from "../ssa/cfg.ts";
import { type Block, Exit, type Func, type Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";

interface Range {
  readonly x: Value;
  readonly isSigned: boolean;
  readonly low: bigint;
  readonly high: bigint;
}

/** The numbers for which the block goes to its successor `to`. */
function rangeFor(block: Block, to: Block): Range | null {
  const { op, args } = block.controls[0];
  const isSigned = op === Op.LtS || op === Op.LeS;
  if ((!isSigned && op !== Op.LtU && op !== Op.LeU) || args[0].type === Ty.Ptr) return null;
  const isFirst = args[1].op === Op.Const;
  const [x, bound] = isFirst ? args : [args[1], args[0]];
  if (bound.op !== Op.Const) return null;
  const holds = block.succs[0] === to;
  const gap = (op === Op.LtS || op === Op.LtU) === holds ? 1n : 0n;
  const limit = isSigned ? bound.bits : unsigned(x.type, bound.bits);
  const count = 1n << BigInt(widthOf(x.type));
  const least = isSigned ? -count / 2n : 0n;
  return isFirst === holds
    ? { x, isSigned, low: least, high: limit - gap }
    : { x, isSigned, low: limit + gap, high: least + count - 1n };
}

function fuse(fn: Func, first: Block, second: Block): boolean {
  const outside = first.succs[first.succs[0] === second ? 1 : 0];
  const inside = second.succs.find((succ) => succ !== outside);
  if (inside === undefined || !second.succs.includes(outside)) return false;
  const [one, other] = [outside.preds.indexOf(first), outside.preds.indexOf(second)];
  if (outside.values.slice(0, phiCount(outside)).some(({ args }) => args[one] !== args[other])) return false;
  const [a, b] = [rangeFor(first, second), rangeFor(second, inside)];
  if (a === null || b === null || a.x !== b.x || a.isSigned !== b.isSigned) return false;
  const [{ low }, { high }] = [a.low > b.low ? a : b, a.high < b.high ? a : b];
  if (low > high) return false;

  const { type } = a.x;
  const constant = (bits: bigint) => fn.append(second, Op.Const, type, [], second.pos, 0, signed(type, bits));
  const distance = low === 0n ? a.x : fn.append(second, Op.Add, type, [a.x, constant(-low)], second.pos);
  const operands = [distance, constant(high - low)];
  const isInside = second.succs[0] === inside;
  second.controls = [
    fn.append(second, isInside ? Op.LeU : Op.LtU, Ty.I8, isInside ? operands : operands.reverse(), second.pos),
  ];
  const chance = (from: Block, to: Block) => probabilityOf(from.succs[0] === to ? from.bias : -from.bias);
  const both = chance(first, second) * chance(second, inside);
  second.bias = biasOf(isInside ? both : 1 - both);
  keepOnlyEdge(first, second);
  return true;
}

export function fuseRanges(fn: Func): void {
  let isChanged = false;
  for (const second of fn.blocks) {
    const [first] = second.preds;
    const onlyTests = second.exit === Exit.If && second.values.length === 1 && second.values[0] === second.controls[0];
    if (onlyTests && second.preds.length === 1 && first.exit === Exit.If)
      isChanged = fuse(fn, first, second) || isChanged;
  }
  if (isChanged) removeUnreachable(fn);
}

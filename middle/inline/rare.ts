// Foresees, without a profile, which branches are seldom taken: those that lead only to making an error, to a function
// that never returns, or to one that is named as the slow way.

import { panicPaths, pathsTo } from "../analysis/cold-paths.ts";
import { type Block, Exit, type Func, Heat, type Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import { sizeOfFunc } from "./cost.ts";
import type { KnownSymbols } from "./knowledge.ts";

const rareName = /^(errors\.New|fmt\.Errorf|os\.Exit)$|[a-z]Slow(ly|Path)?$/;
/** A larger function is not rare just because it makes a rare call. */
const largestRareHelper = 60;

/** Marks the branches, and tells whether calls of the function are rare in turn. */
export function markRareBranches(fn: Func, symbols: KnownSymbols): boolean {
  const isRare = ({ op, call }: Value) =>
    op === Op.Call &&
    call.leaks === "summary" &&
    call.heat !== Heat.Hot &&
    (rareName.test(call.callee) || symbols.func(call.callee).isRare);
  const doomed = panicPaths(fn);
  const calling = fn.blocks.filter(({ values }) => values.some(isRare));
  const rare: ReadonlySet<Block> = calling.length === 0 ? doomed : pathsTo([...doomed, ...calling]);
  for (const block of calling.length === 0 ? [] : fn.blocks) {
    if (block.exit !== Exit.If || block.likely !== 0) continue;
    block.likely = Number(rare.has(block.succs[1])) - Number(rare.has(block.succs[0]));
  }
  const [entry] = fn.blocks;
  return doomed.has(entry) || (rare.has(entry) && sizeOfFunc(fn) <= largestRareHelper);
}

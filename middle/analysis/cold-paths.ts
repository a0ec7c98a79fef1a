// Finds the code that runs only on the way to a panic.

import { type Block, Exit, type Func } from "../ssa/ir.ts";

/** The blocks from which every path soon ends in a call that does not return. */
export function panicPaths(fn: Func): Set<Block> {
  const doomed = new Set<Block>();
  for (const block of fn.blocks) if (block.exit === Exit.Unreachable) doomed.add(block);
  const doomedSuccs = new Array<number>(doomed.size > 0 ? fn.blockCount : 0).fill(0);
  for (const block of doomed) {
    for (const pred of block.preds) if (++doomedSuccs[pred.id] === pred.succs.length) doomed.add(pred);
  }
  return doomed;
}

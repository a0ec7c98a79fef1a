// Finds the code that runs only on the way to a panic.

import { Exit } from "../ssa/ir.ts";

interface Node<B> {
  readonly exit: Exit;
  readonly preds: readonly B[];
  readonly succs: readonly B[];
}

/** The blocks, of SSA or of machine code, from which every path ends in a call that does not return, without a loop. */
export function panicPaths<B extends Node<B>>({ blocks }: { readonly blocks: readonly B[] }): Set<B> {
  const doomed = new Set<B>();
  for (const block of blocks) if (block.exit === Exit.Unreachable) doomed.add(block);
  const doomedSuccs = new Map<B, number>();
  for (const block of doomed) {
    for (const pred of block.preds) {
      const count = (doomedSuccs.get(pred) ?? 0) + 1;
      doomedSuccs.set(pred, count);
      if (count === pred.succs.length) doomed.add(pred);
    }
  }
  return doomed;
}

// Finds the code that runs only on the way to a panic, or to another rare block.

import { Exit } from "../ssa/ir.ts";

interface Node<B> {
  readonly exit: Exit;
  readonly preds: readonly B[];
  readonly succs: readonly B[];
}

/** The blocks, of SSA or of machine code, from which every path ends in a call that does not return, without a loop. */
export const panicPaths = <B extends Node<B>>({ blocks }: { readonly blocks: readonly B[] }): Set<B> =>
  pathsTo(blocks.filter(({ exit }) => exit === Exit.Unreachable));

/** These blocks, and those from which every path leads to one, without a loop. */
export function pathsTo<B extends Node<B>>(ends: readonly B[]): Set<B> {
  const doomed = new Set(ends);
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

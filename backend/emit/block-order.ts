// The order in which blocks are printed. Cold blocks go last, and a loop's test goes to its bottom, so that an
// iteration takes one branch.

import { Exit } from "../../middle/ssa/ir.ts";
import type { MachineBlock } from "../machine.ts";

/** Whether the block only jumps, so that others can jump past it. */
function isEmpty(block: MachineBlock): boolean {
  const isBare = block.exit === Exit.Jump && block.insts.length === 1 && block.last.before === null;
  return isBare && block.head.length === 0 && block.index > 0 && block.loop?.header !== block;
}

export function destinationOf(start: MachineBlock): MachineBlock {
  let block = start;
  // The bound ends a cycle of empty blocks that is no natural loop.
  for (let steps = 0; steps < 16 && isEmpty(block) && block.succs[0].index > block.index; steps++)
    block = block.succs[0];
  return isEmpty(block) && block.succs[0].loop?.header === block.succs[0] ? block.succs[0] : block;
}

export interface BlockOrder {
  readonly blocks: readonly MachineBlock[];
  /** The first block of each innermost loop. */
  readonly loopTops: ReadonlySet<MachineBlock>;
}

export function orderBlocks(all: readonly MachineBlock[]): BlockOrder {
  const wanted = new Set([all[0]]);
  for (const block of wanted) for (const succ of block.succs) wanted.add(destinationOf(succ));
  const blocks = all.filter((block) => wanted.has(block)).sort((a, b) => a.coldness - b.coldness);
  const loopTops = new Set<MachineBlock>();
  for (let top = blocks.length - 1; top > 0; top--) {
    const header = blocks[top];
    const { loop } = header;
    if (loop?.header !== header) continue;
    const isInside = (block: MachineBlock | undefined) => {
      let inner = block?.loop ?? null;
      while (inner !== null && inner.depth > loop.depth) inner = inner.parent;
      return inner === loop;
    };
    let end = top + 1;
    while (isInside(blocks[end])) end++;
    const last = blocks[end - 1];
    const leaves = header.exit === Exit.If && !header.succs.every(isInside);
    if (leaves && last !== header && last.exit === Exit.Jump && destinationOf(last.succs[0]) === header) {
      blocks.copyWithin(top, top + 1, end);
      blocks[end - 1] = header;
    }
    if (loop.innermost && header.coldness === 0) loopTops.add(blocks[top]);
  }
  return { blocks, loopTops };
}

// The order in which blocks are printed, after Pettis and Hansen: the most frequent edges become the ones that fall through.
// So a loop is entered in its middle if an iteration then takes only one branch. Cold blocks go last.

import { Exit } from "../../middle/ssa/ir.ts";
import type { MachineBlock, MachineLoop } from "../machine.ts";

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
  return isEmpty(block) && block.succs[0].loop?.header === block.succs[0] ? block.succs[0] : (block.twin ?? block);
}

export interface BlockOrder {
  readonly blocks: readonly MachineBlock[];
  /** The first block of each innermost loop. */
  readonly loopTops: ReadonlySet<MachineBlock>;
}

interface Edge {
  readonly from: MachineBlock;
  readonly to: MachineBlock;
  readonly weight: number;
}

/** A jump that falls through is gone altogether, where a branch is only not taken. */
const jumpBonus = 1.1;
/** At about even odds, the order of the source stands. */
const neighbourBonus = 1.05;

function edgesOf(blocks: readonly MachineBlock[]): Edge[] {
  const edges: Edge[] = [];
  for (const [at, from] of blocks.entries()) {
    if (from.exit === Exit.Switch) continue;
    for (const [edge, succ] of from.succs.entries()) {
      const to = destinationOf(succ);
      if (to.coldness !== from.coldness || (from.exit === Exit.Guard && edge === 1)) continue;
      const bonus = from.exit === Exit.Jump ? jumpBonus : to === blocks[at + 1] ? neighbourBonus : 1;
      edges.push({ from, to, weight: from.frequency * from.probabilities[edge] * bonus });
    }
  }
  return edges.sort((a, b) => b.weight - a.weight);
}

/** Runs of blocks that fall through to each other. */
function chainsOf(blocks: readonly MachineBlock[], count: number): MachineBlock[][] {
  const next = new Array<MachineBlock | null>(count).fill(null);
  const isFollower = new Uint8Array(count);
  // For the first and the last block of a chain: the index of the other.
  const otherEnd = Int32Array.from({ length: count }, (_, index) => index);
  for (const { from, to } of edgesOf(blocks)) {
    if (next[from.index] !== null || isFollower[to.index] === 1 || otherEnd[from.index] === to.index) continue;
    const [first, last] = [otherEnd[from.index], otherEnd[to.index]];
    next[from.index] = to;
    isFollower[to.index] = 1;
    otherEnd[first] = last;
    otherEnd[last] = first;
  }
  return blocks
    .filter(({ index }) => isFollower[index] === 0)
    .map((first) => {
      const chain: MachineBlock[] = [];
      for (let block: MachineBlock | null = first; block !== null; block = next[block.index]) chain.push(block);
      return chain;
    });
}

export function orderBlocks(all: readonly MachineBlock[]): BlockOrder {
  if (all.length === 1) return { blocks: all, loopTops: new Set() };
  const wanted = new Set([all[0]]);
  for (const block of wanted) for (const succ of block.succs) wanted.add(destinationOf(succ));
  const blocks = chainsOf(
    all.filter((block) => wanted.has(block)),
    all.length,
  )
    .map((chain) => ({ chain, earliest: chain.reduce((least, { index }) => Math.min(least, index), all.length) }))
    .sort((a, b) => a.chain[0].coldness - b.chain[0].coldness || a.earliest - b.earliest)
    .flatMap(({ chain }) => chain);
  const tops = new Map<MachineLoop, MachineBlock>();
  for (const block of blocks) {
    const { loop, coldness } = block;
    if (loop?.innermost && coldness === 0 && !tops.has(loop)) tops.set(loop, block);
  }
  return { blocks, loopTops: new Set(tops.values()) };
}

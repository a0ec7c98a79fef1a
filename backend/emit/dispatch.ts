// Threaded dispatch. In a loop around a jump table, each case ends with its own copy of the short way back to the table.
// That saves a jump, and the processor predicts each copy of the indirect jump apart.

import { Exit } from "../../middle/ssa/ir.ts";
import type { MachineBlock } from "../machine.ts";
import { destinationOf } from "./block-order.ts";

/** The most instructions that one copy has. */
const longestCopy = 12;

type Path = readonly MachineBlock[];

const instructionCount = (blocks: Path) => blocks.reduce((sum, block) => sum + block.insts.length, 0);

const hasNoCalls = (block: MachineBlock) => !block.insts.some((inst) => inst.isCall || inst.maySuspend);

/** For each block that is a short way before a jump table of its loop: the blocks from it to that table. */
function pathsToTables(blocks: Path): Map<MachineBlock, Path> {
  const paths = new Map<MachineBlock, Path>();
  const consider = (path: Path) => {
    if (instructionCount(path) <= longestCopy && hasNoCalls(path[0])) paths.set(path[0], path);
  };
  for (const block of blocks) if (block.exit === Exit.Switch && block.loop !== null) consider([block]);
  if (paths.size === 0) return paths;

  const preds = new Map<MachineBlock, MachineBlock[]>(blocks.map((block) => [block, []]));
  for (const block of blocks)
    if (block.exit === Exit.Jump || block.exit === Exit.If)
      for (const succ of block.succs) preds.get(destinationOf(succ))?.push(block);
  for (const [block, path] of paths)
    for (const from of preds.get(block) ?? [])
      if (!paths.has(from) && from.loop === block.loop && from.coldness === block.coldness) consider([from, ...path]);
  return paths;
}

/** The blocks to print again after a block, in place of its jump. `blocks` are in the order of printing. */
export function dispatchCopies(blocks: Path): ReadonlyMap<MachineBlock, Path> {
  const paths = pathsToTables(blocks);
  const copies = new Map<MachineBlock, Path>();
  blocks.forEach((block, i) => {
    if (block.exit !== Exit.Jump) return;
    const to = destinationOf(block.succs[0]);
    const path = paths.get(to);
    const isHot = block.loopDepth >= to.loopDepth && block.coldness <= to.coldness;
    if (path !== undefined && isHot && to !== blocks[i + 1]) copies.set(block, path);
  });
  return copies;
}

// Blocks that are printed again in place of a jump to them. In a loop around a jump table, each case ends with its own
// copy of the short way back to the table, and the processor predicts each copy of the indirect jump apart. A very short
// way to a loop's test or to a return is copied too, which saves a taken branch.

import { Exit } from "../../middle/ssa/ir.ts";
import type { MachineBlock } from "../machine.ts";
import { destinationOf } from "./block-order.ts";

/** The most instructions that one copy has. */
const longestCopy = { toTable: 12, other: 3 };
/** A block that runs less often than this, for each call of the function, keeps its jump to a test or a return. */
const leastFrequency = 0.1;

type Path = readonly MachineBlock[];

const instructionCount = (blocks: Path) => blocks.reduce((sum, block) => sum + block.insts.length, 0);

const hasNoCalls = (block: MachineBlock) => !block.insts.some((inst) => inst.isCall || inst.maySuspend);

const endsInTable = (path: Path) => path[path.length - 1].exit === Exit.Switch;

const isGoal = ({ exit, loop, index }: MachineBlock) =>
  exit === Exit.Return || (exit === Exit.Switch && loop !== null) || (exit === Exit.If && loop?.header.index === index);

/** For each block that is a short way before a goal: the blocks from it to that goal. */
function pathsToGoals(blocks: Path): Map<MachineBlock, Path> {
  const paths = new Map<MachineBlock, Path>();
  const consider = (path: Path) => {
    const fits = endsInTable(path)
      ? instructionCount(path) <= longestCopy.toTable
      : instructionCount(path) <= longestCopy.other && (path.length === 1 || path[0].exit === Exit.Jump);
    if (fits && hasNoCalls(path[0])) paths.set(path[0], path);
  };
  // Tables come first, and so have the first claim on a block.
  const goals = blocks.filter(isGoal);
  for (const block of goals) if (block.exit === Exit.Switch) consider([block]);

  const preds = new Map<MachineBlock, MachineBlock[]>(blocks.map((block) => [block, []]));
  for (const block of blocks)
    if (block.exit === Exit.Jump || block.exit === Exit.If)
      for (const succ of block.succs) preds.get(destinationOf(succ))?.push(block);
  const extend = () => {
    for (const [block, path] of paths)
      for (const from of preds.get(block) ?? [])
        if (!paths.has(from) && from.loop === block.loop && from.coldness === block.coldness) consider([from, ...path]);
  };
  extend();
  for (const block of goals) if (!paths.has(block)) consider([block]);
  extend();
  return paths;
}

/** The blocks to print again after a block, in place of its jump. `blocks` are in the order of printing. */
export function dispatchCopies(blocks: Path): ReadonlyMap<MachineBlock, Path> {
  const copies = new Map<MachineBlock, Path>();
  if (blocks.length === 1) return copies;
  const paths = pathsToGoals(blocks);
  blocks.forEach((block, i) => {
    if (block.exit !== Exit.Jump) return;
    const to = destinationOf(block.succs[0]);
    const path = paths.get(to);
    if (path === undefined || to === blocks[i + 1] || block.coldness > to.coldness || path.includes(block)) return;
    if (endsInTable(path) ? block.loopDepth >= to.loopDepth : block.frequency >= leastFrequency)
      copies.set(block, path);
  });
  return copies;
}

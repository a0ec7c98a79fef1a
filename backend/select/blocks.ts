// Builds the machine blocks of a function, still empty: splits the edges that may need moves, orders the blocks so
// that loops are contiguous, and estimates how often each one runs.

import { Dominators } from "../../middle/analysis/dominators.ts";
import { type Loop, Loops } from "../../middle/analysis/loops.ts";
import { Frequencies } from "../../middle/frequency/frequencies.ts";
import { splitEdge } from "../../middle/ssa/cfg.ts";
import { type Block, Exit, type Func } from "../../middle/ssa/ir.ts";
import { Op } from "../../middle/ssa/ops.ts";
import { MachineBlock, MachineLoop } from "../machine.ts";

export function buildBlocks(fn: Func): MachineBlock[] {
  if (fn.blocks.length === 1) {
    const only = new MachineBlock(0, fn.blocks[0]);
    only.frequency = 1;
    return [only];
  }
  splitEdgesIntoMerges(fn);
  const dominators = Dominators.of(fn);
  const loops = Loops.of(fn);
  const blocks = groupLoops(dominators.order, loops).map((block, index) => new MachineBlock(index, block));
  const byId = new Array<MachineBlock>(fn.blockCount);
  for (const block of blocks) byId[block.source.id] = block;
  for (const block of blocks) {
    block.preds = block.source.preds.map((pred) => byId[pred.id]);
    block.succs = block.source.succs.map((succ) => byId[succ.id]);
    for (let i = 0; i < block.preds.length; i++) block.preds[i].edgeIndex = i;
    const loop = loops.loopOf(block.source);
    if (loop === null) continue;
    if (loop.header === block.source) {
      const parent = loop.parent === null ? null : byId[loop.parent.header.id].loop;
      if (parent !== null) parent.innermost = false;
      block.loop = new MachineLoop(block, parent, (parent?.depth ?? 0) + 1);
    } else block.loop = byId[loop.header.id].loop;
    if (block.loop !== null) block.loop.blockCount++;
  }
  copyFrequencies(blocks, new Frequencies(fn, dominators, loops));
  return blocks;
}

function splitEdgesIntoMerges(fn: Func): void {
  for (const block of fn.blocks.slice()) {
    if (block.exit === Exit.Jump) continue;
    for (const succ of block.succs.slice()) {
      if (succ.preds.length > 1 || succ.values[0]?.op === Op.Phi) splitEdge(fn, block, succ);
    }
  }
}

/** Keeps reverse postorder, except that each loop's blocks all come at the place of its header. */
function groupLoops(order: readonly Block[], loops: Loops): readonly Block[] {
  if (loops.all.length === 0) return order;
  const members = new Map<Loop | null, Block[]>([[null, []]]);
  for (const block of order) {
    const loop = loops.loopOf(block);
    const isHeader = loop?.header === block;
    if (isHeader) members.set(loop, []);
    members.get(isHeader ? loop.parent : loop)?.push(block);
  }
  const grouped: Block[] = [];
  const pending = members.get(null)?.reverse() ?? [];
  for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
    grouped.push(block);
    const loop = loops.loopOf(block);
    if (loop?.header === block) for (const member of members.get(loop)?.reverse() ?? []) pending.push(member);
  }
  return grouped;
}

function copyFrequencies(blocks: readonly MachineBlock[], frequencies: Frequencies): void {
  const runs = frequencies.runs();
  for (const block of blocks) block.coldness = blocks.length;
  blocks[0].coldness = 0;
  for (const block of blocks) {
    const { source } = block;
    block.frequency = runs[source.id];
    block.probabilities = block.succs.map((_, edge) => frequencies.probability(source, edge));
    for (const [edge, succ] of block.succs.entries()) {
      if (succ.index > block.index)
        succ.coldness = Math.min(succ.coldness, block.coldness + Number(frequencies.isCold(source, edge)));
    }
  }
}

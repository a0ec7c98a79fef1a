// Walking and editing the control-flow graph. Every edit keeps predecessor lists and phi arguments in step.

import type { Dominators } from "../analysis/dominators.ts";
import type { Loops } from "../analysis/loops.ts";
import { type Block, Exit, type Func } from "./ir.ts";
import { Op } from "./ops.ts";

/** What is known of a function's graph. It is kept until an edge changes, which no pass needs to report. */
export class FlowFacts {
  readonly order: readonly Block[];
  dominators: Dominators | null = null;
  loops: Loops | null = null;
  private readonly blockCount: number;
  /** For each block of `order`: how many successors it had, and then their ids. */
  private readonly edges: number[] = [];

  constructor(fn: Func) {
    this.order = findOrder(fn);
    this.blockCount = fn.blockCount;
    for (const { succs } of this.order) {
      this.edges.push(succs.length);
      for (const { id } of succs) this.edges.push(id);
    }
  }

  static of(fn: Func): FlowFacts {
    if (fn.flow === null || !fn.flow.describes(fn)) fn.flow = new FlowFacts(fn);
    return fn.flow;
  }

  private describes(fn: Func): boolean {
    const { edges, order } = this;
    if (fn.blockCount !== this.blockCount || fn.blocks[0] !== order[0]) return false;
    let at = 0;
    for (const { succs } of order) {
      if (edges[at++] !== succs.length) return false;
      for (const { id } of succs) if (edges[at++] !== id) return false;
    }
    return true;
  }
}

/** The reachable blocks, each before its successors except along back edges. First successors tend to come first. */
export const reversePostorder = (fn: Func): readonly Block[] => FlowFacts.of(fn).order;

function findOrder(fn: Func): Block[] {
  // One more than the number of successors visited so far; 0 for a block not yet seen.
  const progress = new Array<number>(fn.blockCount).fill(0);
  const order: Block[] = [];
  const stack = [fn.blocks[0]];
  progress[fn.blocks[0].id] = 1;
  while (stack.length > 0) {
    const block = stack[stack.length - 1];
    const next = block.succs.length - progress[block.id]++;
    if (next < 0) {
      order.push(block);
      stack.pop();
    } else if (progress[block.succs[next].id] === 0) {
      progress[block.succs[next].id] = 1;
      stack.push(block.succs[next]);
    }
  }
  return order.reverse();
}

export function phiCount(block: Block): number {
  let count = 0;
  while (count < block.values.length && block.values[count].op === Op.Phi) count++;
  return count;
}

/** Drops one predecessor and its phi arguments, leaving that block's successors alone. */
export function removePred(block: Block, pred: Block): void {
  const index = block.preds.indexOf(pred);
  block.preds.splice(index, 1);
  for (const value of block.values) {
    if (value.op !== Op.Phi) break;
    value.args.splice(index, 1);
  }
}

/** Replaces the exit of `block` by a jump to one of its successors. */
export function keepOnlyEdge(block: Block, target: Block): void {
  for (const succ of block.succs) if (succ !== target) removePred(succ, block);
  block.exit = Exit.Jump;
  block.succs = [target];
  block.controls = [];
  block.table = null;
  block.bias = 0;
}

/** Puts a new, empty block on an edge. It comes last in `fn.blocks`. */
export function splitEdge(fn: Func, from: Block, to: Block): Block {
  const middle = fn.newBlock(from.pos);
  middle.exit = Exit.Jump;
  middle.preds = [from];
  middle.succs = [to];
  from.succs[from.succs.indexOf(to)] = middle;
  to.preds[to.preds.indexOf(from)] = middle;
  return middle;
}

/** Moves the values from index `at`, and the exit, to a new block, to which `block` then jumps. Inputs stay. */
export function splitBlock(fn: Func, block: Block, at: number): Block {
  const rest = fn.newBlock(block.pos);
  for (const value of block.values.splice(at)) {
    if (value.op !== Op.Param && value.op !== Op.Context) value.block = rest;
    value.block.values.push(value);
  }
  for (const { preds } of block.succs) preds[preds.indexOf(block)] = rest;
  [rest.exit, rest.controls, rest.succs] = [block.exit, block.controls, block.succs];
  [rest.table, rest.bias] = [block.table, block.bias];
  [block.table, block.bias] = [null, 0];
  block.end(Exit.Jump, [], [rest]);
  return rest;
}

/** Reports whether there were any. The other blocks keep their order, and phis may be left with one argument. */
export function removeUnreachable(fn: Func): boolean {
  const order = reversePostorder(fn);
  if (order.length === fn.blocks.length) return false;
  const reached = new Array<boolean>(fn.blockCount).fill(false);
  for (const block of order) reached[block.id] = true;
  const isReached = (block: Block): boolean => reached[block.id];
  for (const block of order) {
    const { preds } = block;
    if (preds.every(isReached)) continue;
    for (const value of block.values) {
      if (value.op !== Op.Phi) break;
      value.args = value.args.filter((_, index) => reached[preds[index].id]);
    }
    block.preds = preds.filter(isReached);
  }
  fn.blocks = fn.blocks.filter(isReached);
  return true;
}

/** Whether `block` is where a recovered panic arrives. */
export function isRecoveryEntry(block: Block): boolean {
  return block.preds.length === 1 && block.preds[0].exit === Exit.Guard && block.preds[0].succs[1] === block;
}

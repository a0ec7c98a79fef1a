// How often each block runs, as follows from the biases of the branches. Inlining reads it, and so does the back end for
// layout, spilling and shrink-wrapping.

import { panicPaths } from "../analysis/cold-paths.ts";
import { Dominators } from "../analysis/dominators.ts";
import { type Loop, Loops } from "../analysis/loops.ts";
import { biases, probabilityOf } from "../ssa/bias.ts";
import { type Block, Exit, type Func } from "../ssa/ir.ts";

/** Most loops are short, but the time goes to those that are not. */
const iterations = { least: 4, most: 32 };
/** These keep long chains of branches and deep nests of loops from reaching zero or infinity. */
const bounds = { least: 1e-12, leastOfLoop: 1e-3, most: 1e12 };
const coldProbability = probabilityOf(-biases.cold);

interface Repetition {
  /** How often the header runs, each time that the loop is entered. */
  readonly scale: number;
  /** What the edges out of it are multiplied by, for it to be left as often as it is entered. */
  readonly leaving: number;
}

export class Frequencies {
  private readonly doomed: ReadonlySet<Block>;

  constructor(
    private readonly fn: Func,
    readonly dominators = Dominators.of(fn),
    readonly loops = Loops.of(fn),
  ) {
    this.doomed = panicPaths(fn);
  }

  /** That the block goes to this one of its successors. */
  probability(block: Block, edge: number): number {
    const { exit, succs } = block;
    if (exit === Exit.Jump) return 1;
    const isDoomed = this.doomed.has(succs[edge]) && !this.doomed.has(block);
    if (exit === Exit.Switch) return (isDoomed ? probabilityOf(-biases.sure) : 1) / succs.length;
    const away = Number(this.doomed.has(succs[1])) - Number(this.doomed.has(succs[0]));
    const bias = exit === Exit.Guard ? biases.sure : away * biases.sure || block.bias;
    return probabilityOf(edge === 0 ? bias : -bias);
  }

  /** However unlikely that is in one iteration, a loop is left in the end. */
  private leavesLoop(block: Block, edge: number): boolean {
    const loop = this.loops.loopOf(block);
    return loop !== null && !this.loops.contains(loop, block.succs[edge]) && !this.doomed.has(block.succs[edge]);
  }

  isCold(block: Block, edge: number): boolean {
    if (block.exit === Exit.Switch) return this.doomed.has(block.succs[edge]) && !this.doomed.has(block);
    return this.probability(block, edge) <= coldProbability && !this.leavesLoop(block, edge);
  }

  /** By block id: the runs for each call of the function. */
  runs(): Float64Array {
    const runs = new Float64Array(this.fn.blockCount);
    const repetitions = new Map<Loop, Repetition>();
    for (const loop of this.loops.all.toReversed()) {
      const leaves = Math.max(1 - this.spread(loop, loop.blocks, runs, repetitions), bounds.least);
      const scale = Math.max(iterations.least, Math.min(1 / leaves, iterations.most));
      repetitions.set(loop, { scale, leaving: 1 / (scale * leaves) });
    }
    this.spread(null, this.dominators.order, runs, repetitions);
    return runs;
  }

  /** Lets the first block run once, and gives how much of that comes back to it. */
  private spread(
    whole: Loop | null,
    blocks: readonly Block[],
    runs: Float64Array,
    repetitions: ReadonlyMap<Loop, Repetition>,
  ): number {
    const { loops, dominators } = this;
    let back = 0;
    for (const block of blocks) runs[block.id] = 0;
    runs[blocks[0].id] = 1;
    for (const block of blocks) {
      const own = loops.loopOf(block);
      const scale = own?.header === block ? repetitions.get(own)?.scale : undefined;
      if (scale !== undefined)
        runs[block.id] = Math.min(
          Math.max(runs[block.id], whole === null ? bounds.leastOfLoop : 0) * scale,
          bounds.most,
        );
      for (const [edge, succ] of block.succs.entries()) {
        let flow = runs[block.id] * this.probability(block, edge);
        for (let left = own; left !== null && left !== whole && !loops.contains(left, succ); left = left.parent)
          flow *= repetitions.get(left)?.leaving ?? 1;
        if (succ === blocks[0]) back += flow;
        else if (dominators.place(succ) > dominators.place(block))
          runs[succ.id] += Math.min(Math.max(flow, bounds.least), bounds.most);
      }
    }
    return back;
  }

  /**
   * By block id: 1 unless every way to it goes against the odds. Even odds and the cases of a switch take nothing away,
   * since a function with many ways spends its time in them all the same.
   */
  relevance(): Float64Array {
    const relevance = new Float64Array(this.fn.blockCount);
    relevance[this.fn.blocks[0].id] = 1;
    for (const block of this.dominators.order) {
      for (const [edge, succ] of block.succs.entries()) {
        const isEnd =
          this.leavesLoop(block, edge) &&
          (block === this.loops.loopOf(block)?.header || Math.abs(block.bias) < biases.cold);
        const share = isEnd ? 1 : Math.min(block.succs.length * this.probability(block, edge), 1);
        relevance[succ.id] = Math.max(relevance[succ.id], relevance[block.id] * share);
      }
    }
    return relevance;
  }
}

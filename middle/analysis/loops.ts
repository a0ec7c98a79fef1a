// Natural loops and their nesting, found innermost first by walking backwards from each back edge. A cycle with more
// than one entry is not a loop here; it only sets `irreducible`.

import { FlowFacts } from "../ssa/cfg.ts";
import type { Block, Func } from "../ssa/ir.ts";
import { Dominators } from "./dominators.ts";

export interface Loop {
  header: Block;
  parent: Loop | null;
  /** 1 for an outermost loop. */
  depth: number;
  /** In reverse postorder, so the header comes first. Includes the blocks of inner loops. */
  blocks: Block[];
}

export class Loops {
  /** Every loop comes after those that contain it. */
  readonly all: Loop[] = [];
  readonly irreducible: boolean;
  private readonly innermost: (Loop | null)[];

  static of(fn: Func): Loops {
    const flow = FlowFacts.of(fn);
    flow.loops ??= new Loops(fn, flow.dominators ?? Dominators.of(fn));
    return flow.loops;
  }

  private constructor(fn: Func, dominators: Dominators) {
    const { order } = dominators;
    this.innermost = new Array<Loop | null>(fn.blockCount).fill(null);
    let irreducible = false;
    const latches: Block[] = [];
    for (let place = order.length - 1; place >= 0; place--) {
      const header = order[place];
      for (const pred of header.preds) {
        if (dominators.place(pred) < place) continue;
        if (dominators.dominates(header, pred)) latches.push(pred);
        else irreducible = true;
      }
      if (latches.length > 0) this.collect(header, latches, dominators);
    }
    this.irreducible = irreducible;
    this.all.reverse();
    for (const loop of this.all) loop.depth = loop.parent === null ? 1 : loop.parent.depth + 1;
    for (const block of order) {
      for (let loop = this.innermost[block.id]; loop !== null; loop = loop.parent) loop.blocks.push(block);
    }
  }

  /** The innermost one. A block made after the analysis is in none. */
  loopOf(block: Block): Loop | null {
    return block.id < this.innermost.length ? this.innermost[block.id] : null;
  }

  depth(block: Block): number {
    return this.loopOf(block)?.depth ?? 0;
  }

  contains(loop: Loop, block: Block): boolean {
    let inner = this.loopOf(block);
    while (inner !== null && inner.depth > loop.depth) inner = inner.parent;
    return inner === loop;
  }

  /** Empties `work`, which starts as the sources of the back edges. */
  private collect(header: Block, work: Block[], dominators: Dominators): void {
    const loop: Loop = { header, parent: null, depth: 0, blocks: [] };
    this.all.push(loop);
    this.innermost[header.id] = loop;
    for (let block = work.pop(); block !== undefined; block = work.pop()) {
      let inner = this.innermost[block.id];
      if (inner === null) {
        this.innermost[block.id] = loop;
      } else {
        while (inner.parent !== null) inner = inner.parent;
        if (inner === loop) continue;
        inner.parent = loop;
        block = inner.header;
      }
      for (const pred of block.preds) if (dominators.place(pred) >= 0) work.push(pred);
    }
  }
}

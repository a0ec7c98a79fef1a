// The dominator tree, by the iteration of Cooper, Harvey and Kennedy over reverse postorder. It is a snapshot: ask
// again after changing the graph. Unreachable blocks are outside the tree.

import { FlowFacts } from "../ssa/cfg.ts";
import type { Block, Func } from "../ssa/ir.ts";

export class Dominators {
  /** Reverse postorder. */
  readonly order: readonly Block[];
  /** By block id: the place in `order`, or -1. The tables below are indexed by that place. */
  private readonly places: number[];
  private readonly parents: number[];
  /** A subtree takes up `sizes` consecutive preorder numbers from `starts`. */
  private readonly starts: number[];
  private readonly sizes: number[];
  private childLists: Block[][] | null = null;
  private inPreorder: Block[] | null = null;

  static of(fn: Func): Dominators {
    const flow = FlowFacts.of(fn);
    flow.dominators ??= new Dominators(fn, flow.order);
    return flow.dominators;
  }

  private constructor(fn: Func, order: readonly Block[]) {
    const count = order.length;
    const places = new Array<number>(fn.blockCount).fill(-1);
    for (let place = 0; place < count; place++) places[order[place].id] = place;
    const parents = findParents(order, places);

    const sizes = new Array<number>(count).fill(1);
    for (let place = count - 1; place > 0; place--) sizes[parents[place]] += sizes[place];
    const starts = new Array<number>(count).fill(0);
    const used = new Array<number>(count).fill(1);
    for (let place = 1; place < count; place++) {
      const parent = parents[place];
      starts[place] = starts[parent] + used[parent];
      used[parent] += sizes[place];
    }
    this.order = order;
    this.places = places;
    this.parents = parents;
    this.starts = starts;
    this.sizes = sizes;
  }

  /** The block's index in `order`, or -1 if it is unreachable. */
  place(block: Block): number {
    return this.places[block.id];
  }

  idom(block: Block): Block | null {
    const place = this.places[block.id];
    return place > 0 ? this.order[this.parents[place]] : null;
  }

  /** In reverse postorder. */
  children(block: Block): Block[] {
    if (this.childLists === null) {
      const lists = this.order.map((): Block[] => []);
      for (let place = 1; place < lists.length; place++) lists[this.parents[place]].push(this.order[place]);
      this.childLists = lists;
    }
    const place = this.places[block.id];
    return place < 0 ? [] : this.childLists[place];
  }

  /** A reachable block dominates itself. */
  dominates(a: Block, b: Block): boolean {
    const above = this.places[a.id];
    const below = this.places[b.id];
    if (above < 0 || below < 0) return false;
    const distance = this.starts[below] - this.starts[above];
    return distance >= 0 && distance < this.sizes[above];
  }

  /** How many blocks a reachable one dominates. */
  sizeBelow(block: Block): number {
    return this.sizes[this.places[block.id]];
  }

  /** The tree in preorder. A block comes after all its predecessors, except along edges that close a cycle. */
  preorder(): readonly Block[] {
    if (this.inPreorder !== null) return this.inPreorder;
    const blocks = this.order.slice();
    for (let place = 0; place < blocks.length; place++) blocks[this.starts[place]] = this.order[place];
    this.inPreorder = blocks;
    return blocks;
  }
}

function findParents(order: readonly Block[], places: readonly number[]): number[] {
  const parents = new Array<number>(order.length).fill(-1);
  parents[0] = 0;
  for (let again = true; again; ) {
    let changed = false;
    let cyclic = false;
    for (let place = 1; place < order.length; place++) {
      let parent = -1;
      const { preds } = order[place];
      // Last first: the predecessors of a large join tend to get deeper, and this way the tree is climbed only once.
      for (let index = preds.length - 1; index >= 0; index--) {
        let other = places[preds[index].id];
        if (other >= place) cyclic = true;
        if (other < 0 || parents[other] < 0) continue;
        if (parent < 0) parent = other;
        while (parent !== other) {
          if (parent > other) parent = parents[parent];
          else other = parents[other];
        }
      }
      if (parents[place] !== parent) changed = true;
      parents[place] = parent;
    }
    again = changed && cyclic;
  }
  return parents;
}

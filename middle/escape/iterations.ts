// An allocation gets one stack slot, so the object must be dead whenever the allocation runs again. To get back there
// it has to pass the header of the innermost loop, held by a value that is live at that point. Such a value derives
// from a phi of the header, or from a phi or an object that dominates it and so comes earlier in reverse postorder.
// Listing these holders in that order reduces the question to a comparison of indexes.

import { Loops } from "../analysis/loops.ts";
import type { Block, Func, Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";

export interface Iterations {
  readonly holders: readonly Value[];
  /** By the id of an `Alloc` in a cycle: how many of the first holders would make it outlive its iteration. */
  readonly limits: ReadonlyMap<number, number>;
}

/** The first and last places in `order` that can be part of a cycle. */
function cyclicSpan(fn: Func, order: readonly Block[]): { first: number; last: number } {
  const places = new Array<number>(fn.blockCount).fill(order.length);
  let first = order.length;
  let last = -1;
  for (let place = 0; place < order.length; place++) {
    places[order[place].id] = place;
    for (const succ of order[place].succs) {
      if (places[succ.id] > place) continue;
      first = Math.min(first, places[succ.id]);
      last = place;
    }
  }
  return { first, last };
}

/** `order` is the reverse postorder. */
export function findIterations(fn: Func, order: readonly Block[]): Iterations {
  const holders: Value[] = [];
  const limits = new Map<number, number>();
  const { first, last } = cyclicSpan(fn, order);
  const afterPhis = new Array<number>(fn.blockCount);
  let loops: Loops | null = null;
  let needed = 0;
  for (let place = 0; place <= last; place++) {
    const block = order[place];
    afterPhis[block.id] = holders.length;
    for (const value of block.values) {
      if (value.op === Op.Phi && value.type === Ty.Ptr) afterPhis[block.id] = holders.push(value);
      if (value.op !== Op.Alloc) continue;
      if (place >= first) {
        loops ??= Loops.of(fn);
        const loop = loops.loopOf(block);
        // Without a header to go by, anything defined earlier may still be live.
        const limit = loops.irreducible ? holders.length : loop === null ? 0 : afterPhis[loop.header.id];
        limits.set(value.id, limit);
        needed = Math.max(needed, limit);
      }
      holders.push(value);
    }
  }
  return { holders: holders.slice(0, needed), limits };
}

// What gc can tell about memory, which is much less than `forward-loads` can: a load finds its value only among the last
// few stores, with no call, copy or join of different stores between.

import { original } from "../passes/dead-code.ts";
import type { Block, Value } from "../ssa/ir.ts";
import { hasTrait, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";

/** The last write, or the block at whose start different states meet. */
export type State = Value | Block;

const mostStoresSearched = 4;
const deepestComparison = 6;

const isObject = ({ op }: Value): boolean => op === Op.Alloc || op === Op.Addr;

export class MemoryStates {
  private readonly before = new Map<Value, State>();

  /** `order` has each block after its dominators. */
  constructor(order: readonly Block[]) {
    const atExit = new Map<Block, State>();
    for (const block of order) {
      const [first, ...others] = block.preds.map((pred) => atExit.get(pred));
      let state = first !== undefined && others.every((other) => other === first) ? first : block;
      for (const value of block.values) {
        const writes = hasTrait(value.op, Trait.Writes) || (value.op === Op.Alloc && value.alloc.zeroed);
        if (writes || !hasTrait(value.op, Trait.Pure)) this.before.set(value, state);
        if (writes) state = value;
      }
      atExit.set(block, state);
    }
  }

  at(value: Value): State {
    return this.before.get(value) ?? value.block;
  }

  /** The value that the load is known to give, or null. */
  stored(load: Value): Value | null {
    let state = this.at(load);
    for (let left = mostStoresSearched; left > 0 && "op" in state && state.op === Op.Store; left--) {
      const [base, otherBase, value] = [load.args[0], ...state.args].map(original);
      if (this.areEqual(base, otherBase)) {
        if (state.aux === load.aux && value.type === load.type) return value;
        if (state.aux < load.aux + sizeOfTy(load.type) && load.aux < state.aux + sizeOfTy(value.type)) return null;
      } else if (value.type !== Ty.Ptr && !areApart(base, otherBase)) return null;
      state = this.at(state);
    }
    return null;
  }

  private areEqual(a: Value, b: Value, depth = 0): boolean {
    if (a === b) return true;
    if (a.op !== b.op || a.aux !== b.aux || a.payload !== b.payload || a.type !== b.type) return false;
    const isRepeatable = a.op === Op.Load ? this.at(a) === this.at(b) : hasTrait(a.op, Trait.Pure);
    if (!isRepeatable || depth === deepestComparison) return false;
    return a.args.every((arg, i) => this.areEqual(original(arg), original(b.args[i]), depth + 1));
  }
}

function areApart(a: Value, b: Value): boolean {
  if (a.op === Op.Param || b.op === Op.Param) return a.op === Op.Alloc || b.op === Op.Alloc;
  return isObject(a) && isObject(b);
}

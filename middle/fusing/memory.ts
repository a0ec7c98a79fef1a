// What gc can tell about memory, which is much less than `forward-loads` can: a load finds its value only among the last
// few stores, with no call, zeroing or join of different stores between.

import { original } from "../ssa/copies.ts";
import type { AllocInfo, Block, Value } from "../ssa/ir.ts";
import { hasTrait, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";

/** The last write, or the block at whose start different states meet. */
type State = Value | Block;

interface Store {
  readonly address: Value;
  readonly offset: number;
  readonly value: Value;
}

const mostStoresSearched = 4;
const deepestComparison = 6;

const isObject = ({ op }: Value): boolean => op === Op.Alloc || op === Op.Addr;

const isTemporary = ({ op, alloc }: Value, test: (alloc: AllocInfo) => boolean): boolean =>
  op === Op.Alloc && alloc.kind === "temporary" && test(alloc);

export class MemoryStates {
  private readonly before = new Map<Value, State>();
  /** Those that read a struct in one piece. */
  private readonly wholeLoads = new Set<Value>();
  /** The moves of values that gc has copied by then. */
  private readonly copies = new Set<State>();
  private readonly moves = new Map<Value, readonly Store[]>();

  /** `order` has each block after its dominators. Until `hasMerged`, addresses that are computed twice are not equal. */
  constructor(
    order: readonly Block[],
    private readonly hasMerged = false,
  ) {
    const atExit = new Map<Block, State>();
    for (const block of order) {
      const [first, ...others] = block.preds.map((pred) => atExit.get(pred));
      let state = first !== undefined && others.every((other) => other === first) ? first : block;
      for (const [i, value] of block.values.entries()) {
        const next = block.values.at(i + 1);
        if (value.op === Op.Load && next?.op === Op.Load && value.args[0] === next.args[0])
          this.wholeLoads.add(value).add(next);
        const writes = hasTrait(value.op, Trait.Writes) || (value.op === Op.Alloc && value.alloc.zeroed);
        if (writes || !hasTrait(value.op, Trait.Pure)) this.before.set(value, state);
        if (value.op === Op.Move) this.noteMove(value);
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
    const base = original(load.args[0]);
    for (const { address, offset, value } of this.lastStores(this.at(load))) {
      if (!this.areEqual(base, address)) {
        if (value.type !== Ty.Ptr && !areApart(base, address)) return null;
      } else if (offset === load.aux && value.type === load.type)
        return isStoredWhole(address, original(value)) && !this.wholeLoads.has(load) ? null : original(value);
      else if (offset < load.aux + sizeOfTy(load.type) && load.aux < offset + sizeOfTy(value.type)) return null;
    }
    return null;
  }

  /** The latest first. */
  private lastStores(start: State): Store[] {
    const stores: Store[] = [];
    for (let state = start; "op" in state && stores.length < mostStoresSearched; state = this.at(state)) {
      const { op, aux, args } = state;
      const own =
        op === Op.Store ? [{ address: original(args[0]), offset: aux, value: args[1] }] : this.moves.get(state);
      if (own === undefined) break;
      stores.push(...own);
    }
    return stores.slice(0, mostStoresSearched);
  }

  /** A copy of what the last stores have just filled, from its start to its end, becomes such stores. */
  private noteMove(move: Value): void {
    const [address, source] = move.args.map(original);
    const stores: Store[] = [];
    let end = move.layout.size;
    for (const store of this.lastStores(this.at(move))) {
      if (end === 0 || store.offset + sizeOfTy(store.value.type) !== end || !this.areEqual(source, store.address))
        break;
      stores.push({ ...store, address });
      end = store.offset;
    }
    if (end !== 0) return;
    // gc builds a literal in the place of the result, and copies an argument only once. It sees through one copy.
    const isOnlyOurs =
      isTemporary(source, (alloc) => alloc.zeroed) || isTemporary(address, ({ name }) => name === "argument");
    const wasCopied = this.copies.has(this.at(move));
    if (wasCopied && !isOnlyOurs) return;
    this.moves.set(move, stores);
    if (wasCopied || !isOnlyOurs) this.copies.add(move);
  }

  private areEqual(a: Value, b: Value, depth = 0): boolean {
    if (a === b) return true;
    if (a.op !== b.op || a.aux !== b.aux || a.payload !== b.payload || a.type !== b.type) return false;
    const isRepeatable = a.op === Op.Load ? this.at(a) === this.at(b) : hasTrait(a.op, Trait.Pure);
    if (!isRepeatable || (!this.hasMerged && a.args.length > 0) || depth === deepestComparison) return false;
    return a.args.every((arg, i) => this.areEqual(original(arg), original(b.args[i]), depth + 1));
  }
}

function areApart(a: Value, b: Value): boolean {
  if (a.op === Op.Param || b.op === Op.Param) return a.op === Op.Alloc || b.op === Op.Alloc;
  return isObject(a) && isObject(b);
}

/** A struct that comes in as a parameter or a result is stored in one piece, which no load of a field matches. */
function isStoredWhole(address: Value, { op, type }: Value): boolean {
  const isStruct =
    address.op === Op.Alloc && address.alloc.kind === "variable" && address.alloc.layout.size > sizeOfTy(type);
  return isStruct && (op === Op.Param || op === Op.Result);
}

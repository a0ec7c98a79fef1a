// Tells the collector of each pointer that is stored outside a stack, by marking the card of its place afterwards.
// "The write barrier" in docs/runtime-interface.md says what this may leave out, and why that is safe.

import { barrier } from "../../abi/runtime.ts";
import { helperOf } from "../analysis/calls.ts";
import type { Block, Func, Layout, Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait, Ty } from "../ssa/ops.ts";
import { type Arch, scalarSignature } from "../ssa/signature.ts";
import type { PassContext } from "./pass.ts";

/** The pointer that an address is a known distance from. */
function split(address: Value, start: number): { base: Value; offset: number } {
  let [base, offset] = [address, start];
  for (let steps = 0; steps < 8 && base.op === Op.AddPtr && base.args[1].op === Op.Const; steps++) {
    offset += Number(base.args[1].bits);
    base = base.args[0];
  }
  return { base, offset };
}

/** The operation that made the object which a pointer is into, as far as a few steps show. */
function originOf(pointer: Value): Op {
  let root = pointer;
  for (let steps = 0; steps < 8 && root.op === Op.AddPtr; steps++) root = root.args[0];
  return root.op;
}

export const isInFrame = (address: Value): boolean => originOf(address) === Op.Slot;

/** Libraries do write pointers as integers, which with gc goes wrong too seldom to be noticed. */
function mayBeOfHeap(value: Value): boolean {
  if (value.op === Op.PtrToInt) return mayBeOfHeap(value.args[0]);
  return value.type === Ty.Ptr && ![Op.Const, Op.Addr, Op.Slot, Op.GetG].includes(originOf(value));
}

const isAllocation = ({ op, args }: Value): boolean => op === Op.Result && helperOf(args[0])?.allocates === "new";

const isAtomicWrite = (op: Op): boolean => op === Op.AtomicStore || op === Op.AtomicSwap || op === Op.AtomicCas;

/** Stores that one mark covers. */
interface Group {
  readonly base: Value;
  readonly stored: Value[];
  lowest: Value;
  low: number;
  high: number;
}

class BlockBarriers {
  private group: Group | null = null;

  constructor(
    private readonly fn: Func,
    private readonly block: Block,
    private readonly arch: Arch,
    /** An object that only this function knows of, with no call since its allocation. */
    public fresh: Value | null,
  ) {}

  run(): void {
    const { block } = this;
    const { values } = block;
    block.values = [];
    let call: Value | null = null;
    for (const value of values) {
      const { op, args } = value;
      if (call !== null && op !== Op.Result) {
        this.afterCall(call);
        call = null;
      }
      if (op === Op.Store) {
        this.store(value);
        continue;
      }
      // What may panic or yield must find the earlier stores marked.
      if (hasTrait(op, Trait.Effect)) this.closeGroup();
      block.values.push(value);
      if (hasTrait(op, Trait.Call)) call = value;
      if (op === Op.Move) this.afterCopy(value, args[0], value.layout, args[1]);
      else if (isAtomicWrite(op)) this.afterAtomic(value);
      if (isAllocation(value)) this.fresh = value;
      else if (hasTrait(op, Trait.Writes) && op !== Op.Zero) this.fresh = null;
    }
    if (call !== null) this.afterCall(call);
    this.closeGroup();
  }

  private isFresh(address: Value, start: number, size: number): boolean {
    const { base, offset } = split(address, start);
    return base === this.fresh && offset >= 0 && offset + size <= barrier.cardSize;
  }

  private store(store: Value): void {
    const [address, value] = store.args;
    const { base, offset } = split(address, store.aux);
    const isOwn = this.isFresh(address, store.aux, 8);
    const { group } = this;
    const joins = group?.base === base && Math.max(group.high, offset) - Math.min(group.low, offset) <= barrier.reach;
    if (!joins) this.closeGroup();
    this.block.values.push(store);
    // Any word that is written elsewhere might be the new object's address, by way of a phi or an integer.
    const mayPublish = !isOwn && !isInFrame(address) && value.op !== Op.Const;
    if (mayPublish) this.fresh = null;
    if (!mayPublish || !mayBeOfHeap(value)) return;
    this.group ??= { base, stored: [], lowest: store, low: offset, high: offset };
    this.group.stored.push(value);
    if (offset < this.group.low) [this.group.lowest, this.group.low] = [store, offset];
    this.group.high = Math.max(this.group.high, offset);
  }

  private closeGroup(): void {
    const { group } = this;
    this.group = null;
    if (group === null) return;
    const { lowest, stored } = group;
    this.add(lowest, Op.MarkCard, [lowest.args[0]], lowest.aux);
    for (const value of stored) this.add(lowest, Op.KeepAlive, [value]);
  }

  private afterAtomic(write: Value): void {
    const [address, value] = [write.args[0], write.args[write.args.length - 1]];
    if (isInFrame(address) || !mayBeOfHeap(value)) return;
    this.add(write, Op.MarkCard, [address]);
    this.add(write, Op.KeepAlive, [value]);
  }

  /** The results that are blocks have been copied from the frame to the call's last operands. */
  private afterCall(call: Value): void {
    const blocks = call.call.signature.results.flatMap(({ block }) => block ?? []);
    for (const [i, layout] of blocks.entries())
      this.afterCopy(call, call.args[call.args.length - blocks.length + i], layout, null);
  }

  private afterCopy(copy: Value, to: Value, { size, stride, pointers }: Layout, from: Value | null): void {
    if (pointers.length === 0 || isInFrame(to) || (from !== null && this.isFresh(to, 0, size))) return;
    const [first, last] = [8 * pointers[0], size - stride + 8 * pointers[pointers.length - 1]];
    if (last - first > barrier.cardSize) {
      const bytes = this.fn.append(this.block, Op.Const, Ty.I64, [], copy.pos, 0, BigInt(size));
      const signature = scalarSignature(this.arch, [Ty.Ptr, Ty.I64], []);
      const call = { signature, callee: "fv_mark_cards", context: false, leaks: "none" } as const;
      this.fn.append(this.block, Op.CallC, Ty.Void, [to, bytes], copy.pos, 0, call);
    } else {
      this.add(copy, Op.MarkCard, [to], first);
      if (last - first > barrier.reach) this.add(copy, Op.MarkCard, [to], last);
    }
    if (from !== null) this.add(copy, Op.KeepAlive, [from]);
  }

  private add({ pos }: Value, op: Op, args: Value[], aux = 0): void {
    this.fn.append(this.block, op, Ty.Void, args, pos, aux);
  }
}

export function addBarriers(fn: Func, { arch }: PassContext): void {
  const freshAtEnd = new Map<Block, Value | null>();
  for (const block of fn.blocks) {
    const [first, ...others] = block.preds.map((pred) => freshAtEnd.get(pred) ?? null);
    const barriers = new BlockBarriers(
      fn,
      block,
      arch,
      others.every((other) => other === first) ? (first ?? null) : null,
    );
    barriers.run();
    freshAtEnd.set(block, barriers.fresh);
  }
}

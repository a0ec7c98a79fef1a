// Finds out whether an innermost loop has a shape that vectors can run, whatever their width: it walks through arrays
// at constant strides, and its checks and limits can all be decided beforehand.

import { original } from "../ssa/copies.ts";
import { type Block, Exit, type Value } from "../ssa/ir.ts";
import { hasTrait, isIndexBound, isVectorTy, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";
import { type Choice, Fork, followPaths, fork } from "./choices.ts";
import { type Linear, type Progress, termsKey } from "./progress.ts";

export interface Access {
  readonly value: Value;
  /** From the start of its record. */
  readonly offset: number;
  readonly size: number;
  /** Its place in an iteration. */
  readonly order: number;
}

/** Records that follow each other, of which an iteration touches one. Most have one field. */
export interface Stream {
  readonly key: string;
  /** The constant part of the address of its records. */
  readonly start: number;
  readonly stride: number;
  readonly loads: readonly Access[];
  readonly stores: readonly Access[];
  /** The last record need not be there beyond its last field. */
  readonly endsEarly: boolean;
}

/** The loop goes on without a panic only while `op` holds of x and y. Their distance shrinks by `slope` each time. */
export interface Bound {
  readonly op: Op.LtS | Op.LeS | Op.LtU | Op.LeU;
  readonly x: Value;
  readonly y: Value;
  readonly slope: number;
}

/** What must be known before the vectors start: a bound, or else an unchanging check or load. */
export type Requirement = Bound | Value;

const opposites = { [Op.LtS]: Op.LeS, [Op.LeS]: Op.LtS, [Op.LtU]: Op.LeU, [Op.LeU]: Op.LtU } as const;
const strides = [1, 2, 4, 8];

const overlap = (a: Access, b: Access): boolean => a.offset < b.offset + b.size && b.offset < a.offset + a.size;

/** Whether an iteration would read something that it has written, if the two were one array. */
export const readsBack = (read: Stream, written: Stream): boolean =>
  read.loads.some((load) => written.stores.some((store) => store.order < load.order && overlap(load, store)));

export class Survey {
  /** In the order in which the loop meets them. */
  readonly requirements: Requirement[] = [];
  readonly streams: Stream[] = [];
  /** Whether an iteration leaves the loop because of what it has read. */
  leaves: Choice<boolean> = false;
  private readonly limits = new Set<Block>();
  private readonly accesses: (readonly [Value, Linear])[] = [];

  private constructor(readonly progress: Progress) {}

  static of(progress: Progress): Survey | null {
    const survey = new Survey(progress);
    return progress.loop.blocks.every((block) => survey.readBlock(block)) && survey.finish() ? survey : null;
  }

  get hasStores(): boolean {
    return this.streams.some(({ stores }) => stores.length > 0);
  }

  /** For a `Select`, or a phi that is not the header's. */
  choiceOf({ op, args, block }: Value): Choice<Value> | undefined {
    const values = args.map(original);
    if (op === Op.Select) return fork({ kind: "value", value: values[0] }, values[1], values[2]);
    const { dominators, header } = this.progress;
    return followPaths(dominators.idom(block) ?? header, values[0], (from, to, state) => {
      if (to === block) return { outcome: values[block.preds.indexOf(from)] };
      return to === header || !this.progress.has(to) ? { outcome: undefined } : { state };
    });
  }

  /** The last of these accesses that an iteration makes, or null for none. */
  lastOf(accesses: readonly Access[]): Choice<Value | null> {
    const { header } = this.progress;
    const choice = followPaths<Value | null>(header, null, (from, to, before) => {
      const state = accesses.findLast(({ value }) => value.block === from)?.value ?? before;
      return to === header ? { outcome: state } : this.progress.has(to) ? { state } : { outcome: undefined };
    });
    return choice ?? null;
  }

  private readBlock(block: Block): boolean {
    if (!block.values.every((value) => this.readValue(value))) return false;
    if (block.exit !== Exit.If) return block.exit === Exit.Jump;
    const { progress } = this;
    const { op, args } = original(block.controls[0]);
    if (block.succs.every((succ) => progress.has(succ)) || !progress.alwaysRuns(block) || !(op in opposites))
      return true;
    const compared = op as Bound["op"];
    const bound = progress.has(block.succs[0])
      ? this.boundOf(compared, args[0], args[1])
      : this.boundOf(opposites[compared], args[1], args[0]);
    if (bound === null || bound.slope <= 0) return true;
    this.requirements.push(bound);
    this.limits.add(block);
    return true;
  }

  private boundOf(op: Bound["op"], x: Value, y: Value): Bound | null {
    const [rising, limit] = [x, y].map((value) => (value.type === Ty.I64 ? this.progress.linear(value) : null));
    if (rising === null || limit === null || rising.stride < 0) return null;
    // Only a length is sure not to overflow as it rises.
    const isSigned = op === Op.LtS || op === Op.LeS;
    return isSigned && limit.stride > 0 ? null : { op, x, y, slope: rising.stride - limit.stride };
  }

  private readValue(value: Value): boolean {
    const { op, args } = value;
    const { progress } = this;
    if (op === Op.BoundsCheck) {
      const bound = this.boundOf(isIndexBound(value.aux) ? Op.LtU : Op.LeU, args[0], args[1]);
      return bound !== null && this.requirements.push(bound) > 0;
    }
    if (op === Op.NilCheck || op === Op.Check) return progress.isSteady(args[0]) && this.requirements.push(value) > 0;
    if (op !== Op.Load && op !== Op.Store) return !hasTrait(op, Trait.Effect);
    if (op === Op.Load && progress.isSteady(value))
      return progress.firstOf(value) !== value || this.requirements.push(value) > 0;
    const address = progress.linear(args[0]);
    if (address === null || !strides.includes(address.stride) || isVectorTy((args[1] ?? value).type)) return false;
    return this.accesses.push([value, { ...address, offset: address.offset + value.aux }]) > 0;
  }

  private finish(): boolean {
    const { progress } = this;
    const { header } = progress;
    if (this.limits.size === 0 || this.accesses.length === 0 || !this.findStreams()) return false;
    const leaves = followPaths<boolean>(header, false, (from, to) => {
      if (!progress.has(to)) return { outcome: this.limits.has(from) ? undefined : true };
      return to === header ? { outcome: false } : { state: false };
    });
    this.leaves = leaves ?? false;
    if (this.leaves === false) return this.hasStores || progress.carried.length > 0;
    return this.leaves instanceof Fork && !this.hasStores && progress.carried.length === 0;
  }

  private findStreams(): boolean {
    const all = this.accesses.map(([value, address], order) => ({ value, address, order, key: termsKey(address) }));
    for (let rest = all.sort((a, b) => a.address.offset - b.address.offset); rest.length > 0; ) {
      const [{ key, address }] = rest;
      const { offset: start, stride } = address;
      const own = rest.filter((other) => other.key === key && other.address.offset < start + stride);
      rest = rest.filter((other) => !own.includes(other));
      const accesses = own
        .map(
          ({ value, order, address: { offset } }): Access => ({
            value,
            order,
            offset: offset - start,
            size: sizeOfTy((value.args[1] ?? value).type),
          }),
        )
        .sort((a, b) => a.order - b.order);
      const [loads, stores] = [Op.Load, Op.Store].map((op) => accesses.filter(({ value }) => value.op === op));
      // Each lane reads a whole record.
      const mayLack = (byte: number) =>
        loads.length > 0 &&
        mayBeNull(this.lastOf(accesses.filter(({ offset, size }) => offset <= byte && byte < offset + size)));
      const stream = { key, start, stride, loads, stores, endsEarly: mayLack(stride - 1) };
      const isRagged = stores.some((a) =>
        stores.some((b) => overlap(a, b) && (a.offset !== b.offset || a.size !== b.size)),
      );
      if (isRagged || accesses.some(({ offset, size }) => offset + size > stride) || readsBack(stream, stream))
        return false;
      if (mayLack(0)) return false;
      this.streams.push(stream);
    }
    return true;
  }
}

export const mayBeNull = <T>(choice: Choice<T | null>): boolean =>
  choice instanceof Fork ? mayBeNull(choice.yes) || mayBeNull(choice.no) : choice === null;

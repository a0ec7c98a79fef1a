// Finds how the values of an innermost loop change from one iteration to the next: not at all, or by a constant stride.
// A load counts as unchanging if its address is, so whoever relies on that must check that no store reaches it.

import type { Dominators } from "../analysis/dominators.ts";
import type { Loop } from "../analysis/loops.ts";
import { original } from "../ssa/copies.ts";
import type { Block, Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait, Ty } from "../ssa/ops.ts";

/** A sum of counters and unchanging values, each with a factor, and of a constant. */
export interface Linear {
  readonly terms: ReadonlyMap<Value, number>;
  readonly offset: number;
  readonly stride: number;
}

const largestNumber = 2 ** 30;

function combine(a: Linear, b: Linear, factor: number): Linear | null {
  const terms = new Map(a.terms);
  for (const [term, count] of b.terms) terms.set(term, (terms.get(term) ?? 0) + factor * count);
  const [offset, stride] = [a.offset + factor * b.offset, a.stride + factor * b.stride];
  return [offset, stride, ...terms.values()].every((n) => Math.abs(n) < largestNumber)
    ? { terms, offset, stride }
    : null;
}

const constant = (offset: number): Linear => ({ terms: new Map(), offset, stride: 0 });
const term = (value: Value, stride: number): Linear => ({ terms: new Map([[value, 1]]), offset: 0, stride });

/** Equal for two sums that differ only by their constants. */
export const termsKey = ({ terms }: Linear): string =>
  [...terms]
    .map(([{ id }, factor]) => `${id}*${factor}`)
    .sort()
    .join();

export class Progress {
  readonly header: Block;
  /** The phis of the header that rise or fall by a constant, with that. */
  readonly counters = new Map<Value, number>();
  /** Its other phis. */
  readonly carried: Value[] = [];
  private readonly blocks: ReadonlySet<Block>;
  private readonly sums = new Map<Value, Linear | null>();
  private readonly steady = new Map<Value, boolean>();
  /** The first load of each unchanging address, by that address and the type. */
  private readonly firstLoads = new Map<string, Value>();

  constructor(
    readonly loop: Loop,
    readonly latch: Block,
    readonly dominators: Dominators,
  ) {
    this.header = loop.header;
    this.blocks = new Set(loop.blocks);
    for (const phi of this.header.values.filter(({ op }) => op === Op.Phi)) {
      const { op, args } = this.nextOf(phi);
      const isCounter = op === Op.Add && phi.type === Ty.I64 && args[0] === phi && args[1].op === Op.Const;
      if (isCounter && Math.abs(Number(args[1].bits)) < largestNumber) this.counters.set(phi, Number(args[1].bits));
      else this.carried.push(phi);
    }
  }

  nextOf(phi: Value): Value {
    return original(phi.args[this.header.preds.indexOf(this.latch)]);
  }

  has(block: Block): boolean {
    return this.blocks.has(block);
  }

  /** Whether each whole iteration runs it. */
  alwaysRuns(block: Block): boolean {
    return this.dominators.dominates(block, this.latch);
  }

  /** Ask about loads in the order they run. */
  isSteady(value: Value): boolean {
    if (!this.has(value.block)) return true;
    let isSteady = this.steady.get(value);
    if (isSteady === undefined) {
      const { op, args, block } = value;
      const mayRunEarly = !hasTrait(op, Trait.Guarded) || this.alwaysRuns(block);
      isSteady = (op === Op.Load || hasTrait(op, Trait.Pure)) && args.every((arg) => this.isSteady(arg));
      isSteady &&= mayRunEarly || (op === Op.Load && this.firstOf(value) !== value);
      this.steady.set(value, isSteady);
    }
    return isSteady;
  }

  /** For a steady value: an earlier load that gives the same, or else itself. */
  firstOf(value: Value): Value {
    const address = value.op === Op.Load && this.has(value.block) ? this.linear(value.args[0]) : null;
    if (address === null) return value;
    const key = `${termsKey(address)}+${address.offset + value.aux} ${value.type}`;
    if (!this.firstLoads.has(key) && this.alwaysRuns(value.block)) this.firstLoads.set(key, value);
    return this.firstLoads.get(key) ?? value;
  }

  /** Of an I64 or a pointer. */
  linear(given: Value): Linear | null {
    const value = original(given);
    if (!this.sums.has(value)) {
      const step = this.counters.get(value);
      const sum = step === undefined ? this.decompose(value) : term(value, step);
      this.sums.set(value, sum ?? (this.isSteady(value) ? term(this.firstOf(value), 0) : null));
    }
    return this.sums.get(value) ?? null;
  }

  private decompose({ op, type, args, bits, block }: Value): Linear | null {
    if (op === Op.Const) return Math.abs(Number(bits)) < largestNumber ? constant(Number(bits)) : null;
    const isSum = op === Op.Add || op === Op.AddPtr || op === Op.Sub;
    if (!this.has(block) || (type !== Ty.I64 && type !== Ty.Ptr) || !(isSum || op === Op.Mul || op === Op.Shl))
      return null;
    const [a, b] = args.map((arg) => this.linear(arg));
    if (a === null || b === null) return null;
    if (isSum) return combine(a, b, op === Op.Sub ? -1 : 1);
    return b.terms.size > 0 ? null : combine(constant(0), a, op === Op.Mul ? b.offset : 2 ** (b.offset & 63));
  }
}

// What is known of integers at one point of a walk down the dominator tree: order relations from branches and
// checks, and bounds that follow from how each value is made. All of it is about signed values.

import type { Dominators } from "../analysis/dominators.ts";
import { widthOf } from "../ssa/bits.ts";
import { type Block, Exit, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait, Ty } from "../ssa/ops.ts";
import { impliedBy } from "./integer-rules.ts";
import { constantOperand } from "./rewriter.ts";

/** `low < high`, or `low <= high`. */
interface Order {
  readonly low: Value;
  readonly high: Value;
  readonly strict: boolean;
}

/** Beyond this a number is not exact, and a bound counts as unknown. */
const largestExact = 2 ** 52;
const searchDepth = 3;
/** Only a value's latest facts are consulted. */
const mostConsulted = 6;
const none: readonly never[] = [];

const upper = (n: number) => (n > largestExact ? Infinity : Math.max(n, -largestExact));
const lower = (n: number) => -upper(-n);
const typeLimit = (type: Ty) => (widthOf(type) === 64 ? Infinity : 2 ** (widthOf(type) - 1));

/** A phi that only moves one way from its start, without wrapping. */
interface Induction {
  readonly start: Value;
  readonly rises: boolean;
}

export class Facts {
  private readonly above = new Map<Value, Order[]>();
  private readonly below = new Map<Value, Order[]>();
  private readonly truths = new Map<Value, boolean>();
  /** The comparisons among those, by their operands. */
  private readonly comparisons = new Map<Value, Value[]>();
  private readonly nonZero = new Set<Value>();
  private readonly inductions = new Map<Value, Induction | null>();
  private readonly undo: { readonly block: Block; readonly run: () => void }[] = [];
  private block: Block | null = null;

  constructor(private readonly dominators: Dominators) {}

  /** Blocks must come in preorder. */
  enter(block: Block): void {
    while (this.undo.length > 0 && !this.dominators.dominates(this.undo[this.undo.length - 1].block, block))
      this.undo.pop()?.run();
    this.block = block;
    const pred = block.preds.length === 1 ? block.preds[0] : null;
    if (pred?.exit === Exit.If) this.assume(pred.controls[0], pred.succs[0] === block);
  }

  private remember(run: () => void): void {
    if (this.block !== null) this.undo.push({ block: this.block, run });
  }

  assume(condition: Value, holds: boolean): void {
    const { op } = condition;
    if (!this.truths.has(condition)) {
      this.truths.set(condition, holds);
      this.remember(() => this.truths.delete(condition));
      if (hasTrait(op, Trait.ComparesIntegers))
        for (const arg of condition.args) this.push(this.comparisons, arg, condition);
    }
    const [a, b] = holds ? condition.args : [condition.args[1], condition.args[0]];
    if (op === Op.LtS || op === Op.LeS) this.addOrder(a, b, (op === Op.LtS) === holds);
    else if ((op === Op.LtU || op === Op.LeU) && this.min(b) >= 0) this.addRange(a, b, (op === Op.LtU) === holds);
    else if (op === Op.Eq || op === Op.Ne) {
      const [x, y] = condition.args;
      if ((op === Op.Eq) !== holds) {
        if (y.op === Op.Const && y.bits === 0n) this.addNonZero(x);
      } else if (x.type !== Ty.Ptr) {
        this.addOrder(x, y, false);
        this.addOrder(y, x, false);
      }
    }
  }

  truthOf(condition: Value): boolean | null {
    return this.truths.get(condition) ?? null;
  }

  /** Of a comparison that repeats an earlier one, or its opposite. */
  outcomeOf(op: Op, x: Value, y: Value): boolean | null {
    for (const earlier of this.latest(this.comparisons, x.op === Op.Const || x.op === Op.Addr ? y : x)) {
      const outcome = impliedBy(earlier, this.truths.get(earlier) === true, op, x, y);
      if (outcome !== null) return outcome;
    }
    return null;
  }

  addNonZero(value: Value): void {
    if (this.nonZero.has(value)) return;
    this.nonZero.add(value);
    this.remember(() => this.nonZero.delete(value));
  }

  isNonZero(value: Value): boolean {
    return this.nonZero.has(value) || (value.type !== Ty.Ptr && this.min(value) > 0);
  }

  /** `0 <= x`, and x is below the limit. */
  addRange(x: Value, limit: Value, strict: boolean): void {
    this.addOrder(x, limit, strict);
    this.addLength(x);
  }

  /** Recorded as an order of the value with itself. */
  addLength(value: Value): void {
    this.push(this.below, value, { low: value, high: value, strict: false });
  }

  private addOrder(low: Value, high: Value, strict: boolean): void {
    if (low === high) return;
    const order = { low, high, strict };
    this.push(this.above, low, order);
    this.push(this.below, high, order);
  }

  private push<T>(table: Map<Value, T[]>, key: Value, fact: T): void {
    if (key.op === Op.Const) return;
    const list = table.get(key) ?? [];
    table.set(key, list);
    list.push(fact);
    this.remember(() => list.pop());
  }

  private latest<T>(table: Map<Value, T[]>, key: Value): readonly T[] {
    const list = table.get(key) ?? none;
    return list.length > mostConsulted ? list.slice(-mostConsulted) : list;
  }

  /** The constant of `x + c`, if the sum is known not to wrap. */
  private safeStep(sum: Value, depth: number): number | null {
    const step = Number(constantOperand(sum, Op.Add) ?? Infinity);
    if (Math.abs(step) > 2 ** 31) return null;
    const [x] = sum.args;
    const limit = typeLimit(sum.type);
    if (step < 0) return this.min(x, depth) + step > -limit ? step : null;
    return this.max(x, depth) + step < limit || (step === 1 && this.latest(this.above, x).some(({ strict }) => strict))
      ? step
      : null;
  }

  min(value: Value, depth = searchDepth): number {
    if (value.op === Op.Const) return lower(Number(value.bits));
    let best = Math.max(-typeLimit(value.type), this.structuralMin(value, depth - 1));
    for (const { low, strict } of this.latest(this.below, value)) {
      if (low === value) best = Math.max(best, 0);
      else if (depth > 0 || low.op === Op.Const) best = Math.max(best, this.min(low, depth - 1) + (strict ? 1 : 0));
    }
    return lower(best === 0 && this.nonZero.has(value) ? 1 : best);
  }

  max(value: Value, depth = searchDepth): number {
    if (value.op === Op.Const) return upper(Number(value.bits));
    let best = Math.min(typeLimit(value.type) - 1, this.structuralMax(value, depth - 1));
    for (const { high, strict } of this.latest(this.above, value)) {
      if (depth > 0 || high.op === Op.Const) best = Math.min(best, this.max(high, depth - 1) - (strict ? 1 : 0));
    }
    return upper(best);
  }

  private shiftCount(shift: Value): number {
    return Number((constantOperand(shift, shift.op) ?? 0n) & (shift.type === Ty.I64 ? 63n : 31n));
  }

  /** The most that an operation can give, if its operands are not negative, and too small for it to wrap. */
  private smallResult(value: Value, depth: number): number | null {
    const { op, args } = value;
    if (op === Op.Shl && args[1].op !== Op.Const) return null;
    const bounds: number[] = [];
    for (const arg of args) {
      const bound = this.max(arg, depth);
      if (bound === Infinity || this.min(arg, depth) < 0) return null;
      bounds.push(bound);
    }
    const [x, y = 0] = bounds;
    const most = op === Op.Mul ? x * y : op === Op.Shl ? x * 2 ** this.shiftCount(value) : x + y;
    return most < Math.min(typeLimit(value.type), largestExact) ? most : null;
  }

  private structuralMin(value: Value, depth: number): number {
    const { op, args } = value;
    if (op === Op.ZeroExtend || op === Op.LeadingZeros || op === Op.TrailingZeros) return 0;
    if (op === Op.ShrU && this.shiftCount(value) > 0) return 0;
    if (depth < 0) return -Infinity;
    const isNatural = (x: Value) => this.min(x, depth) >= 0;
    switch (op) {
      case Op.Add: {
        const step = this.safeStep(value, depth);
        if (step !== null) return this.min(args[0], depth) + step;
        return this.smallResult(value, depth) === null ? -Infinity : 0;
      }
      case Op.Mul:
      case Op.Shl:
      case Op.Or:
      case Op.Xor:
      case Op.Truncate:
        return this.smallResult(value, depth) === null ? -Infinity : 0;
      case Op.Sub:
        return isNatural(args[1]) && this.isLess(args[1], args[0], false, depth)
          ? Number(this.isLess(args[1], args[0], true, depth))
          : -Infinity;
      case Op.And:
        return isNatural(args[1]) || isNatural(args[0]) ? 0 : -Infinity;
      case Op.ModU:
        return isNatural(args[1]) ? 0 : -Infinity;
      case Op.ShrS:
      case Op.ShrU:
      case Op.ModS:
        return isNatural(args[0]) ? 0 : -Infinity;
      case Op.DivU:
        return (constantOperand(value, op) ?? 0n) > 1n || isNatural(args[0]) ? 0 : -Infinity;
      case Op.SignExtend:
        return this.min(args[0], depth);
      case Op.Phi: {
        const induction = this.inductionOf(value);
        return induction?.rises ? this.min(induction.start, depth) : -Infinity;
      }
      default:
        return -Infinity;
    }
  }

  private structuralMax(value: Value, depth: number): number {
    const { op, args } = value;
    if (op === Op.LeadingZeros || op === Op.TrailingZeros) return 64;
    if (depth < 0) return Infinity;
    const naturalMax = (x: Value, otherwise = Infinity) => (this.min(x, depth) >= 0 ? this.max(x, depth) : otherwise);
    const unsignedMax = (x: Value) => naturalMax(x, 2 ** widthOf(x.type) - 1);
    switch (op) {
      case Op.Add: {
        const step = this.safeStep(value, depth);
        return step === null ? (this.smallResult(value, depth) ?? Infinity) : this.max(args[0], depth) + step;
      }
      case Op.Mul:
      case Op.Shl:
      case Op.Or:
      case Op.Xor:
      case Op.Truncate:
        return this.smallResult(value, depth) ?? Infinity;
      case Op.DivU: {
        const divisor = Number(constantOperand(value, op) ?? 0n);
        return divisor > 1 ? Math.floor(upper(unsignedMax(args[0])) / divisor) : Infinity;
      }
      case Op.And:
        return Math.min(naturalMax(args[0]), naturalMax(args[1]));
      case Op.ModU:
      case Op.ModS:
        return naturalMax(args[1]) - 1;
      case Op.ShrU:
        return Math.ceil((unsignedMax(args[0]) + 1) / 2 ** this.shiftCount(value)) - 1;
      case Op.ZeroExtend:
        return unsignedMax(args[0]);
      case Op.SignExtend:
        return this.max(args[0], depth);
      case Op.Phi: {
        const induction = this.inductionOf(value);
        return induction?.rises === false ? this.max(induction.start, depth) : Infinity;
      }
      default:
        return Infinity;
    }
  }

  isLess(x: Value, y: Value, strict: boolean, depth = searchDepth): boolean {
    if (x === y) return !strict;
    if (this.max(x, depth) + (strict ? 1 : 0) <= this.min(y, depth)) return true;
    if (depth <= 0) return false;
    const through = (z: Value, isBelow: boolean) => this.isLess(z, y, strict && !isBelow, depth - 1);
    if (this.latest(this.above, x).some((order) => through(order.high, order.strict))) return true;
    const step = x.op === Op.Add ? this.safeStep(x, depth - 1) : null;
    if (step !== null)
      return step < 0 ? through(x.args[0], true) : step === 1 && !strict && this.isLess(x.args[0], y, true, depth - 1);
    if (x.op === Op.ModU || x.op === Op.ModS) return this.min(x.args[1], depth - 1) >= 0 && through(x.args[1], true);
    const induction = x.op === Op.Phi ? this.inductionOf(x) : null;
    return induction?.rises === false && through(induction.start, false);
  }

  private inductionOf(phi: Value): Induction | null {
    if (!this.inductions.has(phi)) this.inductions.set(phi, this.findInduction(phi));
    return this.inductions.get(phi) ?? null;
  }

  /** Each step must come after the loop's own test of the phi, which rules out wrapping. */
  private findInduction(phi: Value): Induction | null {
    const { block } = phi;
    const test = block.exit === Exit.If ? block.controls[0] : null;
    const starts = new Set(
      phi.args.filter((arg) => arg !== phi && (constantOperand(arg, Op.Add) === null || arg.args[0] !== phi)),
    );
    if ((test?.op !== Op.LtS && test?.op !== Op.LeS) || !test.args.includes(phi) || starts.size !== 1) return null;
    const steps = phi.args.filter((arg) => arg !== phi && !starts.has(arg));
    const rises = steps.length > 0 && steps[0].args[1].bits > 0n;
    const holds = (test.args[0] === phi) === rises;
    const body = block.succs[holds ? 0 : 1];
    const limit = test.args[test.args[0] === phi ? 1 : 0];
    const isStrict = (test.op === Op.LtS) === holds;
    const isSafe = (sum: Value) => {
      const step = Number(sum.args[1].bits);
      const hasRoom =
        limit.op === Op.Const &&
        Math.abs(Number(limit.bits)) + Math.abs(step) < Math.min(typeLimit(phi.type), largestExact);
      const follows = phi.args.every((arg, edge) => arg !== sum || this.dominators.dominates(body, block.preds[edge]));
      return step > 0 === rises && follows && (hasRoom || (isStrict && Math.abs(step) === 1));
    };
    return body.preds.length === 1 && steps.every(isSafe) ? { start: [...starts][0], rises } : null;
  }
}

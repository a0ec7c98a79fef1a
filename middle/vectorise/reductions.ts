// A value that a loop carries along and only adds to, joins bits with, or keeps the extreme of. Each lane does so for its
// own iterations, and the lanes are joined after the loop. Floats are left alone, as their order matters.

import { widthOf } from "../ssa/bits.ts";
import { original } from "../ssa/copies.ts";
import type { Value } from "../ssa/ir.ts";
import { isFloatOrVector, Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { type Lane, Simd, unsignedLane } from "../ssa/simd.ts";
import { refuse } from "./code.ts";
import type { Numbers } from "./integers.ts";
import { type Extreme, extremeOf, type Lanes } from "./lanes.ts";
import { fits, rangeOfBits } from "./ranges.ts";

const joins: Partial<Record<Op, Simd>> = {
  [Op.Add]: Simd.Add,
  [Op.Or]: Simd.Or,
  [Op.Xor]: Simd.Xor,
  [Op.And]: Simd.And,
};

/** Gives the carried value after the loop, from what it was before and the number of iterations. */
export type Finish = (before: Value, iterations: Value) => Value;

/** Adds the loop's part to its block, which has `accumulator` among its phis. */
export function reduce(lanes: Lanes, phi: Value, accumulator: Value): Finish {
  if (isFloatOrVector(phi.type) || phi.type === Ty.Ptr) refuse();
  return new Reduction(lanes, phi, accumulator).emit();
}

class Reduction {
  private op: Op | null = null;
  private readonly dependents = new Map<Value, boolean>();

  constructor(
    private readonly lanes: Lanes,
    private readonly phi: Value,
    private readonly accumulator: Value,
  ) {}

  emit(): Finish {
    const { survey, v, integers } = this.lanes;
    const { type } = this.phi;
    const next = survey.progress.nextOf(this.phi);
    const extreme =
      next.op === Op.Select || (next.op === Op.Phi && next.block !== this.phi.block && survey.progress.has(next.block))
        ? extremeOf(survey.choiceOf(next))
        : null;
    if (extreme?.operands.includes(this.phi)) return this.keepExtreme(extreme);
    const op = this.findOperation(next) ?? refuse();
    const identity = integers.constant(op === Op.And ? -1n : 0n);
    const part = this.partOf(next, identity);
    const operation = joins[op] ?? refuse();
    if (widthOf(type) <= v.bits || (op !== Op.Add && op !== Op.And && fits(part, v.bits, false))) {
      const total = this.accumulate(identity.vector, part.vector, v.unsigned, (x, y) => v.op(operation, [x, y]));
      return (before) => v.code.op(op, before, v.code.resize(total(), type, false));
    }
    // The sum is wider than the lanes. They are made positive, and added in pairs until they are as wide.
    const raised = part.low < 0n ? integers.combine(Op.Sub, part, integers.constant(part.low)) : part;
    if (op !== Op.Add || !fits(raised, v.bits, false)) refuse();
    const [sums, lane] = this.widenSums(raised.vector, v.laneSize);
    const total = this.accumulate(identity.vector, sums, lane, (x, y) => v.op(Simd.Add, [x, y], lane));
    return (before, iterations) => {
      const { code } = v;
      const sum = code.op(Op.Add, before, code.resize(total(), type, false));
      return raised === part
        ? sum
        : code.op(Op.Add, sum, code.resize(code.op(Op.Mul, iterations, Number(part.low)), type, true));
    };
  }

  private widenSums(x: Value, size: number): [Value, Lane] {
    const { v } = this.lanes;
    if (size >= sizeOfTy(this.phi.type)) return [x, unsignedLane(size)];
    if (size === 1 && !v.isNeon) return [v.op(Simd.SumOf8AbsDiff, [x, v.constant(0n)]), unsignedLane(8)];
    const pair = unsignedLane(2 * size);
    const low = v.op(Simd.And, [x, v.constant(rangeOfBits(8 * size, false).high, pair.size)]);
    return this.widenSums(v.op(Simd.Add, [low, v.shift(Simd.ShiftAllRight, x, 8 * size, pair)], pair), pair.size);
  }

  private keepExtreme({ operation, operands, isSigned }: Extreme): Finish {
    const { v, integers } = this.lanes;
    const x = this.lanes.extended(operands[operands[0] === this.phi ? 1 : 0], isSigned);
    const lane = integers.laneFor(x);
    const { low, high } = x;
    const total = this.accumulate(v.constant(operation === Simd.Min ? high : low), x.vector, lane, (a, b) =>
      v.extreme(operation, a, b, lane),
    );
    return (before) => {
      const found = v.code.resize(total(), before.type, lane.isSigned);
      const isLess = v.code.test(isSigned ? Op.LtS : Op.LtU, found, before);
      return operation === Simd.Min ? v.code.select(isLess, found, before) : v.code.select(isLess, before, found);
    };
  }

  /** The result joins the lanes, after the loop. */
  private accumulate(identity: Value, part: Value, lane: Lane, join: (x: Value, y: Value) => Value): () => Value {
    const next = join(this.accumulator, part);
    this.accumulator.args = [identity, next];
    return () => this.lanes.v.fold(next, lane, join);
  }

  private carries(given: Value): boolean {
    const value = original(given);
    const { progress } = this.lanes.survey;
    if (value === this.phi || !progress.has(value.block) || (value.op === Op.Phi && value.block === progress.header))
      return value === this.phi;
    const carries = this.dependents.get(value) ?? value.args.some((arg) => this.carries(arg));
    this.dependents.set(value, carries);
    return carries;
  }

  private findOperation(given: Value): Op | null {
    const value = original(given);
    if (value === this.phi || !this.carries(value)) return null;
    if (value.op !== Op.Phi && value.op !== Op.Select) this.op ??= value.op === Op.Sub ? Op.Add : value.op;
    for (const arg of value.args) if (this.op === null) this.findOperation(arg);
    return this.op;
  }

  /** What one iteration joins to the carried value on its way to this one. */
  private partOf(given: Value, identity: Numbers): Numbers {
    const { lanes } = this;
    const value = original(given);
    const { op, args } = value;
    if (value === this.phi) return identity;
    if (!this.carries(value)) refuse();
    if (op === Op.Phi || op === Op.Select)
      return lanes.choose(lanes.survey.choiceOf(value), (arm) => this.partOf(arm, identity));
    if ((op === Op.Sub ? Op.Add : op) !== this.op || args.length !== 2) refuse();
    const [carrier, other] = op === Op.Sub || this.carries(args[0]) ? args : args.toReversed();
    const before = this.partOf(carrier, identity);
    return before === identity && op !== Op.Sub
      ? lanes.valueOf(other)
      : lanes.integers.combine(op, before, lanes.valueOf(other));
  }
}

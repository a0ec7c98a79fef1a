// Computes the values of a loop for several iterations at once, each in a lane, as they are asked for. It refuses what
// these lanes cannot hold. An F32 in a wider lane is its lower half.

import { widthOf } from "../ssa/bits.ts";
import { original } from "../ssa/copies.ts";
import type { Value } from "../ssa/ir.ts";
import { hasTrait, isFloatTy, negatesAddend, negatesProduct, Op, sizeOfTy, Trait, Ty } from "../ssa/ops.ts";
import { type Lane, laneFor, Simd, unsignedLane } from "../ssa/simd.ts";
import { type Choice, type Condition, Fork } from "./choices.ts";
import { refuse } from "./code.ts";
import type { Guards } from "./guards.ts";
import { Integers, type Numbers } from "./integers.ts";
import { fits, rangeOfBits, rangeOfScalar, union } from "./ranges.ts";
import type { Stream, Survey } from "./survey.ts";
import { invert, type Mask, type Vectors } from "./vectors.ts";

const floatOperations: Partial<Record<Op, Simd>> = {
  ...{ [Op.FAdd]: Simd.Add, [Op.FSub]: Simd.Sub, [Op.FMul]: Simd.Mul, [Op.FDiv]: Simd.Div, [Op.FSqrt]: Simd.Sqrt },
  ...{
    [Op.FFloor]: Simd.Floor,
    [Op.FCeil]: Simd.Ceil,
    [Op.FTrunc]: Simd.Trunc,
    [Op.FMin]: Simd.Min,
    [Op.FMax]: Simd.Max,
  },
};
const [i32, i64] = [4, 8].map((size) => laneFor("signed", size));
const floatLane = (type: Ty): Lane => laneFor("float", sizeOfTy(type));

export interface Extreme {
  readonly operation: Simd.Min | Simd.Max;
  readonly operands: readonly Value[];
  readonly isSigned: boolean;
}

/** Null unless the choice is of the lesser or the greater of two integers. */
export function extremeOf(choice: Choice<Value> | undefined): Extreme | null {
  if (!(choice instanceof Fork) || choice.condition.kind !== "value") return null;
  const { op, args } = original(choice.condition.value);
  const operands = args.map(original);
  const isSigned = op === Op.LtS || op === Op.LeS;
  const first = operands.indexOf(choice.yes as Value);
  if ((!isSigned && op !== Op.LtU && op !== Op.LeU) || first < 0 || operands[1 - first] !== choice.no) return null;
  return { operation: first === 0 ? Simd.Min : Simd.Max, operands, isSigned };
}

export class Lanes {
  readonly integers: Integers;
  private readonly values = new Map<Value, Numbers>();
  private readonly masks = new Map<Condition | Value, Mask>();
  private readonly records = new Map<Stream, Value>();

  constructor(
    readonly survey: Survey,
    private readonly guards: Guards,
    readonly v: Vectors,
    /** How many iterations the rounds before this one have done. */
    private readonly done: Value,
  ) {
    this.integers = new Integers(v);
  }

  addressOf(stream: Stream): Value {
    const { code } = this.v;
    return code.op(Op.AddPtr, this.guards.addressOf(stream), code.op(Op.Shl, this.done, Math.log2(stream.stride)));
  }

  valueOf(given: Value): Numbers {
    const value = original(given);
    const { type, op } = value;
    if (type === Ty.Ptr || op === Op.PtrToInt || (isFloatTy(type) && sizeOfTy(type) > this.v.laneSize)) refuse();
    const known =
      this.values.get(value) ?? (this.survey.progress.isSteady(value) ? this.spread(value) : this.compute(value));
    this.values.set(value, known);
    return known;
  }

  extended(value: Value, isSigned: boolean): Numbers {
    return this.integers.extend(this.valueOf(value), widthOf(value.type), isSigned);
  }

  choose<T>(choice: Choice<T> | undefined, numbersOf: (outcome: T) => Numbers): Numbers {
    if (!(choice instanceof Fork)) return numbersOf(choice ?? refuse());
    const [yes, no] = [choice.yes, choice.no].map((arm) => this.choose(arm, numbersOf));
    return { vector: this.v.select(this.maskOf(choice.condition), yes.vector, no.vector), ...union(yes, no) };
  }

  /** The lanes in which a choice comes out true. */
  maskOfChoice(choice: Choice<boolean> | undefined): Mask {
    if (choice instanceof Fork && typeof choice.yes === "boolean" && typeof choice.no === "boolean")
      return choice.yes ? this.maskOf(choice.condition) : invert(this.maskOf(choice.condition));
    return {
      vector: this.choose(choice, (holds) => this.integers.constant(holds ? -1n : 0n)).vector,
      isInverted: false,
    };
  }

  private maskOf(condition: Condition): Mask {
    if (condition.kind === "not") return invert(this.maskOf(condition.of));
    const key = condition.kind === "and" ? condition : original(condition.value);
    const mask =
      this.masks.get(key) ??
      ("kind" in key ? this.v.and(this.maskOf(key.first), this.maskOf(key.second)) : this.test(key));
    this.masks.set(key, mask);
    return mask;
  }

  private test(boolean: Value): Mask {
    const { v, integers } = this;
    const { op, args } = boolean;
    if (this.survey.progress.isSteady(boolean)) {
      const { type } = v.unsigned;
      const all = v.before.add(Op.Neg, type, [v.before.resize(this.guards.atStart(boolean), type, false)]);
      return { vector: v.spread(all), isInverted: false };
    }
    if (hasTrait(op, Trait.ComparesFloats)) {
      const [x, y] = args.map((arg) => this.valueOf(arg).vector);
      const lane = sizeOfTy(args[0].type) === v.laneSize ? floatLane(args[0].type) : refuse();
      if (op === Op.FLt || op === Op.FLe)
        return v.compare(op === Op.FLt ? Simd.Greater : Simd.GreaterEqual, y, x, lane);
      return op === Op.FEq ? v.compare(Simd.Equal, x, y, lane) : invert(v.compare(Simd.Equal, x, y, lane));
    }
    if (!hasTrait(op, Trait.ComparesIntegers))
      return integers.compare(Op.Ne, this.extended(boolean, false), integers.constant(0n), false);
    const isSigned = op === Op.LtS || op === Op.LeS;
    const [x, y] = this.comparable(args, isSigned);
    return integers.compare(op, x, y, isSigned);
  }

  /** A scalar that is wider than the lanes is its number, if that fits them. */
  private comparable(operands: readonly Value[], isSigned: boolean): Numbers[] {
    return operands.map((value) =>
      widthOf(value.type) > this.v.bits ? this.valueOf(value) : this.extended(value, isSigned),
    );
  }

  private spread(value: Value): Numbers {
    const { v, integers } = this;
    const scalar = this.guards.atStart(value);
    if (isFloatTy(value.type)) return integers.any(v.spread(scalar, floatLane(value.type)));
    const range = rangeOfScalar(value);
    if (value.op === Op.Const) return integers.constant(value.bits);
    return { vector: v.spread(v.before.resize(scalar, v.unsigned.type, range.low < 0n)), ...range };
  }

  private compute(value: Value): Numbers {
    const { integers } = this;
    const { op, type, args } = value;
    if (op === Op.Load) return this.field(value);
    if (op === Op.Phi && value.block === this.survey.progress.header) return this.counter(value);
    if (op === Op.Phi || op === Op.Select) return this.chosen(this.survey.choiceOf(value));
    if (op === Op.Truncate || op === Op.Bitcast) return this.valueOf(args[0]);
    if (isFloatTy(type)) return integers.any(this.float(value));
    if (hasTrait(op, Trait.Compares))
      return this.choose(new Fork({ kind: "value", value }, 1n, 0n), (bit) => integers.constant(bit));
    switch (op) {
      case Op.ZeroExtend:
      case Op.SignExtend:
        return this.extended(args[0], op === Op.SignExtend);
      case Op.Neg:
      case Op.Not:
        return integers.combine(Op.Sub, integers.constant(op === Op.Neg ? 0n : -1n), this.valueOf(args[0]));
      case Op.Shl:
        return integers.shiftLeft(this.valueOf(args[0]), this.countOf(value));
      case Op.ShrU:
      case Op.ShrS:
        return this.shiftRight(value);
      case Op.RotateLeft: {
        const [x, count] = [this.extended(args[0], false), this.countOf(value)];
        if (typeof count !== "number") refuse();
        return integers.combine(Op.Or, integers.shiftLeft(x, count), integers.shiftRight(x, widthOf(type) - count));
      }
      case Op.FloatToInt:
        return this.truncated(this.valueOf(args[0]).vector, floatLane(args[0].type), type === Ty.I32 ? i32 : i64);
      default:
        if (hasTrait(op, Trait.Divides)) return this.divided(value);
        return args.length === 2 ? integers.combine(op, this.valueOf(args[0]), this.valueOf(args[1])) : refuse();
    }
  }

  private field(load: Value): Numbers {
    const { v, integers } = this;
    const stream = this.survey.streams.find(({ loads }) => loads.some(({ value }) => value === load)) ?? refuse();
    const { offset } = stream.loads.find(({ value }) => value === load) ?? refuse();
    const { stride } = stream;
    const isSigned = stride < v.laneSize && sizeOfTy(load.type) === stride && this.isSignExtended(stream);
    const vector =
      this.records.get(stream) ??
      v.load(this.addressOf(stream), isSigned ? laneFor("signed", stride) : unsignedLane(stride));
    this.records.set(stream, vector);
    return integers.shiftRight({ vector, ...rangeOfBits(8 * stride, isSigned) }, 8 * offset);
  }

  private isSignExtended({ loads }: Stream): boolean {
    const extensions = this.survey.progress.loop.blocks.flatMap(({ values }) =>
      values.filter(({ op }) => op === Op.SignExtend),
    );
    return loads.length === 1 && extensions.some(({ args }) => args[0] === loads[0].value);
  }

  private counter(phi: Value): Numbers {
    const { v } = this;
    const step = this.survey.progress.counters.get(phi) ?? refuse();
    const first = v.code.op(Op.Add, this.guards.atStart(phi), v.code.op(Op.Mul, this.done, step));
    const offsets = v.table(v.laneSize, (lane) => BigInt(lane * step));
    return {
      vector: v.op(Simd.Add, [v.spread(v.code.resize(first, v.unsigned.type, true)), offsets]),
      ...rangeOfBits(64, true),
    };
  }

  private chosen(choice: Choice<Value> | undefined): Numbers {
    const extreme = extremeOf(choice);
    if (extreme === null) return this.choose(choice, (value) => this.valueOf(value));
    const [x, y] = this.comparable(extreme.operands, extreme.isSigned);
    const lane = this.integers.laneForComparing(x, y, extreme.isSigned);
    return { vector: this.v.extreme(extreme.operation, x.vector, y.vector, lane), ...union(x, y) };
  }

  private countOf({ type, args }: Value): number | Value {
    const [count, most] = [original(args[1]), type === Ty.I64 ? 63 : 31];
    if (count.op === Op.Const) return Number(count.bits & BigInt(most));
    const { before } = this.v;
    if (!this.survey.progress.isSteady(count)) refuse();
    return before.op(Op.And, before.resize(this.guards.atStart(count), Ty.I64, false), most);
  }

  private shiftRight(shift: Value): Numbers {
    const { integers, v } = this;
    const [operand, count, isSigned] = [original(shift.args[0]), this.countOf(shift), shift.op === Op.ShrS];
    const x = this.extended(operand, isSigned);
    const isLongProduct =
      operand.op === Op.Mul && !fits(x, v.bits, false) && fits(this.valueOf(operand), widthOf(shift.type), isSigned);
    if (!isLongProduct || typeof count !== "number") return integers.shiftRight(x, count);
    return (
      integers.shiftProduct(this.valueOf(operand.args[0]), this.valueOf(operand.args[1]), count) ??
      integers.shiftRight(x, count)
    );
  }

  private divided({ op, args: [dividend, given] }: Value): Numbers {
    const { integers } = this;
    const divisor = original(given);
    if (divisor.op !== Op.Const || divisor.bits <= 0n) refuse();
    const x = this.extended(dividend, op === Op.DivS || op === Op.ModS);
    const quotient = integers.divide(x, divisor.bits);
    if (op === Op.DivS || op === Op.DivU) return quotient;
    const { vector } = integers.combine(Op.Sub, x, integers.combine(Op.Mul, quotient, integers.constant(divisor.bits)));
    return { vector, low: x.low < 0n ? 1n - divisor.bits : 0n, high: divisor.bits - 1n };
  }

  private float({ op, type, aux, args }: Value): Value {
    const { v } = this;
    const lane = floatLane(type);
    if (op === Op.IntToFloat) return this.fromIntegers(this.extended(args[0], true), lane);
    const [x, y, w] = args.map((arg) => this.valueOf(arg).vector);
    const signs = () => v.constant(1n << BigInt(8 * lane.size - 1), lane.size);
    const negated = (vector: Value, flag = 1) => (flag === 0 ? vector : v.op(Simd.Xor, [vector, signs()]));
    if (op === Op.FNeg) return negated(x);
    if (op === Op.FAbs) return v.op(Simd.AndNot, [x, signs()]);
    if (op === Op.FMulAdd && v.isNeon)
      return v.op(Simd.MulAdd, [negated(x, aux & negatesProduct), y, negated(w, aux & negatesAddend)], lane);
    // As for scalars, both orders together have the bits of a NaN or of either zero.
    if (op === Op.FMin && !v.isNeon) return v.op(Simd.Or, [v.op(Simd.Min, [x, y], lane), v.op(Simd.Min, [y, x], lane)]);
    if (op === Op.FloatToFloat) return this.convert(x, floatLane(args[0].type), lane);
    return v.op(floatOperations[op] ?? refuse(), y === undefined ? [x] : [x, y], lane);
  }

  /** Between two kinds of lane, either of which may be half as wide as the loop's. */
  private convert(x: Value, from: Lane, to: Lane, operation = Simd.Convert): Value {
    const { v } = this;
    if (from.size < to.size) return v.op(operation, [v.narrow(x, from.size)], from, v.type, to);
    if (from.size === to.size) return v.op(operation, [x], from, v.type, to);
    return v.widen(v.op(operation, [x], from, v.packedType(to.size), to), to.isFloat ? unsignedLane(to.size) : to);
  }

  private fromIntegers(x: Numbers, to: Lane): Value {
    const { v } = this;
    if (to.size === 8 && !v.isAvx2) return this.convert(x.vector, i64, to);
    return fits(x, 32, true) ? this.convert(x.vector, i32, to) : refuse();
  }

  /** What is out of range comes out as it does for a scalar. */
  private truncated(x: Value, from: Lane, to: Lane): Numbers {
    const { v } = this;
    if (to.size === 8 && (v.isAvx2 || v.laneSize < 8)) refuse();
    if (from.size < to.size) return this.truncated(this.convert(x, from, floatLane(Ty.F64)), floatLane(Ty.F64), to);
    if (from.size < v.laneSize) return this.integers.any(this.convert(x, from, to));
    const saturates = v.isNeon && to.size < from.size;
    const vector = saturates
      ? this.convert(this.convert(x, from, i64), i64, to, Simd.Saturate)
      : this.convert(x, from, to);
    return { vector, ...rangeOfBits(8 * to.size, true) };
  }
}

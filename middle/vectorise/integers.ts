// Integer arithmetic in lanes of one size, which may be wider or narrower than the source's types. A lane and the scalar
// that it stands for are both the low bits of one whole number, whose range is known. Sums, products and bit operations
// need no more. Comparisons, right shifts and quotients need that number to be the scalar's own value, and to fit the lane.

import { exactLog2 } from "../ssa/bits.ts";
import type { Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import { type Lane, Simd } from "../ssa/simd.ts";
import { refuse } from "./code.ts";
import { fits, type Range, rangeOfBits, rangeOfResult, spanOf, union } from "./ranges.ts";
import { invert, type Mask, type Vectors } from "./vectors.ts";

export interface Numbers extends Range {
  readonly vector: Value;
}

const operations: Partial<Record<Op, Simd>> = {
  ...{ [Op.Add]: Simd.Add, [Op.Sub]: Simd.Sub },
  ...{ [Op.And]: Simd.And, [Op.Or]: Simd.Or, [Op.Xor]: Simd.Xor },
};

export class Integers {
  constructor(private readonly v: Vectors) {}

  constant(number: bigint): Numbers {
    return { vector: this.v.constant(number), ...spanOf(number) };
  }

  /** Lanes of which nothing is known. */
  any(vector: Value): Numbers {
    return { vector, ...rangeOfBits(this.v.bits, false) };
  }

  combine(op: Op, x: Numbers, y: Numbers): Numbers {
    const { v } = this;
    const range = rangeOfResult(op, x, y) ?? refuse();
    const operation = operations[op];
    if (operation !== undefined) return { vector: v.op(operation, [x.vector, y.vector]), ...range };
    const power = y.low === y.high ? exactLog2(y.low) : -1;
    if (power >= 0) return this.shiftLeft(x, power);
    const hasHalves = v.laneSize === 8 && fits(x, 32, false) && fits(y, 32, false);
    return {
      vector: hasHalves ? v.op(Simd.MulHalves, [x.vector, y.vector]) : v.multiply(x.vector, y.vector),
      ...range,
    };
  }

  /** Makes the number the value of a scalar with so many bits. */
  extend(x: Numbers, bits: number, isSigned: boolean): Numbers {
    const { v } = this;
    if (fits(x, bits, isSigned)) return x;
    const range = rangeOfBits(bits, isSigned);
    if (bits >= v.bits) return { vector: x.vector, ...range };
    if (!isSigned) return this.combine(Op.And, x, this.constant(range.high));
    const raised = v.shift(Simd.ShiftAllLeft, x.vector, v.bits - bits);
    return { vector: v.shift(Simd.ShiftAllRight, raised, v.bits - bits, v.signed), ...range };
  }

  /** The lanes that hold such numbers whole. */
  laneFor(range: Range): Lane {
    const { v } = this;
    return fits(range, v.bits, false) ? v.unsigned : fits(range, v.bits, true) ? v.signed : refuse();
  }

  /** A count that is no constant is an I64 below 64. */
  shiftLeft(x: Numbers, count: number | Value): Numbers {
    const { v } = this;
    const shifted = (by: number) => spanOf(x.low << BigInt(by), x.high << BigInt(by));
    if (typeof count !== "number")
      return { vector: v.shift(Simd.ShiftAllLeft, x.vector, count), ...union(x, shifted(63)) };
    return { vector: count < v.bits ? v.shift(Simd.ShiftAllLeft, x.vector, count) : v.constant(0n), ...shifted(count) };
  }

  /** Of an extended number, like the next four. */
  shiftRight(x: Numbers, count: number | Value): Numbers {
    const { v } = this;
    const lane = this.laneFor(x);
    if (typeof count !== "number")
      return { vector: v.shift(Simd.ShiftAllRight, x.vector, count, lane), ...union(x, spanOf(0n)) };
    if (count >= v.bits && !lane.isSigned) return this.constant(0n);
    const vector = v.shift(Simd.ShiftAllRight, x.vector, Math.min(count, v.bits - 1), lane);
    return { vector, ...spanOf(x.low >> BigInt(count), x.high >> BigInt(count)) };
  }

  /** The product need not fit the lanes. Null if its factors do not, or the target has no upper halves. */
  shiftProduct(x: Numbers, y: Numbers, count: number): Numbers | null {
    const { v } = this;
    if ((v.laneSize !== 2 && v.laneSize !== 4) || !fits(x, v.bits, false) || !fits(y, v.bits, false)) return null;
    const range = spanOf((x.low * y.low) >> BigInt(count), (x.high * y.high) >> BigInt(count));
    const high = this.any(v.op(Simd.MulHigh, [x.vector, y.vector]));
    if (count >= v.bits) return { vector: this.shiftRight(high, count - v.bits).vector, ...range };
    const low = this.shiftRight(this.any(v.multiply(x.vector, y.vector)), count);
    return { vector: v.op(Simd.Or, [this.shiftLeft(high, v.bits - count).vector, low.vector]), ...range };
  }

  /** By a positive constant, towards zero. */
  divide(x: Numbers, divisor: bigint): Numbers {
    const { v } = this;
    if (this.laneFor(x).isSigned) {
      const sign = this.shiftRight(x, v.bits - 1).vector;
      const bySign = (vector: Value) => v.op(Simd.Sub, [v.op(Simd.Xor, [vector, sign]), sign]);
      const size = { vector: bySign(x.vector), low: 0n, high: spanOf(-x.low, x.high).high };
      return { vector: bySign(this.divide(size, divisor).vector), ...spanOf(x.low / divisor, x.high / divisor) };
    }
    if (exactLog2(divisor) >= 0) return this.shiftRight(x, exactLog2(divisor));
    for (let count = v.bits; count < 2 * v.bits; count++) {
      const scale = 1n << BigInt(count);
      const factor = scale / divisor + 1n;
      if ((factor * divisor - scale) * x.high < scale)
        return this.shiftProduct(x, this.constant(factor), count) ?? refuse();
    }
    return refuse();
  }

  /** The lanes in which two numbers compare as their scalars do. */
  laneForComparing(x: Range, y: Range, isSigned: boolean): Lane {
    const { v } = this;
    const both = union(x, y, spanOf(0n));
    if (fits(both, v.bits, true) && (isSigned || both.low === 0n)) return v.signed;
    // To an unsigned comparison, negative numbers come last in the lanes too.
    return both.high - both.low < 1n << BigInt(v.bits) && (!isSigned || both.low === 0n) ? v.unsigned : refuse();
  }

  compare(op: Op, x: Numbers, y: Numbers, isSigned: boolean): Mask {
    const { v } = this;
    const isEquality = op === Op.Eq || op === Op.Ne;
    const lane = this.laneForComparing(x, y, isSigned && !isEquality);
    if (op === Op.LtS || op === Op.LtU) return v.greater(y.vector, x.vector, lane);
    const mask = isEquality ? v.compare(Simd.Equal, x.vector, y.vector, lane) : v.greater(x.vector, y.vector, lane);
    return op === Op.Eq ? mask : invert(mask);
  }
}

// Builds operations on the vectors of one loop, out of those that AVX2, AVX-512 or NEON has. What does not change from
// one round to the next is computed before the loop.

import type { Block, Value } from "../ssa/ir.ts";
import { isVectorTy, Op, Ty, vectorTy } from "../ssa/ops.ts";
import type { Arch } from "../ssa/signature.ts";
import {
  isSimd,
  type Lane,
  laneFor,
  laneOf,
  resultLaneOf,
  Simd,
  simdAux,
  unsignedLane,
  vectorBits,
} from "../ssa/simd.ts";
import { type Code, refuse } from "./code.ts";

/** A mask, or its opposite. */
export interface Mask {
  readonly vector: Value;
  readonly isInverted: boolean;
}

export const invert = ({ vector, isInverted }: Mask): Mask => ({ vector, isInverted: !isInverted });

export class Vectors {
  readonly type: Ty;
  /** How many iterations one round does. */
  readonly count: number;
  readonly bits: number;
  readonly unsigned: Lane;
  readonly signed: Lane;
  readonly isAvx2: boolean;
  readonly isAvx512: boolean;
  readonly isNeon: boolean;
  private readonly varying: Set<Block>;

  constructor(
    readonly before: Code,
    /** The loop's one block, and later the one after it. */
    public code: Code,
    arch: Arch,
    readonly size: number,
    readonly laneSize: number,
  ) {
    [this.type, this.count, this.bits] = [vectorTy(size), size / laneSize, 8 * laneSize];
    [this.unsigned, this.signed] = [unsignedLane(laneSize), laneFor("signed", laneSize)];
    [this.isNeon, this.isAvx2, this.isAvx512] = [arch === "arm64", size === 32, size === 64];
    this.varying = new Set([code.block]);
  }

  op(operation: Simd, args: Value[], lane = this.unsigned, type = args[0].type, to = lane): Value {
    const code = args.some(({ block }) => this.varying.has(block)) ? this.code : this.before;
    return code.add(Op.Simd, type, args, simdAux(operation, lane, to));
  }

  /** Goes on in the block after the loop. */
  leave(after: Code): void {
    this.code = after;
    this.varying.add(after.block);
  }

  constant(number: bigint, laneSize = this.laneSize): Value {
    return this.table(laneSize, () => number);
  }

  table(laneSize: number, numberAt: (lane: number) => bigint): Value {
    return this.before.int(vectorBits(this.type, laneSize, numberAt), this.type);
  }

  spread(scalar: Value, lane = this.unsigned): Value {
    return this.op(Simd.Spread, [scalar], lane, this.type);
  }

  /** `count` is a constant below the lane's bits, or an I64. */
  shift(
    operation: Simd.ShiftAllLeft | Simd.ShiftAllRight,
    x: Value,
    count: number | Value,
    lane = this.unsigned,
  ): Value {
    if (count === 0) return x;
    const lacks = !this.isNeon && (lane.size === 1 || (this.isAvx2 && lane.size === 8 && lane.isSigned));
    const amount = typeof count === "number" ? this.before.int(count) : count;
    if (!lacks) return this.op(operation, [x, amount], lane);
    if (typeof count !== "number") refuse();
    if (lane.isSigned) {
      const sign = 1n << BigInt(8 * lane.size - 1);
      const raised = this.shift(operation, this.op(Simd.Xor, [x, this.constant(sign)]), count, unsignedLane(lane.size));
      return this.op(Simd.Sub, [raised, this.constant(sign >> BigInt(count))]);
    }
    const kept = operation === Simd.ShiftAllLeft ? 255 << count : 255 >> count;
    return this.op(Simd.And, [this.op(operation, [x, amount], unsignedLane(2)), this.constant(BigInt(kept), 1)]);
  }

  multiply(x: Value, y: Value): Value {
    const lacks = this.laneSize === 1 ? !this.isNeon : this.laneSize === 8 && !this.isAvx512;
    return lacks ? refuse() : this.op(Simd.Mul, [x, y]);
  }

  extreme(operation: Simd.Min | Simd.Max, x: Value, y: Value, lane: Lane): Value {
    if (lane.size < 8 || this.isAvx512) return this.op(operation, [x, y], lane);
    return this.select(operation === Simd.Max ? this.greater(x, y, lane) : this.greater(y, x, lane), x, y);
  }

  compare(operation: Simd, x: Value, y: Value, lane: Lane): Mask {
    return { vector: this.op(operation, [x, y], lane), isInverted: false };
  }

  greater(x: Value, y: Value, lane: Lane): Mask {
    if (!this.isAvx2 || lane.family !== "unsigned") return this.compare(Simd.Greater, x, y, lane);
    if (lane.size < 8) return invert(this.compare(Simd.Equal, this.op(Simd.Min, [x, y]), x, lane));
    const signs = this.before.int(
      vectorBits(x.type, 8, () => 1n << 63n),
      x.type,
    );
    return this.greater(this.op(Simd.Xor, [x, signs]), this.op(Simd.Xor, [y, signs]), this.signed);
  }

  and(a: Mask, b: Mask): Mask {
    if (a.isInverted && !b.isInverted) return this.and(b, a);
    const operation = a.isInverted ? Simd.Or : b.isInverted ? Simd.AndNot : Simd.And;
    return { vector: this.op(operation, [a.vector, b.vector]), isInverted: a.isInverted };
  }

  plain({ vector, isInverted }: Mask): Value {
    return isInverted ? this.op(Simd.Xor, [vector, this.constant(-1n)]) : vector;
  }

  select({ vector, isInverted }: Mask, first: Value, second: Value): Value {
    const [yes, no] = isInverted ? [second, first] : [first, second];
    const isZero = ({ op, bits }: Value) => op === Op.Const && bits === 0n;
    if (isZero(no)) return this.op(Simd.Masked, [yes, vector]);
    return isZero(yes) && !this.isAvx512 ? this.op(Simd.AndNot, [no, vector]) : this.op(Simd.IfElse, [yes, vector, no]);
  }

  /** The type for lanes that are narrower than the loop's. */
  packedType(laneSize: number): Ty {
    return vectorTy(Math.max(this.count * laneSize, 16));
  }

  /** From packed lanes to the loop's. */
  widen(packed: Value, from: Lane): Value {
    if (from.size === this.laneSize) return packed;
    const to = laneFor(from.family, this.isNeon ? 2 * from.size : this.laneSize);
    return this.widen(this.op(Simd.Convert, [packed], from, this.type, to), to);
  }

  /** Packs the low bytes of each lane. */
  narrow(x: Value, size: number): Value {
    const { laneSize, unsigned } = this;
    if (size === laneSize) return x;
    const isWidened =
      isSimd(x, Simd.Convert) && isVectorTy(x.args[0].type) && !resultLaneOf(x.aux).isFloat && !laneOf(x.aux).isFloat;
    if (isWidened && laneOf(x.aux).size === size) return x.args[0];
    if (this.isAvx512) return this.op(Simd.Convert, [x], unsigned, this.packedType(size), unsignedLane(size));
    if (this.isNeon)
      return this.op(Simd.Convert, [this.narrow(x, 2 * size)], unsignedLane(2 * size), x.type, unsignedLane(size));
    const indexes = this.table(1, (byte) => BigInt((Math.floor((byte % 16) / size) * laneSize + (byte % size)) % 16));
    const gathered = this.op(Simd.LookupModOrZero, [x, indexes], unsignedLane(1));
    return this.op(Simd.InterleaveLo, this.halves(gathered), unsignedLane((16 * size) / laneSize));
  }

  halves(x: Value): Value[] {
    return [Simd.Lo, Simd.Hi].map((half) => this.op(half, [x], this.unsigned, x.type - 1));
  }

  /** Reads a record of the size into each lane. */
  load(address: Value, from: Lane): Value {
    const bytes = this.count * from.size;
    const type = bytes >= 16 ? vectorTy(bytes) : bytes === 8 ? Ty.F64 : bytes === 4 ? Ty.F32 : refuse();
    return this.widen(this.code.add(Op.Load, type, [address]), from);
  }

  store(address: Value, x: Value, size: number): void {
    const [packed, bytes] = [this.narrow(x, size), this.count * size];
    const stored = bytes >= 16 ? packed : this.first(packed, bytes < 4 ? unsignedLane(bytes) : laneFor("float", bytes));
    this.code.add(Op.Store, Ty.Void, [address, stored]);
  }

  first(x: Value, lane: Lane): Value {
    return this.op(Simd.Elem, [x, this.before.int(0, Ty.I8)], lane, lane.type);
  }

  /** Joins all the lanes into a scalar. */
  fold(whole: Value, lane: Lane, join: (x: Value, y: Value) => Value): Value {
    let x = whole;
    while (x.type > Ty.Vec128) x = this.halves(x).reduce((low, high) => join(low, high));
    for (let bytes = 8; bytes >= lane.size; bytes /= 2)
      x = join(x, this.op(Simd.ConcatWindow, [x, x, this.before.int(bytes, Ty.I8)], unsignedLane(1)));
    return this.first(x, lane);
  }
}

// Builds operations on vectors whose lanes have one type, out of the few that middle/ssa/simd.ts has.

import { DataWriter } from "../metadata/data-writer.ts";
import { integerTy, plainLayout } from "../metadata/shape.ts";
import type { Value } from "../ssa/ir.ts";
import { isFloatTy, Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { Simd, simdAux } from "../ssa/simd.ts";
import type { Builder } from "./builder.ts";

export interface LaneType {
  readonly type: Ty;
  readonly isSigned: boolean;
}

const vectorSize = sizeOfTy(Ty.V128);

export class Lanes {
  readonly size: number;
  readonly count: number;
  readonly isFloat: boolean;

  constructor(
    readonly b: Builder,
    readonly lane: LaneType,
  ) {
    this.size = sizeOfTy(lane.type);
    this.count = vectorSize / this.size;
    this.isFloat = isFloatTy(lane.type);
  }

  op(operation: Simd, ...args: Value[]): Value {
    return this.b.emit(Op.Simd, Ty.V128, args, simdAux(operation, this.lane.type));
  }

  /** For what an amd64 has only along with fused multiplication, which is also what gc asks of it. */
  newer(operation: Simd, args: Value[], otherwise: () => Value[]): Value {
    const { b } = this;
    const emit = (op: Op) => b.emit(op, Ty.V128, args, simdAux(operation, this.lane.type));
    if (b.symbols.arch !== "amd64") return emit(Op.Simd);
    return b.choose(b.read(Ty.I8, b.global("runtime.hasFMA", 1)), () => [emit(Op.NewerSimd)], otherwise, 1)[0];
  }

  /** The same vectors, as signed integers of the size. */
  integers(size = this.size): Lanes {
    return new Lanes(this.b, { type: integerTy(size), isSigned: true });
  }

  zero(): Value {
    return this.b.emit(Op.Const, Ty.V128, [], 0, 0n);
  }

  filled(bits: bigint): Value {
    const integers = this.integers();
    return integers.op(Simd.Spread, this.b.int(bits, integers.lane.type));
  }

  signs(): Value {
    return this.filled(1n << BigInt(8 * this.size - 1));
  }

  not(x: Value): Value {
    return this.op(Simd.Xor, x, this.filled(-1n));
  }

  select(mask: Value, yes: Value, no: Value): Value {
    return this.op(Simd.Or, this.op(Simd.And, mask, yes), this.op(Simd.Clear, mask, no));
  }

  greater(x: Value, y: Value): Value {
    if (this.lane.isSigned) return this.op(Simd.Greater, x, y);
    const signs = this.signs();
    return this.op(Simd.Greater, this.op(Simd.Xor, x, signs), this.op(Simd.Xor, y, signs));
  }

  greaterEqual(x: Value, y: Value): Value {
    if (this.isFloat) return this.op(Simd.GreaterEqual, x, y);
    if (this.lane.isSigned || this.size > 2) return this.not(this.greater(y, x));
    return this.op(Simd.Equal, this.op(Simd.SubSaturatedU, y, x), this.zero());
  }

  negate(x: Value): Value {
    return this.isFloat ? this.op(Simd.Xor, x, this.signs()) : this.op(Simd.Sub, this.zero(), x);
  }

  /** `count` is an unsigned I64, and may exceed the width. */
  shift(operation: Simd, x: Value, count: Value): Value {
    const { b } = this;
    if (b.symbols.arch === "amd64") return this.op(operation, x, this.integers(8).op(Simd.Spread, count));
    const most = b.int(64);
    const bounded = b.select(b.test(Op.LtU, count, most), count, most);
    const signed = operation === Simd.Shl ? bounded : b.op(Op.Neg, bounded);
    return this.op(operation, x, this.op(Simd.Spread, b.resize(signed, this.lane.type, true)));
  }

  rotateLeft(x: Value, count: Value): Value {
    const { b } = this;
    const left = b.op(Op.And, count, b.int(8 * this.size - 1));
    const right = b.op(Op.Sub, b.int(8 * this.size), left);
    return this.op(Simd.Or, this.shift(Simd.Shl, x, left), this.shift(Simd.ShrU, x, right));
  }

  /** The integer in a mask of package simd. */
  toBits(mask: Value): Value {
    const aux = simdAux(Simd.ToBits, integerTy(this.size));
    const bits = this.b.emit(Op.Simd, Ty.I32, [mask, this.weights()], aux);
    return this.b.resize(bits, this.count > 8 ? Ty.I16 : Ty.I8, false);
  }

  fromBits(bits: Value): Value {
    return this.integers().op(Simd.FromBits, bits, this.weights());
  }

  private weights(): Value {
    const { b, size, count } = this;
    const out = new DataWriter();
    for (let lane = 0; lane < count; lane++) out.integer(lane * size, size, 1 << (lane % 8));
    return b.read(Ty.V128, b.symbol(b.symbols.object(null, plainLayout(vectorSize, 8), out, "readOnly")));
  }
}

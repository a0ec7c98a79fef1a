// Division by a constant as a multiplication (Granlund and Montgomery). These rules run late, as a remainder tells
// the range analysis more than its expansion does.

import { bitLength, exactLog2, unsigned, widthOf } from "../ssa/bits.ts";
import type { Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import type { Rewriter, Rule, Rules } from "./rewriter.ts";

function arithmetic(r: Rewriter) {
  const word = (x: Value | bigint | number) => (typeof x === "object" ? x : r.constant(Ty.I64, BigInt(x)));
  return (op: Op, x: Value, y: Value | bigint | number) => r.make(op, Ty.I64, x, word(y));
}

/** `x` is below 2 to the `bits`. */
function unsignedQuotient(r: Rewriter, x: Value, divisor: bigint, bits: number): Value {
  const op = arithmetic(r);
  const power = exactLog2(divisor);
  if (power >= 0) return op(Op.ShrU, x, power);
  const length = bitLength(divisor);
  for (let shift = 0; shift < length; shift++) {
    const scale = 1n << BigInt(64 + shift);
    const factor = scale / divisor + 1n;
    if ((factor * divisor - scale) << BigInt(bits) <= scale) return op(Op.ShrU, op(Op.MulHighU, x, factor), shift);
  }
  // The factor needs 65 bits, so its top bit is added in afterwards, halved to avoid a carry.
  const high = op(Op.MulHighU, x, (1n << BigInt(64 + length)) / divisor + 1n);
  return op(Op.ShrU, op(Op.Add, op(Op.ShrU, op(Op.Sub, x, high), 1), high), length - 1);
}

function signedQuotient(r: Rewriter, x: Value, divisor: bigint): Value {
  if (divisor < 0n) return r.make(Op.Neg, Ty.I64, signedQuotient(r, x, -divisor));
  const op = arithmetic(r);
  const power = exactLog2(divisor);
  if (power === 0) return x;
  const sign = op(Op.ShrS, x, 63);
  if (power > 0) return op(Op.ShrS, op(Op.Add, x, op(Op.ShrU, sign, 64 - power)), power);
  for (let shift = 0; ; shift++) {
    const scale = 1n << BigInt(64 + shift);
    const factor = scale / divisor + 1n;
    if ((factor * divisor - scale) << 63n > scale) continue;
    const high = op(Op.MulHighS, x, factor);
    return op(Op.Sub, op(Op.ShrS, factor < 1n << 63n ? high : op(Op.Add, high, x), shift), sign);
  }
}

const divide: Rule = ({ op, type, aux, args: [x, y] }, r) => {
  if (y.op !== Op.Const || y.bits === 0n) return null;
  const isSigned = op === Op.DivS || op === Op.ModS;
  const divisor = isSigned ? y.bits : unsigned(type, y.bits);
  if (op === Op.ModU && exactLog2(divisor) >= 0) return r.make(Op.And, type, x, r.constant(type, divisor - 1n));
  const power = isSigned && divisor > 1n && widthOf(type) >= 32 ? exactLog2(divisor) : -1;
  if (power > 0) {
    const count = (bits: number) => r.constant(Ty.I64, BigInt(bits));
    const sign = power === 1 ? x : r.make(Op.ShrS, type, x, count(widthOf(type) - 1));
    const rounded = r.make(Op.Add, type, x, r.make(Op.ShrU, type, sign, count(widthOf(type) - power)));
    if (op === Op.DivS) return r.make(Op.ShrS, type, rounded, count(power));
    return r.make(Op.Sub, type, x, r.make(Op.And, type, rounded, r.constant(type, -divisor)));
  }
  const wide = type === Ty.I64 ? x : r.make(isSigned ? Op.SignExtend : Op.ZeroExtend, Ty.I64, x);
  const quotient = isSigned
    ? signedQuotient(r, wide, divisor)
    : unsignedQuotient(r, wide, divisor, widthOf(type) - aux);
  const narrow = type === Ty.I64 ? quotient : r.make(Op.Truncate, type, quotient);
  return op === Op.DivS || op === Op.DivU ? narrow : r.make(Op.Sub, type, x, r.make(Op.Mul, type, narrow, y));
};

export const divisionRules: Rules = [[[Op.DivS, Op.DivU, Op.ModS, Op.ModU], divide]];

// Evaluates operations on constants.

import { bitLength, floatFromBits, floatToBits, signed, unsigned, widthOf } from "../ssa/bits.ts";
import type { Value } from "../ssa/ir.ts";
import { Op, subtracts, Ty } from "../ssa/ops.ts";

const truth = (holds: boolean): bigint => (holds ? 1n : 0n);

function foldInteger({ op, type, aux, args }: Value): bigint | null {
  const from = args[0].type;
  const a = args[0].bits;
  const b = args.length > 1 ? args[1].bits : 0n;
  const count = b & (type === Ty.I64 ? 63n : 31n);
  switch (op) {
    case Op.Add:
      return a + b;
    case Op.Sub:
      return a - b;
    case Op.Mul:
      return a * b;
    case Op.MulHighS:
      return (a * b) >> 64n;
    case Op.MulHighU:
      return (unsigned(from, a) * unsigned(from, b)) >> 64n;
    case Op.DivS:
      return b === 0n ? null : a / b;
    case Op.ModS:
      return b === 0n ? null : a % b;
    case Op.DivU:
      return b === 0n ? null : unsigned(from, a) / unsigned(from, b);
    case Op.ModU:
      return b === 0n ? null : unsigned(from, a) % unsigned(from, b);
    case Op.CarrySum:
    case Op.Carry: {
      const sum = unsigned(from, a) + (aux === subtracts ? -1n : 1n) * (unsigned(from, b) + args[2].bits);
      return op === Op.CarrySum ? sum : (sum >> 64n) & 1n;
    }
    case Op.And:
      return a & b;
    case Op.Or:
      return a | b;
    case Op.Xor:
      return a ^ b;
    case Op.Neg:
      return -a;
    case Op.Not:
      return ~a;
    case Op.Shl:
      return a << count;
    case Op.ShrS:
      return a >> count;
    case Op.ShrU:
      return unsigned(from, a) >> count;
    case Op.RotateLeft:
      return (a << count) | (unsigned(from, a) >> (BigInt(widthOf(type)) - count));
    case Op.LeadingZeros:
      return BigInt(64 - bitLength(unsigned(from, a)));
    case Op.TrailingZeros:
      return a === 0n ? 64n : BigInt(bitLength(a & -a) - 1);
    case Op.OnesCount:
      return BigInt(unsigned(from, a).toString(2).replaceAll("0", "").length);
    case Op.Eq:
      return truth(a === b);
    case Op.Ne:
      return truth(a !== b);
    case Op.LtS:
      return truth(a < b);
    case Op.LeS:
      return truth(a <= b);
    case Op.LtU:
      return truth(unsigned(from, a) < unsigned(from, b));
    case Op.LeU:
      return truth(unsigned(from, a) <= unsigned(from, b));
    case Op.SignExtend:
    case Op.Truncate:
    case Op.PtrToInt:
    case Op.Bitcast:
      return a;
    case Op.ZeroExtend:
      return unsigned(from, a);
    default:
      return null;
  }
}

/** A float32 operation is exact in float64 before its one rounding. */
function foldFloat({ op, args }: Value): number | null {
  if (op === Op.IntToFloat)
    return Math.abs(Number(args[0].bits)) <= Number.MAX_SAFE_INTEGER ? Number(args[0].bits) : null;
  const [a, b] = args.map((arg) => floatFromBits(arg.type, BigInt.asUintN(64, arg.bits)));
  switch (op) {
    case Op.FAdd:
      return a + b;
    case Op.FSub:
      return a - b;
    case Op.FMul:
      return a * b;
    case Op.FDiv:
      return a / b;
    case Op.FMin:
      return Math.min(a, b);
    case Op.FMax:
      return Math.max(a, b);
    case Op.FNeg:
      return -a;
    case Op.FSqrt:
      return Math.sqrt(a);
    case Op.FFloor:
      return Math.floor(a);
    case Op.FCeil:
      return Math.ceil(a);
    case Op.FTrunc:
      return Math.trunc(a);
    case Op.FloatToFloat:
      return a;
    default:
      return null;
  }
}

/** The bits of a value whose operands are all constants. The bits of a NaN are left to the machine. */
export function fold(value: Value): bigint | null {
  const { type, op, args } = value;
  if (type !== Ty.F32 && type !== Ty.F64) {
    const bits = foldInteger(value);
    return bits === null ? null : signed(type, bits);
  }
  if (op === Op.Bitcast) return unsigned(type, args[0].bits);
  const result = foldFloat(value);
  return result === null || Number.isNaN(result) ? null : floatToBits(type, result);
}

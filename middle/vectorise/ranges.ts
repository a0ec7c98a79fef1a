// Ranges of whole numbers, for arithmetic that is imagined never to wrap.

import { bitLength, widthOf } from "../ssa/bits.ts";
import { original } from "../ssa/copies.ts";
import type { Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";

export interface Range {
  readonly low: bigint;
  readonly high: bigint;
}

export const rangeOfBits = (bits: number, isSigned: boolean): Range => {
  const count = 1n << BigInt(bits);
  return isSigned ? { low: -count / 2n, high: count / 2n - 1n } : { low: 0n, high: count - 1n };
};

export function fits({ low, high }: Range, bits: number, isSigned: boolean): boolean {
  const room = rangeOfBits(bits, isSigned);
  return low >= room.low && high <= room.high;
}

export function spanOf(...numbers: bigint[]): Range {
  numbers.sort((a, b) => Number(a - b));
  return { low: numbers[0], high: numbers[numbers.length - 1] };
}

export const union = (...ranges: Range[]): Range => spanOf(...ranges.flatMap(({ low, high }) => [low, high]));

/** For the operations whose low bits depend only on the operands' low bits. Null for any other. */
export function rangeOfResult(op: Op, a: Range, b: Range): Range | null {
  switch (op) {
    case Op.Add:
      return { low: a.low + b.low, high: a.high + b.high };
    case Op.Sub:
      return { low: a.low - b.high, high: a.high - b.low };
    case Op.Mul:
      return spanOf(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
    case Op.And:
    case Op.Or:
    case Op.Xor: {
      const highs = [a, b].filter(({ low }) => low >= 0n).map(({ high }) => high);
      if (op === Op.And && highs.length > 0) return { low: 0n, high: spanOf(...highs).low };
      const { low, high } = union(a, b);
      return low >= 0n
        ? rangeOfBits(bitLength(high), false)
        : rangeOfBits(bitLength(spanOf(-low, high).high) + 1, true);
    }
    default:
      return null;
  }
}

const deepestScalar = 4;

/** A range for an integer, as it is when extended by its sign if `low` is negative, and with zeros otherwise. */
export function rangeOfScalar(given: Value, depth = 0): Range {
  const { op, type, args, bits } = original(given);
  const width = widthOf(type);
  if (op === Op.Const) return spanOf(bits);
  const [a, b] =
    depth < deepestScalar && op !== Op.Phi && args.length <= 2 && args.every((arg) => arg.type <= type)
      ? args.map((arg) => rangeOfScalar(arg, depth + 1))
      : [];
  if (op === Op.ZeroExtend || op === Op.SignExtend) {
    const [from, isSigned] = [widthOf(args[0].type), op === Op.SignExtend];
    return a !== undefined && fits(a, from, isSigned) ? a : rangeOfBits(from, isSigned);
  }
  const range = a && b && rangeOfResult(op, a, b);
  return range && (fits(range, width, false) || fits(range, width, true)) ? range : rangeOfBits(width, false);
}

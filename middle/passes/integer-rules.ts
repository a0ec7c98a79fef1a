// Algebra on integers and booleans. A commutative operation has any constant second.

import { exactLog2, floatFromBits, floatToBits, unsigned, widthOf } from "../ssa/bits.ts";
import type { Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { constantOperand, isConstant, isNeverNil, type Rewriter, type Rule, type Rules } from "./rewriter.ts";

/** `(x op c) op d` is `x op (c op d)`. */
const gatherConstants: Rule = ({ op, type, args: [a, b] }, r) =>
  b.op === Op.Const && constantOperand(a, op) !== null
    ? r.make(op, type, a.args[0], r.make(op, type, a.args[1], b))
    : null;

/** A large factor costs instructions of its own, and the product may be half of one that `bits.Mul64` makes anyway. */
function gatherFactors(value: Value, r: Rewriter): Value | null {
  const [inner, outer] = [constantOperand(value.args[0], Op.Mul), constantOperand(value, Op.Mul)];
  if (inner === null || outer === null) return null;
  const factor = BigInt.asIntN(widthOf(value.type), inner * outer);
  return BigInt.asIntN(32, factor) === factor ? gatherConstants(value, r) : null;
}

const identity =
  (neutral: bigint): Rule =>
  ({ args }) =>
    isConstant(args[1], neutral) ? args[0] : null;

const absorbing =
  (bits: bigint): Rule =>
  ({ args }) =>
    isConstant(args[1], bits) ? args[1] : null;

const opposites: Partial<Record<Op, readonly [Op, swaps: boolean]>> = {
  [Op.Eq]: [Op.Ne, false],
  [Op.Ne]: [Op.Eq, false],
  [Op.LtS]: [Op.LeS, true],
  [Op.LeS]: [Op.LtS, true],
  [Op.LtU]: [Op.LeU, true],
  [Op.LeU]: [Op.LtU, true],
};

function subtract({ type, args: [a, b] }: Value, r: Rewriter): Value | null {
  if (a === b) return r.constant(type, 0n);
  if (b.op === Op.Const) return r.make(Op.Add, type, a, r.constant(type, -b.bits));
  if (a.op === Op.Add && a.args.includes(b)) return a.args[a.args[0] === b ? 1 : 0];
  const sameStart =
    constantOperand(a, Op.Add) !== null && constantOperand(b, Op.Add) !== null && a.args[0] === b.args[0];
  return sameStart ? r.make(Op.Sub, type, a.args[1], b.args[1]) : null;
}

function multiply({ type, args: [a, b] }: Value, r: Rewriter): Value | null {
  const shift = b.op === Op.Const ? exactLog2(b.bits) : -1;
  if (shift > 0) return r.make(Op.Shl, type, a, r.constant(Ty.I64, BigInt(shift)));
  return isConstant(b, -1n) ? r.make(Op.Neg, type, a) : null;
}

function rotation({ type, args }: Value, r: Rewriter): Value | null {
  const [left, right] = args[0].op === Op.Shl ? args : [args[1], args[0]];
  const [up, down] = [constantOperand(left, Op.Shl), constantOperand(right, Op.ShrU)];
  const width = widthOf(type);
  if (width < 32 || up === null || down === null || up <= 0n || down <= 0n || up + down !== BigInt(width)) return null;
  return left.args[0] === right.args[0] ? r.make(Op.RotateLeft, type, left.args[0], left.args[1]) : null;
}

function negateComparison({ args: [a, b] }: Value, r: Rewriter): Value | null {
  const opposite = isConstant(b, 1n) ? opposites[a.op] : undefined;
  if (opposite === undefined) return null;
  return r.make(opposite[0], Ty.I8, ...(opposite[1] ? a.args.toReversed() : a.args));
}

/** Whether two values are equal, if that is known. Objects without a size may share an address. */
export function knownEquality(a: Value, b: Value): boolean | null {
  if (a === b) return true;
  if (a.op === Op.Const && b.op === Op.Const) return a.bits === b.bits;
  if ((isNeverNil(a) && isConstant(b, 0n)) || (isNeverNil(b) && isConstant(a, 0n))) return false;
  const isDescriptor = (value: Value) => value.op === Op.Addr && value.symbol.startsWith("type:");
  return isDescriptor(a) && isDescriptor(b) ? a.symbol === b.symbol && a.aux === b.aux : null;
}

/** The outcome of comparing the integers or pointers x and y, if it follows from that of an earlier condition. */
export function impliedBy(earlier: Value, holds: boolean, op: Op, x: Value, y: Value): boolean | null {
  const opposite = opposites[earlier.op];
  if (opposite === undefined) return null;
  const [a, b] = earlier.args;
  if (op === earlier.op && a === x && b === y) return holds;
  if (op === opposite[0] && (opposite[1] ? a === y && b === x : a === x && b === y)) return !holds;
  const isEqual = earlier.op === (holds ? Op.Eq : Op.Ne) && a === x && (op === Op.Eq || op === Op.Ne);
  const equal = isEqual ? knownEquality(b, y) : null;
  return equal === null ? null : equal === (op === Op.Eq);
}

function equality({ op, args: [a, b] }: Value, r: Rewriter): Value | null {
  const known = knownEquality(a, b);
  if (known !== null) return r.constant(Ty.I8, known === (op === Op.Eq) ? 1n : 0n);
  if (op === Op.Ne && isConstant(b, 0n) && opposites[a.op] !== undefined) return a;
  if (b.op !== Op.Const || a.op !== Op.ZeroExtend) return null;
  const [narrow] = a.args;
  return unsigned(narrow.type, b.bits) === b.bits ? r.make(op, Ty.I8, narrow, r.constant(narrow.type, b.bits)) : null;
}

/** Whether a power of two divides a number does not depend on its sign. */
function divisibility({ op, args: [a, b] }: Value, r: Rewriter): Value | null {
  const divisor = isConstant(b, 0n) ? constantOperand(a, Op.ModS) : null;
  if (divisor === null || divisor <= 0n || exactLog2(divisor) < 0) return null;
  return r.make(op, Ty.I8, r.make(Op.And, a.type, a.args[0], r.constant(a.type, divisor - 1n)), b);
}

function order({ op, args: [a, b] }: Value, r: Rewriter): Value | null {
  if (a === b) return r.constant(Ty.I8, op === Op.LeS || op === Op.LeU ? 1n : 0n);
  if (op === Op.LtU && isConstant(b, 0n)) return b.type === Ty.I8 ? b : r.constant(Ty.I8, 0n);
  return op === Op.LeU && isConstant(a, 0n) ? r.constant(Ty.I8, 1n) : null;
}

function truncate({ type, args: [a] }: Value, r: Rewriter): Value | null {
  if (a.op !== Op.SignExtend && a.op !== Op.ZeroExtend && a.op !== Op.Truncate) return null;
  const [source] = a.args;
  return source.type === type ? source : r.make(source.type > type ? Op.Truncate : a.op, type, source);
}

/** Dividing by a power of two is multiplying by its exact reciprocal. */
function divideFloat({ type, args: [a, b] }: Value, r: Rewriter): Value | null {
  const divisor = b.op === Op.Const ? floatFromBits(type, b.bits) : 0;
  const exponent = Math.log2(Math.abs(divisor));
  const isPower = Number.isInteger(exponent) && Math.abs(exponent) < 100 && 2 ** exponent === Math.abs(divisor);
  return isPower ? r.make(Op.FMul, type, a, r.constant(type, floatToBits(type, 1 / divisor))) : null;
}

/** On amd64 an address can scale by 8, and one `lea` by 2, 3, 5 or 9. Elsewhere this would only hide the product. */
function splitScale({ args: [base, offset] }: Value, r: Rewriter): Value | null {
  const factor = constantOperand(offset, Op.Shl) === 4n ? 16n : constantOperand(offset, Op.Mul);
  if (factor === null || r.context.arch !== "amd64" || ![16n, 24n, 40n, 72n].includes(factor)) return null;
  const [index] = offset.args;
  const words =
    factor === 16n
      ? r.make(Op.Add, Ty.I64, index, index)
      : r.make(Op.Mul, Ty.I64, index, r.constant(Ty.I64, factor / 8n));
  return r.make(Op.AddPtr, Ty.Ptr, base, r.make(Op.Shl, Ty.I64, words, r.constant(Ty.I64, 3n)));
}

/** The step of a hash, `x*31 + y`, as `x<<5 + (y-x)`: x then passes through two quick operations, and no slow one. */
function splitHashStep({ type, args }: Value, r: Rewriter): Value | null {
  const [product, rest] = args[0].op === Op.Mul ? args : [args[1], args[0]];
  const factor = constantOperand(product, Op.Mul);
  // Only a value that goes round a loop waits for itself. A smaller factor is one instruction as it is.
  if (factor === null || (factor < 15n && factor !== 7n) || product.args[0].op !== Op.Phi) return null;
  const [x] = product.args;
  const [shift, op] = exactLog2(factor + 1n) > 0 ? [exactLog2(factor + 1n), Op.Sub] : [exactLog2(factor - 1n), Op.Add];
  if (shift < 0 || shift >= widthOf(type)) return null;
  return r.make(Op.Add, type, r.make(Op.Shl, type, x, r.constant(Ty.I64, BigInt(shift))), r.make(op, type, rest, x));
}

export const scaleRules: Rules = [
  [[Op.AddPtr], splitScale],
  [[Op.Add], splitHashStep],
];

export const integerRules: Rules = [
  [[Op.Add, Op.Or, Op.Xor, Op.Shl, Op.ShrS, Op.ShrU, Op.RotateLeft], identity(0n)],
  [[Op.Mul, Op.DivS, Op.DivU], identity(1n)],
  [[Op.And], identity(-1n)],
  [[Op.Mul, Op.And], absorbing(0n)],
  [[Op.Or], absorbing(-1n)],
  [[Op.And, Op.Or], ({ args }) => (args[0] === args[1] ? args[0] : null)],
  [[Op.Add, Op.And, Op.Or, Op.Xor], gatherConstants],
  [[Op.Mul], gatherFactors],
  [[Op.Add], ({ args: [a, b] }) => (b.op === Op.Sub && b.args[1] === a ? b.args[0] : null)],
  [[Op.Sub], subtract],
  [[Op.Mul], multiply],
  [[Op.Or, Op.Xor], rotation],
  [[Op.Xor], negateComparison],
  [[Op.Neg, Op.Not, Op.FNeg, Op.Bitcast], ({ op, args: [a] }) => (a.op === op ? a.args[0] : null)],
  [[Op.Eq, Op.Ne], equality],
  [[Op.Eq, Op.Ne], divisibility],
  [[Op.LtS, Op.LeS, Op.LtU, Op.LeU], order],
  [
    [Op.Select],
    ({ args: [test, yes, no] }) => (test.op === Op.Const ? (test.bits === 0n ? no : yes) : yes === no ? yes : null),
  ],
  [
    [Op.SignExtend, Op.ZeroExtend],
    ({ op, type, args: [a] }, r) => (a.op === op || a.op === Op.ZeroExtend ? r.make(a.op, type, a.args[0]) : null),
  ],
  [[Op.Truncate], truncate],
  [[Op.FDiv], divideFloat],
];

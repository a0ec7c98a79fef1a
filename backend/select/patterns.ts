// Shapes of SSA values that both targets look for.

import type { Value } from "../../middle/ssa/ir.ts";
import { hasTrait, Op, sizeOfTy, Trait, Ty } from "../../middle/ssa/ops.ts";
import type { Selector } from "./selector.ts";
import { smallConstant } from "./usage.ts";

export const isZero = (value: Value): boolean => value.op === Op.Const && value.bits === 0n;

/** The exponent of a power of two, or -1. */
export function exactLog2(bits: bigint): number {
  return bits > 0n && (bits & (bits - 1n)) === 0n ? Math.log2(Number(bits)) : -1;
}

export const unsignedBits = (constant: Value): bigint => BigInt.asUintN(8 * sizeOfTy(constant.type), constant.bits);

/** The count of a shift or rotation by a constant, reduced as the operation defines. */
export function constantCount(shift: Value): number | null {
  const count = shift.args[1];
  return count.op === Op.Const ? Number(count.bits & (shift.type === Ty.I64 ? 63n : 31n)) : null;
}

/** The count of a shift or rotation, without a mask that the instruction applies anyway. */
export function variableCount(shift: Value): Value {
  const count = shift.args[1];
  const needed = shift.type === Ty.I64 ? 63 : 31;
  const isMasked = count.op === Op.And && ((smallConstant(count.args[1]) ?? 0) & needed) === needed;
  return isMasked ? count.args[0] : count;
}

/** On both targets, which compute a narrow integer in 32 bits and extend it before they shift it right. */
export function hasClearUpperBits({ op, type, args }: Value): boolean {
  if (op === Op.Load || op === Op.ShrU || isComparison(op)) return true;
  return (type === Ty.I32 && hasTrait(op, Trait.Arithmetic)) || (op === Op.And && (smallConstant(args[1]) ?? -1) >= 0);
}

export interface Scaled {
  readonly index: Value;
  readonly shift: number;
}

/** Reads a value as `index << shift`, with a shift of 0 unless one up to `limit` can be taken from it. */
export function scaled(s: Selector, value: Value, limit: number): Scaled {
  let shift = -1;
  if (value.op === Op.Shl) shift = constantCount(value) ?? -1;
  else if (value.op === Op.Mul && value.args[1].op === Op.Const) shift = exactLog2(value.args[1].bits);
  return shift > 0 && shift <= limit && s.isNearby(value)
    ? { index: value.args[0], shift }
    : { index: value, shift: 0 };
}

/** The operands of a commutative operation, with a constant second. */
export function constantLast({ args: [a, b] }: Value): [Value, Value] {
  return a.op === Op.Const ? [b, a] : [a, b];
}

export const isComparison = (op: Op): boolean => hasTrait(op, Trait.Compares);
export const isFloatComparison = (op: Op): boolean => hasTrait(op, Trait.ComparesFloats);

export interface Condition {
  readonly value: Value;
  readonly negated: boolean;
  /** The value is a comparison that may be made at the place of its user. */
  readonly fused: boolean;
  /** Nothing else needs the comparison, so it may in turn absorb its operands. */
  readonly exclusive: boolean;
}

/** Looks through the negations of a boolean. */
export function condition(s: Selector, boolean: Value): Condition {
  let value = boolean;
  let negated = false;
  let exclusive = s.usage.count(value) === 1;
  while (value.op === Op.Xor && smallConstant(value.args[1]) === 1) {
    value = value.args[0];
    negated = !negated;
    exclusive &&= s.usage.count(value) === 1;
  }
  // With a constant, to compare again keeps no more values alive than the boolean would.
  const isRepeatable = value.block === s.currentBlock || value.args.some(({ op }) => op === Op.Const || op === Op.Addr);
  const fused = isComparison(value.op) && s.isNearby(value) && (exclusive || isRepeatable);
  return { value, negated, fused, exclusive };
}

export enum Relation {
  Eq,
  Ne,
  LtS,
  GeS,
  LeS,
  GtS,
  LtU,
  GeU,
  LeU,
  GtU,
}

const { Eq, Ne, LtS, GeS, LeS, GtS, LtU, GeU, LeU, GtU } = Relation;
const mirrors = [Eq, Ne, GtS, LeS, GeS, LtS, GtU, LeU, GeU, LtU];
/** In the order of the integer comparisons of `Op`. */
const relationsOfOps = [Eq, Ne, LtS, LeS, LtU, LeU];

export const relationOf = (op: Op): Relation => relationsOfOps[op - Op.Eq];
export const negate = (relation: Relation): Relation => relation ^ 1;
/** The relation that holds with the operands exchanged. */
export const mirror = (relation: Relation): Relation => mirrors[relation];
export const isSigned = (relation: Relation): boolean => relation >= LtS && relation <= GtS;

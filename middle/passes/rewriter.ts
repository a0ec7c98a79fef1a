// What a rewrite rule is, and what it may do.

import type { Func, Value } from "../ssa/ir.ts";
import { Op, type Ty } from "../ssa/ops.ts";
import type { PassContext } from "./pass.ts";

export interface Rewriter {
  readonly fn: Func;
  readonly context: PassContext;
  constant(type: Ty, bits: bigint): Value;
  address(symbol: string, offset: number): Value;
  /** A pure value, simplified in turn, that runs just before the one being rewritten. */
  make(op: Op, type: Ty, ...args: Value[]): Value;
  /** What a closure object holds at the offset. */
  captured(closure: Value, offset: number): Value | null;
}

/**
 * Gives the value to use instead, or null to keep this one, which it may have changed in place. For a value without
 * a result, any replacement deletes it.
 */
export type Rule = (value: Value, r: Rewriter) => Value | null;

export type Rules = readonly (readonly [ops: readonly Op[], rule: Rule])[];

export const isConstant = (value: Value, bits: bigint): boolean => value.op === Op.Const && value.bits === bits;

/** For `x op c`: c. */
export const constantOperand = (value: Value, op: Op): bigint | null =>
  value.op === op && value.args[1].op === Op.Const ? value.args[1].bits : null;

export const isNeverNil = ({ op }: Value): boolean =>
  op === Op.Alloc || op === Op.Addr || op === Op.Slot || op === Op.Context || op === Op.GetG;

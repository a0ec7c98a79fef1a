// Sums with a carry. One instruction gives both the sum and the carry out of it, and in a chain the next finds that
// carry still in the flags, unless the allocator has put more than moves between them.

import type { Value } from "../../middle/ssa/ir.ts";
import { Op } from "../../middle/ssa/ops.ts";
import { InstructionTrait, LineKind } from "../emit/lines.ts";
import type { Printer } from "../emit/printer.ts";
import type { Selector } from "./selector.ts";

export interface CarryStep {
  /** Each is null if the instruction need not give it. */
  readonly sum: Value | null;
  readonly carry: Value | null;
}

function isPair(s: Selector, sum: Value | undefined, carry: Value | undefined): boolean {
  if (sum?.op !== Op.CarrySum || carry?.op !== Op.Carry || sum.aux !== carry.aux) return false;
  return sum.args.every((arg, at) => arg === carry.args[at]) && s.isNeeded(sum) && s.isNeeded(carry);
}

/** Null if the value comes from the instruction of the one before it. */
export function carryStep(s: Selector, value: Value): CarryStep | null {
  if (value.op === Op.Carry) return isPair(s, s.neighbour(-1), value) ? null : { sum: null, carry: value };
  const next = s.neighbour(1);
  return { sum: value, carry: next !== undefined && isPair(s, value, next) ? next : null };
}

const latest = new WeakMap<Printer, { readonly carry: Value | null; readonly line: number }>();

/** To be called once a step is printed. */
export const noteCarry = (out: Printer, carry: Value | null): void =>
  void latest.set(out, { carry, line: out.lines.length });

/** Within a block, nothing jumps to a label. */
export function isCarryInFlags(out: Printer, { aux, block, args }: Value): boolean {
  const { carry, line } = latest.get(out) ?? {};
  if (carry !== args[2] || carry.aux !== aux || carry.block !== block) return false;
  return out.lines
    .slice(line)
    .every((later) => later.kind === LineKind.Label || out.instructions.has(later, InstructionTrait.KeepsFlags));
}

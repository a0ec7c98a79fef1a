// Sums with a carry. One instruction gives both the sum and the carry out of it, and in a chain the next finds that
// carry still in the flags, unless the allocator has put more than moves between them.

import type { Value } from "../../middle/ssa/ir.ts";
import { Op, subtracts } from "../../middle/ssa/ops.ts";
import { InstructionTrait, LineKind } from "../emit/lines.ts";
import type { Printer } from "../emit/printer.ts";
import type { Selector } from "./selector.ts";

/** A carry that an instruction could take from the flags. */
export interface Incoming {
  readonly carry: Value;
  hasOtherReaders(): boolean;
}

export interface CarryStep {
  /** Each is null if the instruction need not give it. */
  readonly sum: Value | null;
  readonly carry: Value | null;
  readonly incoming: Incoming | null;
}

function incomingOf(s: Selector, carry: Value, aux: number): Incoming | null {
  if (carry.op !== Op.Carry || carry.aux !== aux || carry.block !== s.currentBlock) return null;
  return { carry, hasOtherReaders: () => s.isReadTwice(carry) };
}

function isPair(s: Selector, sum: Value | undefined, carry: Value | undefined): boolean {
  if (sum?.op !== Op.CarrySum || carry?.op !== Op.Carry || sum.aux !== carry.aux) return false;
  return sum.args.every((arg, at) => arg === carry.args[at]) && s.isNeeded(sum) && s.isNeeded(carry);
}

/** Null if the value comes from the instruction of the one before it. */
export function carryStep(s: Selector, value: Value): CarryStep | null {
  const incoming = incomingOf(s, value.args[2], value.aux);
  if (value.op === Op.Carry) return isPair(s, s.neighbour(-1), value) ? null : { sum: null, carry: value, incoming };
  const next = s.neighbour(1);
  return { sum: value, carry: next !== undefined && isPair(s, value, next) ? next : null, incoming };
}

/** A chain often ends with `x + carry` or `x - borrow`. Gives `x` too. */
export function lastStep(s: Selector, { op, args: [a, b] }: Value): (Incoming & { readonly word: Value }) | null {
  if ((op !== Op.Add && op !== Op.Sub) || b.op === Op.Const) return null;
  const [word, carry] = op === Op.Add && b.op !== Op.Carry ? [b, a] : [a, b];
  const incoming = incomingOf(s, carry, op === Op.Sub ? subtracts : 0);
  return incoming && { ...incoming, word };
}

interface Printed {
  readonly carry: Value | null;
  /** The lines that copy it from the flags to a register. */
  readonly from: number;
  readonly to: number;
}

const latest = new WeakMap<Printer, Printed>();

/** Ends a step. `copy` prints what takes its carry from the flags to a register. */
export function giveCarry(out: Printer, { carry }: CarryStep, copy: () => void): void {
  const from = out.lines.length;
  copy();
  latest.set(out, { carry, from, to: out.lines.length });
}

/**
 * Tells whether the carry is still in the flags. If so the caller must take it from there, since a copy that has no
 * other readers is taken back. Within a block, nothing jumps to a label.
 */
export function takeCarry(out: Printer, incoming: Incoming | null): boolean {
  const printed = latest.get(out);
  if (incoming === null || printed?.carry !== incoming.carry) return false;
  for (let at = printed.to; at < out.lines.length; at++) {
    const line = out.lines[at];
    if (line.kind !== LineKind.Label && !out.instructions.has(line, InstructionTrait.KeepsFlags)) return false;
  }
  if (!incoming.hasOtherReaders()) out.takeBack(printed.from, printed.to);
  return true;
}

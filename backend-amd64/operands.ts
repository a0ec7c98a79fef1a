// Chooses the form of an operand: an immediate, a register, a spill slot, or memory with its addressing mode.

import type { Printer } from "../backend/emit/printer.ts";
import { withOffset } from "../backend/emit/spelling.ts";
import { firstSlot, type Location, type Operand, Role } from "../backend/machine.ts";
import { scaled } from "../backend/select/patterns.ts";
import { isSymbolic, type Place, type Selector } from "../backend/select/selector.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { isFloatOrVector, Op } from "../middle/ssa/ops.ts";
import { registerName } from "./registers.ts";

export const frameRegisters = { sp: "%rsp", fp: "%rbp" } as const;

export const reg = (operand: Operand, size = 8): string => registerName(operand.location, size);

export function locationName(out: Printer, location: Location, size: number): string {
  return location >= firstSlot ? `${out.frame.spillOffset(location)}(%rbp)` : registerName(location, size);
}

/** Spells the address with a further displacement. */
export type Address = (extra?: number) => string;

export function address(s: Selector, place: Place, role = Role.Use): Address {
  let { base, offset } = place;
  let suffix = () => "";
  const isIndexed = typeof base !== "string" && base.op === Op.AddPtr && s.isNearby(base);
  if (typeof base !== "string" && isIndexed) {
    const { index, shift } = scaled(s, base.args[1], 3);
    const register = s.read(index, role);
    suffix = () => `,${reg(register)},${1 << shift}`;
    ({ base, offset } = s.place(base.args[0], offset));
  }
  if (typeof base === "string") {
    const register = frameRegisters[base];
    return (extra = 0) => `${offset + extra}(${register}${suffix()})`;
  }
  if (isSymbolic(base, offset) && !(isIndexed && s.code.isRelocatable)) {
    const symbol = s.symbol(base.symbol);
    const start = base.aux + offset;
    return (extra = 0) => `${withOffset(symbol, start + extra)}(${isIndexed ? suffix() : "%rip"})`;
  }
  const register = s.read(base, role);
  return (extra = 0) => `${offset + extra || ""}(${reg(register)}${suffix()})`;
}

export const fitsImmediate = (bits: bigint): boolean => bits >= -0x8000_0000n && bits <= 0x7fff_ffffn;

/** Unless the code is relocatable, symbols lie below 2 GiB, and so their addresses are immediates too. */
export function immediate(s: Selector, value: Value): string | null {
  if (value.op === Op.Addr && !s.code.isRelocatable) return `$(${withOffset(s.symbol(value.symbol), value.aux)})`;
  return value.op === Op.Const && !isFloatOrVector(value.type) && fitsImmediate(value.bits) ? `$${value.bits}` : null;
}

export interface Source {
  /** Null for an immediate or an absorbed load. */
  readonly operand: Operand | null;
  text(out: Printer, size: number): string;
}

export function registerOrSlot(s: Selector, value: Value, role: Role): Source {
  const operand = s.read(value, role).orSlot();
  return { operand, text: (out, size) => locationName(out, operand.location, size) };
}

/** `absorbs` allows a load to become a memory operand, whose registers then have `addressRole`. */
export function source(s: Selector, value: Value, role: Role, absorbs: boolean, addressRole = Role.LateUse): Source {
  const constant = immediate(s, value);
  if (constant !== null) return { operand: null, text: () => constant };
  if (!absorbs || !s.canAbsorb(value, Op.Load)) return registerOrSlot(s, value, role);
  const memory = address(s, s.absorbLoad(value), addressRole);
  return { operand: null, text: () => memory() };
}

export const inRegister = ({ operand }: Source): boolean => operand !== null && operand.location < firstSlot;

// Immediates and addressing modes. What an instruction cannot encode goes through x16.

import type { Printer } from "../backend/emit/printer.ts";
import { withOffset } from "../backend/emit/spelling.ts";
import { firstFloat, type Location, type Operand, Role } from "../backend/machine.ts";
import { scaled } from "../backend/select/patterns.ts";
import { isSymbolic, type Place, type Selector } from "../backend/select/selector.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { Op, Ty } from "../middle/ssa/ops.ts";
import { registerName } from "./registers.ts";

export const frameRegisters = { sp: "sp", fp: "x29" } as const;

export const reg = (operand: Operand, size = 8): string => registerName(operand.location, size);

/** The name of a value's register by size, or of the zero register. */
export function registerOrZero(s: Selector, value: Value, role = Role.Use): (size: number) => string {
  if (value.op === Op.Const && value.bits === 0n && value.type !== Ty.Vec128)
    return (size) => (size === 8 ? "xzr" : "wzr");
  const operand = s.read(value, role);
  return (size) => reg(operand, size);
}

export const isArithmeticImmediate = (n: bigint): boolean =>
  n >= 0n && (n < 4096n || (n < 1n << 24n && n % 4096n === 0n));

/** A repeated element that holds one run of ones, perhaps rotated. */
export function isLogicalImmediate(bits: bigint, size: number): boolean {
  let text = BigInt.asUintN(8 * size, bits)
    .toString(2)
    .padStart(8 * size, "0");
  while (text.length > 2 && text.slice(0, text.length / 2) === text.slice(text.length / 2))
    text = text.slice(text.length / 2);
  return /^(0*1+0*|1+0+1+)$/.test(text) && text.includes("0");
}

export function moveConstant(out: Printer, register: string, bits: bigint): void {
  const size = register[0] === "x" ? 8 : 4;
  const halves = Array.from({ length: size / 2 }, (_, i) => Number(BigInt.asUintN(16, bits >> BigInt(16 * i))));
  const count = (half: number) => halves.filter((other) => other === half).length;
  const filler = count(0xffff) > count(0) ? 0xffff : 0;
  if (count(filler) < halves.length - 1 && isLogicalImmediate(bits, size)) {
    out.emit("mov", register, `#0x${BigInt.asUintN(8 * size, bits).toString(16)}`);
    return;
  }
  const first = Math.max(
    halves.findIndex((half) => half !== filler),
    0,
  );
  out.emit(filler === 0 ? "movz" : "movn", register, `#${halves[first] ^ filler}`, `lsl #${16 * first}`);
  for (let i = first + 1; i < halves.length; i++)
    if (halves[i] !== filler) out.emit("movk", register, `#${halves[i]}`, `lsl #${16 * i}`);
}

export function addOffset(out: Printer, to: string, from: string, offset: number): void {
  if (isArithmeticImmediate(BigInt(Math.abs(offset)))) {
    out.emit(offset < 0 ? "sub" : "add", to, from, `#${Math.abs(offset)}`);
  } else {
    const scratch = from === "x16" ? "x17" : "x16";
    moveConstant(out, scratch, BigInt(offset));
    out.emit("add", to, from, scratch);
  }
}

export function symbolAddress(out: Printer, to: string, symbol: string): void {
  out.emit("adrp", to, symbol);
  out.emit("add", to, to, `:lo12:${symbol}`);
}

const accessSuffixes: Readonly<Record<number, string>> = { 1: "b", 2: "h" };

/** Prints a load (`ld`) or a store (`st`) of `size` bytes. */
export function access(
  out: Printer,
  kind: "ld" | "st",
  register: string,
  size: number,
  base: string,
  offset: number,
): void {
  const suffix = accessSuffixes[size] ?? "";
  if (offset >= 0 && offset % size === 0 && offset / size < 4096) {
    out.emit(`${kind}r${suffix}`, register, `[${base}${offset === 0 ? "" : `, #${offset}`}]`);
  } else if (offset >= -256 && offset < 256) {
    out.emit(`${kind}ur${suffix}`, register, `[${base}, #${offset}]`);
  } else {
    moveConstant(out, "x16", BigInt(offset));
    out.emit(`${kind}r${suffix}`, register, `[${base}, x16]`);
  }
}

export function accessSlot(out: Printer, kind: "ld" | "st", register: Location, slot: Location, size = 8): void {
  access(out, kind, registerName(register, size), size, "sp", out.frame.size + out.frame.spillOffset(slot));
}

export type Memory = (out: Printer, kind: "ld" | "st", register: string, extra?: number) => void;

/** For accesses of `size` bytes. An index register is used only if there will be no further displacement. */
export function memory(s: Selector, { base, offset }: Place, size: number, isSingle: boolean): Memory {
  if (typeof base === "string")
    return (out, kind, register, extra = 0) => access(out, kind, register, size, frameRegisters[base], offset + extra);
  if (isSymbolic(base, offset) && isSingle) {
    const symbol = withOffset(s.symbol(base.symbol), base.aux + offset);
    return (out, kind, register) => {
      symbolAddress(out, "x16", symbol);
      access(out, kind, register, size, "x16", 0);
    };
  }
  if (base.op === Op.AddPtr && offset === 0 && isSingle && s.isNearby(base)) {
    const found = scaled(s, base.args[1], 3);
    const { index, shift } = 1 << found.shift === size ? found : { index: base.args[1], shift: 0 };
    const [pointer, scaledIndex] = [s.use(base.args[0]), s.use(index)];
    return (out, kind, register) =>
      out.emit(
        `${kind}r${accessSuffixes[size] ?? ""}`,
        register,
        `[${reg(pointer)}, ${reg(scaledIndex)}${shift === 0 ? "" : `, lsl #${shift}`}]`,
      );
  }
  const pointer = s.use(base);
  return (out, kind, register, extra = 0) => access(out, kind, register, size, reg(pointer), offset + extra);
}

export const isFloatRegister = (location: Location): boolean => location >= firstFloat;

/** The mnemonic that extends an integer of `size` bytes. */
export const extension = (size: number, signed: boolean): string =>
  `${signed ? "s" : "u"}xt${accessSuffixes[size] ?? "w"}`;

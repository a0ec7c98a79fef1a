// arm64's operands in the standard syntax. As in gc, R27 serves for whatever one instruction cannot hold.

import type { Body } from "../body.ts";
import type { Memory, Operand, Register } from "../operands.ts";

export type Width = "w" | "x";

export const scratch = "x27";

const aliases = new Map([
  ["g", "R28"],
  ["LR", "R30"],
  ["R18_PLATFORM", "R18"],
]);

export const registerNamed = (word: string): string | null =>
  aliases.get(word) ?? (/^(R([12]?\d|30)|[FV]([12]?\d|3[01])|ZR|RSP)$/.test(word) ? word : null);

export const isVector = (
  operand: Operand | undefined,
): operand is Register & { readonly name: `${"F" | "V"}${number}` } =>
  operand?.kind === "register" && /^[FV]/.test(operand.name);

const shiftNames: Readonly<Record<string, string>> = { "<<": "lsl", ">>": "lsr", "->": "asr", "@>": "ror" };

export const bitsOf = (width: Width): number => (width === "w" ? 32 : 64);

/** Whether a logical instruction can hold it: a run of ones, rotated within an element that repeats. */
export function isBitmask(value: bigint, width: Width): boolean {
  let size = bitsOf(width);
  let element = BigInt.asUintN(size, value);
  while (size > 2 && element >> BigInt(size / 2) === BigInt.asUintN(size / 2, element)) {
    size /= 2;
    element = BigInt.asUintN(size, element);
  }
  const rotated = (element >> 1n) | ((element & 1n) << BigInt(size - 1));
  return (element ^ rotated).toString(2).replaceAll("0", "").length === 2;
}

export const fitsAddition = (value: bigint): boolean => (value & ~0xfffn) === 0n || (value & ~0xfff000n) === 0n;

/** A function that is being printed. */
export class Printer {
  constructor(
    readonly out: Body,
    /** How far the stack pointer is lowered for the frame. */
    readonly frameSize = 0,
    /** The distance from the stack pointer to the end of the named locals. */
    private readonly localsEnd = 0,
  ) {}

  /** A plain general register. Zero stands for ZR. */
  general(operand: Operand | undefined, width: Width): string {
    if (operand?.kind === "integer" && operand.value === 0n) return `${width}zr`;
    if (operand?.kind !== "register" || isVector(operand) || operand.form !== "" || operand.shift !== null)
      return this.invalid(operand);
    return spellGeneral(operand.name, width);
  }

  /** One that may be shifted or extended. */
  shifted(operand: Operand, width: Width): string {
    if (operand.kind !== "register" || isVector(operand)) return this.general(operand, width);
    const { name, form, shift } = operand;
    const amount = shift === null ? "" : ` #${shift.amount}`;
    if (form !== "") return `${spellGeneral(name, form.endsWith("TX") ? width : "w")}, ${form.toLowerCase()}${amount}`;
    return spellGeneral(name, width) + (shift === null ? "" : `, ${shiftNames[shift.operator]}${amount}`);
  }

  /** A floating-point or vector register as a scalar: b, h, s, d or q. */
  scalar(operand: Operand | undefined, letter: string): string {
    return isVector(operand) ? letter + operand.name.slice(1) : this.invalid(operand);
  }

  integer(operand: Operand | undefined): bigint {
    return operand?.kind === "integer" ? operand.value : this.invalid(operand);
  }

  /** A condition, a system register or the like. */
  word(operand: Operand | undefined): string {
    if (operand?.kind === "integer") return `#${operand.value}`;
    return operand?.kind === "name" && /^\w+$/.test(operand.name) ? operand.name.toLowerCase() : this.invalid(operand);
  }

  pair(operand: Operand | undefined): readonly Register[] {
    return operand?.kind === "list" && operand.registers.length === 2 ? operand.registers : this.invalid(operand);
  }

  invalid(operand?: Operand): never {
    return this.out.fail(operand?.kind === "name" ? `undefined: ${operand.name}` : "invalid operands");
  }

  loadConstant(register: string, given: bigint): void {
    const width = register[0] === "w" ? "w" : "x";
    const value = BigInt.asUintN(bitsOf(width), given);
    const parts = [0, 16, 32, 48]
      .slice(0, bitsOf(width) / 16)
      .map((shift) => ({ shift, bits: (value >> BigInt(shift)) & 0xffffn }));
    const unlike = (filler: bigint) => parts.filter(({ bits }) => bits !== filler);
    const isNegative = unlike(0xffffn).length < unlike(0n).length;
    const [first = parts[0], ...rest] = unlike(isNegative ? 0xffffn : 0n);
    if (rest.length > 0 && isBitmask(value, width)) return this.out.line("orr", register, `${width}zr`, `#${value}`);
    this.out.line(
      isNegative ? "movn" : "movz",
      register,
      `#${isNegative ? first.bits ^ 0xffffn : first.bits}`,
      `lsl #${first.shift}`,
    );
    for (const { shift, bits } of rest) this.out.line("movk", register, `#${bits}`, `lsl #${shift}`);
  }

  /** Leaves the flags alone. */
  addConstant(to: string, from: string, value: bigint): void {
    const [verb, size] = value < 0n ? ["sub", -value] : ["add", value];
    if (fitsAddition(size)) this.out.line(verb, to, from, `#${size}`);
    else if (size < 1n << 24n) {
      // The stack pointer stays aligned in between.
      const [first, second] = from === "sp" ? [0xfff000n, 0xfffn] : [0xfffn, 0xfff000n];
      this.out.line(verb, to, from, `#${size & first}`);
      this.out.line(verb, to, to, `#${size & second}`);
    } else {
      const temporary = to[0] === "w" ? "w27" : scratch;
      this.loadConstant(temporary, value);
      this.out.line("add", to, from, temporary);
    }
  }

  loadAddress(to: string, memory: Memory): void {
    if (memory.base !== "SB") return this.addConstant(to, ...this.baseAndOffset(memory));
    const symbol = this.out.address(memory);
    this.out.line("adrp", to, symbol);
    this.out.line("add", to, to, `:lo12:${symbol}`);
  }

  baseAndOffset({ base, symbol, offset }: Memory): [base: string, offset: bigint] {
    if (base === "FP") return ["sp", offset + BigInt(this.frameSize + 8)];
    if (base === "SP" && symbol !== null) return ["sp", offset + BigInt(this.localsEnd)];
    if (base === null || !/^R/.test(base)) this.out.fail("invalid address");
    return [spellGeneral(base, "x"), offset];
  }

  /** The address of a load or a store of `size` bytes, or of a pair of them. */
  address(operand: Operand | undefined, size: number, suffixes: readonly string[], isPair = false): string {
    if (operand?.kind !== "memory") return this.invalid(operand);
    if (operand.base === "SB" && operand.index === null && suffixes.length === 0) {
      this.loadAddress(scratch, operand);
      return `[${scratch}]`;
    }
    const [base, offset] = this.baseAndOffset(operand);
    if (operand.index !== null) {
      if (offset !== 0n || suffixes.length > 0) this.out.fail("an address with an index takes no offset or suffix");
      const { index } = operand;
      return `[${base}, ${this.shifted(index.shift?.amount === 0 ? { ...index, shift: null } : index, "x")}]`;
    }
    if (suffixes.length > 0) return suffixes[0] === "P" ? `[${base}], #${offset}` : `[${base}, #${offset}]!`;
    const scaled = offset % BigInt(size) === 0n ? Number(offset) / size : Number.NaN;
    const fits = isPair
      ? scaled >= -64 && scaled < 64
      : (scaled >= 0 && scaled < 4096) || (offset >= -256n && offset < 256n);
    if (fits) return `[${base}, #${offset}]`;
    // As in gc, the instruction takes as much as it can.
    const reach = 4096n * BigInt(size);
    const high = offset - (offset % reach) > 0xfff000n ? 0xfff000n : offset - (offset % reach);
    if (!isPair && offset > 0n && !Number.isNaN(scaled) && offset - high < reach) {
      this.addConstant(scratch, base, high);
      return `[${scratch}, #${offset - high}]`;
    }
    this.addConstant(scratch, base, offset);
    return `[${scratch}]`;
  }

  /** For the instructions that take no offset. */
  bareAddress(operand: Operand | undefined): string {
    if (operand?.kind !== "memory" || operand.index !== null) return this.invalid(operand);
    const [base, offset] = this.baseAndOffset(operand);
    return offset === 0n ? `[${base}]` : this.out.fail("this instruction takes no offset");
  }
}

function spellGeneral(name: string, width: Width): string {
  if (name === "RSP") return width === "x" ? "sp" : "wsp";
  return width + (name === "ZR" ? "zr" : name.slice(1));
}

// The code between our convention and ABI0 on arm64. ABI0's arguments start 8 bytes above the stack pointer.

import { widestReach } from "../../middle/metadata/reach.ts";
import { alignUp } from "../../middle/ssa/signature.ts";
import type { Body } from "../body.ts";
import { type Border, type Crossing, piecesOf, type Transfer } from "../crossing.ts";
import { largestUncheckedFrame } from "../dialect.ts";
import type { Text } from "../file.ts";
import { type Memory, registersIn } from "../operands.ts";
import { checkStack, growStack } from "./function.ts";
import { Printer } from "./operands.ts";

const keptRegisters = ["R19", "R20", "R21", "R22", "R23", "R24", "R25", "R28", "R29"];
const longestUnrolledCopy = 128;

const onStack = (offset: number): Memory => ({
  kind: "memory",
  symbol: null,
  offset: BigInt(offset),
  base: "RSP",
  index: null,
  scale: 1,
  isIndirect: false,
});

function access(p: Printer, verb: "ldr" | "str", number: number, size: number, isFloat: boolean, offset: number): void {
  const letter = isFloat ? "sd"[size / 4 - 1] : size === 8 ? "x" : "w";
  p.out.line(verb + (["b", "h"][size - 1] ?? ""), letter + number, p.address(onStack(offset), size, []));
}

/** None of x16, x17, x26 and v16 holds an argument. */
function copy(p: Printer, size: number, from: number, to: number): void {
  const { out } = p;
  const looped = size > longestUnrolledCopy ? size - (size % 16) : 0;
  if (looped > 0) {
    p.addConstant("x16", "sp", BigInt(from));
    p.addConstant("x17", "sp", BigInt(to));
    p.loadConstant("x26", BigInt(looped - 16));
    out.line("1: ldr", "q16", "[x16, x26]");
    out.line("str", "q16", "[x17, x26]");
    out.line("subs", "x26", "x26", "#16");
    out.line("b.hs", "1b");
  }
  for (const [offset, bytes] of piecesOf(looped, size)) {
    access(p, "ldr", 16, bytes, false, from + offset);
    access(p, "str", 16, bytes, false, to + offset);
  }
}

/** `own` and `abi0` are where the two areas start. The verb is what it does with ABI0's. */
function move(p: Printer, transfers: readonly Transfer[], own: number, abi0: number, verb: "ldr" | "str"): void {
  for (const { offset, size, isFloat, passed } of transfers) {
    if (passed.register >= 0) access(p, verb, passed.register, size, isFloat, abi0 + offset);
    else if (verb === "str") copy(p, size, own + passed.offset, abi0 + offset);
    else copy(p, size, abi0 + offset, own + passed.offset);
  }
}

/** Those of the registers that we keep which the function may change. */
function changedBy({ instructions }: Text): string[] {
  const leaves = instructions.some(
    ({ name, operands }) =>
      /^D?WORD$/.test(name) ||
      (/^(CALL|JMP|RET|BL?|B[A-Z]{2}|[CT]BN?ZW?)$/.test(name) &&
        !/^(BIC|BFI|BFM|BRK|BTI)$/.test(name) &&
        operands.slice(-1).some((target) => target.kind !== "name" && !("base" in target && target.base === "PC"))),
  );
  const named = new Set(instructions.flatMap(({ operands }) => registersIn(operands)));
  return keptRegisters.filter((name) => leaves || named.has(name));
}

function eachSaved(out: Body, saved: readonly string[], verb: "ld" | "st"): void {
  for (let at = 0; at < saved.length; at += 2) {
    const pair = saved.slice(at, at + 2);
    out.line(verb + (pair.length === 2 ? "p" : "r"), ...pair, `[sp, #${8 * at}]`);
  }
}

/** `kept` is where the bridge has copies of the arguments' words, which the function may have overwritten. */
function markReaches(p: Printer, { reaches, globals }: Border, kept: number): void {
  const { out } = p;
  const mark = (bytes: number) => {
    out.line("mov", "x1", `#${bytes}`);
    out.line("bl", "fv_mark_reach");
  };
  for (const [at, { bytes }] of reaches.entries()) {
    access(p, "ldr", 0, 8, false, kept + 8 * at);
    mark(bytes);
  }
  for (const symbol of globals) {
    out.line("adrp", "x0", out.refer(symbol));
    out.line("add", "x0", "x0", `:lo12:${out.refer(symbol)}`);
    mark(widestReach);
  }
}

export function enterAssembly(crossing: Crossing, text: Text, border: Border, callee: string, out: Body): void {
  const { params, results, abi0Size, ownSize } = crossing;
  const changed = changedBy(text);
  if (abi0Size + changed.length + border.globals.length === 0 && text.frameSize <= 0)
    return out.line("b", out.refer(callee));
  const p = new Printer(out);
  const saved = changed.filter((name) => name !== "R29").map((name) => `x${name.slice(1)}`);
  const kept = 8 + abi0Size;
  const [savedSize, argumentSize] = [alignUp(8 * saved.length, 16), alignUp(kept + 8 * border.reaches.length, 16)];
  const frameSize = savedSize + argumentSize;
  if (frameSize > largestUncheckedFrame) checkStack(p, frameSize);
  out.line("stp", "x29", "x30", "[sp, #-16]!");
  out.line("mov", "x29", "sp");
  if (savedSize > 0) out.line("sub", "sp", "sp", `#${savedSize}`);
  eachSaved(out, saved, "st");
  p.addConstant("sp", "sp", BigInt(-argumentSize));
  out.depth = frameSize;
  move(p, params, frameSize + 16, 8, "str");
  for (const [at, { offset }] of border.reaches.entries()) copy(p, 8, 8 + offset, kept + 8 * at);
  out.line("bl", out.refer(callee));
  markReaches(p, border, kept);
  move(p, results, frameSize + 16, 8, "ldr");
  p.addConstant("sp", "sp", BigInt(argumentSize));
  eachSaved(out, saved, "ld");
  if (savedSize > 0) out.line("add", "sp", "sp", `#${savedSize}`);
  out.line("ldp", "x29", "x30", "[sp], #16");
  out.line("ret");
  if (frameSize > largestUncheckedFrame) growStack(out, "fv_morestack", frameSize, ownSize);
}

/** The word below the stack pointer is the caller's. */
export function enterGo({ params, results, abi0Size, ownSize }: Crossing, callee: string, out: Body): void {
  const p = new Printer(out);
  const frameSize = alignUp(ownSize, 16);
  if (frameSize > largestUncheckedFrame) checkStack(p, frameSize);
  out.line("stp", "x29", "x30", "[sp, #-32]!");
  out.line("mov", "x29", "sp");
  if (frameSize > 0) p.addConstant("sp", "sp", BigInt(-frameSize));
  move(p, params, 0, frameSize + 40, "ldr");
  out.line("bl", out.refer(callee));
  move(p, results, 0, frameSize + 40, "str");
  if (frameSize > 0) out.line("mov", "sp", "x29");
  out.line("ldp", "x29", "x30", "[sp], #32");
  out.line("ret");
  if (frameSize > largestUncheckedFrame) growStack(out, "fv_morestack_abi0", frameSize, abi0Size + 8);
}

// The code between our convention and ABI0 on amd64. ABI0 has no register that a callee must keep, not even g's.

import { widestReach } from "../../middle/metadata/reach.ts";
import { alignUp } from "../../middle/ssa/signature.ts";
import type { Body } from "../body.ts";
import { type Border, type Crossing, piecesOf, type Transfer } from "../crossing.ts";
import { largestUncheckedFrame } from "../dialect.ts";
import type { Text } from "../file.ts";
import { registersIn } from "../operands.ts";
import { checkStack, checksStack, growStack, rawData } from "./function.ts";
import { loadGoroutine } from "./integers.ts";
import { type Size, spellRegister } from "./operands.ts";

const argumentRegisters = ["AX", "BX", "CX", "DI", "SI", "R8", "R9", "R10", "R11"];
const keptRegisters = ["R12", "R13", "R14", "R15", "BP"];
const longestUnrolledCopy = 128;
const loads = { 1: "movzbl", 2: "movzwl", 4: "movl", 8: "movq" };
const stores = { 1: "movb", 2: "movw", 4: "movl", 8: "movq" };

/** An area of the stack: a register, and a distance from it. */
type Area = readonly [register: string, start: number];

const within = ([register, start]: Area, offset: number, index = ""): string =>
  `${start + offset}(${register}${index})`;

function load(out: Body, name: string, size: Size, from: string): void {
  out.line(loads[size], from, spellRegister(name, size === 8 ? 8 : 4));
}

/** Neither DX nor X15 holds an argument. */
function copy(out: Body, size: number, from: Area, to: Area): void {
  const looped = size > longestUnrolledCopy ? size - (size % 16) : 0;
  if (looped > 0) {
    out.line("movl", `$${looped - 16}`, "%edx");
    out.line("1: movups", within(from, 0, ",%rdx"), "%xmm15");
    out.line("movups", "%xmm15", within(to, 0, ",%rdx"));
    out.line("subl", "$16", "%edx");
    out.line("jae", "1b");
  }
  for (const [offset, bytes] of piecesOf(looped, size)) {
    load(out, "DX", bytes as Size, within(from, offset));
    out.line(stores[bytes as Size], spellRegister("DX", bytes as Size), within(to, offset));
  }
}

function move(out: Body, transfers: readonly Transfer[], own: Area, abi0: Area, direction: "store" | "load"): void {
  for (const { offset, size, isFloat, passed } of transfers) {
    const slot = within(abi0, offset);
    const areas: Area[] = [
      [own[0], own[1] + passed.offset],
      [abi0[0], abi0[1] + offset],
    ];
    const name = argumentRegisters[passed.register];
    const ordered = <T>(pair: T[]) => (direction === "store" ? pair : pair.reverse()) as [T, T];
    if (passed.register < 0) copy(out, size, ...ordered(areas));
    else if (isFloat) out.line(size === 4 ? "movss" : "movsd", ...ordered([`%xmm${passed.register}`, slot]));
    else if (direction === "load") load(out, name, size as Size, slot);
    else out.line(stores[size as Size], spellRegister(name, size as Size), slot);
  }
}

/** Those of the registers that we keep which the function may change. */
function changedBy(text: Text): string[] {
  const { instructions } = text;
  const leaves = instructions.some(
    ({ name, operands: [target] }) =>
      rawData.has(name) ||
      (/^(CALL|RET|J\w+)$/.test(name) &&
        target &&
        target.kind !== "name" &&
        !("base" in target && target.base === "PC")),
  );
  const named = new Set(instructions.flatMap(({ operands }) => registersIn(operands)));
  return keptRegisters.filter((name) => leaves || checksStack(text) || named.has(name));
}

/** `kept` is where the bridge has copies of the arguments' words, which the function may have overwritten. */
function markReaches(out: Body, { reaches, globals }: Border, kept: Area): void {
  const mark = (bytes: number) => {
    out.line("movl", `$${bytes}`, "%esi");
    out.line("call", "fv_mark_reach");
  };
  for (const [at, { bytes }] of reaches.entries()) {
    out.line("movq", within(kept, 8 * at), "%rdi");
    mark(bytes);
  }
  for (const symbol of globals) {
    out.line("leaq", `${out.refer(symbol)}(%rip)`, "%rdi");
    mark(widestReach);
  }
}

export function enterAssembly(crossing: Crossing, text: Text, border: Border, callee: string, out: Body): void {
  const { params, results, abi0Size, ownSize } = crossing;
  const changed = changedBy(text);
  if (abi0Size + changed.length + border.globals.length === 0) return out.line("jmp", out.refer(callee));
  const saved = changed.filter((name) => name !== "BP").map((name) => spellRegister(name, 8));
  const kept: Area = ["%rsp", abi0Size + 8 * saved.length];
  const frameSize = alignUp(kept[1] + 8 * border.reaches.length, 16);
  const own: Area = ["%rsp", frameSize + 16];
  if (frameSize > largestUncheckedFrame) checkStack(out, frameSize, "%rdx");
  out.line("pushq", "%rbp");
  out.line("movq", "%rsp", "%rbp");
  out.line("subq", `$${frameSize}`, "%rsp");
  out.depth = frameSize;
  for (const [at, register] of saved.entries()) out.line("movq", register, `${abi0Size + 8 * at}(%rsp)`);
  move(out, params, own, ["%rsp", 0], "store");
  for (const [at, { offset }] of border.reaches.entries()) copy(out, 8, ["%rsp", offset], ["%rsp", kept[1] + 8 * at]);
  out.line("call", out.refer(callee));
  markReaches(out, border, kept);
  move(out, results, own, ["%rsp", 0], "load");
  for (const [at, register] of saved.entries()) out.line("movq", `${abi0Size + 8 * at}(%rsp)`, register);
  out.line("addq", `$${frameSize}`, "%rsp");
  out.line("popq", "%rbp");
  out.line("ret");
  if (frameSize > largestUncheckedFrame) growStack(out, frameSize, ownSize);
}

export function enterGo({ params, results, abi0Size, ownSize }: Crossing, callee: string, out: Body): void {
  loadGoroutine({ out }, "%r14");
  if (ownSize > largestUncheckedFrame) checkStack(out, ownSize, "%r12");
  out.line("pushq", "%rbp");
  out.line("movq", "%rsp", "%rbp");
  if (ownSize > 0) out.line("subq", `$${ownSize}`, "%rsp");
  out.line("andq", "$-16", "%rsp");
  move(out, params, ["%rsp", 0], ["%rbp", 16], "load");
  out.line("call", out.refer(callee));
  move(out, results, ["%rsp", 0], ["%rbp", 16], "store");
  out.line("leave");
  out.line("ret");
  if (ownSize > largestUncheckedFrame) growStack(out, ownSize, abi0Size);
}

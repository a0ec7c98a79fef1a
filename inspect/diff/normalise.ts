// Removes what differs between two listings without mattering: registers and stack slots are numbered in order of
// first use. The context register is called CTX while it holds a funcval, and is like any other the rest of the time.

import type { Arch } from "../../middle/ssa/signature.ts";
import { calleeOf, type Located, type Side } from "./sides.ts";

export interface Normalising {
  readonly arch: Arch;
  readonly keepRegisters: boolean;
  /** Whether a direct call of this symbol passes a funcval. */
  usesContext(symbol: string): boolean;
}

const contextRegisters = { amd64: "DX", arm64: "R26" };
/** Those with a fixed job are left out: the stack and frame pointers, g, and the link register. */
const registerNames = {
  amd64: /\b([A-D]X|[SD]I|R(?:[89]|1[01235])|[XYZ]\d+)\b/g,
  arm64: /\b(R(?:1?\d|2[0-7])|[FV]\d+)\b/g,
};
const stackSlot = /^(\$?)(.*\((?:SP|FP|BP|RSP|R29)\))/;
const readsOnly = /^(CMP[BWLQ]?|CMNW?|TEST.|TSTW?|BT[LQ]|CALL|JMP|PUSHQ|FCMP.|UCOMIS.)$/;

/** Replaces in the part of an operand that is not a symbol or a variable's name. */
function inRegisters(operand: string, replace: (text: string) => string): string {
  const end = /^.*\((?:SB|SP|FP)\)/.exec(operand)?.[0].length ?? 0;
  return operand.slice(0, end) + replace(operand.slice(end));
}

/** gc has other names for the low bytes. */
const fullRegisters = (text: string): string =>
  text.replace(/\b([A-D])L\b/g, "$1X").replace(/\b([SD]I|R\d+)B\b/g, "$1");

function writes({ op, operands }: Located, register: string): boolean {
  if (op === "CALL") return true;
  if (register === "DX" && operands.length < 2 && /^(I?MUL.|I?DIV.|CQO|CDQ)$/.test(op)) return true;
  const last = operands.at(-1) ?? "";
  return !readsOnly.test(op) && (last.includes(", ") ? last.slice(1, -1).split(", ") : [last]).includes(register);
}

const endsFlow = (instruction: Located): boolean =>
  /^(JMP|RET|BRK|INT \$3)$/.test(instruction.op) || /^runtime\.(gopanic$|panic)/.test(calleeOf(instruction) ?? "");

/** The instructions that every path reaches with the function's own funcval still in the register. */
function holdsOwnContext(code: readonly Located[], register: string): boolean[] {
  const indexes = new Map(code.map(({ label }, index) => [label, index]));
  const held: boolean[] = [];
  const pending: [number, boolean][] = [[0, true]];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [index, holds] = next;
    if (index >= code.length || held[index] === false || held[index] === holds) continue;
    held[index] = holds;
    const instruction = code[index];
    const keeps = /morestack|gcWriteBarrier|fv_dirty_card/.test(calleeOf(instruction) ?? "");
    const after = holds && (keeps || !writes(instruction, register));
    const target = indexes.get(instruction.operands.at(-1) ?? "none");
    if (target !== undefined) pending.push([target, after]);
    if (!endsFlow(instruction)) pending.push([index + 1, after]);
  }
  return held;
}

/** The last instruction before `end`, in straight code, that writes the register; or -1. */
function lastWrite(code: readonly Located[], end: number, register: string): number {
  for (let index = end - 1; index >= 0 && code[index].op !== "CALL" && !endsFlow(code[index]); index--) {
    if (writes(code[index], register)) return index;
  }
  return -1;
}

/** A closure's code address is the first word of an object, where a method's is further into its table. */
function passesContext(code: readonly Located[], index: number, options: Normalising): boolean {
  const callee = calleeOf(code[index]);
  if (callee !== null) return options.usesContext(callee);
  const [target] = code[index].operands;
  if (target === "(DX)") return true;
  const load = code[lastWrite(code, index, target.replace(/[()]/g, ""))];
  return /^\(\w+\)$/.test(load?.operands[0] ?? "");
}

function markContext(side: Side, code: readonly Located[], options: Normalising): Located[] {
  const register = contextRegisters[options.arch];
  const reads = side.usesContext ? holdsOwnContext(code, register) : [];
  const sets = new Set<number>();
  for (const [index, { op }] of code.entries()) {
    if (op !== "CALL" || !passesContext(code, index, options)) continue;
    const set = lastWrite(code, index, register);
    sets.add(set);
    for (let at = set < 0 ? index : set + 1; at <= index; at++) reads[at] = true;
  }
  const name = new RegExp(`\\b${register}\\b`, "g");
  return code.map((instruction, index) => {
    const written = instruction.op !== "CALL" && writes(instruction, register) ? instruction.operands.length - 1 : -1;
    const mark = (operand: string, at: number) =>
      (at === written ? sets.has(index) : reads[index])
        ? inRegisters(operand, (text) => text.replace(name, "CTX"))
        : operand;
    return { ...instruction, operands: instruction.operands.map(mark) };
  });
}

function renumber(code: readonly Located[], arch: Arch): Located[] {
  const numberer = (prefix: string) => {
    const numbers = new Map<string, number>();
    return (name: string): string => {
      if (!numbers.has(name)) numbers.set(name, numbers.size);
      return prefix + numbers.get(name);
    };
  };
  const [integer, float, slot] = [numberer("r"), numberer(""), numberer("slot")];
  // The names of a vector register share its number, and keep the letter that tells the width.
  const register = (name: string) =>
    /^[XYZFV]\d/.test(name) ? name[0].toLowerCase().replace("x", "f") + float(name.slice(1)) : integer(name);
  return code.map((instruction) => {
    const movesStack = /\.[PW]$/.test(instruction.op);
    const operands = instruction.operands.map((operand) => {
      const renamed = inRegisters(operand, (text) => text.replace(registerNames[arch], register));
      return movesStack || operand.includes("(SB)")
        ? renamed
        : renamed.replace(stackSlot, (_, sign, place) => sign + slot(place));
    });
    return { ...instruction, operands };
  });
}

export function normalise(side: Side, options: Normalising): Located[] {
  const uniform = side.code.map((instruction) => ({
    ...instruction,
    operands: instruction.operands.map((operand) => inRegisters(operand, fullRegisters)),
  }));
  const marked = markContext(side, uniform, options);
  return options.keepRegisters ? marked : renumber(marked, options.arch);
}

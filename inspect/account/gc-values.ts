// What one of gc's instructions does to the values that the account follows through registers and the frame.

import type { Arch } from "../../middle/ssa/signature.ts";
import type { GcInstruction } from "../diff/gc-listing.ts";

/**
 * By register, slot or `flags`: `#2` for a parameter, `$0` or `$1`, or the operand whose address it holds, such as
 * `main.f(SB)`. A temporary that is absent has not been written, and one that holds anything else has `unknown`.
 */
export type Known = ReadonlyMap<string, string>;
export const unknown = "?";

export const argumentRegisters: Readonly<Record<Arch, readonly string[]>> = {
  amd64: "AX BX CX DI SI R8 R9 R10 R11".split(" "),
  arm64: Array.from({ length: 16 }, (_, number) => `R${number}`),
};

export const isBranch = (op: string): boolean =>
  /^(J[A-Z]+|B(EQ|NE|CS|HS|CC|LO|MI|PL|VS|VC|HI|LS|GE|LT|GT|LE)|[CT]BN?ZW?)$/.test(op);
export const isInFrame = (operand: string): boolean => /\((R?SP|FP)\)$/.test(operand);
export const registersIn = (operand: string): string[] => operand.match(/\b(R\d+|[A-D]X|[SD]I)/g) ?? [];
export const isCode = (value: string): boolean =>
  /(\.(func|gowrap|deferwrap)[\d.]+|-range[\d-]+|-fm)(#[^#]*#)?\(SB\)$/.test(value);

/** The listing has names for the low bytes of amd64's registers. */
export const withWholeRegisters = (instruction: GcInstruction): GcInstruction => ({
  ...instruction,
  operands: instruction.operands.map((operand) =>
    operand.replace(/^([A-D])[LH]$/, "$1X").replace(/^(R\d+|[SD]I)B$/, "$1"),
  ),
});

const isTemporary = (holder: string): boolean => holder.includes(".autotmp_");
const isMove = (op: string): boolean => /^MOV([BWLQD]U?|[BWL][LQ][SZ]X)$/.test(op);
const writesWithoutSaying = /^(I?(MUL|DIV)|C[QD][OQ]|XCHG|XADD|REP|DUFF|LOCK)/;

/** A variable in the frame, without the offset of its word. Null for any other operand. */
export function variableOf(operand: string): string | null {
  return /^\$?([^-\d$].*?)(?:[-+]\d+)?\((?:SP|FP)\)/.exec(operand)?.[1] ?? null;
}

/** The slot so many bytes further on. */
function beside(slot: string, bytes: number): string {
  const [, name, offset = "0", base] = /^(.*?)([-+]\d+)?(\((?:SP|FP)\))$/.exec(slot) ?? ["", slot, "0", ""];
  const sum = Number(offset) + bytes;
  return `${name}${sum > 0 ? "+" : ""}${sum === 0 ? "" : sum}${base}`;
}

function read(operand: string, known: Known): string | undefined {
  if (/^(\$0|ZR|X15)$/.test(operand)) return "$0";
  if (operand === "$1") return operand;
  if (operand.startsWith("$")) return /\((SB|SP)\)$/.test(operand) ? operand.slice(1) : undefined;
  const address = known.get(/^\((\w+)\)$/.exec(operand)?.[1] ?? "") ?? operand;
  // The first word of a funcval is its code.
  if (address.endsWith("·f(SB)")) return address.replace("·f(SB)", "(SB)");
  return address.startsWith("#") ? `*${address}` : known.get(address);
}

/** Each holder that it writes, with the value if that is known. */
function writesOf({ op, operands }: GcInstruction, known: Known): [holder: string, value?: string][] {
  const [from = "", to = ""] = [operands[0], operands.at(-1)];
  if (isBranch(op) || /^(RET|UNDEF)/.test(op)) return [];
  if (/^(CMP|TEST|TST|CMN)/.test(op)) {
    const isZeroTest = op.startsWith("TEST") ? from === to : op.startsWith("CMP") && operands.includes("$0");
    return [["flags", isZeroTest ? read(from === "$0" ? to : from, known) : undefined]];
  }
  const isSlot = variableOf(to) !== null;
  const target = isSlot ? to : (registersIn(to)[0] ?? to);
  if (op === "LEAQ") return [[target, /\((SB|SP)\)$/.test(from) ? from : undefined]];
  if (op === "STP" && isSlot)
    return (from.match(/\w+/g) ?? []).map((register, at) => [beside(to, 8 * at), read(register, known)]);
  if (op === "LDP" && variableOf(from) !== null)
    return (to.match(/\w+/g) ?? []).map((register, at) => [register, known.get(beside(from, 8 * at))]);
  const isPointee = !isSlot && /\)$/.test(to) && !to.includes(",");
  if (isPointee && /^(MOV[A-Z]*|STP)$/.test(op)) {
    const value = read(op === "STP" ? (from.match(/\w+/)?.[0] ?? "") : from, known) ?? "";
    // A new closure gets its code.
    return /^\(\w+\)$/.test(to) && isCode(value) ? [[target, value.replace("(SB)", "·f(SB)")]] : [];
  }
  if (isMove(op)) return [[target, read(from, known)]];
  if (/^XOR[LQ]$/.test(op) && from === to) return [[target, "$0"], ["flags"]];
  if (isSlot && /^(V?MOV[UAD]|FSTP|FMOVQ)/.test(op)) {
    const words = Array.from({ length: op === "FSTPQ" ? 4 : 2 }, (_, at) => beside(to, 8 * at));
    return words.map((slot) => [slot, read(from, known)]);
  }
  const implicit = writesWithoutSaying.test(op) ? ["AX", "CX", "DX", "SI", "DI"] : [];
  const named = /\.[PW]$/.test(op) || implicit.length > 0 ? operands.flatMap(registersIn) : registersIn(to);
  return ["flags", ...(isSlot ? [to] : []), ...named, ...implicit].map((holder) => [holder]);
}

/** Other code may write the variables in `exposed`, whose addresses are taken. Only a closure's code stays as it is. */
export function after(instruction: GcInstruction, before: Known, exposed: ReadonlySet<string | null>): Known {
  const isCall = instruction.op === "CALL" && !instruction.operands[0].startsWith("runtime.gcWriteBarrier");
  const writes = isCall
    ? [...before.keys()].filter((holder) => variableOf(holder) === null).map((holder) => [holder])
    : writesOf(instruction, before);
  let known: Map<string, string> | null = null;
  for (const [holder = "", written] of writes) {
    const isKept = written !== undefined && (!exposed.has(variableOf(holder)) || isCode(written));
    const value = isKept ? written : isTemporary(holder) ? unknown : undefined;
    if (value === before.get(holder)) continue;
    known ??= new Map(before);
    if (value === undefined) known.delete(holder);
    else known.set(holder, value);
  }
  return known ?? before;
}

/** Gives `a` itself if it says no more than `b`. The slot of a deferred call is zero until its statement has run. */
export function merge(a: Known, b: Known): Known {
  const merged = new Map<string, string>();
  const isSet = (value: string | undefined) => value !== undefined && value !== "$0";
  const isAddress = (value = "") => value.endsWith(")");
  for (const holder of new Set([...a.keys(), ...b.keys()])) {
    const [x, y] = [a.get(holder), b.get(holder)];
    if (x === y && x !== undefined) merged.set(holder, x);
    else if (!isTemporary(holder)) continue;
    else if (x === undefined || (!isSet(x) && isAddress(y))) merged.set(holder, y ?? unknown);
    else merged.set(holder, y === undefined || (!isSet(y) && isAddress(x)) ? x : unknown);
  }
  return merged.size === a.size && [...merged].every(([holder, value]) => a.get(holder) === value) ? a : merged;
}

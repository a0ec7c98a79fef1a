// Vector instructions, in SSE2.

import type { Printer } from "../backend/emit/printer.ts";
import type { Operand } from "../backend/machine.ts";
import type { VectorPrinting } from "../backend/select/vectors.ts";
import { isFloatTy, Op, sizeOfTy } from "../middle/ssa/ops.ts";
import { reg } from "./operands.ts";

/** `*` stands for the letter of the lanes' type. */
const mnemonics: Partial<Record<Op, string>> = {
  ...{ [Op.Add]: "padd*", [Op.Sub]: "psub*", [Op.And]: "pand", [Op.Or]: "por", [Op.Xor]: "pxor" },
  ...{ [Op.Shl]: "psll*", [Op.ShrU]: "psrl*", [Op.FSqrt]: "sqrtp*" },
  ...{ [Op.FAdd]: "addp*", [Op.FSub]: "subp*", [Op.FMul]: "mulp*", [Op.FDiv]: "divp*" },
};
/** By `Ty`. */
export const laneLetters = " bwdqqsd";
/** Each doubles the lowest lane, whose size is the key. */
const doublings: Readonly<Record<number, string>> = { 1: "punpcklbw", 2: "punpcklwd", 4: "punpckldq", 8: "punpcklqdq" };

function copy(out: Printer, from: Operand, to: Operand): void {
  if (from.location !== to.location) out.emit("movaps", reg(from), reg(to));
}

export const vectors: VectorPrinting = {
  spread(out, type, from, to) {
    out.emit(isFloatTy(type) ? "movaps" : "movq", reg(from), reg(to));
    for (let size = sizeOfTy(type); size <= 8; size *= 2) out.emit(doublings[size], reg(to), reg(to));
  },
  access(out, op, vector, array, index) {
    const memory = `(${reg(array)},${reg(index)},1)`;
    if (op === Op.Load) out.emit("movups", memory, reg(vector));
    else out.emit("movups", reg(vector), memory);
  },
  compute(out, type, { op, operand }, [x, y], to) {
    copy(out, x, to);
    const source = operand === 0 ? reg(y ?? to) : `$${operand}`;
    out.emit(`${mnemonics[op]}`.replace("*", laneLetters[type]), source, reg(to));
  },
  slide(out, bytes, from, to) {
    copy(out, from, to);
    out.emit("psrldq", `$${bytes}`, reg(to));
  },
  lowestWord: (out, from, to) => out.emit("movq", reg(from), reg(to)),
  repeatUntil(out, index, end, top) {
    out.emit("cmpq", reg(end), reg(index));
    out.emit("jne", top);
  },
};

// Vector instructions, in NEON.

import { firstFloat, type Operand } from "../backend/machine.ts";
import type { VectorPrinting } from "../backend/select/vectors.ts";
import { isFloatTy, negatesAddend, negatesProduct, Op, sizeOfTy } from "../middle/ssa/ops.ts";
import { reg } from "./operands.ts";

const bitwise: Partial<Record<Op, string>> = { [Op.And]: "and", [Op.Or]: "orr", [Op.Xor]: "eor" };
const mnemonics: Partial<Record<Op, string>> = {
  ...{ [Op.Add]: "add", [Op.Sub]: "sub", [Op.Shl]: "shl", [Op.ShrU]: "ushr", [Op.FSqrt]: "fsqrt" },
  ...{ [Op.FAdd]: "fadd", [Op.FSub]: "fsub", [Op.FMul]: "fmul", [Op.FDiv]: "fdiv" },
};
/** By the size of a lane. */
export const arrangements: Readonly<Record<number, string>> = { 1: "16b", 2: "8h", 4: "4s", 8: "2d" };

const name = ({ location }: Operand) => `v${location - firstFloat}`;
const lanes = (vector: Operand, size: number) => `${name(vector)}.${arrangements[size]}`;

export const vectors: VectorPrinting = {
  spread(out, type, from, to) {
    const size = sizeOfTy(type);
    out.emit("dup", lanes(to, size), isFloatTy(type) ? `${name(from)}.${arrangements[size][1]}[0]` : reg(from, size));
  },
  access: (out, op, vector, array, index) =>
    out.emit(op === Op.Load ? "ldr" : "str", reg(vector, 16), `[${reg(array)}, ${reg(index)}]`),
  compute(out, type, { op, operand }, inputs, to) {
    if (op === Op.FMulAdd) {
      const [sum, x, y, addend] = [to, ...inputs].map((vector) => lanes(vector, sizeOfTy(type)));
      if (operand & negatesAddend) out.emit("fneg", sum, addend);
      else out.emit("mov", lanes(to, 1), lanes(inputs[2], 1));
      return out.emit(operand & negatesProduct ? "fmls" : "fmla", sum, x, y);
    }
    const registers = [to, ...inputs].map((vector) => lanes(vector, op in bitwise ? 1 : sizeOfTy(type)));
    out.emit(`${bitwise[op] ?? mnemonics[op]}`, ...registers, ...(operand === 0 ? [] : [`#${operand}`]));
  },
  slide: (out, bytes, from, to) => out.emit("ext", lanes(to, 1), lanes(from, 1), lanes(from, 1), `#${bytes}`),
  lowestWord: (out, from, to) => out.emit("fmov", reg(to), reg(from)),
  repeatUntil(out, index, end, top) {
    out.emit("cmp", reg(index), reg(end));
    out.emit("b.ne", top);
  },
};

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
    out.line(
      `dup ${lanes(to, size)}, ${isFloatTy(type) ? `${name(from)}.${arrangements[size][1]}[0]` : reg(from, size)}`,
    );
  },
  access: (out, op, vector, array, index) =>
    out.line(`${op === Op.Load ? "ldr" : "str"} ${reg(vector, 16)}, [${reg(array)}, ${reg(index)}]`),
  compute(out, type, { op, operand }, inputs, to) {
    if (op === Op.FMulAdd) {
      const [sum, x, y, addend] = [to, ...inputs].map((vector) => lanes(vector, sizeOfTy(type)));
      out.line(operand & negatesAddend ? `fneg ${sum}, ${addend}` : `mov ${lanes(to, 1)}, ${lanes(inputs[2], 1)}`);
      return out.line(`${operand & negatesProduct ? "fmls" : "fmla"} ${sum}, ${x}, ${y}`);
    }
    const registers = [to, ...inputs].map((vector) => lanes(vector, op in bitwise ? 1 : sizeOfTy(type)));
    out.line(`${bitwise[op] ?? mnemonics[op]} ${registers.join(", ")}${operand === 0 ? "" : `, #${operand}`}`);
  },
  slide: (out, bytes, from, to) => out.line(`ext ${lanes(to, 1)}, ${lanes(from, 1)}, ${lanes(from, 1)}, #${bytes}`),
  lowestWord: (out, from, to) => out.line(`fmov ${reg(to)}, ${reg(from)}`),
  repeatUntil(out, index, end, top) {
    out.line(`cmp ${reg(index)}, ${reg(end)}`);
    out.line(`b.ne ${top}`);
  },
};

// Which function selects each operation on amd64.

import { runtimeStructs } from "../abi/runtime.ts";
import { Role } from "../backend/machine.ts";
import { hasClearUpperBits } from "../backend/select/patterns.ts";
import type { Selector } from "../backend/select/selector.ts";
import type { Selection } from "../backend/target.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { Op, Ty } from "../middle/ssa/ops.ts";
import { branch, conditionalMove, inBounds, materialise } from "./conditions.ts";
import {
  bitcast,
  changeSign,
  floatBinary,
  floatMinimum,
  floatToInteger,
  floatUnary,
  fusedMultiplyAdd,
  integerToFloat,
} from "./floats.ts";
import {
  binary,
  countOnes,
  countZeros,
  divide,
  divideWide,
  extend,
  multiply,
  multiplyHigh,
  shift,
  unary,
  withCarry,
} from "./integers.ts";
import { atomic, copy, load, markCard, nilCheck, store, zero } from "./memory.ts";
import { address, reg } from "./operands.ts";
import { floatSuffix } from "./registers.ts";

type Select = (s: Selector, value: Value) => void;

const named =
  (select: (s: Selector, value: Value, mnemonic: string) => void, mnemonic: string): Select =>
  (s, value) =>
    select(s, value, mnemonic);

const rows: readonly (readonly [readonly Op[], Select])[] = [
  [[Op.Add, Op.AddPtr, Op.Sub, Op.And, Op.Or, Op.Xor], binary],
  [[Op.Mul], multiply],
  [[Op.MulHighS, Op.MulHighU], multiplyHigh],
  [[Op.DivS, Op.DivU, Op.ModS, Op.ModU], divide],
  [[Op.CarrySum, Op.Carry], withCarry],
  [[Op.DivWide], divideWide],
  [[Op.FMulAdd], fusedMultiplyAdd],
  [[Op.Neg], named(unary, "neg")],
  [[Op.Not], named(unary, "not")],
  [[Op.ByteSwap], named(unary, "bswap")],
  [[Op.Shl], named(shift, "shl")],
  [[Op.ShrS], named(shift, "sar")],
  [[Op.ShrU], named(shift, "shr")],
  [[Op.RotateLeft], named(shift, "rol")],
  [[Op.LeadingZeros, Op.TrailingZeros], countZeros],
  [[Op.SignExtend, Op.ZeroExtend], extend],
  [[Op.Eq, Op.Ne, Op.LtS, Op.LeS, Op.LtU, Op.LeU, Op.FEq, Op.FNe, Op.FLt, Op.FLe], materialise],
  [[Op.Select], conditionalMove],
  [[Op.FAdd], named(floatBinary, "add")],
  [[Op.FSub], named(floatBinary, "sub")],
  [[Op.FMul], named(floatBinary, "mul")],
  [[Op.FDiv], named(floatBinary, "div")],
  [[Op.FMin], floatMinimum],
  [[Op.FNeg, Op.FAbs], changeSign],
  [[Op.FSqrt], (s, value) => floatUnary(s, value, `sqrt${floatSuffix(value.type)}`)],
  [[Op.FFloor], (s, value) => floatUnary(s, value, "roundsd", "$9")],
  [[Op.FCeil], (s, value) => floatUnary(s, value, "roundsd", "$10")],
  [[Op.FTrunc], (s, value) => floatUnary(s, value, "roundsd", "$11")],
  [[Op.OnesCount], countOnes],
  [[Op.FloatToFloat], (s, value) => floatUnary(s, value, value.type === Ty.F64 ? "cvtss2sd" : "cvtsd2ss")],
  [[Op.IntToFloat, Op.UintToFloat], integerToFloat],
  [[Op.FloatToInt, Op.FloatToUint], floatToInteger],
  [[Op.Bitcast], bitcast],
  [[Op.AtomicLoad, Op.AtomicStore, Op.AtomicAdd, Op.AtomicSwap, Op.AtomicAnd, Op.AtomicOr, Op.AtomicCas], atomic],
];

const selectors: Select[] = [];
for (const [ops, select] of rows) for (const op of ops) selectors[op] = select;

export const selection: Selection = {
  compute: (s, value) => selectors[value.op](s, value),
  clearsUpperBits: hasClearUpperBits,
  load,
  store,
  copy,
  zero,
  markCard,
  nilCheck,
  branch,
  inBounds,
  jumpThroughTable(s, value, cases) {
    if (!s.code.isRelocatable) {
      const index = s.use(value);
      return (out) => out.emit("jmp", `*${out.jumpTable(cases, 8)}(,${reg(index)},8)`);
    }
    const [index, table] = [s.lateUse(value), s.temporary()];
    return (out) => {
      out.emit("leaq", `${out.jumpTable(cases, 8)}(%rip)`, reg(table));
      out.emit("jmp", `*(${reg(table)},${reg(index)},8)`);
    };
  },
  guard(s, deferFrame, resume) {
    const memory = address(s, s.place(deferFrame, 0), Role.LateUse);
    const pc = s.code.isRelocatable ? s.temporary() : null;
    s.emit((out) => {
      if (pc !== null) out.emit("leaq", `${out.labelOf(resume)}(%rip)`, reg(pc));
      out.emit("movq", "%rbp", memory(runtimeStructs.deferFrame.fp));
      out.emit("movq", pc === null ? `$${out.labelOf(resume)}` : reg(pc), memory(runtimeStructs.deferFrame.pc));
    });
  },
};

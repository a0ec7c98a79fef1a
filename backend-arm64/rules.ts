// Which function selects each operation on arm64.

import { runtimeStructs } from "../abi/runtime.ts";
import { hasClearUpperBits } from "../backend/select/patterns.ts";
import type { Selector } from "../backend/select/selector.ts";
import type { Selection } from "../backend/target.ts";
import type { Value } from "../middle/ssa/ir.ts";
import { hasTrait, Op, Trait, Ty } from "../middle/ssa/ops.ts";
import { branch, conditionalMove, inBounds, materialise } from "./conditions.ts";
import { convert } from "./floats.ts";
import {
  addOrSubtract,
  countOnes,
  divide,
  extend,
  logical,
  plain,
  shift,
  trailingZeros,
  withCarry,
} from "./integers.ts";
import { atomic, copy, load, markCard, nilCheck, store, zero } from "./memory.ts";
import { memory, reg, symbolAddress } from "./operands.ts";

type Select = (s: Selector, value: Value) => void;

/** Operations that differ only in their mnemonics. */
const families: readonly (readonly [
  (s: Selector, value: Value, mnemonic: string) => void,
  Partial<Record<Op, string>>,
])[] = [
  [plain, { [Op.Mul]: "mul", [Op.MulHighS]: "smulh", [Op.MulHighU]: "umulh", [Op.Neg]: "neg", [Op.Not]: "mvn" }],
  [
    plain,
    { [Op.LeadingZeros]: "clz", [Op.ByteSwap]: "rev", [Op.FNeg]: "fneg", [Op.FAbs]: "fabs", [Op.FSqrt]: "fsqrt" },
  ],
  [plain, { [Op.FAdd]: "fadd", [Op.FSub]: "fsub", [Op.FMul]: "fmul", [Op.FDiv]: "fdiv" }],
  [plain, { [Op.FFloor]: "frintm", [Op.FCeil]: "frintp", [Op.FTrunc]: "frintz" }],
  [plain, { [Op.FMin]: "fmin", [Op.FMax]: "fmax" }],
  [logical, { [Op.And]: "and", [Op.Or]: "orr", [Op.Xor]: "eor" }],
  [shift, { [Op.Shl]: "lsl", [Op.ShrS]: "asr", [Op.ShrU]: "lsr", [Op.RotateLeft]: "ror" }],
  [
    convert,
    { [Op.IntToFloat]: "scvtf", [Op.UintToFloat]: "ucvtf", [Op.FloatToInt]: "fcvtzs", [Op.FloatToUint]: "fcvtzu" },
  ],
  [convert, { [Op.FloatToFloat]: "fcvt", [Op.Bitcast]: "fmov" }],
];

/** By the bits `negatesProduct` and `negatesAddend`. */
const fusedMnemonics = ["fmadd", "fmsub", "fnmsub", "fnmadd"];

const rows: readonly (readonly [readonly Op[], Select])[] = [
  [[Op.Add, Op.AddPtr, Op.Sub], addOrSubtract],
  [[Op.DivS, Op.DivU, Op.ModS, Op.ModU], divide],
  [[Op.CarrySum, Op.Carry], withCarry],
  [[Op.TrailingZeros], trailingZeros],
  [[Op.OnesCount], countOnes],
  [[Op.FMulAdd], (s, value) => plain(s, value, fusedMnemonics[value.aux])],
  [[Op.SignExtend, Op.ZeroExtend], extend],
  [[Op.Eq, Op.Ne, Op.LtS, Op.LeS, Op.LtU, Op.LeU, Op.FEq, Op.FNe, Op.FLt, Op.FLe], materialise],
  [[Op.Select], conditionalMove],
  [[Op.AtomicLoad, Op.AtomicStore, Op.AtomicAdd, Op.AtomicSwap, Op.AtomicAnd, Op.AtomicOr, Op.AtomicCas], atomic],
];

const selectors: Select[] = [];
for (const [ops, select] of rows) for (const op of ops) selectors[op] = select;
for (const [select, mnemonics] of families) {
  for (const [op, mnemonic] of Object.entries(mnemonics))
    selectors[Number(op)] = (s, value) => select(s, value, mnemonic);
}

export const selection: Selection = {
  compute: (s, value) => selectors[value.op](s, value),
  clearsUpperBits: (value) => hasClearUpperBits(value) || (value.type === Ty.I32 && hasTrait(value.op, Trait.Divides)),
  load,
  store,
  copy,
  zero,
  markCard,
  nilCheck,
  branch,
  inBounds,
  jumpThroughTable(s, value, cases) {
    const index = s.use(value);
    const isWide = s.code.isRelocatable;
    return (out) => {
      symbolAddress(out, "x16", out.jumpTable(cases, isWide ? 8 : 4));
      out.emit("ldr", isWide ? "x16" : "w16", `[x16, ${reg(index)}, lsl #${isWide ? 3 : 2}]`);
      out.emit("br", "x16");
    };
  },
  guard(s, deferFrame, resume) {
    const frame = memory(s, s.place(deferFrame, 0), 8, false);
    s.emit((out) => {
      symbolAddress(out, "x17", out.labelOf(resume));
      frame(out, "st", "x29", runtimeStructs.deferFrame.fp);
      frame(out, "st", "x17", runtimeStructs.deferFrame.pc);
    });
  },
};

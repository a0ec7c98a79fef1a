// The instructions for each operation on vectors, in NEON.

import { firstFloat } from "../backend/machine.ts";
import type { Form, Row, SimdSelection } from "../backend/select/simd.ts";
import { isFloatOrVector, sizeOfTy } from "../middle/ssa/ops.ts";
import { Simd } from "../middle/ssa/simd.ts";
import { registerName } from "./registers.ts";

/** By the size of a lane. */
const letters: Readonly<Record<number, string>> = { 1: "b", 2: "h", 4: "s", 8: "d", 16: "q" };
const arrangement = (laneSize: number, bytes = 16) => `${bytes / laneSize}${letters[laneSize]}`;

const unary = (mnemonic: string) => `${mnemonic} {z}.*, {x}.*`;
const binary = (mnemonic: string) => `${unary(mnemonic)}, {y}.*`;
const bitwise = (lines: string) => lines.replaceAll("*", "16b");
const both = (integer: string, float: string, form = binary) => ({ integer: form(integer), float: form(float) });
/** Signed, unsigned and float forms begin with `s`, `u` and `f`. */
const prefixed = (name: string, form: (mnemonic: string) => Row = binary): Row => ({
  signed: form(`s${name}`),
  unsigned: form(`u${name}`),
  float: form(`f${name}`),
});
const across =
  (mnemonic: string): Row =>
  ({ lane }) =>
    `${mnemonic} {z${lane.size}}, {x}.*`;
const widening =
  (mnemonic: string): Row =>
  ({ lane: { size } }) =>
    `${mnemonic} {z}.${arrangement(2 * size)}, {x}.${arrangement(size, 8)}, {y}.${arrangement(size, 8)}`;
const narrowing = (mnemonic: string, { to }: Form) => `${mnemonic} {z}.${arrangement(to.size, 8)}, {x}.*`;
const element = (vector: string, { lane }: Form, index = "#i") => `{${vector}}.${letters[lane.size]}[${index}]`;
const general = (letter: string, { lane }: Form) => `{${letter}${Math.max(lane.size, 4)}}`;

/** A count in a register is the lowest byte of each lane, and negative to the right. */
function shifting(isLeft: boolean): Row {
  return ({ lane, constant }) => {
    const [bits, sign] = [BigInt(8 * lane.size), lane.isSigned ? "s" : "u"];
    if (constant === 0n) return "z=x";
    if (constant !== null && constant < bits) return `${unary(isLeft ? "shl" : `${sign}shr`)}, ##i`;
    const bounded = "mov x16, #64; cmp {y}, x16; csel x16, {y}, x16, lo";
    return `${bounded}; ${isLeft ? "" : "neg x16, x16; "}dup {t}.16b, w16; ${unary(`${sign}shl`)}, {t}.*`;
  };
}

function conversion(form: Form): string {
  const { lane, to } = form;
  if (lane.size === to.size)
    return unary(to.isFloat ? `${lane.isSigned ? "s" : "u"}cvtf` : `fcvtz${to.isSigned ? "s" : "u"}`);
  if (to.size < lane.size) return narrowing(lane.isFloat ? "fcvtn" : "xtn", form);
  const operands = `{z}.${arrangement(to.size)}, {x}.${arrangement(lane.size, 8)}`;
  return lane.isFloat ? `fcvtl ${operands}` : `${lane.isSigned ? "s" : "u"}shll ${operands}, #0`;
}

const table: SimdSelection["table"] = {
  [Simd.And]: bitwise(binary("and")),
  [Simd.Or]: bitwise(binary("orr")),
  [Simd.Xor]: bitwise(binary("eor")),
  [Simd.AndNot]: bitwise(binary("bic")),
  [Simd.OrNot]: bitwise(binary("orn")),
  [Simd.Not]: bitwise(unary("mvn")),

  [Simd.Add]: both("add", "fadd"),
  [Simd.Sub]: both("sub", "fsub"),
  [Simd.Mul]: both("mul", "fmul"),
  [Simd.Div]: binary("fdiv"),
  [Simd.MulAdd]: { integer: `z=w; ${binary("mla")}`, float: `z=w; ${binary("fmla")}` },
  [Simd.MulHigh]: ({ lane: { size } }) =>
    `umull {t}.${arrangement(2 * size)}, {x}.${arrangement(size, 8)}, {y}.${arrangement(size, 8)}; ` +
    `umull2 {u}.${arrangement(2 * size)}, {x}.*, {y}.*; uzp2 {z}.*, {t}.*, {u}.*`,
  [Simd.MulHalves]: "xtn {t}.2s, {x}.*; xtn {u}.2s, {y}.*; umull {z}.*, {t}.2s, {u}.2s",
  [Simd.MulWiden]: prefixed("mull", widening),
  [Simd.AddSaturated]: prefixed("qadd"),
  [Simd.SubSaturated]: prefixed("qsub"),
  [Simd.Average]: prefixed("rhadd"),
  [Simd.Min]: prefixed("min"),
  [Simd.Max]: prefixed("max"),
  [Simd.Abs]: both("abs", "fabs", unary),
  [Simd.Neg]: both("neg", "fneg", unary),
  [Simd.Sqrt]: unary("fsqrt"),
  [Simd.Round]: unary("frintn"),
  [Simd.Floor]: unary("frintm"),
  [Simd.Ceil]: unary("frintp"),
  [Simd.Trunc]: unary("frintz"),
  [Simd.LeadingZeros]: unary("clz"),
  [Simd.OnesCount]: unary("cnt"),
  [Simd.CarrylessMultiplyWidenLo]: widening("pmull"),

  [Simd.ShiftAllLeft]: shifting(true),
  [Simd.ShiftAllRight]: shifting(false),

  [Simd.Equal]: both("cmeq", "fcmeq"),
  [Simd.Greater]: { signed: binary("cmgt"), unsigned: binary("cmhi"), float: binary("fcmgt") },
  [Simd.GreaterEqual]: { signed: binary("cmge"), unsigned: binary("cmhs"), float: binary("fcmge") },
  [Simd.IfElse]: bitwise("z=y; bsl {z}.*, {x}.*, {w}.*"),
  [Simd.Masked]: bitwise(binary("and")),

  [Simd.Convert]: conversion,
  [Simd.Saturate]: (form) => narrowing(form.to.isSigned ? "sqxtn" : form.lane.isSigned ? "sqxtun" : "uqxtn", form),

  [Simd.Spread]: (form) => `dup {z}.*, ${form.lane.isFloat ? element("x", form, "0") : general("x", form)}`,
  [Simd.Elem]: {
    integer: (form) => `umov ${general("z", form)}, ${element("x", form)}`,
    float: (form) => (form.constant === 0n ? "z=x" : `mov {z${form.lane.size}}, ${element("x", form)}`),
  },
  [Simd.SetElem]: (form) =>
    `z=x; mov ${element("z", form)}, ${form.lane.isFloat ? element("y", form, "0") : general("y", form)}`,
  [Simd.InterleaveLo]: binary("zip1"),
  [Simd.InterleaveHi]: binary("zip2"),
  [Simd.InterleaveEven]: binary("trn1"),
  [Simd.InterleaveOdd]: binary("trn2"),
  [Simd.ConcatEven]: binary("uzp1"),
  [Simd.ConcatOdd]: binary("uzp2"),
  [Simd.ConcatWindow]: ({ constant }) => {
    const start = Number(constant);
    if (start < 16) return bitwise(`${binary("ext")}, ##i`);
    return start < 32 ? bitwise(`movi {t}.2d, #0; ext {z}.*, {y}.*, {t}.*, #${start - 16}`) : "movi {z}.2d, #0";
  },
  [Simd.LookupOrZero]: bitwise("tbl {z}.*, { {x}.* }, {y}.*"),

  [Simd.ConcatAddPairs]: both("addp", "faddp"),
  [Simd.ConcatMinPairs]: prefixed("minp"),
  [Simd.ConcatMaxPairs]: prefixed("maxp"),
  [Simd.ReduceMin]: prefixed("minv", across),
  [Simd.ReduceMax]: prefixed("maxv", across),
  [Simd.ReduceSum]: across("addv"),
};

export const simd: SimdSelection = {
  heading: "\t.arch armv8-a+aes\n",
  table,
  laneName: ({ size }) => arrangement(size),
  registerName: (register, type, size) =>
    size === null && isFloatOrVector(type)
      ? `v${register - firstFloat}`
      : registerName(register, size ?? sizeOfTy(type)),
};

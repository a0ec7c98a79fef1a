// The instructions for each operation on vectors, in NEON.

import { firstFloat } from "../backend/machine.ts";
import type { SimdPrinting } from "../backend/select/simd.ts";
import { sizeOfTy, Ty } from "../middle/ssa/ops.ts";
import { Simd } from "../middle/ssa/simd.ts";
import { registerName } from "./registers.ts";
import { arrangements } from "./vectors.ts";

const unary = (mnemonic: string) => `${mnemonic} {z}.*, {x}.*`;
const binary = (mnemonic: string) => `${unary(mnemonic)}, {y}.*`;
const bitwise = (mnemonic: string) => binary(mnemonic).replaceAll("*", "16b");
const both = (integer: string, float: string) => ({ integer: binary(integer), float: binary(float) });
const weighed = "and {t}.16b, {x}.16b, {y}.16b";
const testWeights = "cmtst {z}.*, {z}.*, {y}.*";

const table: SimdPrinting["table"] = {
  [Simd.And]: bitwise("and"),
  [Simd.Or]: bitwise("orr"),
  [Simd.Xor]: bitwise("eor"),
  [Simd.Clear]: "bic {z}.16b, {y}.16b, {x}.16b",
  [Simd.Add]: both("add", "fadd"),
  [Simd.Sub]: both("sub", "fsub"),
  [Simd.Mul]: both("mul", "fmul"),
  [Simd.AddSaturatedS]: binary("sqadd"),
  [Simd.AddSaturatedU]: binary("uqadd"),
  [Simd.SubSaturatedS]: binary("sqsub"),
  [Simd.SubSaturatedU]: binary("uqsub"),
  [Simd.Average]: binary("urhadd"),
  [Simd.Equal]: both("cmeq", "fcmeq"),
  [Simd.Greater]: both("cmgt", "fcmgt"),
  [Simd.GreaterEqual]: binary("fcmge"),
  [Simd.Div]: binary("fdiv"),
  [Simd.Sqrt]: unary("fsqrt"),
  [Simd.Min]: binary("fmin"),
  [Simd.Max]: binary("fmax"),
  [Simd.Round]: unary("frintn"),
  [Simd.Floor]: unary("frintm"),
  [Simd.Ceil]: unary("frintp"),
  [Simd.Trunc]: unary("frintz"),
  [Simd.MulAdd]: "fmla {z}.*, {y}.*, {w}.*",
  [Simd.ToFloat]: unary("scvtf"),
  [Simd.ToInt]: unary("fcvtzs"),
  [Simd.Shl]: binary("ushl"),
  [Simd.ShrU]: binary("ushl"),
  [Simd.ShrS]: binary("sshl"),
  [Simd.InterleaveLow]: binary("zip1"),
  [Simd.InterleaveHigh]: binary("zip2"),
  [Simd.Lookup]: "tbl {z}.16b, { {x}.16b }, {y}.16b",
  [Simd.Spread]: {
    integer: "dup {z}.*, {x4}",
    [Ty.I64]: "dup {z}.*, {x8}",
    [Ty.F32]: "dup {z}.*, {x}.s[0]",
    [Ty.F64]: "dup {z}.*, {x}.d[0]",
  },
  [Simd.ToBits]: {
    // Each of the first eight bytes gets one of the last eight beside it, as the upper half of 16 bits.
    [Ty.I8]: `${weighed}; ext {u}.*, {t}.*, {t}.*, #8; zip1 {t}.*, {t}.*, {u}.*; addv {t2}, {t}.8h; fmov {z4}, {t4}`,
    [Ty.I16]: `${weighed}; addv {t2}, {t}.*; fmov {z4}, {t4}`,
    integer: `${weighed}; addv {t4}, {t}.4s; fmov {z4}, {t4}`,
  },
  [Simd.FromBits]: {
    [Ty.I8]: `lsr w16, {x4}, #8; dup {z}.*, {x4}; dup {t}.*, w16; zip1 {z}.2d, {z}.2d, {t}.2d; ${testWeights}`,
    [Ty.I64]: `dup {z}.*, {x8}; ${testWeights}`,
    integer: `dup {z}.*, {x4}; ${testWeights}`,
  },
};

export const simd: SimdPrinting = {
  table,
  laneName: (lane) => arrangements[sizeOfTy(lane)],
  registerName: (register, size) => (size === null ? `v${register - firstFloat}` : registerName(register, size)),
};

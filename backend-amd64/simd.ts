// The instructions for each operation on vectors. They are SSE2, but for those of an `Op.NewerSimd`.

import type { SimdPrinting } from "../backend/select/simd.ts";
import { Ty } from "../middle/ssa/ops.ts";
import { Simd } from "../middle/ssa/simd.ts";
import { registerName } from "./registers.ts";
import { laneLetters } from "./vectors.ts";

const binary = (mnemonic: string) => `${mnemonic} {y},{z}`;
const both = (integer: string, float: string) => ({ integer: binary(integer), float: binary(float) });
const rounding = (mode: number) => `roundp* $${8 + mode},{x},{z}`;
const reversed = (mnemonic: string) => `movaps {y},{t}; ${mnemonic} {z},{t}; movaps {t},{z}`;
const interleaving = (half: string) => ({
  [Ty.I8]: binary(`punpck${half}bw`),
  [Ty.I16]: binary(`punpck${half}wd`),
  [Ty.I32]: binary(`punpck${half}dq`),
  [Ty.I64]: binary(`punpck${half}qdq`),
});
const spreadWords = "pshuflw $0,{z},{z}; pshufd $0,{z},{z}";
const spreadDoubleWords = "movd {x4},{z}; pshufd $0,{z},{z}";

const table: SimdPrinting["table"] = {
  [Simd.And]: binary("pand"),
  [Simd.Or]: binary("por"),
  [Simd.Xor]: binary("pxor"),
  [Simd.Clear]: binary("pandn"),
  [Simd.Add]: both("padd*", "addp*"),
  [Simd.Sub]: both("psub*", "subp*"),
  [Simd.Mul]: {
    ...both("pmull*", "mulp*"),
    [Ty.I32]:
      "pshufd $0xf5,{z},{t}; pshufd $0xf5,{y},{u}; pmuludq {y},{z}; pmuludq {u},{t}; " +
      "pshufd $8,{z},{z}; pshufd $8,{t},{t}; punpckldq {t},{z}",
  },
  [Simd.AddSaturatedS]: binary("padds*"),
  [Simd.AddSaturatedU]: binary("paddus*"),
  [Simd.SubSaturatedS]: binary("psubs*"),
  [Simd.SubSaturatedU]: binary("psubus*"),
  [Simd.Average]: binary("pavg*"),
  [Simd.Equal]: { ...both("pcmpeq*", "cmpeqp*"), [Ty.I64]: "pcmpeqd {y},{z}; pshufd $0xb1,{z},{t}; pand {t},{z}" },
  [Simd.Greater]: {
    integer: binary("pcmpgt*"),
    float: reversed("cmpltp*"),
    // Where the upper halves are equal, the borrow of y - x decides.
    [Ty.I64]:
      "movaps {y},{t}; psubq {z},{t}; movaps {z},{u}; pcmpeqd {y},{u}; pand {u},{t}; " +
      "pcmpgtd {y},{z}; por {t},{z}; pshufd $0xf5,{z},{z}",
  },
  [Simd.GreaterEqual]: reversed("cmplep*"),
  [Simd.Div]: binary("divp*"),
  [Simd.Sqrt]: "sqrtp* {x},{z}",
  [Simd.Min]: binary("minp*"),
  [Simd.Max]: binary("maxp*"),
  [Simd.Round]: rounding(0),
  [Simd.Floor]: rounding(1),
  [Simd.Ceil]: rounding(2),
  [Simd.Trunc]: rounding(3),
  [Simd.MulAdd]: "vfmadd231p* {y},{w},{z}",
  [Simd.ToFloat]: "cvtdq2ps {x},{z}",
  [Simd.ToInt]: "cvttps2dq {x},{z}",
  [Simd.Shl]: binary("psll*"),
  [Simd.ShrU]: binary("psrl*"),
  [Simd.ShrS]: binary("psra*"),
  [Simd.InterleaveLow]: interleaving("l"),
  [Simd.InterleaveHigh]: interleaving("h"),
  [Simd.Lookup]: "movaps {y},{t}; paddusb {w},{t}; pshufb {t},{z}",
  [Simd.Spread]: {
    [Ty.I8]: `movd {x4},{z}; punpcklbw {z},{z}; ${spreadWords}`,
    [Ty.I16]: `movd {x4},{z}; ${spreadWords}`,
    [Ty.I32]: spreadDoubleWords,
    [Ty.I64]: "movq {x},{z}; punpcklqdq {z},{z}",
    [Ty.F32]: "pshufd $0,{x},{z}",
    [Ty.F64]: "pshufd $0x44,{x},{z}",
  },
  [Simd.ToBits]: {
    [Ty.I8]: "pmovmskb {x},{z4}",
    [Ty.I16]: "movaps {x},{t}; packsswb {t},{t}; pmovmskb {t},{z4}; movzbl {z1},{z4}",
    [Ty.I32]: "movmskps {x},{z4}",
    [Ty.I64]: "movmskpd {x},{z4}",
  },
  [Simd.FromBits]: {
    [Ty.I8]: "movd {x4},{z}; punpcklbw {z},{z}; punpcklwd {z},{z}; punpckldq {z},{z}; pand {y},{z}; pcmpeqb {y},{z}",
    [Ty.I16]: `movd {x4},{z}; ${spreadWords}; pand {y},{z}; pcmpeqw {y},{z}`,
    [Ty.I32]: `${spreadDoubleWords}; pand {y},{z}; pcmpeqd {y},{z}`,
    [Ty.I64]: `${spreadDoubleWords}; pand {y},{z}; pcmpeqd {y},{z}; pshufd $0xa0,{z},{z}`,
  },
};

export const simd: SimdPrinting = {
  table,
  laneName: (lane) => laneLetters[lane],
  registerName: (register, size) => registerName(register, size ?? 8),
};

// The instructions for each operation on vectors: AVX's up to 256 bits where it has them, and otherwise AVX-512's.

import type { Form, Row, SimdSelection } from "../backend/select/simd.ts";
import { isVectorTy, Op, sizeOfTy, Ty } from "../middle/ssa/ops.ts";
import { type Lane, Simd } from "../middle/ssa/simd.ts";
import { comparing, selectMask } from "./masks.ts";
import { address } from "./operands.ts";
import { integerLetters, laneLetters, registerName } from "./registers.ts";

const unary = (mnemonic: string) => `${mnemonic} {X},{z}`;
const binary = (mnemonic: string) => `${mnemonic} {Y},{x},{z}`;
const withByte = (mnemonic: string) => `${mnemonic} $#i,{Y},{x},{z}`;
const both = (name: string) => ({ integer: binary(`vp${name}*`), float: binary(`v${name}*`) });
const bySign = (signed: string, unsigned: string) => ({ signed: binary(signed), unsigned: binary(unsigned) });
const extreme = (name: string) => ({ ...bySign(`vp${name}s*`, `vp${name}u*`), float: binary(`v${name}*`) });
/** `wide` is for 512 bits. */
const byWidth =
  (narrow: Row | undefined, wide: Row): Row =>
  ({ size }) =>
    size < 64 ? narrow : wide;

/** AVX has only the forms for floats on 256 bits. */
const bitwise =
  (name: string, operands = "{Y},{x},{z}"): Row =>
  ({ size }) =>
    `${size === 32 ? `v${name}ps` : `vp${name}${size === 64 ? "q" : ""}`} ${operands}`;
const rounding = (mode: number) => byWidth(`vround* $${8 + mode},{X},{z}`, `vrndscale* $${8 + mode},{X},{z}`);
const interleaving =
  (half: string): Row =>
  ({ lane }) =>
    binary(`vpunpck${half}${integerLetters[lane.size]}${integerLetters[2 * lane.size]}`);
const shifting =
  (mnemonic: string): Row =>
  ({ constant }) =>
    constant === null
      ? `vmovq {y},{t16}; ${mnemonic}* {t16},{x},{z}`
      : `${mnemonic}* $${constant < 64n ? constant : 64},{x},{z}`;

const half =
  (verb: "extract" | "insert", index: number): Row =>
  ({ size }) =>
    `v${verb}f${size === 64 ? "64x4" : "128"} $${index},${verb === "insert" ? "{Y}," : ""}{x},{z}`;
const laneMove = ({ lane }: Form) => `vmovdqu${8 * lane.size}`;
const toMask = (lines: string) => `${lines},%k1; vpmovm2# %k1,{z}`;
/** `#` becomes the letter of an integer of the lanes' size. */
const asIntegers =
  (row: (form: Form) => string): Row =>
  (form) =>
    row(form).replace(/#(?!i)/g, integerLetters[form.lane.size]);

function comparison(operation: Simd, integers?: Row): Row {
  return ({ lane, size }) => {
    const [mnemonic, predicate] = comparing(operation, lane);
    if (size === 64) return asIntegers(() => toMask(`${mnemonic} ${predicate},{Y},{x}`));
    return lane.isFloat ? `${mnemonic} ${predicate},{Y},{x},{z}` : integers;
  };
}

/** The size of the register that holds the narrower lanes of a conversion. */
const narrowSize = ({ lane, to, size }: Form) =>
  Math.max((size * Math.min(lane.size, to.size)) / Math.max(lane.size, to.size), 16);
const resizing = (mnemonic: string, form: Form) =>
  form.to.size > form.lane.size ? `${mnemonic} {X${narrowSize(form)}},{z}` : `${mnemonic} {x},{z${narrowSize(form)}}`;
const letters = ({ lane, to }: Form) => integerLetters[lane.size] + integerLetters[to.size];
const numberName = (lane: Lane) =>
  lane.isFloat ? laneLetters(lane) : `${lane.isSigned ? "" : "u"}${integerLetters[lane.size]}q`;

function conversion(form: Form): string {
  const { lane, to } = form;
  if (lane.isFloat || to.isFloat)
    return resizing(`vcvt${to.isFloat ? "" : "t"}${numberName(lane)}2${numberName(to)}`, form);
  return resizing(`vpmov${to.size < lane.size ? "" : lane.isSigned ? "sx" : "zx"}${letters(form)}`, form);
}

/** On 128 bits there may be no AVX2, which has the broadcasts. */
function spread({ lane, size }: Form): string {
  const scalar = lane.size === 8 ? "{x}" : "{x4}";
  if (lane.isFloat)
    return size > 16 ? `vbroadcasts${laneLetters(lane)[1]} {X},{z}` : `vpermilps $${lane.size === 4 ? 0 : 68},{x},{z}`;
  if (size === 64) return `vpbroadcast* ${scalar},{z}`;
  const moved = `vmov${lane.size === 8 ? "q" : "d"} ${scalar},{z16}`;
  if (size === 32) return `${moved}; vpbroadcast* {z16},{z}`;
  const toWords = ["vpunpcklbw {z},{z},{z}", "vpshuflw $0,{z},{z}"].slice(Math.log2(lane.size));
  return [moved, ...toWords, `vpshufd $${lane.size === 8 ? 68 : 0},{z},{z}`].join("; ");
}

const table: SimdSelection["table"] = {
  [Simd.And]: bitwise("and"),
  [Simd.Or]: bitwise("or"),
  [Simd.Xor]: bitwise("xor"),
  [Simd.AndNot]: bitwise("andn", "{X},{y},{z}"),
  [Simd.Tern]: "z=x; vpternlog* $#i,{W},{y},{z}",

  [Simd.Add]: both("add"),
  [Simd.Sub]: both("sub"),
  [Simd.Mul]: { integer: binary("vpmull*"), float: binary("vmul*") },
  [Simd.Div]: binary("vdiv*"),
  [Simd.MulAdd]: "z=w; vfmadd231* {Y},{x},{z}",
  [Simd.MulHigh]: {
    u16: binary("vpmulhuw"),
    u32:
      "vpsrlq $32,{x},{t}; vpsrlq $32,{y},{u}; vpmuludq {u},{t},{t}; vpmuludq {y},{x},{u}; " +
      "vshufps $221,{t},{u},{z}; vpshufd $216,{z},{z}",
  },
  [Simd.MulHalves]: binary("vpmuludq"),
  [Simd.AddSaturated]: bySign("vpadds*", "vpaddus*"),
  [Simd.SubSaturated]: bySign("vpsubs*", "vpsubus*"),
  [Simd.Average]: binary("vpavg*"),
  [Simd.Min]: extreme("min"),
  [Simd.Max]: extreme("max"),
  [Simd.Abs]: unary("vpabs*"),
  [Simd.Sqrt]: unary("vsqrt*"),
  [Simd.Round]: rounding(0),
  [Simd.Floor]: rounding(1),
  [Simd.Ceil]: rounding(2),
  [Simd.Trunc]: rounding(3),
  [Simd.LeadingZeros]: unary("vplzcnt*"),
  [Simd.OnesCount]: unary("vpopcnt*"),
  [Simd.CarrylessMultiply]: withByte("vpclmulqdq"),
  [Simd.DotProductPairs]: binary("vpmaddwd"),
  [Simd.DotProductPairsSaturated]: binary("vpmaddubsw"),
  [Simd.SumOf8AbsDiff]: binary("vpsadbw"),

  [Simd.ShiftLeft]: binary("vpsllv*"),
  [Simd.ShiftRight]: bySign("vpsrav*", "vpsrlv*"),
  [Simd.RotateLeft]: binary("vprolv*"),
  [Simd.RotateRight]: binary("vprorv*"),
  [Simd.ShiftAllLeft]: shifting("vpsll"),
  [Simd.ShiftAllRight]: { signed: shifting("vpsra"), unsigned: shifting("vpsrl") },

  [Simd.Equal]: comparison(Simd.Equal, binary("vpcmpeq*")),
  [Simd.NotEqual]: comparison(Simd.NotEqual),
  [Simd.Greater]: comparison(Simd.Greater, { signed: binary("vpcmpgt*") }),
  [Simd.GreaterEqual]: comparison(Simd.GreaterEqual),
  [Simd.IfElse]: byWidth(
    ({ lane }) => `${lane.size < 4 ? "vpblendvb" : lane.size === 4 ? "vblendvps" : "vblendvpd"} {y},{X},{w},{z}`,
    asIntegers(() => "vpblendm# {x},{w},{z}{{ky}}"),
  ),
  [Simd.Masked]: byWidth(bitwise("and"), (form) => `${laneMove(form)} {x},{z}{{ky}}{Z}`),
  [Simd.Compress]: asIntegers(() => "vpcompress# {x},{z}{{ky}}{Z}"),
  [Simd.Expand]: asIntegers(() => "vpexpand# {x},{z}{{ky}}{Z}"),
  [Simd.ToBits]: ({ lane, size }) =>
    size === 64 || lane.size === 2
      ? "kmovq {kx},{z}"
      : `${lane.size === 1 ? "vpmovmskb" : lane.size === 4 ? "vmovmskps" : "vmovmskpd"} {x},{z4}`,
  [Simd.FromBits]: asIntegers(() => toMask("kmovq {x}")),
  [Simd.IsZero]: "vptest {x},{x}; sete {z1}",

  [Simd.Convert]: conversion,
  [Simd.Saturate]: (form) => resizing(`vpmov${form.lane.isSigned ? "s" : "us"}${letters(form)}`, form),
  [Simd.ConcatSaturate]: (form) => binary(`vpack${form.to.isSigned ? "s" : "u"}s${letters(form)}`),

  [Simd.Spread]: spread,
  [Simd.Elem]: {
    integer: ({ lane }) => `vpextr* $#i,{x},{z${Math.max(lane.size, 4)}}`,
    float: ({ lane, constant }) => (constant === 0n ? "z=x" : `vpsrldq $${Number(constant) * lane.size},{x},{z}`),
  },
  [Simd.SetElem]: {
    integer: ({ lane }) => `vpinsr* $#i,{y${Math.max(lane.size, 4)}},{x},{z}`,
    f32: ({ constant }) => `vinsertps $${16 * Number(constant)},{y},{x},{z}`,
    f64: ({ constant }) => `${constant === 0n ? "vmovsd" : "vmovlhps"} {y},{x},{z}`,
  },
  [Simd.Lo]: "z=x",
  [Simd.Hi]: half("extract", 1),
  [Simd.SetLo]: half("insert", 0),
  [Simd.SetHi]: half("insert", 1),
  [Simd.Enlarge]: ({ size }) => `vmovups {X},{z${size / 2}}`,
  [Simd.InterleaveLo]: interleaving("l"),
  [Simd.InterleaveHi]: interleaving("h"),
  [Simd.ConcatWindow]: "vpalignr $#i,{X},{y},{z}",
  [Simd.ConcatPermute128Scalars]: withByte("vperm2f128"),
  [Simd.ConcatSelectedConstant]: ({ lane }) => withByte(lane.size === 4 ? "vshufps" : "vshufpd"),
  [Simd.PermuteScalars]: "vpshufd $#i,{X},{z}",
  [Simd.PermuteScalarsLo]: "vpshuflw $#i,{X},{z}",
  [Simd.PermuteScalarsHi]: "vpshufhw $#i,{X},{z}",
  [Simd.LookupMod]: "vperm* {X},{y},{z}",
  [Simd.LookupModOrZero]: binary("vpshufb"),
  [Simd.ConcatLookupMod]: "z=w; vpermi2* {Y},{x},{z}",

  [Simd.ConcatAddPairs]: both("hadd"),
  [Simd.ConcatSubPairs]: both("hsub"),
  [Simd.ConcatAddPairsSaturated]: binary("vphaddsw"),
  [Simd.ConcatSubPairsSaturated]: binary("vphsubsw"),
  [Simd.MinPosUnsigned]: unary("vphminposuw"),
};

const maskedMove = ({ lane }: Form) => (lane.size === 4 ? "vmaskmovps" : "vmaskmovpd");

export const simd: SimdSelection = {
  heading: "",
  table,
  maskedLoad: byWidth(
    (form) => `${maskedMove(form)} {X},{y},{z}`,
    (form) => `${laneMove(form)} {X},{z}{{ky}}{Z}`,
  ),
  maskedStore: (form) =>
    form.size === 64 || form.lane.size < 4 ? `${laneMove(form)} {w},{X}{{ky}}` : `${maskedMove(form)} {w},{y},{X}`,
  laneName: laneLetters,
  registerName: (register, type, size) => registerName(register, size ?? (isVectorTy(type) ? sizeOfTy(type) : 8)),
  memory(s, value, role) {
    if (value.type === Ty.Ptr) {
      const memory = address(s, s.place(value, 0), role);
      return () => memory();
    }
    if (value.op === Op.Const) {
      const isFree = value.bits === 0n || !isVectorTy(value.type);
      return isFree ? null : (out) => `${out.constant(value.bits, sizeOfTy(value.type))}(%rip)`;
    }
    if (!s.canAbsorb(value, Op.Load)) return null;
    const memory = address(s, s.absorbLoad(value), role);
    return () => memory();
  },
  mask: selectMask,
};

// Package simd is compiled from the portable code that the library has for it. The functions here become vector
// instructions instead, and the others keep that code.

import type { FuncObj } from "../../frontend/types/objects.ts";
import { integerTy } from "../metadata/shape.ts";
import type { Value } from "../ssa/ir.ts";
import { Bound, Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { Simd } from "../ssa/simd.ts";
import type { Rule } from "./intrinsics.ts";
import { Lanes, type LaneType } from "./lanes.ts";

type Lower = (v: Lanes, args: Value[], asWritten: () => Value[]) => Value | Value[];
/** The pattern chooses among the types that have the function, by names such as `Uint8` and `Mask32`. */
type Row = readonly [name: RegExp, types: RegExp, lower: Lower];

const vector = /^(?!Mask)/;
const [integer, float, mask] = [/^(Int|Uint)/, /^Float/, /^Mask/];

const direct =
  (operation: Simd): Lower =>
  (v, args) =>
    v.op(operation, ...args);
const bySign =
  (signed: Simd, unsigned: Simd): Lower =>
  (v, args) =>
    v.op(v.lane.isSigned ? signed : unsigned, ...args);
const newer =
  (operation: Simd): Lower =>
  (v, args, asWritten) =>
    v.newer(operation, args, asWritten);
const comparison =
  (compare: (v: Lanes, x: Value, y: Value) => Value): Lower =>
  (v, [x, y]) =>
    v.toBits(compare(v, x, y));

/** These work alike on integers and on masks. */
const logic: readonly (readonly [RegExp, (v: Lanes, args: Value[]) => Value])[] = [
  [/^And$/, (v, args) => v.op(Simd.And, ...args)],
  [/^Or$/, (v, args) => v.op(Simd.Or, ...args)],
  [/^Xor$/, (v, args) => v.op(Simd.Xor, ...args)],
  [/^AndNot$/, (v, [x, y]) => v.op(Simd.Clear, y, x)],
  [/^Not$/, (v, [x]) => v.not(x)],
];

function requireWhole({ b, count }: Lanes, length: Value): void {
  b.emit(Op.BoundsCheck, Ty.Void, [b.int(count - 1), length], Bound.Index);
}

const ifWhole = ({ b, count }: Lanes, length: Value, whole: () => Value[], part: () => Value[]): Value[] =>
  b.choose(b.test(Op.LeS, b.int(count), length), () => [...whole(), b.int(count)], part, 1);

function load(v: Lanes, [elements, length]: Value[]): Value {
  requireWhole(v, length);
  return v.b.read(Ty.V128, elements);
}

function write(v: Lanes, [x, elements]: Value[]): Value[] {
  v.b.write(elements, 0, x);
  return [];
}

function store(v: Lanes, args: Value[]): Value[] {
  requireWhole(v, args[2]);
  return write(v, args);
}

const rows: readonly Row[] = [
  [/^Load$/, vector, load],
  [/^LoadPart$/, vector, (v, [from, length], part) => ifWhole(v, length, () => [v.b.read(Ty.V128, from)], part)],
  [/^Store$/, vector, store],
  [/^StorePart$/, vector, (v, args, part) => ifWhole(v, args[2], () => write(v, args), part)],
  [/^Broadcast$/, vector, direct(Simd.Spread)],
  [/^(ToBits|BitsTo\w+|ReshapeTo\w+)$/, vector, (_, [x]) => x],
  [/^ConvertToUint\d+$/, /^Int/, (_, [x]) => x],
  [/^ConvertToInt\d+$/, /^Uint/, (_, [x]) => x],
  [/^ConvertToFloat32$/, /^Int32/, direct(Simd.ToFloat)],
  [/^ConvertToInt32$/, /^Float32/, direct(Simd.ToInt)],
  [/^ExtendToUint\d+$/, integer, (v, [x]) => v.op(Simd.InterleaveLow, x, v.zero())],
  [/^ExtendToInt\d+$/, integer, (v, [x]) => v.op(Simd.InterleaveLow, x, v.greater(v.zero(), x))],
  [/^InterleaveLo$/, integer, direct(Simd.InterleaveLow)],
  [/^InterleaveHi$/, integer, direct(Simd.InterleaveHigh)],
  [/^HiToLo$/, vector, (v, [x]) => v.integers(8).op(Simd.InterleaveHigh, x, v.zero())],
  [/^LookupOrZero$/, integer, (v, args, asWritten) => v.newer(Simd.Lookup, [...args, v.filled(0x70n)], asWritten)],

  [/^Add$/, vector, direct(Simd.Add)],
  [/^Sub$/, vector, direct(Simd.Sub)],
  [/^Mul$/, /^Float|16|32/, direct(Simd.Mul)],
  [/^AddSaturated$/, /8|16/, bySign(Simd.AddSaturatedS, Simd.AddSaturatedU)],
  [/^SubSaturated$/, /8|16/, bySign(Simd.SubSaturatedS, Simd.SubSaturatedU)],
  [/^Average$/, /^Uint(8|16)/, direct(Simd.Average)],
  [/^Neg$/, vector, (v, [x]) => v.negate(x)],
  [/^Abs$/, integer, (v, [x]) => v.select(v.greater(v.zero(), x), v.negate(x), x)],
  [/^Min$/, integer, (v, [x, y]) => v.select(v.greater(x, y), y, x)],
  [/^Max$/, integer, (v, [x, y]) => v.select(v.greater(x, y), x, y)],
  [/^ShiftAllLeft$/, /16|32|64/, (v, [x, count]) => v.shift(Simd.Shl, x, count)],
  [/^ShiftAllRight$/, /^Uint(16|32|64)/, (v, [x, count]) => v.shift(Simd.ShrU, x, count)],
  [/^ShiftAllRight$/, /^Int(16|32)/, (v, [x, count]) => v.shift(Simd.ShrS, x, count)],
  [/^RotateAllLeft$/, /16|32|64/, (v, [x, count]) => v.rotateLeft(x, count)],
  [/^RotateAllRight$/, /16|32|64/, (v, [x, count]) => v.rotateLeft(x, v.b.op(Op.Neg, count))],

  [/^Abs$/, float, (v, [x]) => v.op(Simd.Clear, v.signs(), x)],
  [/^Min$/, float, direct(Simd.Min)],
  [/^Max$/, float, direct(Simd.Max)],
  [/^Div$/, float, direct(Simd.Div)],
  [/^Sqrt$/, float, direct(Simd.Sqrt)],
  [/^Floor$/, float, newer(Simd.Floor)],
  [/^Ceil$/, float, newer(Simd.Ceil)],
  [/^Trunc$/, float, newer(Simd.Trunc)],
  [/^Round$/, float, newer(Simd.Round)],
  [
    /^MulAdd$/,
    float,
    (v, [x, y, z]) => v.newer(Simd.MulAdd, [z, x, y], () => [v.op(Simd.Add, v.op(Simd.Mul, x, y), z)]),
  ],

  [/^Equal$/, vector, comparison((v, x, y) => v.op(Simd.Equal, x, y))],
  [/^NotEqual$/, vector, comparison((v, x, y) => v.not(v.op(Simd.Equal, x, y)))],
  [/^Greater$/, vector, comparison((v, x, y) => v.greater(x, y))],
  [/^Less$/, vector, comparison((v, x, y) => v.greater(y, x))],
  [/^GreaterEqual$/, vector, comparison((v, x, y) => v.greaterEqual(x, y))],
  [/^LessEqual$/, vector, comparison((v, x, y) => v.greaterEqual(y, x))],
  [/^ToMask$/, integer, comparison((v, x) => v.not(v.op(Simd.Equal, x, v.zero())))],
  [/^ToInt\d+s$/, mask, (v, [bits]) => v.fromBits(bits)],
  [/^Masked$/, vector, (v, [x, bits]) => v.op(Simd.And, x, v.fromBits(bits))],
  [/^IfElse$/, vector, (v, [x, bits, y]) => v.select(v.fromBits(bits), x, y)],
  ...logic.flatMap(([name, combine]): Row[] => [
    [name, integer, combine],
    [
      name,
      mask,
      (v, args) =>
        v.toBits(
          combine(
            v,
            args.map((bits) => v.fromBits(bits)),
          ),
        ),
    ],
  ]),
];

function laneTypeOf(family: string, bits: number): LaneType {
  const floatType = 8 * sizeOfTy(Ty.F32) === bits ? Ty.F32 : Ty.F64;
  return { type: family === "Float" ? floatType : integerTy(bits / 8), isSigned: family !== "Uint" };
}

/** A method is known by its name and its receiver's, and a function such as `LoadInt8sPart` has both in its name. */
export function simdRule({ pkg, name, type: { receiver } }: FuncObj): Rule | null {
  if (pkg?.path !== "simd" || pkg.lookup("_simd") === null) return null;
  const spelt = receiver?.type.kind === "named" ? receiver.type.obj.name + name : name;
  const [, before, family, bits, after] = /^(Load|Broadcast)?(Int|Uint|Float|Mask)(\d+)s(\w*)$/.exec(spelt) ?? [];
  const row = rows.find(([names, types]) => names.test((before ?? "") + after) && types.test(family + bits));
  if (family === undefined || row === undefined) return null;
  return (b, args, _, asWritten) => [row[2](new Lanes(b, laneTypeOf(family, Number(bits))), args, asWritten)].flat();
}

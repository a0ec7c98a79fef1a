// Functions that become a few operations instead of a call. Each also gets a body made of the same operations, for
// use as a value.

import type { Type } from "../../frontend/types/model.ts";
import type { FuncObj } from "../../frontend/types/objects.ts";
import { specialisationMark } from "../analysis/calls.ts";
import { shapeOf } from "../metadata/shape.ts";
import { FuncFlag, type Value } from "../ssa/ir.ts";
import { Op, sizeOfTy, subtracts, Ty } from "../ssa/ops.ts";
import { floatExtreme } from "./arithmetic.ts";
import { type Builder, type Operand, operandOf } from "./builder.ts";
import { requestInstance } from "./function.ts";
import { simdRule } from "./simd.ts";

export type Intrinsic = (b: Builder, args: readonly Operand[], results: readonly Type[]) => Operand[];

/** Takes the scalars of all arguments, and the type of the first result. Gives one scalar for each result, as does `asWritten`, which calls the library's own code. */
export type Rule = (b: Builder, args: Value[], result: Ty, asWritten: () => Value[]) => Value[];

const unary =
  (op: Op): Rule =>
  (b, [x], result) => [b.emit(op, result, [x])];
const widen = (b: Builder, x: Value) => b.resize(x, Ty.I64, false);
const bitsOf = (x: Value) => 8 * sizeOfTy(x.type);
const bitLength: Rule = (b, [x]) => [b.op(Op.Sub, b.int(64), b.op(Op.LeadingZeros, widen(b, x)))];
const trailingZeros: Rule = (b, [x]) => [
  b.op(Op.TrailingZeros, x.type === Ty.I64 ? x : b.op(Op.Or, widen(b, x), b.int(2 ** bitsOf(x)))),
];
const codeOfFunc: Rule = (b, [, funcval]) => [b.read(Ty.I64, funcval)];

/** Not every amd64 has the instruction. runtime-go/system/cpu_amd64.go says whether this one does, and does the work if not. */
const ifPresent =
  (op: Op, feature: string, fallback: string): Rule =>
  (b, [operand], result) => {
    const x = op === Op.OnesCount ? widen(b, operand) : operand;
    if (b.symbols.arch !== "amd64") return [b.emit(op, result, [x])];
    return b.choose(
      b.read(Ty.I8, b.global(`runtime.${feature}`, 1)),
      () => [b.emit(op, result, [x])],
      () => b.runtime(fallback, [x], [result]),
      1,
    );
  };

const withCarry =
  (aux: number): Rule =>
  (b, args) =>
    [Op.CarrySum, Op.Carry].map((op) => b.emit(op, Ty.I64, [...args], aux));

/** arm64 has no such division. The library's code also raises the panics. */
const divideWide: Rule = (b, [high, low, divisor], _, asWritten) => {
  if (b.symbols.arch !== "amd64") return asWritten();
  const divide = () => {
    const quotient = b.op(Op.DivWide, high, low, divisor);
    return [quotient, b.op(Op.Sub, low, b.op(Op.Mul, quotient, divisor))];
  };
  return b.choose(b.test(Op.LtU, high, divisor), divide, asWritten, 1);
};

const fusedMultiplyAdd: Rule = (b, args, _, asWritten) => {
  const fuse = () => [b.op(Op.FMulAdd, ...args)];
  return b.symbols.arch === "amd64"
    ? b.choose(b.read(Ty.I8, b.global("runtime.hasFMA", 1)), fuse, asWritten, 1)
    : fuse();
};

/** The library differs from the built-in only where that gives a NaN: an infinity may beat one. */
const extreme =
  (name: "min" | "max"): Rule =>
  (b, [x, y], _, asWritten) => {
    const found = floatExtreme(b, name, x, y);
    return b.choose(b.test(Op.FEq, found, found), () => [found], asWritten, 1);
  };

const rules = new Map<string, Rule>([
  ["runtime.getg", (b) => [b.emit(Op.GetG, Ty.Ptr, [])]],
  [
    "runtime.getfp",
    (b) => {
      b.fn.flags |= FuncFlag.NoInline;
      return [b.emit(Op.FramePointer, Ty.I64, [])];
    },
  ],
  ["runtime.markCard", (b, [address]) => [b.emit(Op.MarkCard, Ty.Void, [address])]],
  ["runtime.KeepAlive", (b, [, data]) => [b.emit(Op.KeepAlive, Ty.Void, [data])]],
  ["internal/abi.FuncPCABI0", codeOfFunc],
  ["internal/abi.FuncPCABIInternal", codeOfFunc],
  ["math.sqrt", unary(Op.FSqrt)],
  ["math.Floor", ifPresent(Op.FFloor, "hasRounding", "floorSlowly")],
  ["math.Ceil", ifPresent(Op.FCeil, "hasRounding", "ceilSlowly")],
  ["math.Trunc", ifPresent(Op.FTrunc, "hasRounding", "truncSlowly")],
  ["math.mod", (b, args) => b.runtime("floatRemainder", args, [Ty.F64])],
  ["math.Min", extreme("min")],
  ["math.Max", extreme("max")],
  ["math.FMA", fusedMultiplyAdd],
  ["math/bits.Add64", withCarry(0)],
  ["math/bits.Sub64", withCarry(subtracts)],
  ["math/bits.Div64", divideWide],
  ["math.Abs", unary(Op.FAbs)],
  ...["Float32bits", "Float64bits", "Float32frombits", "Float64frombits"].map(
    (name) => [`math.${name}`, unary(Op.Bitcast)] as const,
  ),
  ...["", "8", "16", "32", "64"].flatMap((width) => [
    [`math/bits.Len${width}`, bitLength] as const,
    [`math/bits.TrailingZeros${width}`, trailingZeros] as const,
    [`math/bits.OnesCount${width}`, ifPresent(Op.OnesCount, "hasOnesCount", "onesCountSlowly")] as const,
  ]),
  ...["32", "64"].flatMap((width): [string, Rule][] => [
    [`math/bits.RotateLeft${width}`, (b, [x, count]) => [b.op(Op.RotateLeft, x, count)]],
    [`math/bits.ReverseBytes${width}`, unary(Op.ByteSwap)],
    [`internal/runtime/sys.TrailingZeros${width}`, trailingZeros],
  ]),
  ...["math/bits", "internal/runtime/math"].map((path): [string, Rule] => [
    `${path}.Mul64`,
    (b, [x, y]) => [b.op(Op.MulHighU, x, y), b.op(Op.Mul, x, y)],
  ]),
  ["crypto/internal/constanttime.boolToUint8", (_, [x]) => [x]],
  ["crypto/internal/constanttime.Select", (b, [v, x, y]) => [b.select(b.test(Op.Ne, v, b.int(0)), x, y)]],
]);

const atomicOps: Readonly<Record<string, Op>> = {
  Load: Op.AtomicLoad,
  Store: Op.AtomicStore,
  Add: Op.AtomicAdd,
  Swap: Op.AtomicSwap,
  And: Op.AtomicAnd,
  Or: Op.AtomicOr,
  CompareAndSwap: Op.AtomicCas,
  LoadAcq: Op.AtomicLoad,
  StoreRel: Op.AtomicStore,
};

function atomicRule(symbol: string): Rule | null {
  const [, name, synonym] =
    /^sync\/atomic\.(\w+?)(?:U?[Ii]nt(?:32|64|ptr)|Pointer)$|^internal\/runtime\/atomic\.(LoadAcq|StoreRel)uintptr$/.exec(
      symbol,
    ) ?? [];
  const op = atomicOps[name ?? synonym];
  if (op === undefined) return null;
  return (b, args, result) => {
    b.nilCheck(args[0]);
    // With gc every argument of the functions on pointers escapes, and lock-free containers rely on that before they
    // hide an address in an integer. The runtime, which may not allocate everywhere, needs it only of what is stored.
    const isOnPointers = symbol.endsWith("Pointer");
    const escaping = (b.fn.flags & FuncFlag.Runtime) === 0 ? args : args.slice(1).slice(-1);
    for (const arg of isOnPointers ? escaping : []) b.emit(Op.Leak, Ty.Void, [arg], 0);
    return [b.emit(op, result, args)];
  };
}

export function intrinsicFor(fn: FuncObj, symbol: string): Intrinsic | null {
  if (symbol.startsWith("internal/abi.EscapeNonString[")) {
    return (b, [x]) => {
      b.leak(x);
      return [];
    };
  }
  const inC = fn.hasBody ? undefined : fn.directives.find(({ name }) => name === "funcval:c");
  const rule: Rule | null =
    inC !== undefined
      ? (b, args, result) => b.callScalars(Op.CallC, inC.text, args, result === Ty.Void ? [] : [result])
      : (rules.get(symbol) ?? (fn.hasBody ? null : (simdRule(fn) ?? atomicRule(symbol))));
  if (rule === null) return null;
  return (b, args, results) => {
    const first = results.length === 0 ? Ty.Void : (shapeOf(results[0]).scalars?.[0].type ?? Ty.Void);
    const values = rule(
      b,
      args.flatMap(({ parts }) => parts),
      first,
      () => {
        const written = requestInstance(b.symbols, `${symbol}${specialisationMark}all`, fn, []);
        return b.call(Op.Call, written, args, results).flatMap(({ parts }) => parts);
      },
    );
    return results.map((type, i) => operandOf(type, values[i]));
  };
}

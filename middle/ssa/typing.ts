// The types that each opcode takes and gives, for the verifier.

import { signed, unsigned } from "./bits.ts";
import type { Func, Value } from "./ir.ts";
import { hasTrait, isFloatTy, isVectorTy, Op, sizeOfTy, Trait, Ty } from "./ops.ts";

/** `a`, `b` and `c` are the operands' types, Void where there are fewer. */
type Typing = (result: Ty, a: Ty, b: Ty, c: Ty) => boolean;

const { Void, I8, I32, I64, Ptr } = Ty;
const isInt = (type: Ty): boolean => type >= I8 && type <= I64;
const isWide = (type: Ty): boolean => type === I32 || type === I64;
const isIntOrPtr = (type: Ty): boolean => isInt(type) || type === Ptr;
const isAtomic = (type: Ty): boolean => isWide(type) || type === Ptr;

const rows: readonly (readonly [ops: readonly Op[], typing: Typing])[] = [
  [[Op.Const, Op.Param, Op.Phi, Op.Result], (t) => t !== Void],
  [[Op.Addr, Op.Context, Op.GetG, Op.Alloc, Op.Slot], (t) => t === Ptr],
  [[Op.FramePointer], (t) => t === I64],
  [[Op.Copy], (t, a) => t === a],
  [[Op.Add, Op.Sub, Op.Mul, Op.And, Op.Or, Op.Xor], (t, a, b) => isInt(t) && a === t && b === t],
  [[Op.DivS, Op.DivU, Op.ModS, Op.ModU], (t, a, b) => isInt(t) && a === t && b === t],
  [[Op.MulHighS, Op.MulHighU], (t, a, b) => t === I64 && a === t && b === t],
  [[Op.DivWide, Op.CarrySum, Op.Carry], (t, a, b, c) => t === I64 && a === t && b === t && c === t],
  [[Op.FMulAdd], (t, a, b, c) => isFloatTy(t) && a === t && b === t && c === t],
  [[Op.Neg, Op.Not], (t, a) => isInt(t) && a === t],
  [[Op.Shl, Op.ShrS, Op.ShrU], (t, a, b) => isInt(t) && a === t && isInt(b)],
  [[Op.RotateLeft], (t, a, b) => isWide(t) && a === t && isInt(b)],
  [[Op.FFloor, Op.FCeil, Op.FTrunc], (t, a) => t === Ty.F64 && a === t],
  [[Op.LeadingZeros, Op.TrailingZeros, Op.OnesCount], (t, a) => t === I64 && a === t],
  [[Op.ByteSwap], (t, a) => isWide(t) && a === t],
  [[Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FMin, Op.FMax, Op.FPart], (t, a, b) => isFloatTy(t) && a === t && b === t],
  [[Op.FNeg, Op.FAbs, Op.FSqrt, Op.FRound], (t, a) => isFloatTy(t) && a === t],
  [[Op.Eq, Op.Ne, Op.LtS, Op.LeS, Op.LtU, Op.LeU], (t, a, b) => t === I8 && isIntOrPtr(a) && a === b],
  [[Op.FEq, Op.FNe, Op.FLt, Op.FLe], (t, a, b) => t === I8 && isFloatTy(a) && a === b],
  [[Op.Select], (t, a, b, c) => isIntOrPtr(t) && a === I8 && b === t && c === t],
  [[Op.SignExtend, Op.ZeroExtend], (t, a) => isInt(t) && isInt(a) && a < t],
  [[Op.Truncate], (t, a) => isInt(t) && isInt(a) && a > t],
  [[Op.IntToFloat, Op.UintToFloat], (t, a) => isFloatTy(t) && a === I64],
  [[Op.FloatToInt], (t, a) => isWide(t) && isFloatTy(a)],
  [[Op.FloatToUint], (t, a) => t === I64 && isFloatTy(a)],
  [[Op.FloatToFloat], (t, a) => isFloatTy(t) && isFloatTy(a) && a !== t],
  [[Op.Bitcast], (t, a) => sizeOfTy(t) === sizeOfTy(a) && (isWide(t) ? isFloatTy(a) : isFloatTy(t) && isWide(a))],
  [[Op.PtrToInt], (t, a) => t === I64 && a === Ptr],
  [[Op.IntToPtr], (t, a) => t === Ptr && a === I64],
  [[Op.AddPtr, Op.View], (t, a, b) => t === Ptr && a === Ptr && b === I64],
  [[Op.Load], (t, a) => t !== Void && a === Ptr],
  [[Op.LoadMethod], (t, a) => (t === Ptr || t === I64) && a === Ptr],
  [[Op.Store], (t, a, b) => t === Void && a === Ptr && b !== Void],
  [[Op.Move], (t, a, b) => t === Void && a === Ptr && b === Ptr],
  [[Op.Zero, Op.MarkCard, Op.NilCheck, Op.Leak], (t, a) => t === Void && a === Ptr],
  [[Op.WatchRead, Op.WatchWrite], (t, a, b) => t === Void && a === Ptr && b === I64],
  [[Op.KeepAlive], (t, a) => t === Void && a !== Void],
  [[Op.AtomicLoad], (t, a) => isAtomic(t) && a === Ptr],
  [[Op.AtomicStore], (t, a, b) => t === Void && a === Ptr && isAtomic(b)],
  [[Op.AtomicAdd, Op.AtomicSwap, Op.AtomicAnd, Op.AtomicOr], (t, a, b) => isAtomic(t) && a === Ptr && b === t],
  [[Op.AtomicCas], (t, a, b, c) => t === I8 && a === Ptr && isAtomic(b) && b === c],
  [[Op.BoundsCheck], (t, a, b) => t === Void && a === I64 && b === I64],
  [[Op.Simd], (t, a) => t !== Void && a !== Void && (isVectorTy(t) || isVectorTy(a))],
  [[Op.MaskedLoad], (t, a, b) => isVectorTy(t) && a === Ptr && b === t],
  [[Op.MaskedStore], (t, a, b, c) => t === Void && a === Ptr && isVectorTy(b) && c === b],
  [[Op.Check], (t, a) => t === Void && a === I8],
];

const typings = new Map(rows.flatMap(([ops, typing]) => ops.map((op) => [op, typing] as const)));

function isCallTyped({ op, type, args, call }: Value): boolean {
  const leading = op === Op.CallClosure || op === Op.CallCode || call.context ? 1 : 0;
  const { params, results } = call.signature;
  const expected = [...params, ...results.filter((result) => result.block !== null)];
  return (
    type === Void &&
    (call.callee === "") === (op === Op.CallClosure || op === Op.CallCode) &&
    args.length === leading + expected.length &&
    expected.every((passed, index) => args[leading + index].type === passed.type)
  );
}

export function isWellTyped(fn: Func, value: Value): boolean {
  const { op, type, args, aux } = value;
  if (hasTrait(op, Trait.Call)) return isCallTyped(value);
  if (!typings.get(op)?.(type, args[0]?.type ?? Void, args[1]?.type ?? Void, args[2]?.type ?? Void)) return false;
  switch (op) {
    case Op.Const:
      return (
        typeof value.payload === "bigint" && value.bits === (isFloatTy(type) ? unsigned : signed)(type, value.bits)
      );
    case Op.Phi:
      return args.every((arg) => arg.type === type);
    case Op.Param:
      return fn.signature.params[aux]?.type === type;
    case Op.Slot:
      return aux < fn.slots.length;
    case Op.Result: {
      const result = hasTrait(args[0].op, Trait.Call) ? args[0].call.signature.results[aux] : undefined;
      return result?.type === type && result.block === null;
    }
    default:
      return true;
  }
}

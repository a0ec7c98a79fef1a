// The SSA opcodes and machine types, one row each. Values are scalars: lowering splits structs, slices, strings,
// interfaces and complex numbers into their words, and keeps larger aggregates in memory.

/** An integer narrower than its register has undefined upper bits. A boolean is an I8 that is 0 or 1. */
export enum Ty {
  Void,
  I8,
  I16,
  I32,
  I64,
  Ptr,
  F32,
  F64,
  /** Vectors hold no pointers, and a call passes them on the stack. The wider two are only for amd64. */
  Vec128,
  Vec256,
  Vec512,
}

const tySizes = [0, 1, 2, 4, 8, 8, 4, 8, 16, 32, 64];
export const tyCount = tySizes.length;
export const sizeOfTy = (type: Ty): number => tySizes[type];
export const isFloatTy = (type: Ty): boolean => type === Ty.F32 || type === Ty.F64;
export const isFloatOrVector = (type: Ty): boolean => type >= Ty.F32;
export const isVectorTy = (type: Ty): boolean => type >= Ty.Vec128;
export const vectorTy = (size: number): Ty => tySizes.indexOf(size);

export enum Op {
  /** `bits`: an integer or a vector sign-extended from its width, or a float's IEEE bits, unsigned. */
  Const,
  /** The address of `symbol`, plus `aux` bytes. */
  Addr,
  /** Entry `aux` of the signature's parameters, in the entry block. A block gives its address, which is only read. */
  Param,
  /** The funcval that the function was called through, in the entry block. */
  Context,
  /** One argument for each predecessor, in order. Phis come first in their block. */
  Phi,
  Copy,
  /** The running goroutine, which never changes within a call. */
  GetG,
  /** This function's frame pointer, as an I64. A function that reads it has a frame and is not inlined. */
  FramePointer,

  // Integers wrap. The operands have the result's type, except for shift counts.
  Add,
  Sub,
  Mul,
  /** The upper half of a product of I64s. */
  MulHighS,
  MulHighU,
  /**
   * The divisor is not zero, thanks to an earlier check or branch. The least integer over -1 wraps. For the unsigned
   * two, `aux` is 1 if the top bit of the dividend is known to be clear.
   */
  DivS,
  DivU,
  ModS,
  ModU,
  /** (high, low, divisor), all I64 and unsigned, with high below the divisor: the quotient. Only for amd64. */
  DivWide,
  /** (x, y, carry), all I64, with a carry of 0 or 1: their sum, and the carry out of it. `aux` may be `subtracts`. */
  CarrySum,
  Carry,
  And,
  Or,
  Xor,
  Neg,
  Not,
  /** The count has any integer type, and is taken modulo 64 for an I64 and modulo 32 otherwise. */
  Shl,
  ShrS,
  ShrU,
  /** Of an I32 or I64; the count is taken modulo the width. */
  RotateLeft,
  /** Of an I64; 64 for zero. `aux` is 1 if the result matters only when the operand is not zero. */
  LeadingZeros,
  TrailingZeros,
  /** Of an I64. On amd64 this and the three that round need a test of the processor first. */
  OnesCount,
  /** Of an I32 or I64. */
  ByteSwap,

  FAdd,
  FSub,
  FMul,
  FDiv,
  /** As the built-ins: a NaN wins, and negative zero is less than zero. The second is only for arm64. */
  FMin,
  FMax,
  FNeg,
  FAbs,
  FSqrt,
  /** Of an F64. */
  FFloor,
  FCeil,
  FTrunc,
  /**
   * (x, y, z): x*y + z, rounded once. On amd64 all are F64, and it needs a test of the processor first. On arm64 `aux`
   * may have `negatesProduct` and `negatesAddend`.
   */
  FMulAdd,
  /** Its operand, which no sum may fuse with. This and the next exist only on arm64, until `fuse` has run. */
  FRound,
  /** (x, y): x, as a `Part` of something larger. */
  FPart,

  // Comparisons give a boolean. The first six take two integers of one type, or two pointers.
  Eq,
  Ne,
  LtS,
  LeS,
  LtU,
  LeU,
  FEq,
  FNe,
  FLt,
  FLe,
  /** (condition, a, b), for integers and pointers. Cryptography relies on its never branching. `aux` may be `sliceOffset`. */
  Select,

  SignExtend,
  ZeroExtend,
  Truncate,
  /** From an I64. */
  IntToFloat,
  UintToFloat,
  /** To an I32 or I64, and to an I64. Out of range, each gives what gc gives on the target. */
  FloatToInt,
  FloatToUint,
  FloatToFloat,
  /** Between an integer and a float of one width. */
  Bitcast,
  /** Exposes the object: it stays in memory, and any call may read or write it. It does not make it escape. */
  PtrToInt,
  /** Opaque to escape analysis, so the pair of conversions must not be folded before that has run. */
  IntToPtr,
  /** (pointer, I64). The result points into the same object. */
  AddPtr,
  /** (pointer, I64 size): the same address, which package unsafe has given another type. `aux` may be `hidesPointers`. */
  View,

  /** A new object, described by `alloc`. Escape analysis turns it into a `Slot` or a call of the allocator. */
  Alloc,
  /** The address of the function's stack slot number `aux`. */
  Slot,
  /** (address) at offset `aux`. Only an earlier `NilCheck` or branch makes it safe, so it may not move upwards. */
  Load,
  /** (address, value) at offset `aux`. A value of type Ptr makes it a pointer store. */
  Store,
  /** (destination, source) of `layout.size` bytes, which are the same or disjoint. Pointers are copied whole. */
  Move,
  /** (address) of `layout.size` bytes. */
  Zero,
  /** (address) at offset `aux`: tells the collector that a pointer has been stored there. */
  MarkCard,
  /** (itab) at offset `aux`: a method's code address. `symbol` is the method's key, which keeps it linked. */
  LoadMethod,

  // Sequentially consistent, on an I32, I64 or Ptr at the first argument.
  AtomicLoad,
  AtomicStore,
  /** Gives the new value. */
  AtomicAdd,
  /** These three give the old value. */
  AtomicSwap,
  AtomicAnd,
  AtomicOr,
  /** (address, old, new), giving a boolean. */
  AtomicCas,

  /** (pointer): faults if it is nil. */
  NilCheck,
  /** (x, y), both I64: unless x < y (index kinds) or x <= y (the others), unsigned, calls `runtime.panicBounds(x, y, aux)`. */
  BoundsCheck,
  /** (condition): if it is false, calls `symbol`, which takes nothing and does not return. */
  Check,

  // A call has type Void and a `call`. After any leading operands come one argument for each parameter (the source
  // address for a block), and then one destination address for each result that is a block.
  /** Of `call.callee`. With `call.context`, a leading operand goes in the context register. */
  Call,
  /** Leading operand: a funcval, which goes in the context register. Loading its first word faults if it is nil. */
  CallClosure,
  /** Leading operand: a code address, from `LoadMethod`. */
  CallCode,
  /** Of the C function `call.callee`, by C's convention: at most six I32, I64 or Ptr arguments and one such result. */
  CallC,
  /** (call): its scalar result number `aux`. A call's results follow it directly. */
  Result,

  /** An operation of simd.ts, which `aux` names. The processor has it only where the source or a test before it says so. */
  Simd,
  /** (address, mask), and (address, mask, vector): they touch only the lanes that the mask has. `aux` is as for `Simd`. */
  MaskedLoad,
  MaskedStore,

  /** (address, I64 size) at offset `aux`: under -race, the source reads or writes there, even if the code no longer does. */
  WatchRead,
  WatchWrite,

  /** (value): counts as a use, so that it is computed, and the object that it may point to is still alive here. */
  KeepAlive,
  /** (pointer): tells escape analysis that it reaches the heap after `aux` dereferences. Removed by that pass. */
  Leak,
}

/** Makes a `CarrySum` the difference, and a `Carry` the borrow. */
export const subtracts = 1;

/** Marks a `View` whose type has integers or bytes where its object may have pointers. Any other is likely the right type. */
export const hidesPointers = 1;

/** Until `fuse`, marks float arithmetic in an instance whose left operand is a constant or a conversion. */
export const inGenericCode = 1;
export const isFloatArithmetic = (op: Op): boolean =>
  op === Op.FAdd || op === Op.FSub || op === Op.FMul || op === Op.FDiv;

export const negatesProduct = 1;
export const negatesAddend = 2;

/** `aux` of an `FPart`: x is taken out of a complex number, put into one, or read as a field. y is the other part. */
export enum Part {
  TakenReal,
  TakenImaginary,
  PutReal,
  PutImaginary,
  /** Add the field's index. */
  Field,
}

/** Marks the `Select` of how far slicing moves a pointer, which is not at all if no capacity is left. */
export const sliceOffset = 1;

/** `aux` of a `BoundsCheck`: which panic message is due. Add `unsignedBound` when x had an unsigned type. */
export enum Bound {
  Index,
  SliceHighLen,
  SliceHighCap,
  SliceLow,
  Slice3MaxLen,
  Slice3MaxCap,
  Slice3High,
  Slice3Low,
  /** x is the array's length and y the slice's. */
  Convert,
}
export const unsignedBound = 16;
export const isIndexBound = (aux: number): boolean => aux % unsignedBound === Bound.Index;

export enum Trait {
  None = 0,
  /** The result depends only on the operands, so equal values may be merged. */
  Pure = 1,
  Commutes = 2,
  /** Must not run on a path where it did not run before. */
  Guarded = 4,
  Reads = 8,
  Writes = 16,
  /** Stays even when its result is unused, and keeps its order among others that do. */
  Effect = 32,
  Call = 64,
  /** One instruction on integers of the result's width, other than a division. */
  Arithmetic = 128,
  Divides = 256,
  ComparesIntegers = 512,
  ComparesFloats = 1024,
  Compares = ComparesIntegers | ComparesFloats,
}

export interface OpInfo {
  readonly name: string;
  /** -1 where it varies. */
  readonly arity: number;
  readonly traits: number;
}

const { Pure, Commutes, Guarded, Reads, Writes, Effect, Arithmetic, Divides, ComparesIntegers, ComparesFloats } = Trait;

const rows: readonly (readonly [arity: number, traits: number, ops: readonly Op[]])[] = [
  [0, Pure, [Op.Const, Op.Addr, Op.GetG, Op.FramePointer, Op.Slot]],
  [0, Trait.None, [Op.Param, Op.Context, Op.Alloc]],
  [-1, Trait.None, [Op.Phi]],
  [1, Trait.None, [Op.Result]],
  [1, Pure | Arithmetic, [Op.Neg, Op.Not]],
  [1, Pure, [Op.Copy, Op.LeadingZeros, Op.TrailingZeros, Op.ByteSwap, Op.FNeg, Op.FAbs, Op.FSqrt, Op.FRound]],
  [1, Pure | Guarded, [Op.OnesCount, Op.FFloor, Op.FCeil, Op.FTrunc]],
  [1, Pure, [Op.SignExtend, Op.ZeroExtend, Op.Truncate, Op.Bitcast, Op.PtrToInt, Op.IntToPtr]],
  [1, Pure, [Op.IntToFloat, Op.UintToFloat, Op.FloatToInt, Op.FloatToUint, Op.FloatToFloat]],
  [2, Pure | Commutes | Arithmetic, [Op.Add, Op.Mul, Op.And, Op.Or, Op.Xor]],
  [2, Pure | Commutes, [Op.MulHighS, Op.MulHighU, Op.FAdd, Op.FMul]],
  [2, Pure | Arithmetic, [Op.Sub, Op.Shl, Op.ShrS, Op.ShrU, Op.RotateLeft]],
  [2, Pure, [Op.FSub, Op.FDiv, Op.FMin, Op.FMax, Op.FPart, Op.AddPtr, Op.View]],
  [2, Pure | Commutes | ComparesIntegers, [Op.Eq, Op.Ne]],
  [2, Pure | ComparesIntegers, [Op.LtS, Op.LeS, Op.LtU, Op.LeU]],
  [2, Pure | Commutes | ComparesFloats, [Op.FEq, Op.FNe]],
  [2, Pure | ComparesFloats, [Op.FLt, Op.FLe]],
  [2, Pure | Guarded | Divides, [Op.DivS, Op.DivU, Op.ModS, Op.ModU]],
  [3, Pure, [Op.Select, Op.CarrySum, Op.Carry]],
  [3, Pure | Guarded, [Op.DivWide, Op.FMulAdd]],
  [1, Reads | Guarded, [Op.Load]],
  [1, Pure | Guarded, [Op.LoadMethod]],
  [2, Writes | Effect, [Op.Store]],
  [2, Reads | Writes | Effect, [Op.Move, Op.AtomicStore, Op.AtomicAdd, Op.AtomicSwap, Op.AtomicAnd, Op.AtomicOr]],
  [1, Writes | Effect, [Op.Zero]],
  [1, Reads | Writes | Effect, [Op.AtomicLoad]],
  [3, Reads | Writes | Effect, [Op.AtomicCas]],
  [1, Effect, [Op.NilCheck, Op.Check, Op.MarkCard, Op.KeepAlive, Op.Leak]],
  [2, Effect, [Op.BoundsCheck, Op.WatchRead, Op.WatchWrite]],
  [-1, Pure | Guarded, [Op.Simd]],
  [2, Reads | Effect, [Op.MaskedLoad]],
  [3, Reads | Writes | Effect, [Op.MaskedStore]],
  [-1, Reads | Writes | Effect | Trait.Call, [Op.Call, Op.CallClosure, Op.CallCode, Op.CallC]],
];

const table: OpInfo[] = [];
for (const [arity, traits, ops] of rows) for (const op of ops) table[op] = { name: Op[op], arity, traits };

export const opInfo: readonly OpInfo[] = Array.from(table);
const traitsOfOps = Uint16Array.from(opInfo, ({ traits }) => traits);
export const hasTrait = (op: Op, trait: Trait): boolean => (traitsOfOps[op] & trait) !== 0;
export const isWatch = (op: Op): boolean => op === Op.WatchRead || op === Op.WatchWrite;

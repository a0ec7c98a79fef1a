// The functions that package simd/archsimd declares without bodies. Their names and signatures are regular, so most are
// the operation of the same name, on the lanes of the receiver. The rest of that package is ordinary Go.

import type { Type } from "../../frontend/types/model.ts";
import type { FuncObj } from "../../frontend/types/objects.ts";
import type { Value } from "../ssa/ir.ts";
import { Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { immediateRange, type Lane, laneFor, Simd, simdAux } from "../ssa/simd.ts";
import type { Builder } from "./builder.ts";
import type { Rule } from "./intrinsics.ts";

const families = { Int: "signed", Mask: "signed", Uint: "unsigned", Float: "float" } as const;
const vectorName = /(Int|Uint|Float|Mask)(\d+)x\d+/;

function laneIn(type: Type | undefined): Lane | null {
  const [, family, bits] = vectorName.exec(type?.kind === "named" ? type.obj.name : "") ?? [];
  return family === undefined ? null : laneFor(families[family as keyof typeof families], Number(bits) / 8);
}

/** One call of such a function. */
class Use {
  constructor(
    readonly b: Builder,
    readonly lane: Lane,
    /** The lanes of the result, if that is a vector. */
    readonly to: Lane,
    readonly result: Ty,
  ) {}

  emit(operation: Simd, args: Value[], type = this.result, lane = this.lane): Value {
    return this.b.emit(Op.Simd, type, args, simdAux(operation, lane));
  }

  convert(operation: Simd, args: Value[]): Value {
    return this.b.emit(Op.Simd, this.result, args, simdAux(operation, this.lane, this.to));
  }

  /** A method has its constant byte among the other operands, and the operation has it last. */
  direct(operation: Simd, args: Value[]): Value {
    const { b } = this;
    const range = immediateRange(operation, this.lane);
    if (range === 0) return this.emit(operation, args);
    const at = args.findIndex(({ type }) => type === Ty.I8);
    if (range < 256) this.requireBelow(args[at], range);
    return b.emit(Op.Simd, this.result, [...args.toSpliced(at, 1), args[at]], simdAux(operation, this.lane));
  }

  requireBelow(byte: Value, limit: number): void {
    const { b } = this;
    b.emit(Op.Check, Ty.Void, [b.test(Op.LtU, byte, b.int(limit, Ty.I8))], 0, "runtime.panicImmediate");
  }

  access(op: Op, type: Ty, address: Value, ...vectors: Value[]): Value {
    this.b.nilCheck(address);
    return this.b.emit(
      op,
      type,
      [address, ...vectors],
      op === Op.Load || op === Op.Store ? 0 : simdAux(Simd.Masked, this.lane),
    );
  }
}

type Lower = (use: Use, args: Value[]) => Value;

const same: Lower = (_, [x]) => x;
const convert: Lower = (use, args) =>
  use.lane.size === use.to.size && !use.lane.isFloat && !use.to.isFloat ? args[0] : use.convert(Simd.Convert, args);

/** By the name, with its first letter in upper case, a `T` for a type, and without `Grouped`. */
const irregular: readonly (readonly [name: RegExp, lower: Lower])[] = [
  [/^LoadTArray$/, (use, [address]) => use.access(Op.Load, use.result, address)],
  [/^LoadTArrayMasked$/, (use, [address, mask]) => use.access(Op.MaskedLoad, use.result, address, mask)],
  [/^StoreArray$/, (use, [x, address]) => use.access(Op.Store, Ty.Void, address, x)],
  [/^StoreArrayMasked$/, (use, [x, address, mask]) => use.access(Op.MaskedStore, Ty.Void, address, mask, x)],
  [/^(BitsTo|ReshapeTo|ToT$|AsMask$)/, same],
  [
    /^ToBits$/,
    (use, [x]) => (x.type === use.result ? x : use.b.resize(use.emit(Simd.ToBits, [x], Ty.I64), use.result, false)),
  ],
  [/^TFromBits$/, (use, [bits]) => use.emit(Simd.FromBits, [use.b.resize(bits, Ty.I64, false)])],
  [/^(Convert|Extend|Trunc)To[A-Za-z]+\d+$/, convert],
  [/^SaturateTo[A-Za-z]+\d+$/, (use, args) => use.convert(Simd.Saturate, args)],
  [/^ConcatSaturateTo/, (use, args) => use.convert(Simd.ConcatSaturate, args)],
  [
    /^Broadcast1To\d+$/,
    (use, [x]) => use.emit(Simd.Spread, [use.emit(Simd.Elem, [x, use.b.int(0, Ty.I8)], use.lane.type)]),
  ],
  [/^Less$/, (use, [x, y]) => use.emit(Simd.Greater, [y, x])],
  [/^LessEqual$/, (use, [x, y]) => use.emit(Simd.GreaterEqual, [y, x])],
  [/^IsNaN$/, (use, [x]) => use.emit(Simd.NotEqual, [x, x])],
  [/^BitSelect$/, (use, [x, y, mask]) => use.emit(Simd.IfElse, [x, mask, y])],
  [/^BitSelectNot$/, (use, [x, y, mask]) => use.emit(Simd.IfElse, [y, mask, x])],
  [
    /^ConcatPermute128Scalars$/,
    (use, [x, low, high, y]) => {
      const { b } = use;
      for (const index of [low, high]) use.requireBelow(index, 4);
      return use.emit(Simd.ConcatPermute128Scalars, [x, y, b.op(Op.Or, low, b.op(Op.Shl, high, b.int(4)))]);
    },
  ],
];

/** The form of another function that zeroes the lanes of the result which its last operand leaves out. */
const masked =
  (lower: Lower): Lower =>
  (use, args) => {
    const [mask, whole] = [args[args.length - 1], lower(use, args.slice(0, -1))];
    const resized = use.emit(Simd.FromBits, [use.emit(Simd.ToBits, [mask], Ty.I64)], use.result, use.to);
    const fits = use.lane === use.to && sizeOfTy(mask.type) === sizeOfTy(use.result);
    return use.emit(Simd.Masked, [whole, fits ? mask : resized], use.result, use.to);
  };

function loweringOf(name: string): Lower | null {
  const found = irregular.find(([pattern]) => pattern.test(name));
  if (found !== undefined) return found[1];
  if (name in Simd) return (use, args) => use.direct(Simd[name as keyof typeof Simd], args);
  const plain = name.endsWith("Masked") ? loweringOf(name.slice(0, -"Masked".length)) : null;
  return plain && masked(plain);
}

export function simdRule({ pkg, name, type }: FuncObj): Rule | null {
  if (pkg?.path !== "simd/archsimd") return null;
  const lower = loweringOf((name[0].toUpperCase() + name.slice(1)).replace(vectorName, "T").replace("Grouped", ""));
  const to = laneIn(type.results[0]?.type);
  const lane = laneIn(type.receiver?.type) ?? to;
  return lower && lane && ((b, args, result) => [lower(new Use(b, lane, to ?? lane, result), args)]);
}

// A function as the expressions that gc has when it looks for common ones. They have steps that our lowering leaves out,
// such as the address of a field or the real part of a complex number, and every mention of those is a term of its own.

import { reversePostorder } from "../ssa/cfg.ts";
import { type Func, FuncFlag, type Value } from "../ssa/ir.ts";
import { hasTrait, inGenericCode, isFloatArithmetic, isIndexBound, Op, Part, Trait, Ty } from "../ssa/ops.ts";
import { MemoryStates } from "./memory.ts";

/** An operation of ours, or one that only gc has. */
type Kind = Op | "offset" | "elements" | "length" | "complex" | "part" | "field";

/** In the order in which gc looks at them. Any other is like no other term. */
const kinds: readonly Kind[] = [
  ...[Op.Add, Op.AddPtr, Op.FAdd, Op.Sub, Op.FSub, Op.Mul, Op.FMul, Op.FDiv, Op.DivS, Op.DivU, Op.ModS, Op.ModU],
  ...[Op.And, Op.Or, Op.Xor, Op.Shl, Op.ShrS, Op.ShrU, Op.Eq, Op.FEq, Op.Ne, Op.FNe, Op.LtS, Op.LtU, Op.FLt, Op.LeS],
  ...[Op.LeU, Op.FLe, Op.Neg, Op.FNeg, Op.Not, Op.FSqrt, Op.FFloor, Op.FCeil, Op.FTrunc, Op.FAbs, Op.FMin, Op.FMax],
  ...[Op.FMulAdd, Op.Phi, Op.Addr, Op.Alloc, Op.Load, Op.SignExtend, Op.ZeroExtend, Op.Truncate, Op.IntToFloat],
  ...[Op.FloatToInt, Op.FloatToFloat, Op.FRound, Op.BoundsCheck, Op.NilCheck],
  ...(["offset", "elements", "length", "complex", "part", "field"] as const),
  ...[Op.UintToFloat, Op.FloatToUint, Op.Result],
];
const ranks = new Map(kinds.map((kind, rank) => [kind, rank]));

/** Stands for the complex type with such parts. */
const wholeOf = (part: Ty): number => Ty.F64 + part;

export interface Term {
  /** Terms may be equal only if these are. Null for one that equals no other. */
  readonly label: readonly number[] | null;
  /** Rises with the place in the source. */
  readonly serial: number;
  readonly commutes: boolean;
  operands: Term[];
}

export class Terms {
  readonly all: Term[] = [];
  private readonly terms = new Map<Value, Term>();
  private readonly constants = new Map<Value, Term>();
  private readonly realHalves = new Set<Value>();
  private readonly imaginaryHalves = new Set<Value>();
  private readonly shared = new Map<string, Term>();
  /** The latest check of each pointer, which stands for it. */
  private readonly checked = new Map<Value, Term>();
  /** Pointers that are used at several offsets, and so point to structs. */
  private readonly records = new Set<Value>();
  /** The parameters that are lengths of slices. */
  private readonly lengths = new Set<Value>();
  private readonly shaped = new Set<Value>();
  private readonly isGeneric: boolean;
  private readonly memory: MemoryStates;

  constructor(fn: Func) {
    const order = reversePostorder(fn);
    const values = order.flatMap((block) => block.values);
    this.isGeneric = (fn.flags & FuncFlag.Shared) !== 0;
    this.memory = new MemoryStates(order);
    for (const { op, aux, args } of values)
      if (op === Op.FPart && aux <= Part.TakenImaginary)
        this.noteWhole(aux === Part.TakenReal ? args : args.toReversed());
    for (const [i, { op, aux, args }] of values.entries())
      if (op === Op.Result && aux === 1 && args[0].call.callee === "runtime.complex128div")
        this.noteWhole(values.slice(i - 1, i + 1));
    for (const { op, args } of values) if (op === Op.BoundsCheck && args[1].op === Op.Param) this.lengths.add(args[1]);
    for (const value of values) {
      const { op, aux, args } = value;
      const isImaginary = op === Op.Store && args[1].op === Op.FPart && args[1].aux === Part.PutImaginary;
      if (isImaginary) this.imaginaryHalves.add(value);
      if ((op === Op.Load || op === Op.Store) && aux !== 0 && !this.imaginaryHalves.has(value))
        this.records.add(args[0]);
    }
    // A constant takes its place at its first use.
    for (const value of values) if (value.op !== Op.Const) this.terms.set(value, this.termFor(value));
    for (const phi of values) if (phi.op === Op.Phi) this.of(phi).operands = phi.args.map((arg) => this.of(arg));
  }

  /** A complex number that is loaded, returned or merged is one term, which its real half stands for. */
  private noteWhole([real, imaginary]: readonly Value[]): void {
    if (real.op !== imaginary.op || real === imaginary || ![Op.Load, Op.Result, Op.Phi].includes(real.op)) return;
    this.realHalves.add(real);
    if (this.imaginaryHalves.has(imaginary)) return;
    this.imaginaryHalves.add(imaginary);
    if (real.op === Op.Phi) for (const [i, arg] of real.args.entries()) this.noteWhole([arg, imaginary.args[i]]);
  }

  of(value: Value): Term {
    if (value.op === Op.Addr || value.op === Op.Alloc) return this.objectAddress(value);
    const term = this.terms.get(value) ?? this.termFor(value);
    this.terms.set(value, term);
    return this.lengths.has(value) ? this.add("length", [], [term]) : term;
  }

  private add(kind: Kind | null, details: readonly number[], operands: Term[]): Term {
    const rank = kind === null ? undefined : ranks.get(kind);
    const commutes = typeof kind === "number" && hasTrait(kind, Trait.Commutes);
    const term = {
      label: rank === undefined ? null : [rank, ...details],
      serial: this.all.length + 1,
      commutes,
      operands,
    };
    this.all.push(term);
    return term;
  }

  private unique(key: string): Term {
    const term = this.shared.get(key) ?? this.add(null, [], []);
    this.shared.set(key, term);
    return term;
  }

  private stateAt(value: Value): Term {
    const state = this.memory.at(value);
    return this.unique("op" in state ? `write ${state.id}` : `join ${state.id}`);
  }

  private objectAddress(object: Value): Term {
    const isGlobal = object.op === Op.Addr;
    const term = this.add(
      object.op,
      [this.unique(isGlobal ? `global ${object.symbol}` : `local ${object.id}`).serial],
      [],
    );
    return isGlobal && object.aux !== 0 ? this.add("offset", [object.aux], [term]) : term;
  }

  private addressOf({ aux, args: [base] }: Value): Term {
    const isSlice = base.op === Op.Param && !this.checked.has(base);
    const pointer = this.pointerOf(base);
    return (isSlice ? aux !== 0 : this.records.has(base)) ? this.add("offset", [aux], [pointer]) : pointer;
  }

  /** A parameter that needs no check is that of a slice. */
  private pointerOf(base: Value): Term {
    return this.checked.get(base) ?? (base.op === Op.Param ? this.add("elements", [], [this.of(base)]) : this.of(base));
  }

  /** The number that a part is taken from. Each mention of a constant makes one. */
  private complexOf({ type, aux, args }: Value): Term {
    const [real, imaginary] = aux === Part.TakenReal ? args : args.toReversed();
    if (real.op !== Op.Const) return this.of(real);
    const known = aux === Part.TakenImaginary ? this.constants.get(real) : undefined;
    const term = known ?? this.add("complex", [wholeOf(type)], [this.of(real), this.of(imaginary)]);
    this.constants.set(real, term);
    return term;
  }

  /** The imaginary part follows the real one, unless only it is used. */
  private complexMade({ type, aux, args }: Value): Term {
    const parts = (aux === Part.PutReal ? args : args.toReversed()).map((part) => this.of(part));
    const last = this.all[this.all.length - 1];
    const isMade =
      aux === Part.PutImaginary && last.label?.[0] === ranks.get("complex") && last.operands[0] === parts[0];
    return isMade ? last : this.add("complex", [wholeOf(type)], parts);
  }

  /**
   * Generic code has types of its own, gc's shapes. Once it is inlined only its constants and conversions keep them, and
   * an operation has the type of its left operand.
   */
  private hasShape(value: Value): boolean {
    const isShaped =
      !this.isGeneric && isFloatArithmetic(value.op) && (value.aux === inGenericCode || this.shaped.has(value.args[0]));
    if (isShaped) this.shaped.add(value);
    return isShaped;
  }

  private termFor(value: Value): Term {
    const { op, aux, args } = value;
    if (this.imaginaryHalves.has(value)) return this.add(null, [], []);
    const type = this.realHalves.has(value) ? wholeOf(value.type) : value.type;
    switch (op) {
      case Op.Const:
        return this.unique(`constant ${type} ${value.bits}`);
      case Op.Addr:
      case Op.Alloc:
        return this.add(null, [], []);
      case Op.Phi:
        return this.add(op, [args.length, value.block.id, type], []);
      case Op.Load:
        return this.add(op, [type], [this.addressOf(value), this.stateAt(value)]);
      case Op.Store:
        return this.add(null, [], [this.addressOf(value)]);
      case Op.AddPtr:
        return this.add(op, [], [this.pointerOf(args[0]), this.of(args[1])]);
      case Op.BoundsCheck:
        return this.add(
          op,
          [isIndexBound(aux) ? 0 : 1],
          args.map((arg) => this.of(arg)),
        );
      case Op.NilCheck: {
        const term = this.add(op, [], [this.of(args[0]), this.stateAt(value)]);
        this.checked.set(args[0], term);
        return term;
      }
      case Op.Sub:
        if (args[1].op !== Op.Const) break;
        return this.add(Op.Add, [type, type, 0], [this.of(args[0]), this.unique(`constant ${type} ${-args[1].bits}`)]);
      case Op.FPart:
        if (aux <= Part.TakenImaginary) return this.add("part", [aux, type], [this.complexOf(value)]);
        if (aux <= Part.PutImaginary) return this.complexMade(value);
        return this.add("field", [aux, type], [this.of(args[0])]);
      case Op.Result:
        return this.add(op, [aux], [this.of(args[0])]);
      default:
    }
    return this.add(
      op,
      [args[0]?.type ?? type, type, this.hasShape(value) ? 1 : 0],
      ranks.has(op) ? args.map((arg) => this.of(arg)) : [],
    );
  }
}

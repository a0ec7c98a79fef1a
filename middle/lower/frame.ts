// The state of lowering one function: where its variables are, and where its jumps go.

import type { Expr, Stmt } from "../../frontend/syntax/ast.ts";
import { defaultType, type Substitution, simdBehindObject, type Width } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import type { VarObj } from "../../frontend/types/objects.ts";
import type { CaptureContext, Captures, FunctionScope, Variable } from "../closures/captures.ts";
import { type ClosurePlan, rewriteClosures } from "../closures/rewrite.ts";
import { globalSymbol } from "../metadata/names.ts";
import { fitsGcRegisters } from "../metadata/passing.ts";
import { shapeOf } from "../metadata/shape.ts";
import type { Block, Value } from "../ssa/ir.ts";
import { type Builder, type Operand, type Place, placeAt } from "./builder.ts";
import { DebugNotes, isDebuggable } from "./debugging.ts";
import type { Symbols } from "./symbols.ts";

/** One declaration, or one instance of a generic one, with all the literals in it. */
export class Declaration implements CaptureContext {
  readonly captures: Captures;
  readonly plans: ReadonlyMap<FunctionScope, ClosurePlan>;

  constructor(
    readonly symbols: Symbols,
    readonly symbol: string,
    /** Those that its literals have too. */
    readonly flags: number,
    readonly substitution: Substitution | null,
    readonly hasPerIterationVariables: CaptureContext["hasPerIterationVariables"],
    analyse: (context: CaptureContext) => Captures,
  ) {
    this.captures = analyse(this);
    this.plans = rewriteClosures(this.captures.root, symbol);
    symbols.closures?.push({ symbol, root: this.captures.root, plans: this.plans });
  }

  get release(): number {
    return this.symbols.release;
  }

  get width(): Width | null {
    return this.substitution?.width ?? null;
  }

  concrete(type: Type | null): Type {
    if (type === null) throw new Error("an expression has no type");
    return this.substitution === null ? defaultType(type) : this.substitution.apply(defaultType(type));
  }
}

/** Every empty object has the same address. */
export function storageSymbol({ symbols, width }: Declaration, global: VarObj): string {
  if (global.linkname !== null) symbols.pulled.add(global);
  if (shapeOf(global.type).size === 0) return "runtime.zerobase";
  return globalSymbol(global) + (width !== null && simdBehindObject(global) ? width.suffix : "");
}

export interface Targets {
  readonly break: Block;
  readonly continue: Block | null;
}

export class Frame {
  readonly places = new Map<Variable, Place>();
  /** The values of expressions that ran ahead of the rest of their statement. */
  readonly hoisted = new Map<Expr, readonly Operand[]>();
  /** The conversions to a string that share the bytes. */
  readonly borrowers = new Set<Expr>();
  readonly targets = new Map<Stmt, Targets>();
  readonly labels = new Map<Stmt, Block>();
  /** In a function that defers: emits the pending calls and the return. */
  epilogue: (() => void) | null = null;
  /** In a range body: what the loop's function must do for each way of leaving the loop and more. */
  readonly exits: ((outer: Frame) => void)[] = [];
  wrapperCount = 0;
  /** How many `for b.Loop()` statements are round the code being lowered. */
  benchmarkLoops = 0;
  /** In a literal with captures: its own funcval. */
  context: Value | null = null;
  readonly debugging: DebugNotes | null;

  constructor(
    readonly b: Builder,
    readonly declaration: Declaration,
    readonly scope: FunctionScope,
  ) {
    const { body } = scope;
    this.debugging = body !== null && isDebuggable(b.fn.flags) ? new DebugNotes(b, b.symbols.position(body.pos)) : null;
  }

  /** Lowers what is a scope of the source. */
  scoped(lower: () => void): void {
    if (this.debugging === null) lower();
    else this.debugging.scope(lower);
  }

  typeOf(expr: Expr): Type {
    return this.declaration.concrete(expr.type);
  }

  variableOf(obj: VarObj): Variable {
    const variable = this.declaration.captures.variables.get(obj);
    if (variable === undefined) throw new Error(`${obj.name} was not analysed`);
    return variable;
  }

  placeOf(variable: Variable): Place {
    const place = this.places.get(variable);
    if (place === undefined) throw new Error(`${variable.name} has no storage`);
    return place;
  }

  locateVariable(obj: VarObj): Place {
    if (obj.role !== "global") return this.placeOf(this.variableOf(obj));
    const storage = storageSymbol(this.declaration, obj);
    const type = this.declaration.concrete(obj.type);
    if (obj.linkname === null) this.debugging?.global(type === obj.type ? globalSymbol(obj) : storage, type, storage);
    return placeAt(this.b.global(storage, shapeOf(type).size), type);
  }

  /** Says where the variable is from here on. */
  bind(variable: Variable, place: Place): void {
    this.places.set(variable, place);
    this.debugging?.declare(variable, place, this.scope.params.includes(variable));
  }

  /** Gives the variable new storage, which is zero unless there is a value for it. */
  declare(variable: Variable, value: Operand | null, pinned = false): Place {
    const { b } = this;
    const { pos } = b;
    b.pos = b.symbols.position(variable.pos);
    const storage = b.allocate(shapeOf(variable.type).layout, "variable", variable.name, value === null, pinned);
    if (b.fuses && (variable.addressTaken !== 0 || !fitsGcRegisters(variable.type)))
      storage.payload = { ...storage.alloc, isInMemoryForGc: true };
    b.pos = pos;
    const place = placeAt(storage, variable.type);
    this.bind(variable, place);
    if (value !== null) b.store(place, value);
    return place;
  }
}

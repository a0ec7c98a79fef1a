// Makes copies of functions for the callbacks that they are given, where inlining did not get that far: a sort for its
// comparison, a recursive walk for its visitor, or a closure for the closures that it captures. The copy has the same
// signature and funcval layout, and only knows which code some of its function values have, or which itab a captured
// interface has. That makes their calls direct, and so open to inlining. A copy belongs to the function that it was made
// for, and is charged to that function's budget, so it does not depend on what else is compiled.

import { createHash } from "node:crypto";
import {
  boundCode,
  callbackSlot,
  firstArgument,
  isClosureObject,
  sameSignature,
  specialisationMark,
} from "../analysis/calls.ts";
import { panicPaths } from "../analysis/cold-paths.ts";
import type { EscapeSummary } from "../escape/summary.ts";
import { isItab } from "../metadata/descriptors.ts";
import { reversePostorder } from "../ssa/cfg.ts";
import { cloneBody } from "../ssa/clone.ts";
import { Func, FuncFlag, type Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import { beyondBudgets, sizeOfFunc } from "./cost.ts";
import type { KnownSymbols } from "./knowledge.ts";

const largestOriginal = 1500;
/** The values and blocks that may be copied for one function, or one cycle of them. */
const ownerBudget = 20_000;
const deepestNesting = 8;
/** In values from a closure's allocation. A block may make thousands of closures. */
const furthestCapture = 400;

/** The slots whose function values `fn` calls, captures, or passes to something that does. See `callbackSlot`. */
export function findCallbacks(fn: Func, symbols: KnownSymbols): number[] {
  if ((fn.flags & (FuncFlag.Runtime | FuncFlag.NoSplit | FuncFlag.NoCopy)) !== 0 || sizeOfFunc(fn) > largestOriginal)
    return [];
  const slots = new Set<number | null>();
  for (const block of fn.blocks) {
    for (const value of block.values) {
      const { op, args } = value;
      if (op === Op.CallClosure) slots.add(callbackSlot(args[0]));
      else if (op === Op.Store && isClosureObject(args[0])) {
        if (symbols.func(args[0].alloc.name).callbacks.includes(-value.aux)) slots.add(callbackSlot(args[1]));
      } else if (op === Op.Call && value.call.leaks === "summary") {
        for (const slot of symbols.func(value.call.callee).callbacks) {
          const arg = slot < 0 ? undefined : args[firstArgument(value) + slot];
          if (arg !== undefined) slots.add(callbackSlot(arg));
        }
      }
    }
  }
  return [...slots].filter((slot) => slot !== null).sort((a, b) => a - b);
}

/** By slot. */
type Bindings = ReadonlyMap<number, string>;
const unbound: Bindings = new Map();

function bindItabs(fn: Func, itabs: Bindings): void {
  for (const { values } of itabs.size === 0 ? [] : fn.blocks) {
    for (const value of values) {
      const itab = value.op === Op.Load ? itabs.get(callbackSlot(value) ?? 0) : undefined;
      if (itab !== undefined) value.become(Op.Addr, [], 0, itab);
    }
  }
}

/** What a copy has from its original. */
export interface Inheritance {
  readonly escapes: EscapeSummary | null;
  /**
   * The original's summary holds for the copy too, and its own would blur the captures of the closures that it inlines.
   * But one that has only learnt of methods finds a better summary.
   */
  readonly keepsEscapes: boolean;
}

export class Specialiser {
  private budget = ownerBudget;
  private depth = 0;
  private readonly made = new Set<string>();

  /** `optimise` takes a new function through everything that the others have been through. */
  constructor(
    private readonly symbols: KnownSymbols,
    private readonly owner: string,
    private readonly optimise: (copy: Func, inherited: Inheritance) => void,
  ) {}

  /** Points the function's calls and closures at copies. Inner closures come first, so outer ones see their new code. */
  run(fn: Func): void {
    if ((fn.flags & FuncFlag.Runtime) !== 0) return;
    const cold = panicPaths(fn);
    for (const block of reversePostorder(fn)) {
      if (cold.has(block)) continue;
      for (const [index, value] of block.values.entries()) {
        if (isClosureObject(value)) this.specialiseClosure(fn, value, index);
        else if (value.op === Op.Call && value.call.leaks === "summary") this.specialiseCall(fn, value);
      }
    }
  }

  private specialiseCall(fn: Func, call: Value): void {
    const { callee, signature } = call.call;
    const { callbacks, escapes } = this.symbols.func(callee);
    if (callbacks.length === 0 || escapes === null || !sameSignature(signature, escapes.signature)) return;
    const bound = this.codeIn(fn, callee, (slot) => (slot < 0 ? undefined : call.args[firstArgument(call) + slot]));
    const copy = this.copyOf(callee, bound);
    if (copy !== null) call.payload = { ...call.call, callee: copy };
  }

  private specialiseClosure(fn: Func, object: Value, index: number): void {
    const { name } = object.alloc;
    const { values } = object.block;
    const stores = values
      .slice(index, index + furthestCapture)
      .filter(({ op, args }) => op === Op.Store && args[0] === object);
    const storeAt = (offset: number) => stores.find(({ aux }) => aux === offset);
    const codeStore = storeAt(0);
    const bound = this.codeIn(fn, name, (slot) => (slot < 0 ? storeAt(-slot)?.args[1] : undefined));
    const copy = this.copyOf(name, bound, this.itabsIn(name, stores));
    if (copy === null || codeStore === undefined) return;
    object.payload = { ...object.alloc, name: copy };
    codeStore.args[1] = fn.newValue(object.block, Op.Addr, object.type, [], object.pos, 0, copy);
    values.splice(index + 1, 0, codeStore.args[1]);
  }

  codeOf(fn: Func, value: Value): string | null {
    if (isClosureObject(value)) return value.alloc.name;
    if (value.op !== Op.Addr || value.aux !== 0 || !this.symbols.isStaticFuncval(value.symbol))
      return boundCode(fn, value);
    const [datum] = this.symbols.data(value.symbol)?.contents ?? [];
    return datum.kind === "address" ? datum.symbol : null;
  }

  /** Only the code that a copy would be able to inline. */
  private codeIn(user: Func, symbol: string, valueIn: (slot: number) => Value | undefined): Bindings {
    const { symbols } = this;
    const bound = new Map<number, string>();
    for (const slot of symbols.func(symbol).callbacks) {
      const value = valueIn(slot);
      const code = value === undefined ? null : this.codeOf(user, value);
      if (code !== null && (symbols.candidate(code)?.cost ?? beyondBudgets) < beyondBudgets) bound.set(slot, code);
    }
    return bound;
  }

  /** The constant itabs that `stores` give a closure, and whose methods it calls. */
  private itabsIn(symbol: string, stores: readonly Value[]): Bindings {
    const constants = stores.filter(({ aux, args: [, word] }) => aux > 0 && word.op === Op.Addr && isItab(word.symbol));
    if (constants.length === 0) return unbound;
    // The first has a body, and the second has had its turn.
    const { candidate, escapes } = this.symbols.func(symbol);
    if (candidate === null || escapes === null || candidate.size > largestOriginal) return unbound;
    const called = new Set<number | null>();
    for (const { values } of this.symbols.body(symbol).blocks)
      for (const { op, args } of values) if (op === Op.LoadMethod) called.add(callbackSlot(args[0]));
    return new Map(constants.filter(({ aux }) => called.has(-aux)).map(({ aux, args }) => [-aux, args[1].symbol]));
  }

  /** `bound` has the code for some of the function's slots. Null if nothing is bound, or the budget is spent. */
  copyOf(symbol: string, bound: Bindings, itabs = unbound): string | null {
    const { symbols } = this;
    if (bound.size + itabs.size === 0) return null;
    const digest = createHash("sha256")
      .update(JSON.stringify([this.owner, ...bound, ...itabs]))
      .digest("hex")
      .slice(0, 12);
    const name = symbol + specialisationMark + digest;
    if (this.made.has(name)) return name;
    const original = symbols.body(symbol);
    if (this.depth === deepestNesting || this.budget < sizeOfFunc(original)) return null;

    const copy = new Func(
      name,
      original.signature,
      (original.flags & ~FuncFlag.WithoutInlining) | FuncFlag.Shared,
      original.pos,
    );
    const entry = copy.newBlock(copy.pos);
    copy.boundCode = bound;
    cloneBody(original, copy, entry, {
      input: ({ op, type, pos, aux }) => copy.append(entry, op, type, [], pos, aux),
      position: (pos) => pos,
    });
    bindItabs(copy, itabs);
    this.made.add(name);
    this.depth++;
    this.optimise(copy, { escapes: symbols.func(symbol).escapes, keepsEscapes: bound.size > 0 });
    this.depth--;
    this.budget -= sizeOfFunc(copy);
    return name;
  }
}

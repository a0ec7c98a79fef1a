// Makes copies of functions for the callbacks that they are given, where inlining did not get that far: a sort for its
// comparison, a recursive walk for its visitor, or a closure for the closures that it captures. The copy has the same
// signature and funcval layout, and only knows which code some of its function values have. That makes their calls
// direct, and so open to inlining. A copy belongs to the function that it was made for, and is charged to that
// function's budget, so it does not depend on what else is compiled.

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

export class Specialiser {
  private budget = ownerBudget;
  private depth = 0;
  private readonly made = new Set<string>();

  /** `optimise` takes a new function through everything that the others have been through. */
  constructor(
    private readonly symbols: KnownSymbols,
    private readonly owner: string,
    private readonly optimise: (copy: Func, escapes: EscapeSummary | null) => void,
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
    const copy = this.copyFor(fn, callee, (slot) => (slot < 0 ? undefined : call.args[firstArgument(call) + slot]));
    if (copy !== null) call.payload = { ...call.call, callee: copy };
  }

  private specialiseClosure(fn: Func, object: Value, index: number): void {
    if (this.symbols.func(object.alloc.name).callbacks.every((slot) => slot >= 0)) return;
    const { values } = object.block;
    const stores = values.slice(index).filter(({ op, args }) => op === Op.Store && args[0] === object);
    const storeAt = (offset: number) => stores.find(({ aux }) => aux === offset);
    const codeStore = storeAt(0);
    const copy = this.copyFor(fn, object.alloc.name, (slot) => (slot < 0 ? storeAt(-slot)?.args[1] : undefined));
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

  /** Null unless a copy would be able to inline something. */
  private copyFor(user: Func, symbol: string, valueIn: (slot: number) => Value | undefined): string | null {
    const { symbols } = this;
    const bound = new Map<number, string>();
    for (const slot of symbols.func(symbol).callbacks) {
      const value = valueIn(slot);
      const code = value === undefined ? null : this.codeOf(user, value);
      if (code !== null && (symbols.candidate(code)?.cost ?? beyondBudgets) < beyondBudgets) bound.set(slot, code);
    }
    return this.copyOf(symbol, bound);
  }

  /** `bound` has the code for some of the function's slots. Null if it is empty, or the budget is spent. */
  copyOf(symbol: string, bound: ReadonlyMap<number, string>): string | null {
    const { symbols } = this;
    if (bound.size === 0) return null;
    const digest = createHash("sha256")
      .update(JSON.stringify([this.owner, ...bound]))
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
    // The original's summary holds for the copy too. Its own would blur the captures of what it has inlined.
    this.made.add(name);
    this.depth++;
    this.optimise(copy, symbols.func(symbol).escapes);
    this.depth--;
    this.budget -= sizeOfFunc(copy);
    return name;
  }
}

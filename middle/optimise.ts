// Optimises a unit. Going from callees to callers, each function is simplified, has calls inlined into it, is analysed
// for escapes and is exported, all while its allocations are abstract. Only once something that is kept refers to it
// does it have them placed, and go through the late passes. What was inlined everywhere never gets that far.

import { CompileError } from "../frontend/syntax/source.ts";
import { componentsBottomUp } from "./analysis/call-graph.ts";
import { selfCalls } from "./analysis/calls.ts";
import { analyseComponent, analyseEscapes, type Escapes } from "./escape/analyse.ts";
import { settleConstantObjects } from "./escape/constant-objects.ts";
import { Placer } from "./escape/place.ts";
import type { EscapeRecord } from "./escape/record.ts";
import { addEdgeCounters } from "./frequency/counters.ts";
import { estimateBranches, surroundingsOf } from "./frequency/estimate.ts";
import { failingBlocks, isRareFunction } from "./frequency/failures.ts";
import { canBeCopied, inlineAsGc, weigh } from "./fusing/calls.ts";
import { measure, type Refusal } from "./inline/cost.ts";
import { guessCallees } from "./inline/guess.ts";
import { inlineCalls } from "./inline/inline.ts";
import { KnownSymbols } from "./inline/knowledge.ts";
import { inlineItself } from "./inline/recursion.ts";
import { findCallbacks, type Inheritance, Specialiser } from "./inline/specialise.ts";
import { specialiseTrees } from "./inline/trees.ts";
import type { DataSymbol } from "./metadata/data.ts";
import { addFuzzCounters } from "./passes/fuzz-counters.ts";
import {
  beforeFusing,
  earlyPasses,
  fusing,
  latePasses,
  type Pass,
  type PassContext,
  requiredEarlyPasses,
  requiredLatePasses,
  runPasses,
} from "./passes/pipeline.ts";
import { watchMemory } from "./passes/race-watches.ts";
import { packageOfName, profiledName } from "./profile.ts";
import { encodeFunc } from "./ssa/encode.ts";
import { type Block, type Func, FuncFlag, type InlineSite } from "./ssa/ir.ts";
import { isFloatTy, Op } from "./ssa/ops.ts";
import type { Arch } from "./ssa/signature.ts";
import { verify } from "./ssa/verify.ts";
import type { Dependencies, FuncExport, Unit } from "./unit.ts";

export interface OptimiseOptions {
  readonly arch: Arch;
  readonly dependencies: Dependencies;
  /** Keeps the functions that nothing refers to as well. */
  readonly keepsAll: boolean;
  /** Is given each function that is kept. It has no `Alloc`, `Leak`, `Copy` or unreachable block. */
  readonly emit: (fn: Func, exported: FuncExport, decisions: Decisions) => void;
  readonly verify: boolean;
  /** Is shown each function after each of the `stepNames`. A step may run many times, or not at all. */
  readonly observe?: (fn: Func, step: string) => void;
  /** Is shown the blocks that lead only to an error or a panic, before anything is inlined. */
  readonly observeFailures?: (fn: Func, blocks: ReadonlySet<Block>) => void;
}

const namesOf = (passes: readonly Pass[]): string[] => passes.map(({ name }) => name);

/** In the order of their first runs. */
export const stepNames: readonly string[] = [
  ...new Set([
    "lower",
    fusing.name,
    ...namesOf(earlyPasses),
    "inline",
    "escape",
    "place",
    ...namesOf(latePasses),
    "final",
  ]),
];

/** What was decided for one function, and why. */
export interface Decisions {
  readonly inlined: readonly InlineSite[];
  /** Null if calls of it may be inlined, and undefined if inlining is off. */
  readonly refusal: Refusal | null | undefined;
  readonly escapes: EscapeRecord;
}

interface Analysed {
  readonly fn: Func;
  readonly escapes: Escapes;
  readonly decisions: Decisions;
  /** The shared functions of its cycle. A later unit that lacked some would analyse those without the others. */
  readonly companions: readonly string[];
}

const optimises = (fn: Func): boolean => (fn.flags & FuncFlag.Unoptimised) === 0;
const inlines = (fn: Func): boolean => (fn.flags & FuncFlag.WithoutInlining) === 0;

function referencesOf(fn: Func): string[] {
  const symbols: string[] = [];
  for (const block of fn.blocks) {
    for (const value of block.values) {
      if (value.op === Op.Call) symbols.push(value.call.callee);
      else if (value.op === Op.Addr) symbols.push(value.symbol);
    }
  }
  return symbols;
}

class Optimiser {
  private readonly symbols: KnownSymbols;
  private readonly placer: Placer;
  private readonly analysed = new Map<string, Analysed>();
  /** By function: the symbols in the body that it exports for fusing. */
  private readonly unfusedReferences = new Map<string, readonly string[]>();
  private readonly kept = new Set<string>();
  /** Kept, and not yet looked into. */
  private readonly waiting: string[] = [];
  /** Where the work stands, for the report of a fault. */
  private funcName = "the package";
  private stepName = "ordering";

  constructor(
    private readonly unit: Unit,
    private readonly options: OptimiseOptions,
  ) {
    this.symbols = new KnownSymbols(unit, options.dependencies);
    this.placer = new Placer(options.arch, (symbol) => this.symbols.require(symbol));
  }

  run(): DataSymbol[] {
    const { symbols, unit } = this;
    try {
      for (const root of unit.roots) this.keep(root);
      const components = componentsBottomUp(unit).reverse();
      unit.funcs.length = 0;
      for (let component = components.pop(); component !== undefined; component = components.pop()) {
        const specialiser: Specialiser = new Specialiser(symbols, component[0].name, (copy, inherited) =>
          this.analyse([copy], specialiser, inherited),
        );
        this.analyse(component, specialiser, null);
        this.finishKept();
      }
      this.finishKept();
      return [...symbols.ownData.values()].filter(({ name }) => this.kept.has(name));
    } catch (cause) {
      if (cause instanceof CompileError) throw cause;
      const message = cause instanceof Error ? cause.message : String(cause);
      throw new Error(`compiling ${this.funcName}, in ${this.stepName}: ${message}`, { cause });
    }
  }

  private enter(fn: Func, step: string): void {
    this.funcName = fn.name;
    this.stepName = step;
  }

  private check(fn: Func, step: string): void {
    this.enter(fn, step);
    if (this.options.verify) verify(fn, step);
    this.options.observe?.(fn, step);
  }

  private apply(fn: Func, passes: readonly Pass[], escapesKnown: boolean): void {
    const { arch, verify } = this.options;
    const context: PassContext = { arch, data: (symbol) => this.symbols.data(symbol), verify, escapesKnown };
    for (const pass of passes) {
      this.enter(fn, pass.name);
      runPasses(fn, [pass], context);
      this.options.observe?.(fn, pass.name);
    }
  }

  /** Checks the work of the step before, and cleans up after it. */
  private simplify(fn: Func, after: string | null): void {
    if (after !== null) this.check(fn, after);
    this.apply(fn, optimises(fn) ? earlyPasses : requiredEarlyPasses, false);
    this.enter(fn, "inline");
  }

  /** Gives the calls that were inlined for it. */
  private fuse(fn: Func): InlineSite[] {
    const known = this.symbols.func(fn.name);
    this.check(fn, "lower");
    known.weight = weigh(fn, this.symbols);
    if (!fn.blocks.some(({ values }) => values.some(({ type }) => isFloatTy(type)))) return [];
    let inlined: InlineSite[] = [];
    for (let before = -1; inlined.length > before; ) {
      before = inlined.length;
      this.apply(fn, beforeFusing, false);
      if (optimises(fn)) inlined = inlined.concat(inlineAsGc(fn, this.symbols));
    }
    if (known.weight !== null && optimises(fn) && canBeCopied(fn)) {
      known.unfused = encodeFunc(fn);
      this.unfusedReferences.set(fn.name, referencesOf(fn));
    }
    this.apply(fn, [fusing], false);
    return inlined;
  }

  private estimate(fn: Func): void {
    const { symbols } = this;
    const isRare = (symbol: string) => symbols.func(symbol).isRare;
    const name = profiledName(fn.name);
    const isWritten = (fn.flags & FuncFlag.Wrapper) === 0;
    const isRareItself = isRareFunction(fn, isRare);
    this.options.observeFailures?.(fn, failingBlocks(fn, isRare));
    if (isWritten && fn.flags & FuncFlag.Counted) symbols.require(addEdgeCounters(surroundingsOf(fn, isRare)));
    estimateBranches(
      fn,
      isRare,
      isWritten ? this.options.dependencies.profileOf(packageOfName(name))?.[name] : undefined,
    );
    symbols.func(fn.name).isRare = isRareItself;
  }

  private assess(fn: Func): Refusal | null {
    const verdict = measure(fn, this.symbols);
    const isRefused = typeof verdict === "string";
    const known = this.symbols.func(fn.name);
    [known.candidate, known.head] = [isRefused ? null : verdict, null];
    return isRefused ? verdict : null;
  }

  /** Only a specialised copy has `inherited`. */
  private analyse(component: readonly Func[], specialiser: Specialiser, inherited: Inheritance | null): void {
    const { symbols } = this;
    for (const fn of component) symbols.open(fn).escapes = inherited?.escapes ?? null;
    const inlinedEarly = new Map<Func, InlineSite[]>();
    for (const fn of component) {
      if ((fn.flags & FuncFlag.Watched) !== 0 && inherited === null) watchMemory(fn);
      if ((fn.flags & FuncFlag.Fuzzed) !== 0 && inherited === null) addFuzzCounters(fn);
      const fuses = this.options.arch === "arm64" && inherited === null;
      if (fuses) inlinedEarly.set(fn, this.fuse(fn));
      this.simplify(fn, fuses ? null : "lower");
      if (optimises(fn) && inherited === null) this.estimate(fn);
      // The others may want to inline it before its own turn, and it may want its own head.
      if (inlines(fn) && (component.length > 1 || selfCalls(fn).length > 1)) this.assess(fn);
    }
    const outcomes = new Map<Func, Omit<Decisions, "escapes">>();
    for (const fn of component.filter(inlines)) {
      this.enter(fn, "inline");
      if (guessCallees(fn, symbols)) this.simplify(fn, "inline");
      const simplify = () => this.simplify(fn, "inline");
      const inlined = [
        ...inlineCalls(fn, symbols, simplify),
        ...(inherited === null ? inlineItself(fn, simplify) : []),
      ];
      this.enter(fn, "specialise");
      specialiser.run(fn);
      outcomes.set(fn, { inlined: inlinedEarly.get(fn)?.concat(inlined) ?? inlined, refusal: this.assess(fn) });
    }
    for (const fn of specialiseTrees([...outcomes.keys()], symbols, specialiser)) this.check(fn, "inline");
    for (const fn of outcomes.keys()) symbols.func(fn.name).callbacks = findCallbacks(fn, symbols);
    for (const fn of component) if (optimises(fn)) settleConstantObjects(fn, symbols);
    const found = analyseComponent(
      component,
      (symbol) => symbols.func(symbol).escapes,
      (fn, summaryOf) => {
        this.enter(fn, "escape");
        return analyseEscapes(fn, summaryOf);
      },
    );
    const companions = component.filter(({ flags }) => (flags & FuncFlag.Shared) !== 0).map(({ name }) => name);
    for (const [fn, escapes] of found) {
      this.enter(fn, "export");
      symbols.close(fn, (inherited?.keepsEscapes ? inherited.escapes : null) ?? escapes.record.summary);
      const decisions = { inlined: [], refusal: undefined, ...outcomes.get(fn), escapes: escapes.record };
      this.analysed.set(fn.name, { fn, escapes, decisions, companions });
      if (this.kept.has(fn.name)) this.waiting.push(fn.name);
      else if (this.options.keepsAll) this.keep(fn.name);
    }
  }

  private keep(symbol: string): void {
    if (this.kept.has(symbol)) return;
    this.kept.add(symbol);
    this.waiting.push(symbol);
  }

  private keepReferences(fn: Func): void {
    for (const entry of fn.debugging?.entries ?? []) this.keep(entry);
    for (const symbol of referencesOf(fn)) this.keep(symbol);
  }

  private finishKept(): void {
    for (let name = this.waiting.pop(); name !== undefined; name = this.waiting.pop()) {
      const analysed = this.analysed.get(name);
      if (analysed !== undefined) this.finish(analysed);
      const data = this.symbols.ownData.get(name);
      if (data === undefined) continue;
      if (data.roots !== null) this.keep(data.roots);
      for (const datum of data.contents) if ("symbol" in datum) this.keep(datum.symbol);
    }
  }

  private finish({ fn, escapes, decisions, companions }: Analysed): void {
    const { options } = this;
    const exported = this.symbols.ownExports.get(fn.name);
    if (exported === undefined) throw new Error("it was not exported");
    this.analysed.delete(fn.name);
    for (const companion of companions) this.keep(companion);
    for (const symbol of this.unfusedReferences.get(fn.name) ?? []) this.keep(symbol);
    if (exported.body !== "") this.keepReferences(fn);
    options.observe?.(fn, "escape");
    this.enter(fn, "place");
    this.placer.place(fn, escapes);
    this.check(fn, "place");
    this.apply(fn, optimises(fn) ? latePasses : requiredLatePasses, true);
    options.observe?.(fn, "final");
    this.keepReferences(fn);
    this.enter(fn, "the back end");
    options.emit(fn, exported, decisions);
  }
}

/** Uses up the unit's functions. Gives the data that is kept. */
export function optimiseUnit(unit: Unit, options: OptimiseOptions): DataSymbol[] {
  return new Optimiser(unit, options).run();
}

// Optimises one package. Going from callees to callers, each function is simplified, has calls inlined into it and is
// analysed for escapes. Until every function has had that turn their allocations stay abstract, so that any of them
// can still be inlined; then each is exported, has its allocations placed and goes through the late passes.

import { componentsBottomUp } from "./analysis/call-graph.ts";
import { analyseComponent, analyseEscapes, type Escapes } from "./escape/analyse.ts";
import { settleConstantObjects } from "./escape/constant-objects.ts";
import { Placer } from "./escape/place.ts";
import type { EscapeRecord } from "./escape/record.ts";
import { measure, type Refusal } from "./inline/cost.ts";
import { inlineCalls } from "./inline/inline.ts";
import { KnownSymbols } from "./inline/knowledge.ts";
import { findCallbacks, Specialiser } from "./inline/specialise.ts";
import {
  earlyPasses,
  latePasses,
  type Pass,
  type PassContext,
  requiredEarlyPasses,
  requiredLatePasses,
  runPasses,
} from "./passes/pipeline.ts";
import type { Func, InlineSite } from "./ssa/ir.ts";
import type { Arch } from "./ssa/signature.ts";
import { verify } from "./ssa/verify.ts";
import type { Dependencies, FuncExport, Unit } from "./unit.ts";

export interface OptimiseOptions {
  readonly arch: Arch;
  readonly dependencies: Dependencies;
  /** False for -N. */
  readonly optimise: boolean;
  /** False for -l. */
  readonly inline: boolean;
  readonly verify: boolean;
  /** Is shown each function after each of the `stepNames`. A step may run many times, or not at all. */
  readonly observe?: (fn: Func, step: string) => void;
}

const namesOf = (passes: readonly Pass[]): string[] => passes.map(({ name }) => name);

/** In the order of their first runs. */
export const stepNames: readonly string[] = [
  ...new Set(["lower", ...namesOf(earlyPasses), "inline", "escape", "place", ...namesOf(latePasses), "final"]),
];

/** What was decided for one function, and why. */
export interface Decisions {
  readonly inlined: readonly InlineSite[];
  /** Null if calls of it may be inlined, and undefined if inlining is off. */
  readonly refusal: Refusal | null | undefined;
  readonly escapes: EscapeRecord;
}

export interface OptimisedUnit extends Unit {
  readonly exports: Map<string, FuncExport>;
  readonly decisions: Map<string, Decisions>;
}

class Optimiser {
  private readonly symbols: KnownSymbols;
  private readonly specialiser: Specialiser;
  private readonly inlined = new Map<Func, InlineSite[]>();
  private readonly refusals = new Map<Func, Refusal | null>();
  private readonly escapes = new Map<Func, Escapes>();
  /** Where the work stands, for the report of a fault. */
  private funcName = "the package";
  private stepName = "ordering";

  constructor(
    private readonly unit: Unit,
    private readonly options: OptimiseOptions,
  ) {
    this.symbols = new KnownSymbols(unit, options.dependencies);
    this.specialiser = new Specialiser(this.symbols, (copy) => {
      unit.funcs.push(copy);
      this.analyse([copy]);
    });
  }

  run(): OptimisedUnit {
    try {
      for (const component of componentsBottomUp(this.unit)) this.analyse(component);
      return this.finish();
    } catch (cause) {
      const message = cause instanceof Error ? cause.message : String(cause);
      throw new Error(`optimising ${this.funcName}, in ${this.stepName}: ${message}`, { cause });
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
  private simplify(fn: Func, after: string): void {
    this.check(fn, after);
    this.apply(fn, this.options.optimise ? earlyPasses : requiredEarlyPasses, false);
    this.enter(fn, "inline");
  }

  private assess(fn: Func): void {
    const verdict = measure(fn, this.symbols);
    const isRefused = typeof verdict === "string";
    this.symbols.func(fn.name).candidate = isRefused ? null : verdict;
    this.refusals.set(fn, isRefused ? verdict : null);
  }

  private analyse(component: readonly Func[]): void {
    const { symbols } = this;
    const { inline } = this.options;
    for (const fn of component) {
      this.simplify(fn, "lower");
      // The others may want to inline it before its own turn.
      if (inline && component.length > 1) this.assess(fn);
    }
    for (const fn of inline ? component : []) {
      this.enter(fn, "inline");
      this.inlined.set(
        fn,
        inlineCalls(fn, symbols, () => this.simplify(fn, "inline")),
      );
      this.enter(fn, "specialise");
      this.specialiser.run(fn);
      this.assess(fn);
    }
    for (const fn of inline ? component : []) symbols.func(fn.name).callbacks = findCallbacks(fn, symbols);
    if (this.options.optimise) for (const fn of component) settleConstantObjects(fn, symbols);
    const found = analyseComponent(
      component,
      (symbol) => symbols.func(symbol).escapes,
      (fn, summaryOf) => {
        this.enter(fn, "escape");
        return analyseEscapes(fn, summaryOf);
      },
    );
    for (const [fn, escapes] of found) {
      this.escapes.set(fn, escapes);
      symbols.func(fn.name).escapes = escapes.record.summary;
    }
  }

  private finish(): OptimisedUnit {
    const { symbols, options } = this;
    const placer = new Placer(options.arch, (symbol) => symbols.require(symbol));
    const exports = new Map<string, FuncExport>();
    const decisions = new Map<string, Decisions>();
    for (const [fn, escapes] of this.escapes) {
      const { record } = escapes;
      this.enter(fn, "export");
      exports.set(fn.name, symbols.exportFunc(fn, record.summary));
      decisions.set(fn.name, { inlined: this.inlined.get(fn) ?? [], refusal: this.refusals.get(fn), escapes: record });
      options.observe?.(fn, "escape");
      this.enter(fn, "place");
      placer.place(fn, escapes);
      this.check(fn, "place");
      this.apply(fn, options.optimise ? latePasses : requiredLatePasses, true);
      options.observe?.(fn, "final");
    }
    return { funcs: this.unit.funcs, data: [...symbols.ownData.values()], exports, decisions };
  }
}

/** Changes the unit's functions in place. They end without `Alloc`, `Leak`, `Copy` or unreachable blocks. */
export function optimisePackage(unit: Unit, options: OptimiseOptions): OptimisedUnit {
  return new Optimiser(unit, options).run();
}

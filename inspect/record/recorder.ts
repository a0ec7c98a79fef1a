// Watches one package go through the optimiser and the back end, and writes down what they decided.
// It changes nothing, so the code that it describes is the code of an ordinary build.

import type { CompiledFunc } from "../../backend/compile.ts";
import { labelPrefixOf } from "../../backend/emit/function-text.ts";
import type { CheckedPackage } from "../../frontend/session.ts";
import type { FileSet } from "../../frontend/syntax/source.ts";
import { under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { panicPaths } from "../../middle/analysis/cold-paths.ts";
import type { FunctionScope, Variable } from "../../middle/closures/captures.ts";
import { type Chain, type Step, stepsOf } from "../../middle/escape/record.ts";
import { toHeap } from "../../middle/escape/summary.ts";
import type { ClosureRecord } from "../../middle/lower/symbols.ts";
import { initSymbol, linkName, symbolPrefix } from "../../middle/metadata/names.ts";
import { shapeOf } from "../../middle/metadata/shape.ts";
import type { Decisions } from "../../middle/optimise.ts";
import { type Block, type Func, FuncFlag } from "../../middle/ssa/ir.ts";
import { Op } from "../../middle/ssa/ops.ts";
import { printFunc } from "../../middle/ssa/print.ts";
import type { FuncExport, Unit } from "../../middle/unit.ts";
import { isAllocator } from "../allocators.ts";
import { withShortLabels } from "../listing/instruction.ts";
import { callsAmong, deferredCalls, guardsIn, linesOnlyIn, methodCalls, ordinaryValues } from "./calls.ts";
import { literalsOf, wrappersIn } from "./closures.ts";
import { expressionNamer } from "./expression-names.ts";
import type {
  CallFacts,
  ClosureFacts,
  FuncFacts,
  MethodCall,
  PackageRecord,
  ParamFacts,
  Place,
  RecordRequest,
} from "./facts.ts";
import { rewriteFiles } from "./rewritten.ts";
import { vectorLoopsIn } from "./vectors.ts";

/** Without the links of the flow graph. */
const plainSteps = (chain: Chain | null): Step[] =>
  stepsOf(chain).map(({ reason, pos, derefs, callee, operand, holder }) => ({
    reason,
    pos,
    derefs,
    callee,
    operand,
    holder,
  }));

/** One entry for each scalar or block that a value of the type is passed as. */
const perWord = <T>(type: Type, entry: T): T[] => new Array(shapeOf(type).scalars?.length ?? 1).fill(entry);

export class Recorder {
  private readonly closures: ClosureFacts[];
  private readonly sources = new Map<string, { readonly record: ClosureRecord; readonly scope: FunctionScope }>();
  private readonly deferred = new Map<Func, CallFacts[]>();
  private readonly methodCalls = new Map<Func, MethodCall[]>();
  /** In the order of lowering. */
  private readonly described = new Map<string, FuncFacts | null>();
  private readonly failingLines = new Map<Func, number[]>();
  private readonly ssa = new Map<Func, string>();
  private readonly nameExpression: (place: Place) => string | null;

  /** To be made before the optimiser runs. */
  constructor(
    private readonly request: RecordRequest,
    private readonly files: FileSet,
    private readonly checked: CheckedPackage,
    lowered: Unit,
    private readonly records: readonly ClosureRecord[],
  ) {
    this.nameExpression = expressionNamer(checked, files);
    for (const fn of lowered.funcs) {
      this.described.set(fn.name, null);
      if ((fn.flags & FuncFlag.Wrapper) === 0) this.methodCalls.set(fn, methodCalls(fn));
    }
    const init = lowered.funcs.find(({ name }) => name === initSymbol(checked.pkg));
    const literals = records.flatMap((record) => literalsOf(record, files, checked.pkg, init));
    const symbols = new Set(literals.map(({ symbol }) => symbol));
    this.closures = [...literals, ...lowered.funcs.flatMap((fn) => wrappersIn(fn, symbols))];
    for (const record of records) {
      this.sources.set(record.symbol, { record, scope: record.root });
      for (const [scope, { symbol }] of record.plans) this.sources.set(symbol, { record, scope });
    }
  }

  readonly observe = (fn: Func, step: string): void => {
    if (step === "escape") this.deferred.set(fn, deferredCalls(fn));
    if (step === this.request.ssa) this.ssa.set(fn, printFunc(fn));
  };

  readonly observeFailures = (fn: Func, blocks: ReadonlySet<Block>): void => {
    this.failingLines.set(fn, linesOnlyIn(fn, blocks));
  };

  /** `compiled` may be null unless code was requested. */
  add(fn: Func, exported: FuncExport, decisions: Decisions, compiled: CompiledFunc | null): void {
    this.described.set(fn.name, this.describe(fn, exported, decisions, compiled));
  }

  finish(): PackageRecord {
    const { rewritten } = this.request;
    const funcs = [...this.described.values()].filter((fn) => fn !== null);
    return {
      prefix: symbolPrefix(this.checked.pkg),
      closures: this.closures,
      funcs,
      rewritten: rewritten ? rewriteFiles(this.checked, this.files, this.records, funcs) : [],
    };
  }

  private describe(fn: Func, exported: FuncExport, decisions: Decisions, compiled: CompiledFunc | null): FuncFacts {
    const { verdicts, summary, paramChains, captureChains, contextChain } = decisions.escapes;
    const values = ordinaryValues(fn);
    // The late passes may delete an allocation with the code round it, and then nothing has its position.
    const surviving = new Set(values.map(({ pos }) => pos));
    const [doomed, guards] = [panicPaths(fn), guardsIn(fn)];
    const allocatorCalls = values.filter(({ op, call }) => op === Op.Call && isAllocator(call.callee));
    const objects = verdicts
      .filter(({ pos, escape: chain }) => chain === null || surviving.has(pos))
      .map(({ alloc: { kind, name, layout }, pos, escape: chain }) => {
        const made = allocatorCalls.filter((call) => call.pos === pos);
        const isNamed = ["box", "new", "literal", "make"].includes(kind) || name.endsWith("-fm");
        return {
          leadsToPanic: made.length > 0 && made.every(({ block }) => doomed.has(block)),
          guards: made.length === 1 ? (guards.get(made[0].block) ?? []) : [],
          isSmallWhenBoxed: kind === "box" && made.some(({ call }) => call.callee === "runtime.allocWord"),
          expression: isNamed ? this.nameExpression(pos) : null,
          kind,
          name,
          size: layout.size,
          pos,
          escape: chain === null || layout.size === 0 ? null : plainSteps(chain),
        };
      });
    const placed = new Set(objects.filter((object) => object.escape !== null).map(({ pos }) => pos));

    const source = this.sources.get(fn.name.replace(/\.(go|defer)wrap\d+$/, ""));
    const scope = this.sources.get(fn.name)?.scope;
    const plan = scope && source?.record.plans.get(scope);
    const leading = plan?.form === "direct" ? plan.captures.flatMap(({ type }) => perWord(type, null)) : [];
    const words = [...leading, ...(scope?.params ?? []).flatMap((param) => perWord(param.type, this.param(param)))];
    const closures = new Set(objects.filter(({ kind }) => kind === "closure").map(({ name }) => name));
    const calls = callsAmong(values, words, doomed, guards, closures).filter(
      ({ callee, pos }) => !(isAllocator(callee) && placed.has(pos)),
    );
    const results = scope?.results ?? [];
    const resultOfWord = results.flatMap(({ type }, index) => perWord(type, index));
    return {
      name: fn.name,
      pos: fn.pos,
      lastLine: scope?.body ? this.files.position(scope.body.end).line : fn.pos.line,
      failingLines: this.failingLines.get(fn) ?? [],
      flags: fn.flags,
      declaration: source?.record.symbol ?? fn.name,
      underlyingTypeArgs: source?.record.root.typeArgs.map((type) => linkName(under(type))) ?? [],
      usesContext: values.some(({ op }) => op === Op.Context),
      inlinable: exported.body !== "",
      refusal: decisions.refusal,
      inlined: decisions.inlined,
      specialisedFor: [...(fn.boundCode?.values() ?? [])],
      words,
      results: results.map(({ name }, index) => name || `~r${index}`),
      objects,
      leaks: summary.params.map(({ param, result, derefs }, index) => ({
        word: param,
        result: result === toHeap ? toHeap : (resultOfWord[result] ?? result),
        resultWord: result,
        derefs: fn.signature.params[param].block === null ? derefs : derefs - 1,
        steps: plainSteps(paramChains[index]),
      })),
      captureLeaks: summary.captures.map((leak, index) => ({ ...leak, steps: plainSteps(captureChains[index]) })),
      contextLeak: plainSteps(contextChain),
      calls: [...calls, ...(this.deferred.get(fn) ?? [])],
      methodCalls: this.methodCalls.get(fn) ?? [],
      vectorLoops: vectorLoopsIn(fn),
      code: compiled && {
        lines: withShortLabels(compiled.lines, labelPrefixOf(fn.name)),
        frameSize: compiled.frameSize,
        startsFramed: compiled.startsFramed,
      },
      ssa: this.ssa.get(fn) ?? null,
    };
  }

  private param({ name, pos, type }: Variable): ParamFacts {
    return { name, pos: this.files.position(pos), hasPointers: shapeOf(type).hasPointers };
  }
}

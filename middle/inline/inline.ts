// Chooses the calls to inline, in rounds. Simplifying after a round turns calls of closures that have become known into
// direct calls, which the next round can inline: this is how a pipeline of iterators fuses into one loop. Limits on
// growth, nesting and total work keep that from running away.

import { firstArgument } from "../analysis/calls.ts";
import { panicPaths } from "../analysis/cold-paths.ts";
import { Frequencies } from "../frequency/frequencies.ts";
import { isInitialiser } from "../metadata/names.ts";
import { type Block, type Func, FuncFlag, Heat, type InlineSite, type Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import { givesConstants, outlookFor } from "./constants.ts";
import {
  beyondBudgets,
  budgets,
  type Callees,
  type Candidate,
  isKnownFunction,
  isMarked,
  leastRelevance,
  mayInline,
  passesVectors,
  sizeOfFunc,
} from "./cost.ts";
import { type Splice, spliceCalls } from "./splice.ts";

const mostRounds = 48;
/** How often one function may occur in a chain of inlined calls, each time for another closure. */
const mostRepeats = 8;
/** A caller may grow to this size, from its own; tiny callees are exempt. */
const sizeLimit = (size: number): number => 2500 + 2 * size;
/** A further round starts only while the sizes that were simplified add up to less than this. */
const workLimit = (size: number): number => 30_000 + 4 * size;

/** The function value that a call is about: a closure's `Alloc`, or the symbol of a static funcval. */
type Subject = Value | string | null;

interface Option {
  readonly call: Value;
  readonly candidate: Candidate;
  readonly subject: Subject;
  readonly isHead: boolean;
}

class Inliner {
  readonly sites: InlineSite[] = [];
  private readonly subjects = new Map<InlineSite, Subject>();
  /** Sites of ordinary functions, whose own calls were judged with them and get no second bonus for a loop. */
  private readonly settled = new Set<InlineSite>();
  private frequencies: Frequencies | null = null;
  private relevance: Float64Array | null = null;

  constructor(
    private readonly fn: Func,
    private readonly callees: Callees,
  ) {}

  /** `room` is how much the caller may grow. */
  choose(room: number): Map<Value, Splice> {
    this.frequencies = null;
    this.relevance = null;
    const options = this.findOptions();
    const callCounts = new Map<Subject, number>();
    const identity = ({ call, subject }: Option): Subject => (call.call.context ? subject : null) ?? call.call.callee;
    for (const option of options) callCounts.set(identity(option), (callCounts.get(identity(option)) ?? 0) + 1);

    const wanted = options.flatMap((option) => {
      if (this.pays(option, callCounts.get(identity(option)) ?? 1)) return option;
      const { headCost } = option.candidate;
      if (headCost === 0 || option.call.call.heat === Heat.Cold || !this.isRelevant(option.call)) return [];
      return { ...option, candidate: { ...option.candidate, cost: headCost, size: 2 * headCost }, isHead: true };
    });
    // When room is short it goes to calls that resolve closures, then to hot ones, and then to the cheapest.
    const rankOf = ({ call, subject }: Option) => (subject !== null ? 0 : call.call.heat === Heat.Hot ? 1 : 2);
    wanted.sort((a, b) => rankOf(a) - rankOf(b) || a.candidate.cost - b.candidate.cost);
    const chosen = new Map<Value, Splice>();
    for (const { call, candidate, subject, isHead } of wanted) {
      if (candidate.cost > budgets.tiny) {
        if (candidate.size > room) continue;
        room -= candidate.size;
      }
      const { callee } = call.call;
      const body = isHead ? this.callees.head(callee) : this.callees.body(callee);
      if (body === null) continue;
      const wrapper = (candidate.flags & FuncFlag.Wrapper) !== 0;
      const site = { callee, wrapper, firstLine: body.pos.line, call: call.pos };
      chosen.set(call, { callee: body, site });
      this.sites.push(site);
      this.subjects.set(site, subject);
      if (subject === null && (candidate.flags & (FuncFlag.Literal | FuncFlag.Wrapper)) === 0) this.settled.add(site);
    }
    return chosen;
  }

  private findOptions(): Option[] {
    const { fn } = this;
    const options: Option[] = [];
    let cold: Set<Block> | null = null;
    for (const block of fn.blocks) {
      for (const call of block.values) {
        if (call.op !== Op.Call || call.call.leaks !== "summary") continue;
        const candidate = this.callees.candidate(call.call.callee);
        if (candidate === null || !mayInline(fn, call.call, call.pos, candidate)) continue;
        cold ??= panicPaths(fn);
        if (cold.has(block)) break;
        const subject = this.subjectOf(call, candidate);
        if (!this.recurs(call, subject)) options.push({ call, candidate, subject, isHead: false });
      }
    }
    return options;
  }

  private subjectOf(call: Value, { callbacks, usesContext }: Candidate): Subject {
    const first = firstArgument(call);
    const known = call.args.find(
      (arg, index) =>
        (index < first ? usesContext : isMarked(callbacks, index - first)) && isKnownFunction(arg, this.callees),
    );
    return known === undefined ? null : known.op === Op.Addr ? known.symbol : known;
  }

  /** One adapter used twice in a pipeline is nested in itself, but for another closure. Anything else is recursion. */
  private recurs(call: Value, subject: Subject): boolean {
    let repeats = 0;
    for (let site = call.pos.inlined; site !== null; site = site.call.inlined) {
      if (site.callee !== call.call.callee) continue;
      if (subject === null || this.subjects.get(site) === subject || ++repeats === mostRepeats) return true;
    }
    return false;
  }

  private pays({ call, candidate, subject }: Option, callCount: number): boolean {
    const { cost } = candidate;
    if (cost === beyondBudgets) return false;
    if (cost <= budgets.tiny || (candidate.flags & FuncFlag.Inline) !== 0) return true;
    if (call.call.heat === Heat.Hot && cost <= budgets.hot) return true;
    if (call.call.heat === Heat.Cold && candidate.headCost > 0) return false;
    if (cost <= budgets.vectors && passesVectors(candidate.signature)) return true;
    if (candidate.returnsObject && cost <= budgets.returnsObject) return true;
    if (candidate.returnsFunction && cost <= budgets.returnsFunction) return true;
    if ((candidate.flags & FuncFlag.Literal) !== 0) {
      if (cost <= budgets.plain || cost * callCount <= budgets.literal) return true;
    } else if (subject !== null && cost <= budgets.knownCallback) {
      return true;
    }
    const isSteered = givesConstants(call, candidate.steering);
    if ((cost > budgets.inLoop && !isSteered) || call.call.heat === Heat.Cold || !this.isRelevant(call)) return false;
    const isInLoop = this.frequencies?.loops.loopOf(call.block) !== null && this.earnsLoopBonus(call);
    const budget = isInLoop ? budgets.inLoop : budgets.plain * Math.min(2 * (this.relevance?.[call.block.id] ?? 1), 1);
    if (cost <= budget || !isSteered) return cost <= budget;
    const { share, foldsText } = outlookFor(call, this.callees.body(call.call.callee));
    return cost * share <= (foldsText ? budgets.constantText : budget);
  }

  private isRelevant(call: Value): boolean {
    this.frequencies ??= new Frequencies(this.fn);
    this.relevance ??= this.frequencies.relevance();
    // A package's initialisation runs once.
    const isOnce = isInitialiser(this.fn.name) && this.frequencies.loops.loopOf(call.block) === null;
    return !isOnce && this.relevance[call.block.id] >= leastRelevance;
  }

  private earnsLoopBonus(call: Value): boolean {
    for (let site = call.pos.inlined; site !== null; site = site.call.inlined) if (this.settled.has(site)) return false;
    return true;
  }
}

/** Calls `simplify` after each round. Gives the calls that were inlined. */
export function inlineCalls(fn: Func, callees: Callees, simplify: () => void): InlineSite[] {
  const inliner = new Inliner(fn, callees);
  const original = sizeOfFunc(fn);
  let size = original;
  for (let round = 0, work = 0; round < mostRounds && work < workLimit(original); round++) {
    const chosen = inliner.choose(sizeLimit(original) - size);
    if (chosen.size === 0) break;
    spliceCalls(fn, chosen);
    work += sizeOfFunc(fn);
    simplify();
    size = sizeOfFunc(fn);
  }
  return inliner.sites;
}

// gc fuses across the calls that it inlines, and no others. So those calls are inlined first, from bodies in which
// nothing has been fused yet. Our own inliner later copies only finished code, and so cannot change a result.

import { sameSignature } from "../analysis/calls.ts";
import { inlineDepth } from "../inline/cost.ts";
import type { KnownSymbols } from "../inline/knowledge.ts";
import { type Splice, spliceCalls } from "../inline/splice.ts";
import { reversePostorder } from "../ssa/cfg.ts";
import { Exit, type Func, FuncFlag, type InlineSite, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";

/** The most that gc lets a callee weigh. */
const budgets = { plain: 80, inLargeCaller: 20, literalCalledOnce: 800 };
const largeCaller = 5000;
const callWeight = 57;
const deepestNesting = 20;

/** One instruction with gc, and library code here. */
const instructions = new Set(["math.Round", "math.RoundToEven"]);

const isLiteral = ({ flags }: Func): boolean => (flags & FuncFlag.Literal) !== 0;

/** Others are calls of the runtime that lowering made. */
const isInSource = ({ op, call }: Value): boolean =>
  hasTrait(op, Trait.Call) && op !== Op.CallC && ["summary", "all", "writes"].includes(call.leaks);

/** Of a function as it was lowered, with the calls that gc would inline into it. Null if gc never inlines it. */
export function weigh(fn: Func, symbols: KnownSymbols): number | null {
  if ((fn.flags & (FuncFlag.NoInline | FuncFlag.WithoutInlining)) !== 0) return null;
  if (instructions.has(fn.name)) return 0;
  let weight = fn.sourceWeight;
  for (const block of reversePostorder(fn)) {
    for (const value of block.values) {
      if (!isInSource(value)) continue;
      const known =
        value.op === Op.Call && value.call.leaks === "summary" ? symbols.func(value.call.callee).weight : null;
      weight += known !== null && known <= budgets.plain ? known : callWeight;
    }
  }
  return weight <= (isLiteral(fn) ? budgets.literalCalledOnce : budgets.plain) ? weight : null;
}

/** Whether `spliceCalls` can copy it. */
export const canBeCopied = ({ blocks }: Func): boolean => blocks.some(({ exit }) => exit === Exit.Return);

function recurs({ pos, call }: Value): boolean {
  for (let site = pos.inlined; site !== null; site = site.call.inlined) if (site.callee === call.callee) return true;
  return false;
}

function fits(caller: Func, call: Value, callee: Func, weight: number, isOnlyCall: boolean): boolean {
  if (callee.name === caller.name || recurs(call) || inlineDepth(call.pos) >= deepestNesting) return false;
  if (!sameSignature(call.call.signature, callee.signature)) return false;
  if ((callee.flags & ~caller.flags & FuncFlag.Runtime) !== 0) return false;
  // gc does not look into a method value.
  const usesContext = callee.blocks[0].values.some(({ op }) => op === Op.Context);
  if (usesContext && !(call.call.context && isLiteral(callee))) return false;
  const budget = caller.sourceWeight >= largeCaller ? budgets.inLargeCaller : budgets.plain;
  return weight <= (!isLiteral(callee) ? budget : isOnlyCall ? budgets.literalCalledOnce : 2 * budget);
}

/** One round, of the callees that compute with floats. Gives the calls that were inlined. */
export function inlineAsGc(fn: Func, symbols: KnownSymbols): InlineSite[] {
  if ((fn.flags & (FuncFlag.WithoutInlining | FuncFlag.NoSplit)) !== 0) return [];
  const calls = fn.blocks.flatMap(({ values }) =>
    values.filter(({ op, call }) => op === Op.Call && call.leaks === "summary"),
  );
  const counts = new Map<string, number>();
  for (const { call } of calls) counts.set(call.callee, (counts.get(call.callee) ?? 0) + 1);
  const chosen = new Map<Value, Splice>();
  for (const call of calls) {
    const name = call.call.callee;
    const { weight } = symbols.func(name);
    const callee = symbols.unfusedBody(name);
    if (weight === null || callee === null || !fits(fn, call, callee, weight, counts.get(name) === 1)) continue;
    const wrapper = (callee.flags & FuncFlag.Wrapper) !== 0;
    chosen.set(call, { callee, site: { callee: name, wrapper, firstLine: callee.pos.line, call: call.pos } });
  }
  if (chosen.size > 0) spliceCalls(fn, chosen);
  return [...chosen.values()].map(({ site }) => site);
}

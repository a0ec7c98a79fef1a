// Cuts the head off a function whose usual way is short, so that the head alone can be inlined. Where it would leave that
// way, it calls the whole function instead. It has changed nothing by then, so the work can be done again.

import { selfCalls } from "../analysis/calls.ts";
import { biases, probabilityOf } from "../ssa/bias.ts";
import { removePred, removeUnreachable } from "../ssa/cfg.ts";
import { cloneBody } from "../ssa/clone.ts";
import { type Block, Exit, Func, Heat, type Position, type Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait, Ty } from "../ssa/ops.ts";

/** The position of the call of the whole function, which stands for the call that was inlined. */
export const atCallSite: Position = { file: "", line: 0, column: 0, inlined: null };

/** The share of calls that may go on to the whole function. */
const mostLeaving = 0.5;
const mostLeavingRecursion = 0.9;
/** A further test stays in the head only if no more than this share of what reaches it leaves. */
const worthTesting = 0.65;
const deepestTest = 6;
/** A way with more blocks, or with a loop or a call, is not short. */
const longestWay = 8;

type Edge = readonly [from: Block, to: Block];

/** A check that passes once passes again. */
const isRepeatable = ({ op }: Value): boolean =>
  !hasTrait(op, Trait.Effect) || op === Op.NilCheck || op === Op.BoundsCheck || op === Op.Check;

const isFallback = (value: Value): boolean => value.call.heat === Heat.Cold;

/** Whether every path from the block soon returns, with no call other than on a cold path. */
function isShort(start: Block): boolean {
  let left = longestWay;
  const visit = ({ values, succs, bias, exit }: Block, isCold: boolean): boolean =>
    left-- > 0 &&
    (isCold ||
      exit === Exit.Unreachable ||
      !values.some((value) => hasTrait(value.op, Trait.Call) && !isFallback(value))) &&
    succs.every((succ, edge) => visit(succ, isCold || (edge === 0 ? -bias : bias) >= biases.cold));
  return visit(start, false);
}

/** Gives the probability that a call that has come this far leaves the head, and notes where. */
function explore(block: Block, depth: number, cuts: Edge[]): number {
  if (block.exit !== Exit.If || depth === deepestTest || block.preds.length > 1 || !block.values.every(isRepeatable))
    return 1;
  let leaving = 0;
  for (const [edge, succ] of block.succs.entries()) {
    if (isShort(succ)) continue;
    const below: Edge[] = [];
    const share = explore(succ, depth + 1, below);
    const isCut = share > worthTesting;
    cuts.push(...(isCut ? [[block, succ] as const] : below));
    leaving += probabilityOf(edge === 0 ? block.bias : -block.bias) * (isCut ? 1 : share);
  }
  return leaving;
}

function findCuts(fn: Func): Edge[] {
  const { params, results } = fn.signature;
  if (params.concat(results).some(({ block }) => block !== null)) return [];
  const cuts: Edge[] = [];
  const leaving = explore(fn.blocks[0], 0, cuts);
  // Most calls of a function that calls itself twice are of its simplest cases, whatever its tests look like.
  return leaving <= mostLeaving || (leaving <= mostLeavingRecursion && selfCalls(fn).length > 1) ? cuts : [];
}

/** Null if it has none that is worth having. */
export function headOf(fn: Func): Func | null {
  const cuts = findCuts(fn);
  if (cuts.length === 0) return null;
  const { name, signature, flags, pos } = fn;
  const head = new Func(name, signature, flags, pos);
  const entry = head.newBlock(pos);
  const params = signature.params.map(({ type }, index) => head.append(entry, Op.Param, type, [], pos, index));
  const funcval = fn.blocks[0].values.some(({ op }) => op === Op.Context)
    ? [head.append(entry, Op.Context, Ty.Ptr, [], pos)]
    : [];
  const copies = cloneBody(fn, head, entry, {
    input: ({ op, aux }) => (op === Op.Context ? funcval[0] : params[aux]),
    position: (same) => same,
  });
  const copyOf = (block: Block) => copies[fn.blocks.indexOf(block)];

  const rest = head.newBlock(atCallSite);
  const info = { signature, callee: name, context: funcval.length > 0, leaks: "summary", heat: Heat.Cold } as const;
  const call = head.append(rest, Op.Call, Ty.Void, [...funcval, ...params], atCallSite, 0, info);
  const results = signature.results.map(({ type }, index) =>
    head.append(rest, Op.Result, type, [call], atCallSite, index),
  );
  rest.end(Exit.Return, results, []);
  for (const [from, to] of cuts.map((edge) => edge.map(copyOf))) {
    removePred(to, from);
    from.succs[from.succs.indexOf(to)] = rest;
    rest.preds.push(from);
  }
  removeUnreachable(head);
  return head;
}

// Measures a function as a candidate for inlining. The unit of cost is roughly one instruction on the usual path.

import { firstArgument, isClosureObject, sameSignature } from "../analysis/calls.ts";
import { Frequencies } from "../frequency/frequencies.ts";
import type { Decoder, Encoder } from "../ssa/encode.ts";
import { type CallInfo, Exit, type Func, FuncFlag, type InlineSite, type Position, type Value } from "../ssa/ir.ts";
import { hasTrait, isVectorTy, Op, Trait, Ty } from "../ssa/ops.ts";
import type { Signature } from "../ssa/signature.ts";
import { headOf } from "./head.ts";

/** The most that a callee may cost, by what speaks for inlining it. */
export const budgets = {
  /** No dearer than the call. */
  tiny: 14,
  plain: 51,
  /** Of a callee that is not inlined whole. */
  head: 40,
  /** The object may then stay in the caller's frame. */
  returnsObject: 100,
  inLoop: 150,
  returnsFunction: 200,
  /** It is given a known function, which it calls or captures. */
  knownCallback: 400,
  /** It is given a short string, on which it would do the same work each time. */
  constantText: 400,
  /** A call passes vectors through the stack, and keeps none in a register. */
  vectors: 400,
  /** A profile shows much time just below the call. */
  hot: 500,
  /** Divided among the places that call the literal. */
  literal: 800,
};

/** A block that is less relevant is seldom reached. */
export const leastRelevance = 0.1;

const callCost = 12;
/** Where the usual path makes several calls, the one that inlining spares is a small part of the work. */
const furtherCallCost = 30;
const coldDiscount = 4;
const frameBytesPerUnit = 128;
const largestCandidate = 3000;
const largestWithHead = 1000;
/** The cost of a candidate of which only the head can be inlined. */
export const beyondBudgets = 1_000_000;
const deepestNesting = 100;
const noSplitBytes = 128;
/** Parameters are marked in the bits of one small integer. */
const markableParams = 30;

export interface Candidate {
  readonly signature: Signature;
  readonly flags: number;
  readonly cost: number;
  /** The number of values and blocks. */
  readonly size: number;
  /** The cost of its head, or 0 if it has none. */
  readonly headCost: number;
  /** The total size of its allocations. */
  readonly bytes: number;
  /** The longest chain of calls already inlined into it. */
  readonly depth: number;
  /** One bit for each parameter that it calls or captures, or passes to a candidate that does. */
  readonly callbacks: number;
  /** And one for each that a branch compares with a constant. */
  readonly steering: number;
  readonly usesContext: boolean;
  readonly returnsFunction: boolean;
  readonly returnsObject: boolean;
}

/** What the inliner knows of other functions. */
export interface Callees {
  /** Null for a function that cannot be inlined. */
  candidate(symbol: string): Candidate | null;
  /** Of a candidate. It must not be changed. */
  body(symbol: string): Func;
  /** Of a candidate. One that is in the middle of its own turn may have lost it. */
  head(symbol: string): Func | null;
  isStaticFuncval(symbol: string): boolean;
}

export function isKnownFunction(value: Value, callees: Callees): boolean {
  return isClosureObject(value) || (value.op === Op.Addr && value.aux === 0 && callees.isStaticFuncval(value.symbol));
}

export function sizeOfFunc(fn: Func): number {
  let size = fn.blocks.length;
  for (const block of fn.blocks) size += block.values.length;
  return size;
}

export function inlineDepth(pos: Position): number {
  let depth = 0;
  for (let site = pos.inlined; site !== null; site = site.call.inlined) depth++;
  return depth;
}

export function mayInline(caller: Func, call: CallInfo, pos: Position, callee: Candidate): boolean {
  if ((call.callee === caller.name && callee.cost !== beyondBudgets) || (callee.usesContext && !call.context))
    return false;
  if ((callee.flags & ~caller.flags & FuncFlag.Runtime) !== 0) return false;
  if ((caller.flags & FuncFlag.NoSplit) !== 0 && (callee.cost > budgets.head || callee.bytes > noSplitBytes)) {
    return false;
  }
  return sameSignature(call.signature, callee.signature) && inlineDepth(pos) + callee.depth < deepestNesting;
}

export function costOf(value: Value): number {
  switch (value.op) {
    case Op.Const:
    case Op.Addr:
    case Op.Param:
    case Op.Context:
    case Op.Phi:
    case Op.Copy:
    case Op.Result:
    case Op.GetG:
    case Op.Truncate:
    case Op.PtrToInt:
    case Op.IntToPtr:
    case Op.View:
    case Op.NilCheck:
    case Op.KeepAlive:
    case Op.WatchRead:
    case Op.WatchWrite:
    case Op.Leak:
      return 0;
    case Op.Alloc:
      return value.alloc.kind === "buffer" ? 0 : 3 + value.alloc.layout.size / frameBytesPerUnit;
    case Op.Move:
    case Op.Zero:
      return 3;
    default:
      return hasTrait(value.op, Trait.Call) ? callCost + value.args.length : 1;
  }
}

export const isMarked = (callbacks: number, param: number): boolean =>
  param < markableParams && (callbacks & (1 << param)) !== 0;

const markOf = ({ op, aux }: Value): number => (op === Op.Param && aux < markableParams ? 1 << aux : 0);

/** The parameters that `value` uses as callbacks. */
function callbacksOf(value: Value, callees: Callees): number {
  const { op, args } = value;
  if (op === Op.CallClosure) return markOf(args[0]);
  if (op === Op.Store) return isClosureObject(args[0]) ? markOf(args[1]) : 0;
  if (op !== Op.Call || value.call.leaks !== "summary") return 0;
  const passedOn = callees.candidate(value.call.callee)?.callbacks ?? 0;
  const first = firstArgument(value);
  let marks = 0;
  for (let index = first; index < args.length; index++) {
    if (isMarked(passedOn, index - first)) marks |= markOf(args[index]);
  }
  return marks;
}

function steeringOf(condition: Value): number {
  const { op, args } = condition;
  if (!hasTrait(op, Trait.ComparesIntegers)) return markOf(condition);
  const tested = args.find((arg) => arg.op !== Op.Const) ?? condition;
  return args.some((arg) => arg.op === Op.Const) && tested.type !== Ty.Ptr
    ? markOf(tested.op === Op.And ? tested.args[0] : tested)
    : 0;
}

export const passesVectors = ({ params, results, stackSize }: Signature): boolean =>
  stackSize > 0 && [...params, ...results].some(({ type }) => isVectorTy(type));

function largestBudget({ signature, flags, callbacks, steering, returnsFunction }: Candidate): number {
  if ((flags & (FuncFlag.Literal | FuncFlag.Inline)) !== 0) return budgets.literal;
  if ((flags & FuncFlag.Hot) !== 0) return budgets.hot;
  if (callbacks !== 0) return budgets.knownCallback;
  if (passesVectors(signature)) return budgets.vectors;
  if (steering !== 0) return budgets.constantText;
  return returnsFunction ? budgets.returnsFunction : budgets.inLoop;
}

/** Why no call of a function can be inlined. */
export type Refusal =
  | "defers, recovers or is marked noinline"
  | "is too large"
  | "needs a frame of its own"
  | "calls itself"
  | "never returns";

/** What rules out a copy of the function, whatever it would cost. */
export function obstacleIn({ flags, slots, blocks }: Func): Refusal | null {
  if ((flags & FuncFlag.NoInline) !== 0 || blocks.some(({ exit }) => exit === Exit.Guard))
    return "defers, recovers or is marked noinline";
  if (slots.length > 0 || blocks.some(({ values }) => values.some(({ op }) => op === Op.FramePointer)))
    return "needs a frame of its own";
  return blocks.some(({ exit }) => exit === Exit.Return) ? null : "never returns";
}

export function measure(fn: Func, callees: Callees, isHead = false): Candidate | Refusal {
  const { signature, flags } = fn;
  const size = sizeOfFunc(fn);
  const obstacle = obstacleIn(fn);
  if (obstacle !== null) return obstacle;
  if (size > largestCandidate) return "is too large";
  const relevance = fn.blocks.length === 1 ? null : new Frequencies(fn).relevance();
  const returned: Value[] = [];
  let cost = 0;
  let bytes = 0;
  let depth = 0;
  let callbacks = 0;
  let steering = 0;
  let usesContext = false;
  let callsItself = false;
  let usualCalls = 0;
  let site: InlineSite | null = null;
  for (const block of fn.blocks) {
    if (block.exit === Exit.Return) {
      for (const [index, value] of block.controls.entries()) {
        if (signature.results[index].block === null) returned.push(value);
      }
    }
    if (block.exit === Exit.If) steering |= steeringOf(block.controls[0]);
    let calls = 0;
    let blockCost = Math.max(block.succs.length - 1, 0);
    for (const value of block.values) {
      const { op, pos } = value;
      callsItself ||= op === Op.Call && value.call.callee === fn.name && !isHead;
      if (op === Op.Context) usesContext = true;
      if (op === Op.Alloc) bytes += value.alloc.layout.size;
      if (pos.inlined !== site) depth = Math.max(depth, inlineDepth(pos));
      site = pos.inlined;
      blockCost += costOf(value);
      if (op === Op.Call && value.call.leaks === "summary") calls++;
      callbacks |= callbacksOf(value, callees);
    }
    const weight = relevance?.[block.id] ?? 1;
    cost += weight < leastRelevance ? blockCost / coldDiscount : blockCost;
    usualCalls += Math.min(weight, 1) * calls;
  }
  cost += furtherCallCost * Math.max(usualCalls - 1, 0);
  const head = cost > budgets.tiny && size <= largestWithHead && !isHead ? headOf(fn) : null;
  const measured = head === null ? null : measure(head, callees, true);
  const headCost =
    typeof measured === "object" && measured !== null && measured.cost <= budgets.head ? measured.cost : 0;

  const origins = returned.flatMap((value) => (value.op === Op.Phi ? value.args : [value]));
  const candidate: Candidate = {
    signature,
    flags,
    cost: callsItself ? beyondBudgets : Math.ceil(cost),
    size,
    headCost,
    bytes,
    depth,
    callbacks,
    steering,
    usesContext,
    returnsFunction: origins.some((value) => isKnownFunction(value, callees)),
    returnsObject: origins.some((value) => value.op === Op.Alloc),
  };
  if (candidate.cost <= largestBudget(candidate)) return candidate;
  return headCost > 0 ? { ...candidate, cost: beyondBudgets } : callsItself ? "calls itself" : "is too large";
}

export function encodeCandidate(out: Encoder, candidate: Candidate): void {
  out.signature(candidate.signature);
  out.number(candidate.flags);
  out.number(candidate.cost);
  out.number(candidate.size);
  out.number(candidate.headCost);
  out.number(candidate.bytes);
  out.number(candidate.depth);
  out.number(candidate.callbacks);
  out.number(candidate.steering);
  out.flag(candidate.usesContext);
  out.flag(candidate.returnsFunction);
  out.flag(candidate.returnsObject);
}

export function decodeCandidate(input: Decoder): Candidate {
  return {
    signature: input.signature(),
    flags: input.number(),
    cost: input.number(),
    size: input.number(),
    headCost: input.number(),
    bytes: input.number(),
    depth: input.number(),
    callbacks: input.number(),
    steering: input.number(),
    usesContext: input.flag(),
    returnsFunction: input.flag(),
    returnsObject: input.flag(),
  };
}

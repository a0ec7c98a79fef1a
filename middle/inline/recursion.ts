// Inlines a small recursive function into itself once, so that only every other level costs a call and a frame.

import { helperOf, sameSignature, selfCalls } from "../analysis/calls.ts";
import { Frequencies } from "../frequency/frequencies.ts";
import { decodeFunc, encodeFunc } from "../ssa/encode.ts";
import { type Func, FuncFlag, type InlineSite, type Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import { leastRelevance, obstacleIn, sizeOfFunc } from "./cost.ts";
import { spliceCalls } from "./splice.ts";

const largestFunction = 150;
const mostCalls = 2;

/** The call is then a small part of the work, and `explain` would list each object several times. */
const allocates = (value: Value): boolean => value.op === Op.Alloc || (helperOf(value)?.allocates ?? null) !== null;

/** Calls `simplify` if it changes anything. Gives the calls that were inlined. */
export function inlineItself(fn: Func, simplify: () => void): InlineSite[] {
  const excluded = FuncFlag.Runtime | FuncFlag.NoSplit | FuncFlag.Wrapper;
  if ((fn.flags & excluded) !== 0 || sizeOfFunc(fn) >= largestFunction) return [];
  const calls = selfCalls(fn);
  if (calls.length === 0 || calls.length > mostCalls || obstacleIn(fn) !== null) return [];
  if (!calls.every(({ call }) => call.leaks === "summary" && sameSignature(call.signature, fn.signature))) return [];
  if (fn.blocks.some(({ values }) => values.some(allocates))) return [];
  const relevance = new Frequencies(fn).relevance();
  if (calls.every(({ block }) => relevance[block.id] < leastRelevance)) return [];
  const callee = decodeFunc(encodeFunc(fn));
  const sites = calls.map(({ pos }) => ({ callee: fn.name, wrapper: false, firstLine: fn.pos.line, call: pos }));
  spliceCalls(fn, new Map(calls.map((call, at) => [call, { callee, site: sites[at] }])));
  simplify();
  return sites;
}

// -fuzz: counts each way that a branch goes. It runs before any optimisation, which might merge the ways. A counter is chosen
// by a hash, so that the code of a function depends on nothing else, and two branches may share one.

import { fuzzCounters } from "../../abi/runtime.ts";
import { Exit, type Func } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";

/** FNV-1a. */
const hashOf = (text: string): number =>
  [...text].reduce((hash, character) => Math.imul(hash ^ character.charCodeAt(0), 16777619), 2166136261) >>> 0;

export function addFuzzCounters(fn: Func): void {
  let next = hashOf(fn.name);
  for (const block of fn.blocks) {
    if (!block.preds.some(({ exit }) => exit === Exit.If || exit === Exit.Switch)) continue;
    const { pos, values } = block;
    const offset = next++ % fuzzCounters;
    const counters = fn.newValue(block, Op.Addr, Ty.Ptr, [], pos, 0, "fv_fuzz_counters");
    const count = fn.newValue(block, Op.Load, Ty.I8, [counters], pos, offset);
    const one = fn.newValue(block, Op.Const, Ty.I8, [], pos, 0, 1n);
    const sum = fn.newValue(block, Op.Add, Ty.I8, [count, one], pos);
    const store = fn.newValue(block, Op.Store, Ty.Void, [counters, sum], pos, offset);
    values.splice(values.findLastIndex(({ op }) => op === Op.Phi) + 1, 0, counters, count, one, sum, store);
  }
}

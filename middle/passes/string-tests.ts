// Removes the comparisons of strings whose outcome is known: of one with itself, which is how generic code looks for a
// NaN, and of two that were just compared, in either order.

import { comparesBytes, operationOf } from "../analysis/calls.ts";
import { original } from "../ssa/copies.ts";
import type { Block, Func, Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";

const mostValuesSearched = 32;

const isOrdering = (value: Value): boolean => operationOf(value) === "order";

/** The result of the last ordering before the call, if nothing has been written since. */
function lastOrdering(call: Value): Value | null {
  let block: Block = call.block;
  let at = block.values.indexOf(call);
  for (let left = mostValuesSearched; left > 0; left--) {
    if (at > 0) {
      const value = block.values[--at];
      if (value.op === Op.Result && isOrdering(value.args[0])) return value;
      if (hasTrait(value.op, Trait.Writes) && !comparesBytes(value)) return null;
    } else if (block.preds.length === 1) {
      [block] = block.preds;
      at = block.values.length;
    }
  }
  return null;
}

/** Makes the result of a call something else, if it can. */
function replaceResult(result: Value, call: Value): boolean {
  const args = call.args.map(original);
  if (!isOrdering(call)) {
    if (args[0] === args[1]) result.become(Op.Const, [], 0, 1n);
    return args[0] === args[1];
  }
  const earlier = lastOrdering(call);
  const matches = (turn: number) => earlier?.args[0].args.every((arg, i) => original(arg) === args[i ^ turn]);
  if (earlier === null || !(matches(0) || matches(2))) return false;
  result.become(matches(0) ? Op.Copy : Op.Neg, [earlier]);
  return true;
}

/** Reports whether it removed any. */
export function removeStringTests(fn: Func): boolean {
  let changed = false;
  for (const block of fn.blocks) {
    const { values } = block;
    for (let at = 0; at < values.length; at++) {
      if (!comparesBytes(values[at])) continue;
      const result = values.at(at + 1);
      if (result?.op === Op.Result && !replaceResult(result, values[at])) continue;
      values.splice(at--, 1);
      changed = true;
    }
  }
  return changed;
}

// What a callee would cost for the constants that one call gives it, which decide branches and end loops.

import { firstArgument } from "../analysis/calls.ts";
import { fold } from "../passes/fold.ts";
import { mostIterations } from "../passes/unroll.ts";
import { reversePostorder } from "../ssa/cfg.ts";
import { type Block, Exit, type Func, Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";
import { costOf, isMarked } from "./cost.ts";

export interface Outlook {
  /** Of the whole cost, the share that is left. */
  readonly share: number;
  /** It reads a constant string in a loop that would be unrolled. */
  readonly foldsText: boolean;
}

export function givesConstants(call: Value, steering: number): boolean {
  const first = firstArgument(call);
  return call.args.some(({ op }, index) => op === Op.Const && index >= first && isMarked(steering, index - first));
}

export function outlookFor(call: Value, callee: Func): Outlook {
  const given = call.args.slice(firstArgument(call));
  const known = (value: Value): Value | undefined => (value.op === Op.Const ? value : constants.get(value));
  const constants = new Map<Value, Value>();
  const reached = new Set<Block>([callee.blocks[0]]);
  let [whole, left] = [0, 0];
  let foldsText = false;
  for (const block of reversePostorder(callee)) {
    const cost = block.values.reduce((sum, value) => sum + costOf(value), block.succs.length > 1 ? 1 : 0);
    whole += cost;
    if (!reached.has(block)) continue;
    left += cost;
    for (const value of block.values) {
      const { op, type, aux, pos } = value;
      if (op === Op.Param && given[aux].op === Op.Const) constants.set(value, given[aux]);
      const args = hasTrait(op, Trait.Pure) ? value.args.flatMap((arg) => known(arg) ?? []) : [];
      const isKnown = args.length > 0 && args.length === value.args.length;
      const bits = isKnown ? fold(new Value(-1, op, type, args, aux, null, pos, block)) : null;
      if (bits === null) continue;
      constants.set(value, new Value(-1, Op.Const, type, [], 0, bits, pos, block));
      left -= costOf(value);
    }
    const [condition] = block.exit === Exit.If ? block.controls : [];
    const outcome = condition && known(condition)?.bits;
    for (const succ of outcome === undefined ? block.succs : [block.succs[outcome === 0n ? 1 : 0]]) reached.add(succ);
    const [counter, length] = condition?.op === Op.LtS ? condition.args : [];
    if (counter?.op !== Op.Phi || counter.block !== block || length.op !== Op.Param) continue;
    foldsText ||= given[length.aux - 1]?.op === Op.Addr && (known(length)?.bits ?? Infinity) <= mostIterations;
  }
  return { share: left / Math.max(whole, 1), foldsText };
}

// Finds a variable of a loop that keeps its first value. Its phis are assumed to be that constant, and every value that
// comes round must then be the same.

import { original } from "../ssa/copies.ts";
import { Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait } from "../ssa/ops.ts";
import { fold } from "./fold.ts";

const deepestStep = 4;
const mostPhis = 6;

/** Adds the phis that it meets to `assumed`. */
function evaluate(given: Value, start: Value, assumed: Value[], depth: number): Value | null {
  const value = original(given);
  const { op, type, aux, pos, block } = value;
  if (op === Op.Const) return value;
  if (op === Op.Phi) {
    if (!assumed.includes(value)) assumed.push(value);
    return type === start.type && assumed.length <= mostPhis ? start : null;
  }
  if (depth === deepestStep || value.args.length === 0 || !hasTrait(op, Trait.Pure)) return null;
  const args: Value[] = [];
  for (const arg of value.args) {
    const constant = evaluate(arg, start, assumed, depth + 1);
    if (constant === null) return null;
    args.push(constant);
  }
  const bits = fold(new Value(-1, op, type, args, aux, null, pos, block));
  return bits === null ? null : new Value(-1, Op.Const, type, [], 0, bits, pos, block);
}

export function steadyValue(phi: Value): Value | null {
  if (phi.args.length !== 2) return null;
  const [start, next] = phi.args[0].op === Op.Const ? phi.args : [phi.args[1], phi.args[0]];
  // Most are counters.
  if (start.op !== Op.Const || (next.op === Op.Add && next.args[0] === phi)) return null;
  const assumed = [phi];
  for (const { args } of assumed) {
    if (args.some((arg) => evaluate(arg, start, assumed, 0)?.bits !== start.bits)) return null;
  }
  return start;
}

// The simplifications by which gc comes to see a product, or ceases to, before it fuses.

import { fold } from "../passes/fold.ts";
import { floatFromBits, floatToBits } from "../ssa/bits.ts";
import { reversePostorder } from "../ssa/cfg.ts";
import { original, skipCopies } from "../ssa/copies.ts";
import type { Func, Value } from "../ssa/ir.ts";
import { hasTrait, isFloatTy, Op, Part, Trait, Ty } from "../ssa/ops.ts";
import { MemoryStates } from "./memory.ts";

const numberOf = ({ op, type, bits }: Value): number | null => (op === Op.Const ? floatFromBits(type, bits) : null);

function hasExactReciprocal(type: Ty, divisor: number): boolean {
  const exponent = Math.round(Math.log2(Math.abs(divisor)));
  return 2 ** exponent === Math.abs(divisor) && Math.abs(exponent) <= (type === Ty.F32 ? 126 : 1022);
}

function settleProduct(product: Value): void {
  const [x, factor] = product.args[0].op === Op.Const ? product.args.toReversed() : product.args;
  if (numberOf(factor) === 1) product.become(Op.Copy, [x]);
  else if (numberOf(factor) === -1) product.become(Op.FNeg, [x]);
  else if (numberOf(factor) === 2) product.become(Op.FAdd, [x, x], product.aux);
}

/** A field is still to be taken from its struct only if that came in whole. */
function isKnownField(fn: Func, { op, aux, args: [field] }: Value): boolean {
  if (op !== Op.FPart || aux < Part.Field) return false;
  return field.op === Op.Param
    ? fn.floatParams.has(field)
    : field.op !== Op.Result || field.args[0].call.signature.results.length === 1;
}

/** gc makes them both before and after it `hasMerged` common expressions. */
export function settle(fn: Func, hasMerged: boolean): void {
  const order = reversePostorder(fn);
  const memory = new MemoryStates(order, hasMerged);
  const reciprocals: Value[] = [];
  for (const block of order) {
    for (const value of block.values) {
      const { op, type, args } = value;
      if (!isFloatTy(type) || args.length === 0) continue;
      skipCopies(args);
      const stored = op === Op.Load ? memory.stored(value) : null;
      const bits = hasTrait(op, Trait.Pure) && args.every((arg) => arg.op === Op.Const) ? fold(value) : null;
      const divisor = op === Op.FDiv ? numberOf(args[1]) : null;
      if (stored !== null) value.become(Op.Copy, [original(stored)]);
      else if (bits !== null) value.become(Op.Const, [], 0, bits);
      else if (isKnownField(fn, value) || (op === Op.FRound && args[0].op === Op.Const))
        value.become(Op.Copy, [args[0]]);
      else if (divisor !== null && hasExactReciprocal(type, divisor)) {
        const reciprocal = fn.newValue(fn.blocks[0], Op.Const, type, [], fn.pos, 0, floatToBits(type, 1 / divisor));
        reciprocals.push(reciprocal);
        value.become(Op.FMul, [args[0], reciprocal], value.aux);
      }
      if (value.op === Op.FMul) settleProduct(value);
    }
  }
  fn.blocks[0].values = reciprocals.concat(fn.blocks[0].values);
}

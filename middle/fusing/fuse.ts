// On arm64 gc computes `x*y + z` with one rounding, and programs must get its bits. It fuses a sum or a difference with
// any operand that it sees to be a product, perhaps negated, however many uses that has. This pass runs while a function
// is still as gc sees it, and no later pass fuses anything or takes a fused operation apart. docs/fusing.md has examples.

import { removeDeadCode } from "../passes/dead-code.ts";
import { reversePostorder } from "../ssa/cfg.ts";
import { original } from "../ssa/copies.ts";
import { type Func, FuncFlag, type Value } from "../ssa/ir.ts";
import { isFloatArithmetic, negatesAddend, negatesProduct, Op } from "../ssa/ops.ts";
import { orderOperands } from "./order.ts";
import { settle } from "./settle.ts";

interface Product {
  readonly factors: readonly Value[];
  readonly isNegated: boolean;
  /** gc has one instruction for a product and one for a negated product, and would rather fuse the first. */
  readonly isPreferred: boolean;
}

const valuesOf = (fn: Func): Value[] => reversePostorder(fn).flatMap(({ values }) => values);

function findProducts(values: readonly Value[]): Map<Value, Product> {
  const products = new Map<Value, Product>();
  const isBareNegation = (value: Value) => value.op === Op.FNeg && !products.has(value);
  for (const value of values) {
    const { op, args } = value;
    const inner = op === Op.FNeg ? products.get(args[0]) : undefined;
    if (op === Op.FMul)
      products.set(value, { factors: args, isNegated: false, isPreferred: !args.some(isBareNegation) });
    else if (inner !== undefined)
      products.set(value, { ...inner, isNegated: !inner.isNegated, isPreferred: !inner.isPreferred });
  }
  return products;
}

function fuseSum(sum: Value, products: ReadonlyMap<Value, Product>): void {
  const [left, right] = sum.args.map((arg) => products.get(arg));
  const product = right === undefined || (left?.isPreferred && !right.isPreferred) ? left : right;
  if (product === undefined) return;
  const [isRight, subtracts] = [product === right, sum.op === Op.FSub];
  let isNegated = product.isNegated !== (subtracts && isRight);
  const factors = product.factors.map((factor) => {
    if (factor.op !== Op.FNeg) return factor;
    isNegated = !isNegated;
    return factor.args[0];
  });
  const signs = (isNegated ? negatesProduct : 0) | (subtracts && !isRight ? negatesAddend : 0);
  sum.become(Op.FMulAdd, [...factors, sum.args[isRight ? 0 : 1]], signs);
}

function removeAll(fn: Func, op: Op): void {
  for (const { values } of fn.blocks)
    for (const value of values) if (value.op === op) value.become(Op.Copy, [value.args[0]]);
}

/** Whether it is a product, or may yet turn out to be one. */
function mayBeProduct(value: Value): boolean {
  let inner = value;
  while (inner.op === Op.FNeg || inner.op === Op.FPart) inner = original(inner.args[0]);
  return inner.op === Op.FMul || inner.op === Op.FDiv || inner.op === Op.Load;
}

export function fuseProducts(fn: Func): void {
  settle(fn, false);
  removeDeadCode(fn);
  const contested = valuesOf(fn).filter(({ op, args }) => op === Op.FAdd && args.every(mayBeProduct));
  if (contested.length > 0 && (fn.flags & FuncFlag.Unoptimised) === 0) orderOperands(fn, contested);
  // Only now does gc look into complex numbers.
  removeAll(fn, Op.FPart);
  settle(fn, true);
  removeDeadCode(fn);
  const values = valuesOf(fn);
  for (const value of values) if (isFloatArithmetic(value.op)) value.aux = 0;
  const products = findProducts(values);
  for (const value of values) if (value.op === Op.FAdd || value.op === Op.FSub) fuseSum(value, products);
  removeAll(fn, Op.FRound);
  removeDeadCode(fn);
}

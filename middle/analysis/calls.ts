// Facts about calls that inlining and escape analysis both rely on.

import { type Helper, helpers } from "../../abi/helpers.ts";
import type { Func, Layout, Value } from "../ssa/ir.ts";
import { Op } from "../ssa/ops.ts";
import type { Passed, Signature } from "../ssa/signature.ts";

/** The index among a call's operands of its first argument. */
export function firstArgument(call: Value): number {
  return call.op === Op.CallClosure || call.op === Op.CallCode || call.call.context ? 1 : 0;
}

export const isClosureObject = (value: Value): boolean => value.op === Op.Alloc && value.alloc.kind === "closure";

/** Undefined unless the value is a call of one of those that are listed. */
export const helperOf = ({ op, call }: Value): Helper | undefined =>
  op === Op.Call || op === Op.CallC ? helpers.get(call.callee) : undefined;

export const operationOf = (value: Value): Helper["operation"] => helperOf(value)?.operation ?? null;

/** Such a call only reads. */
export const comparesBytes = (value: Value): boolean =>
  value.op === Op.CallC && (operationOf(value) === "equal" || operationOf(value) === "order");

function sameBlock(a: Layout | null, b: Layout | null): boolean {
  if (a === null || b === null || a === b) return a === b;
  return (
    a.size === b.size &&
    a.stride === b.stride &&
    a.pointers.length === b.pointers.length &&
    a.pointers.every((word, index) => word === b.pointers[index])
  );
}

function samePassed(a: readonly Passed[], b: readonly Passed[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) {
    const x = a[index];
    const y = b[index];
    if (x.type !== y.type || x.register !== y.register || x.offset !== y.offset) return false;
    if (!sameBlock(x.block, y.block)) return false;
  }
  return true;
}

/** The two ends of a `//go:linkname` may disagree, say on whether a word is a pointer. */
export function sameSignature(a: Signature, b: Signature): boolean {
  return a === b || (samePassed(a.params, b.params) && samePassed(a.results, b.results));
}

/** In a specialised function's symbol, this follows the name of the original. */
export const specialisationMark = "·for·";

export const originalName = (symbol: string): string => symbol.split(specialisationMark, 1)[0];

/** Where a value comes in: the index of a parameter, or the negated offset of a capture. */
export function callbackSlot({ op, aux, args }: Value): number | null {
  return op === Op.Param ? aux : op === Op.Load && args[0].op === Op.Context ? -aux : null;
}

/** The code of a function value that `fn` was specialised on. */
export function boundCode(fn: Func, value: Value): string | null {
  const slot = fn.boundCode === null ? null : callbackSlot(value);
  return (slot === null ? null : fn.boundCode?.get(slot)) ?? null;
}

export function selfCalls({ blocks, name }: Func): Value[] {
  const calls: Value[] = [];
  for (const { values } of blocks)
    for (const value of values) if (value.op === Op.Call && value.call.callee === name) calls.push(value);
  return calls;
}

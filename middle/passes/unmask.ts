// Slicing keeps an empty tail's pointer inside its array. That matters only for a pointer that is kept or looked at:
// nothing is read or written through an empty slice. So where a pointer is only an address, the choice goes.

import { operationOf } from "../analysis/calls.ts";
import { original } from "../ssa/copies.ts";
import type { Func, Value } from "../ssa/ir.ts";
import { Op, sliceOffset, Ty } from "../ssa/ops.ts";

const isDerived = ({ op }: Value) => op === Op.AddPtr || op === Op.Phi || op === Op.Copy;

/** How many of the first operands are only addresses. */
function addressCount(value: Value): number {
  const { op } = value;
  if (op === Op.Load || op === Op.Store || op === Op.Zero) return 1;
  const operation = op === Op.CallC ? operationOf(value) : null;
  return op === Op.Move || (operation !== null && operation !== "order") ? 2 : 0;
}

function isMasked({ op, args }: Value): boolean {
  return op === Op.AddPtr && original(args[1]).op === Op.Select && original(args[1]).aux === sliceOffset;
}

export function unmaskSlices(fn: Func): void {
  const masked = fn.blocks.flatMap(({ values }) => values.filter(isMasked));
  if (masked.length === 0) return;
  const seen = new Set<Value>();
  const see = (value: Value) => value.type === Ty.Ptr && seen.add(value);
  for (const block of fn.blocks) {
    block.controls.forEach(see);
    for (const value of block.values)
      if (!isDerived(value)) for (let i = addressCount(value); i < value.args.length; i++) see(value.args[i]);
  }
  for (const value of seen) if (isDerived(value)) value.args.forEach(see);
  for (const pointer of masked) if (!seen.has(pointer)) pointer.args[1] = original(pointer.args[1]).args[1];
}

// Removes copies, and values that nothing with an effect depends on.

import { skipCopies } from "../ssa/copies.ts";
import type { Func, Value } from "../ssa/ir.ts";
import { hasTrait, Trait } from "../ssa/ops.ts";

export function removeDeadCode(fn: Func): void {
  const live = new Uint8Array(fn.valueCount);
  const pending: Value[] = [];
  const keep = (values: Value[]): void => {
    skipCopies(values);
    for (const value of values) {
      if (live[value.id] === 1) continue;
      live[value.id] = 1;
      pending.push(value);
    }
  };
  for (const block of fn.blocks) {
    keep(block.controls);
    for (const value of block.values) {
      if (!hasTrait(value.op, Trait.Effect) || live[value.id] === 1) continue;
      live[value.id] = 1;
      pending.push(value);
    }
  }
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) keep(value.args);
  for (const { values } of fn.blocks) {
    let kept = 0;
    for (const value of values) if (live[value.id] === 1) values[kept++] = value;
    // Setting the length calls into V8's runtime.
    while (values.length > kept) values.pop();
  }
}

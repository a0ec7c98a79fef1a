// Which memory operations may fault. Under SetPanicOnFault a fault in mapped memory is a panic, after which the program
// goes on and sees what it had stored. Frames, globals and the heap are taken to stay mapped.

import type { DataSymbol } from "../metadata/data.ts";
import type { Func, Value } from "../ssa/ir.ts";
import { Op, sizeOfTy } from "../ssa/ops.ts";
import { helperOf } from "./calls.ts";

const isNewObject = ({ op, args }: Value): boolean =>
  op === Op.Alloc || (op === Op.Result && (helperOf(args[0])?.allocates ?? null) !== null);

/** For an access that stays behind its checks. `root` is the pointer that its address is derived from. */
export function mayFault(root: Value): boolean {
  const { op } = root;
  return op !== Op.Slot && op !== Op.Addr && op !== Op.Context && op !== Op.GetG && !isNewObject(root);
}

/** Whether the load may run ahead of its checks. A constant index can put its bytes anywhere outside their object. */
export function isAlwaysReadable(fn: Func, load: Value, data: (symbol: string) => DataSymbol | null): boolean {
  const [base] = load.args;
  const fits = (start: number, size = 0) => start >= 0 && start + sizeOfTy(load.type) <= size;
  if (base.op === Op.Slot) return fits(load.aux, fn.slots[base.aux].size);
  if (base.op === Op.Addr) {
    // Whether another package's variable has been compiled varies with the cache.
    const constant = data(base.symbol);
    return fits(base.aux + load.aux, constant?.readOnly ? constant.size : fn.globalSizes.get(base.symbol));
  }
  // No index is folded into the offset of a capture.
  return base.op === Op.Context;
}

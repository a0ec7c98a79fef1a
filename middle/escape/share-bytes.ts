// `[]byte(s)` needs no copy when the slice neither escapes nor is written to. The string's bytes then live long enough:
// if they are in a slot that a loop uses again, the conversion is in that loop, and to outlive an iteration is to escape.

import { operationOf } from "../analysis/calls.ts";
import type { Block, Func, Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";

/** A converted string is never nil, though the empty string's pointer may be. */
function neverNil(fn: Func, block: Block, { pos }: Value, bytes: Value): Value {
  if (bytes.op === Op.Addr) return bytes;
  const isNil = fn.append(block, Op.Eq, Ty.I8, [bytes, fn.append(block, Op.Const, Ty.Ptr, [], pos, 0, 0n)], pos);
  const empty = fn.append(block, Op.Addr, Ty.Ptr, [], pos, 0, "runtime.zerobase");
  return fn.append(block, Op.Select, Ty.Ptr, [isNil, empty, bytes], pos);
}

/** Removes the conversions whose buffers are only read, and gives those buffers, which nothing uses any more. */
export function shareBytes(fn: Func, onlyRead: ReadonlySet<Value>): ReadonlySet<Value> {
  const unused = new Set<Value>();
  const isNeedless = (call: Value) =>
    call.op === Op.Call && onlyRead.has(call.args[0]) && operationOf(call) === "string to bytes";
  for (const block of fn.blocks) {
    const { values } = block;
    if (onlyRead.size === 0 || !values.some(isNeedless)) continue;
    block.values = [];
    for (const value of values) {
      if (isNeedless(value)) {
        unused.add(value.args[0]);
        continue;
      }
      if (value.op === Op.Result && isNeedless(value.args[0])) {
        const [, bytes, length] = value.args[0].args;
        value.become(Op.Copy, [value.aux === 0 ? neverNil(fn, block, value, bytes) : length]);
      }
      block.values.push(value);
    }
  }
  return unused;
}

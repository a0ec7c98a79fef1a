// Pointers that pass through a uintptr, in the ways that package unsafe allows. Escape analysis and alias analysis
// follow only pointers, so each such way is turned back into operations on them.

import type { Type } from "../../frontend/types/model.ts";
import type { Value } from "../ssa/ir.ts";
import { hasTrait, Op, Trait, Ty } from "../ssa/ops.ts";
import type { Builder } from "./builder.ts";

/** The first field of these types, `Data`, is a pointer in all but its type. */
export const isReflectHeader = (type: Type): boolean =>
  type.kind === "named" &&
  type.obj.pkg?.path === "reflect" &&
  (type.obj.name === "SliceHeader" || type.obj.name === "StringHeader");

/** The pointers that an integer was computed from. Variables are still in memory, so this sees one expression. */
function pointersIn(integer: Value): Value[] {
  const parts = new Set([integer]);
  for (const { op, args } of parts) {
    if (op === Op.PtrToInt || !hasTrait(op, Trait.Pure)) continue;
    for (const arg of args) if (arg.type === Ty.I64) parts.add(arg);
  }
  return [...parts].filter(({ op }) => op === Op.PtrToInt);
}

const clearsLowBits = (mask: Value): boolean => mask.op === Op.Not || (mask.op === Op.Const && mask.bits < 0n);

/** Whether the integer is the address with offsets added or taken away, or rounded. */
function derivesFrom(integer: Value, address: Value): boolean {
  const terms = new Set([integer]);
  for (const { op, args } of terms) {
    if (op === Op.Add || op === Op.Sub || (op === Op.And && clearsLowBits(args[1]))) terms.add(args[0]);
    if (op === Op.Add) terms.add(args[1]);
  }
  return terms.has(address);
}

/** For an integer that is out of the analyses' sight from here on: the objects that it may point into go to the heap. */
export function releaseAddress(b: Builder, integer: Value): void {
  for (const { args } of pointersIn(integer)) b.emit(Op.Leak, Ty.Void, [args[0]], 0);
}

export function integerToPointer(b: Builder, integer: Value): Value {
  const addresses = pointersIn(integer);
  const [base] = addresses;
  if (addresses.length === 1 && derivesFrom(integer, base)) {
    if (integer === base) return base.args[0];
    const offset = integer.op === Op.Add && integer.args[0] === base ? integer.args[1] : b.op(Op.Sub, integer, base);
    return b.op(Op.AddPtr, base.args[0], offset);
  }
  // Of several pointers, any may be the one whose object is meant.
  releaseAddress(b, integer);
  const pointer = b.emit(Op.IntToPtr, Ty.Ptr, [integer]);
  for (const { args } of addresses) b.emit(Op.KeepAlive, Ty.Void, [args[0]]);
  return pointer;
}

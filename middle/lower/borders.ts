// Where a program could store a pointer out of the barrier's sight: through an address whose type it has changed with
// package unsafe, and in C. The standard library never does, since it keeps to gc's rules.

import { builtinName, type CallExpr, type Expr, unparen } from "../../frontend/syntax/ast.ts";
import { under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { elemOf, isPlainSlice, isPointer, isString } from "../metadata/kinds.ts";
import { reachesOf } from "../metadata/reach.ts";
import { shapeOf } from "../metadata/shape.ts";
import { FuncFlag, type Value } from "../ssa/ir.ts";
import { hidesPointers, Op, Ty } from "../ssa/ops.ts";
import type { Builder, Operand } from "./builder.ts";
import type { Frame } from "./frame.ts";

const isTrusted = (f: Frame): boolean => (f.declaration.flags & FuncFlag.Standard) !== 0;

/** Whether its first word is known to point at no pointers. */
function startsPlainly(named: Type): boolean {
  const type = under(named);
  if (type.kind === "struct") return type.fields.length > 0 && startsPlainly(type.fields[0].type);
  return isString(type) || isPlainSlice(type);
}

/** The `x` of `unsafe.Pointer(x)`, if that is a pointer. */
function typedSource(f: Frame, expr: Expr): Expr | null {
  const call = unparen(expr);
  if (call.kind !== "Call" || !call.fun.isType) return null;
  return isPointer(f.typeOf(call.args[0])) ? unparen(call.args[0]) : null;
}

const isFieldAddress = (expr: Expr | null): boolean => expr?.kind === "Unary" && unparen(expr.x).kind === "Selector";

/** Whether `to` has anything else in a word where `from` has a pointer. */
function disagree(from: Type, to: Type): boolean {
  const [known, seen] = [shapeOf(from).layout, shapeOf(to).layout];
  return known.pointers.some((word) => 8 * word < seen.size && !seen.pointers.includes(word % (seen.stride / 8)));
}

/** For `(*T)(p)`, where p is an `unsafe.Pointer` with the given value. */
export function viewAs(f: Frame, conversion: CallExpr, address: Value): Value {
  if (isTrusted(f)) return address;
  const to = elemOf(f.typeOf(conversion));
  const source = typedSource(f, conversion.args[0]);
  const from = source && elemOf(f.typeOf(source));
  const fits = from !== null && (shapeOf(to).size <= shapeOf(from).size || !isFieldAddress(source));
  const viewed = fits && !shapeOf(from).hasPointers ? address : view(f.b, address, from, to);
  if (from !== null && isPlainSlice(from) !== isPlainSlice(to) && !(startsPlainly(from) && startsPlainly(to)))
    f.b.recastSlices.add(address).add(viewed);
  return viewed;
}

function view(b: Builder, address: Value, from: Type | null, to: Type): Value {
  const { size, layout, hasPointers } = shapeOf(to);
  // Unoptimised code keeps a view in a variable's memory, where no later pass can follow it.
  const isKept = (b.fn.flags & FuncFlag.Unoptimised) !== 0;
  const hides = isKept || !hasPointers || (from !== null && disagree(from, to));
  const isAllPointers = 8 * layout.pointers.length === layout.stride;
  if (isAllPointers || (!hides && (isString(to) || under(to).kind === "slice"))) return address;
  return b.emit(Op.View, Ty.Ptr, [address, b.int(size)], hides ? hidesPointers : 0);
}

/** For `unsafe.Slice(p, length)`, which may reach beyond what p's type says. */
export function viewAsSlice(f: Frame, call: CallExpr, address: Value, length: Value): Value {
  const { b } = f;
  const { size, hasPointers } = shapeOf(elemOf(f.typeOf(call)));
  const given = unparen(call.args[0]);
  const isSettled = given.kind === "Call" ? given.fun.isType || givesElements(given) : isElementAddress(given);
  if (isTrusted(f) || hasPointers || (isSettled && address.op !== Op.View)) return address;
  return b.emit(Op.View, Ty.Ptr, [address, b.scale(length, size)], hidesPointers);
}

const givesElements = (call: CallExpr): boolean => ["SliceData", "StringData"].includes(builtinName(call) ?? "");
const isElementAddress = (expr: Expr): boolean => expr.kind === "Unary" && unparen(expr.x).kind === "Index";

/** After a call of C with these arguments. They all stay alive until then, since any may be what C has stored. */
export function markReaches(b: Builder, args: readonly Operand[]): void {
  const reaches = args.flatMap((arg) => reachesOf(arg.type, false).map((reach) => ({ arg, ...reach })));
  for (const { arg, offset, bytes } of reaches) {
    const { base } = b.spill(arg);
    b.callScalars(Op.CallC, "fv_mark_reach", [b.read(Ty.Ptr, base, offset), b.int(bytes)], []);
  }
  for (const { parts } of reaches.length === 0 ? [] : args)
    for (const part of parts) if (part.type === Ty.Ptr) b.emit(Op.KeepAlive, Ty.Void, [part]);
}

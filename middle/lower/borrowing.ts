// Where `string(bytes)` needs no copy: the string is used at once, with no call in between, and is not kept.

import { type CallExpr, type Expr, type IndexExpr, unparen } from "../../frontend/syntax/ast.ts";
import { under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { isArray, isByteSlice, isString, underAs } from "../metadata/kinds.ts";
import type { Operand } from "./builder.ts";
import { membersOf } from "./composite.ts";
import { readValue, staticFunction } from "./expr.ts";
import type { Frame } from "./frame.ts";

/** Lets the expression share the bytes that it converts, if it is such a conversion. */
export function borrow(f: Frame, expr: Expr): boolean {
  const call = unparen(expr);
  if (call.kind !== "Call" || !call.fun.isType || call.value !== null || f.hoisted.has(expr)) return false;
  if (!isString(f.typeOf(call)) || !isByteSlice(f.typeOf(call.args[0]))) return false;
  f.borrowers.add(call);
  return true;
}

export function transientValue(f: Frame, expr: Expr): Operand {
  borrow(f, expr);
  return readValue(f, expr);
}

function borrowWithin(f: Frame, expr: Expr, type: Type): boolean {
  if (isString(type)) return borrow(f, expr);
  const lit = unparen(expr);
  if (lit.kind !== "CompositeLit" || (under(type).kind !== "struct" && !isArray(type))) return false;
  return membersOf(lit, type).filter((member) => borrowWithin(f, member.value, member.type)).length > 0;
}

/** For a lookup, the conversion may also be part of a struct or an array. Reports whether there is one. */
export function borrowKey(f: Frame, { x, indices: [key] }: IndexExpr): boolean {
  return borrowWithin(f, key, underAs(f.typeOf(x), "map").key);
}

/** `unique.Make` copies a string if it keeps it. */
export function borrowArgument(f: Frame, { fun, args }: CallExpr): void {
  const isConversion = args.length === 1 && args[0].kind === "Call" && args[0].fun.isType;
  if (isConversion && staticFunction(f, fun)?.symbol === "unique.Make[string]") borrow(f, args[0]);
}

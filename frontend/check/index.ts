// Index and slice expressions.

import { toInt } from "../constant/index.ts";
import type { Expr, IndexExpr, SliceExpr } from "../syntax/ast.ts";
import { byteType, Class, defaultType, intType, isUntyped, stringType } from "../types/basic.ts";
import { sliceOf } from "../types/construct.ts";
import { identical } from "../types/identical.ts";
import { BasicKind, type Type } from "../types/model.ts";
import {
  allBasic,
  coreType,
  everyType,
  isBasic,
  isInvalid,
  isSliceOf,
  specificTypes,
  under,
} from "../types/predicates.ts";
import { assignExpr } from "./assign.ts";
import { anyExpr, asValue, typeOperand, useAll, value } from "./expr.ts";
import { instantiateFunction, instantiateType } from "./instantiate.ts";
import { invalid, Mode, Operand, plainValue } from "./operand.ts";
import { type Scope, say } from "./scope.ts";
import { adopt, misfit, settle } from "./untyped.ts";

interface Indexable {
  readonly elem: Type;
  readonly mode: Mode;
  readonly key: Type | null;
  readonly length: number | null;
}

function indexable(type: Type, x: Operand): Indexable | null {
  const underlying = under(type);
  const target = underlying.kind === "pointer" ? under(underlying.elem) : underlying;
  if (target.kind === "array") {
    const addressable = target !== underlying || x.mode === Mode.Variable;
    return { elem: target.elem, mode: addressable ? Mode.Variable : Mode.Value, key: null, length: target.length };
  }
  if (underlying.kind === "slice") return { elem: underlying.elem, mode: Mode.Variable, key: null, length: null };
  if (underlying.kind === "map")
    return { elem: underlying.elem, mode: Mode.MapIndex, key: underlying.key, length: null };
  if (!isBasic(underlying, Class.String)) return null;
  return {
    elem: byteType,
    mode: Mode.Value,
    key: null,
    length: x.value?.kind === "string" ? x.value.value.length : null,
  };
}

/** What all the types of a type parameter have in common. */
function joinIndexable(a: Indexable | null, b: Indexable | null): Indexable | null {
  if (a === null || b === null || !identical(a.elem, b.elem)) return null;
  if (a.key === null ? b.key !== null : b.key === null || !identical(a.key, b.key)) return null;
  const length = a.length === null || b.length === null ? (a.length ?? b.length) : Math.min(a.length, b.length);
  return { ...a, mode: a.mode === b.mode ? a.mode : Mode.Value, length };
}

export function checkIndex(c: Scope, expr: IndexExpr): Operand {
  const raw = anyExpr(c, expr.x);
  if (raw.mode === Mode.Type) return typeOperand(expr, instantiateType(c, expr));
  if (raw.isGenericFunction && raw.typeArgs === null) return instantiateFunction(c, expr, raw);
  const x = asValue(c, raw, null);
  const members = x.type.kind === "typeParam" ? specificTypes(x.type) : [x.type];
  const found = members.length === 0 ? null : members.map((type) => indexable(type, x)).reduce(joinIndexable);
  if (found === null) {
    useAll(c, expr.indices);
    return isInvalid(x.type) ? invalid(expr) : c.fail(expr, say`invalid operation: cannot index ${x}`, expr.pos);
  }
  if (expr.indices.length > 1) c.error(expr.indices[1], "invalid operation: more than one index");
  settle(c, expr.x, defaultType(x.type));
  if (found.key === null) checkIndexValue(c, expr.indices[0], found.length);
  else assignExpr(c, expr.indices[0], found.key, "map index");
  return isInvalid(found.elem) ? invalid(expr) : new Operand(found.mode, expr, found.elem);
}

/** Checks an index or size, which must be below `limit` if constant. Gives the constant, else null. */
export function checkIndexValue(c: Scope, expr: Expr, limit: number | null, noun = "index"): bigint | null {
  return requireIndex(c, value(c, expr), limit, noun);
}

export function requireIndex(c: Scope, raw: Operand, limit: number | null, noun: string): bigint | null {
  const x = requireInteger(c, raw, noun);
  const index = x.value === null ? null : toInt(x.value);
  if (index === null) return null;
  if (index < 0n) c.error(x, say`invalid argument: ${noun} ${x} must not be negative`);
  else if (index >= 1n << 63n) c.error(x, say`invalid argument: ${noun} ${x} overflows int`);
  else if (limit !== null && index >= limit) c.error(x, `invalid argument: index ${index} out of bounds [0:${limit}]`);
  else return index;
  return null;
}

export function requireInteger(c: Scope, raw: Operand, noun: string): Operand {
  const x = adopt(c, raw, intType);
  if (x === null) return c.fail(raw, say`cannot convert ${raw} to type int${misfit(raw, intType)}`);
  if (isInvalid(x.type) || allBasic(x.type, Class.Integer)) return x;
  return c.fail(x, say`invalid argument: ${noun} ${x} must be integer`);
}

/** A string, or a type parameter for strings and byte slices. */
export function isByteString(type: Type): boolean {
  return everyType(type, (member) => isBasic(member, Class.String) || isSliceOf(member, BasicKind.Uint8));
}

export function checkSlice(c: Scope, expr: SliceExpr): Operand {
  const x = value(c, expr.x);
  const bounds = [expr.low, expr.high, expr.max];
  const refuse = (why: string) => {
    useAll(c, bounds);
    return isInvalid(x.type) ? invalid(expr) : c.fail(x, say`invalid operation: cannot slice ${x}${why}`);
  };
  const core = coreType(x.type) ?? (isByteString(x.type) ? stringType : null);
  const array = core?.kind === "pointer" ? under(core.elem) : core;
  let type = x.type;
  let length: number | null = null;
  if (array?.kind === "array") {
    if (array === core && x.mode !== Mode.Variable) return refuse(" (value not addressable)");
    type = sliceOf(array.elem);
    length = array.length;
  } else if (core !== null && isBasic(core, Class.String)) {
    if (expr.max !== null) return refuse(" (3-index slice of string)");
    if (x.value?.kind === "string") length = x.value.value.length;
    if (isUntyped(type)) type = stringType;
    settle(c, expr.x, type);
  } else if (core?.kind !== "slice") {
    return refuse("");
  }
  let previous = 0n;
  for (const bound of bounds) {
    const index = bound === null ? null : checkIndexValue(c, bound, length === null ? null : length + 1);
    if (bound === null || index === null) continue;
    if (index < previous) c.error(bound, `invalid slice indices: ${index} < ${previous}`);
    else previous = index;
  }
  return plainValue(expr, type);
}

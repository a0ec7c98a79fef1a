// Assignability and convertibility between typed values. Constants and untyped values have rules of their own, in
// the checker.

import { Class, invalidType } from "./basic.ts";
import { identical, identicalIgnoringTags } from "./identical.ts";
import { hasInvalidEmbedding, implementsInterface } from "./implements.ts";
import { BasicKind, type Type } from "./model.ts";
import { asInterface, everyType, hasBasicKind, isBasic, isInvalid, isNamed, isSliceOf, under } from "./predicates.ts";

export function isAssignable(from: Type, to: Type): boolean {
  if (identical(from, to) || isInvalid(from) || to === invalidType) return true;
  // An interface that embeds an invalid one is not known in full.
  if (
    isInvalid(to) &&
    asInterface(from)
      ?.embedded.flat()
      .some(({ type }) => isInvalid(type))
  )
    return true;
  const iface = asInterface(to);
  if (iface !== null) {
    if (from.kind === "pointer" && isInvalid(from.elem)) return true;
    return implementsInterface(from, iface) || hasInvalidEmbedding(from);
  }
  if (isNamed(from) && isNamed(to)) return false;
  if (to.kind === "typeParam") return everyType(to, (member) => isAssignable(from, member));
  if (from.kind === "typeParam") return everyType(from, (member) => isAssignable(member, to));
  const source = under(from);
  const target = under(to);
  if (source.kind === "chan" && target.kind === "chan" && source.dir === "both") {
    return identical(source.elem, target.elem);
  }
  return identical(source, target);
}

function isBytesOrRunes(type: Type): boolean {
  return isSliceOf(type, BasicKind.Uint8) || isSliceOf(type, BasicKind.Int32);
}

function isAddress(type: Type): boolean {
  return under(type).kind === "pointer" || hasBasicKind(type, BasicKind.Uintptr);
}

function sameUnderlying(a: Type, b: Type): boolean {
  if (a.kind === "typeParam" || b.kind === "typeParam") return a === b;
  return identicalIgnoringTags(under(a), under(b));
}

/** `minor` is the language version, as slices convert to array pointers from Go 1.17 and to arrays from Go 1.20. */
export function isConvertible(from: Type, to: Type, minor: number): boolean {
  if (isAssignable(from, to)) return true;
  if (from.kind === "typeParam") return everyType(from, (member) => isConvertible(member, to, minor));
  if (to.kind === "typeParam") return everyType(to, (member) => isConvertible(from, member, minor));
  if (sameUnderlying(from, to)) return true;
  if (from.kind === "pointer" && to.kind === "pointer") return sameUnderlying(from.elem, to.elem);
  if (isBasic(from, Class.Integer | Class.Float) && isBasic(to, Class.Integer | Class.Float)) return true;
  if (isBasic(from, Class.Complex)) return isBasic(to, Class.Complex);
  if (isBasic(to, Class.String)) return isBasic(from, Class.Integer) || isBytesOrRunes(from);
  if (isBasic(from, Class.String)) return isBytesOrRunes(to);
  if (hasBasicKind(to, BasicKind.UnsafePointer)) return isAddress(from);
  if (hasBasicKind(from, BasicKind.UnsafePointer)) return isAddress(to);
  const source = under(from);
  const target = under(to);
  if (source.kind !== "slice" || minor < (target.kind === "pointer" ? 17 : 20)) return false;
  const array = target.kind === "pointer" ? under(target.elem) : target;
  return array.kind === "array" && identical(source.elem, array.elem);
}

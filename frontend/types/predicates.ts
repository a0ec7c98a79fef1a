// Questions about one type. A type parameter has a property when every type in its set has it.

import { basicHas, type Class, invalidType } from "./basic.ts";
import { identical } from "./identical.ts";
import { BasicKind, type InterfaceType, type Type, type TypeParam, type UnderlyingType } from "./model.ts";

/** A type parameter gives the interface of its constraint. */
export function under(type: Type): UnderlyingType {
  switch (type.kind) {
    case "named":
      return type.underlying;
    case "typeParam":
      return under(type.constraint);
    case "tuple":
      return invalidType;
    default:
      return type;
  }
}

export function isInvalid(type: Type): boolean {
  return type === invalidType || (type.kind === "named" && type.underlying === invalidType);
}

/** Null for a type parameter. */
export function asInterface(type: Type): InterfaceType | null {
  const underlying = type.kind === "named" ? type.underlying : type;
  return underlying.kind === "interface" ? underlying : null;
}

/** The specific types that a type parameter allows. Empty if its constraint names none. */
export function specificTypes(param: TypeParam): readonly Type[] {
  return asInterface(param.constraint)?.terms?.map((term) => term.type) ?? [];
}

/** Tests `type`, or each specific type of a type parameter, of which there must be some. */
export function everyType(type: Type, test: (type: Type) => boolean): boolean {
  if (type.kind !== "typeParam") return test(type);
  const types = specificTypes(type);
  return types.length > 0 && types.every(test);
}

export function everyUnderlying(type: Type, test: (type: UnderlyingType) => boolean): boolean {
  return everyType(type, (member) => test(under(member)));
}

/** Never true of a type parameter. */
export function isBasic(type: Type, wanted: Class): boolean {
  const underlying = type.kind === "named" ? type.underlying : type;
  return underlying.kind === "basic" && basicHas(underlying, wanted);
}

export function allBasic(type: Type, wanted: Class): boolean {
  return type.kind === "typeParam" ? everyType(type, (member) => isBasic(member, wanted)) : isBasic(type, wanted);
}

export function hasBasicKind(type: Type, kind: BasicKind): boolean {
  const underlying = type.kind === "named" ? type.underlying : type;
  return underlying.kind === "basic" && underlying.basic === kind;
}

export function isSliceOf(type: Type, kind: BasicKind): boolean {
  const underlying = under(type);
  return underlying.kind === "slice" && hasBasicKind(underlying.elem, kind);
}

/**
 * The one underlying type of all types in the set of `type`, or null. Channels that differ only in direction give
 * the most restricted one.
 */
export function coreType(type: Type): UnderlyingType | null {
  if (type.kind !== "typeParam") return under(type);
  let core: UnderlyingType | null = null;
  for (const member of specificTypes(type)) {
    const next = under(member);
    if (core === null) core = next;
    else if (core.kind === "chan" && next.kind === "chan" && identical(core.elem, next.elem)) {
      if (core.dir === "both") core = next;
      else if (next.dir !== "both" && next.dir !== core.dir) return null;
    } else if (!identical(core, next)) return null;
  }
  return core;
}

/** Predeclared types, defined types and type parameters. */
export function isNamed(type: Type): boolean {
  return type.kind === "basic" || type.kind === "named" || type.kind === "typeParam";
}

export function hasNil(type: Type): boolean {
  if (type.kind === "typeParam") return everyType(type, hasNil);
  const underlying = under(type);
  if (underlying.kind === "basic") return underlying.basic === BasicKind.UnsafePointer;
  return underlying.kind !== "struct" && underlying.kind !== "array";
}

export function isComparable(type: Type): boolean {
  return comparable(type, true, null);
}

/** Comparable, and without an interface anywhere that could make the comparison panic. */
export function isStrictlyComparable(type: Type): boolean {
  return comparable(type, false, null);
}

function comparable(type: Type, interfaces: boolean, visited: Set<Type> | null): boolean {
  const underlying = under(type);
  switch (underlying.kind) {
    case "basic":
      return underlying.basic !== BasicKind.UntypedNil;
    case "pointer":
    case "chan":
      return true;
    case "slice":
    case "map":
    case "func":
      return false;
    case "interface":
      if (underlying.comparable || (interfaces && type.kind !== "typeParam")) return true;
  }
  const seen = visited ?? new Set();
  if (seen.has(underlying)) return true;
  seen.add(underlying);
  switch (underlying.kind) {
    case "array":
      return comparable(underlying.elem, interfaces, seen);
    case "struct":
      return underlying.fields.every((field) => comparable(field.type, interfaces, seen));
    case "interface":
      if (underlying.terms === null || underlying.terms.length === 0) return false;
      return underlying.terms.every((term) => comparable(term.type, false, seen));
  }
}

/** Calls `visit` with the types that `type` is written in terms of. For a defined type those are its arguments. */
export function forEachComponent(type: Type, visit: (component: Type) => void): void {
  switch (type.kind) {
    case "basic":
    case "typeParam":
      return;
    case "named":
      for (const arg of type.outerTypeArgs) visit(arg);
      for (const arg of type.typeArgs) visit(arg);
      return;
    case "tuple":
      for (const member of type.types) visit(member);
      return;
    case "struct":
      for (const field of type.fields) visit(field.type);
      return;
    case "func":
      for (const param of type.params) visit(param.type);
      for (const result of type.results) visit(result.type);
      return;
    case "interface":
      for (const method of type.declaredMethods) visit(method.type);
      for (const term of type.embedded.flat()) visit(term.type);
      return;
    case "map":
      visit(type.key);
      visit(type.elem);
      return;
    default:
      visit(type.elem);
  }
}

/** The type parameters that occur in `type`, added to `found`. */
export function typeParamsIn(type: Type, found = new Set<TypeParam>()): Set<TypeParam> {
  if (type.kind === "typeParam") found.add(type);
  else forEachComponent(type, (component) => typeParamsIn(component, found));
  return found;
}

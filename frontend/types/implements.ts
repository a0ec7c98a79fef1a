// Whether a type implements an interface or satisfies a constraint, and if not, why.

import { identical } from "./identical.ts";
import { lookupMember, needsAddress, reachableMembers } from "./lookup.ts";
import type { InterfaceType, Type } from "./model.ts";
import type { FuncObj, Package } from "./objects.ts";
import { asInterface, isComparable, isInvalid, isStrictlyComparable, under } from "./predicates.ts";
import { signatureString, termsString, typeString } from "./print.ts";
import { termHas, termsInclude } from "./terms.ts";

type Equivalence = (a: Type, b: Type) => boolean;

/** The first method of `iface` that is not in the method set of `type`. */
export function missingMethod(type: Type, iface: InterfaceType, equivalent: Equivalence = identical): FuncObj | null {
  for (const method of iface.methods) {
    const member = lookupMember(type, method.pkg, method.name);
    if (member === null || member === "ambiguous" || member.obj.kind !== "func") return method;
    if (needsAddress(member) || member.obj.ownTypeParams > 0 || !equivalent(member.obj.type, method.type))
      return method;
  }
  return null;
}

/** Whether an embedded field had an error, and so might have supplied any member. */
export function hasInvalidEmbedding(type: Type): boolean {
  const isBroken = (field: Type) => isInvalid(field.kind === "pointer" ? field.elem : field);
  return reachableMembers(type).some((member) => member.kind === "var" && member.embedded && isBroken(member.type));
}

/** Says in parentheses why `type` lacks `method`. */
export function explainMissingMethod(type: Type, method: FuncObj, from: Package | null): string {
  const { name } = method;
  const shown = typeString(type, from);
  if (type.kind === "pointer" && under(type.elem).kind === "interface") {
    const target = type.elem.kind === "typeParam" ? "type parameter" : "interface";
    return `(type ${shown} is pointer to ${target}, not ${target})`;
  }
  const member = lookupMember(type, method.pkg, name);
  if (member === "ambiguous") return `(ambiguous selector ${shown}.${name})`;
  const compare = (have: FuncObj) =>
    `\n\t\thave ${have.name}${signatureString(have.type, from)}\n\t\twant ${name}${signatureString(method.type, from)}`;
  if (member === null) {
    const similar = reachableMembers(type).find((other) => other.name.toLowerCase() === name.toLowerCase());
    if (similar?.kind !== "func") return `(missing method ${name})`;
    return similar.name === name ? `(unexported method ${name})` : `(missing method ${name})${compare(similar)}`;
  }
  if (member.obj.kind !== "func") return `(${shown}.${name} is a field, not a method)`;
  if (needsAddress(member)) return `(method ${name} has pointer receiver)`;
  return `(wrong type for method ${name})${compare(member.obj)}`;
}

export function implementsInterface(type: Type, iface: InterfaceType): boolean {
  return missingMethod(type, iface) === null;
}

/**
 * Null if `type` satisfies the constraint, else the reason as it follows "T does not satisfy C".
 * Before Go 1.20 only `strictly` comparable types satisfy `comparable`.
 */
export function whyUnsatisfied(type: Type, constraint: Type, from: Package | null, strictly: boolean): string | null {
  const iface = asInterface(constraint);
  if (iface === null || isInvalid(type) || (type.kind === "pointer" && isInvalid(type.elem))) return null;
  const underlying = under(type);
  if (underlying.kind === "interface" && underlying.terms?.length === 0) return null;
  if (iface.terms?.length === 0) return " (empty type set)";
  const missing = missingMethod(type, iface);
  if (missing !== null) return ` ${explainMissingMethod(type, missing, from)}`;
  if (iface.comparable && !isComparable(type)) return "";
  if (iface.comparable && strictly && !isStrictlyComparable(type)) return " (requires go1.20 or later)";
  if (iface.terms === null) return null;
  if (underlying.kind === "interface" && termsInclude(iface.terms, underlying.terms)) return null;
  if (iface.terms.some((term) => termHas(term, type))) return null;
  const near = iface.terms.find((term) => identical(term.type, underlying));
  if (near !== undefined)
    return ` (possibly missing ~ for ${typeString(near.type, from)} in ${typeString(constraint, from)})`;
  return ` (${typeString(type, from)} missing in ${termsString(iface.terms, from)})`;
}

// Type identity, as the specification defines it.

import type { InterfaceType, Type } from "./model.ts";
import { hasName } from "./names.ts";
import type { VarObj } from "./objects.ts";
import { sameTerms } from "./terms.ts";

/** The pairs of interfaces being compared. Only through an interface can a type literal reach itself. */
interface Assumption {
  readonly a: InterfaceType;
  readonly b: InterfaceType;
  readonly outer: Assumption | null;
}

export function identical(a: Type, b: Type): boolean {
  return a === b || same(a, b, true, null);
}

/** Identity as conversions see it. */
export function identicalIgnoringTags(a: Type, b: Type): boolean {
  return same(a, b, false, null);
}

function same(a: Type, b: Type, tags: boolean, assumed: Assumption | null): boolean {
  if (a === b) return true;
  switch (a.kind) {
    case "basic":
      return b.kind === "basic" && a.basic === b.basic;
    case "named":
      return (
        b.kind === "named" &&
        a.origin === b.origin &&
        a.width === b.width &&
        sameTypes(a.typeArgs, b.typeArgs, assumed) &&
        sameTypes(a.outerTypeArgs, b.outerTypeArgs, assumed)
      );
    case "pointer":
      return b.kind === "pointer" && same(a.elem, b.elem, tags, assumed);
    case "slice":
      return b.kind === "slice" && same(a.elem, b.elem, tags, assumed);
    case "array":
      return b.kind === "array" && a.length === b.length && same(a.elem, b.elem, tags, assumed);
    case "map":
      return b.kind === "map" && same(a.key, b.key, tags, assumed) && same(a.elem, b.elem, tags, assumed);
    case "chan":
      return b.kind === "chan" && a.dir === b.dir && same(a.elem, b.elem, tags, assumed);
    case "struct":
      return (
        b.kind === "struct" &&
        sameVariableTypes(a.fields, b.fields, tags, assumed) &&
        a.fields.every((field, i) => sameFieldName(field, b.fields[i]) && (!tags || field.tag === b.fields[i].tag))
      );
    case "func":
      return (
        b.kind === "func" &&
        a.variadic === b.variadic &&
        sameVariableTypes(a.params, b.params, tags, assumed) &&
        sameVariableTypes(a.results, b.results, tags, assumed)
      );
    case "interface":
      return b.kind === "interface" && sameInterface(a, b, tags, assumed);
    case "tuple":
      return b.kind === "tuple" && sameTypes(a.types, b.types, assumed);
    case "typeParam":
      return false;
  }
}

export function sameFieldName(a: VarObj, b: VarObj): boolean {
  return a.embedded === b.embedded && hasName(a, b.pkg, b.name);
}

function sameTypes(a: readonly Type[], b: readonly Type[], assumed: Assumption | null): boolean {
  return a.length === b.length && a.every((type, i) => same(type, b[i], true, assumed));
}

function sameVariableTypes(
  a: readonly VarObj[],
  b: readonly VarObj[],
  tags: boolean,
  assumed: Assumption | null,
): boolean {
  return a.length === b.length && a.every((variable, i) => same(variable.type, b[i].type, tags, assumed));
}

function sameInterface(a: InterfaceType, b: InterfaceType, tags: boolean, assumed: Assumption | null): boolean {
  if (a.methods.length !== b.methods.length || a.comparable !== b.comparable) return false;
  for (let pair = assumed; pair !== null; pair = pair.outer) {
    if (pair.a === a && pair.b === b) return true;
  }
  const inner = { a, b, outer: assumed };
  return (
    sameTerms(a.terms, b.terms) &&
    a.methods.every((method, i) => {
      const other = b.methods[i];
      return hasName(method, other.pkg, other.name) && same(method.type, other.type, tags, inner);
    })
  );
}

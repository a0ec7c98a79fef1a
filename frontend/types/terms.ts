// Sets of types as unions of disjoint terms. Two terms are either disjoint, or one includes the other.

import { identical } from "./identical.ts";
import type { Term, Type } from "./model.ts";
import { under } from "./predicates.ts";

/** Null is the set of all types. */
export type Terms = readonly Term[] | null;

export function termHas(term: Term, type: Type): boolean {
  return identical(term.type, term.tilde ? under(type) : type);
}

export function termIncludes(outer: Term, inner: Term): boolean {
  return (outer.tilde || !inner.tilde) && termHas(outer, inner.type);
}

export function termsInclude(outer: Terms, inner: Terms): boolean {
  if (outer === null) return true;
  return inner?.every((term) => outer.some((candidate) => termIncludes(candidate, term))) ?? false;
}

export function sameTerms(a: Terms, b: Terms): boolean {
  return termsInclude(a, b) && termsInclude(b, a);
}

export function uniteTerms(a: Terms, b: Terms): Terms {
  if (a === null || b === null) return null;
  const added = b.filter((term) => !a.some((old) => termIncludes(old, term)));
  return [...a.filter((old) => !added.some((term) => termIncludes(term, old))), ...added];
}

export function intersectTerms(a: Terms, b: Terms): Terms {
  if (a === null || b === null) return a ?? b;
  return a.flatMap((x) => b.flatMap((y) => (termIncludes(x, y) ? [y] : termIncludes(y, x) ? [x] : [])));
}

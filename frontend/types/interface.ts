// Interfaces and their type sets. A set is worked out when first read, as the embedded types may be declared later.

import { invalidType } from "./basic.ts";
import { none } from "./entities.ts";
import type { InterfaceType, Term } from "./model.ts";
import { compareNames, nameKey } from "./names.ts";
import type { FuncObj } from "./objects.ts";
import { isInvalid, isStrictlyComparable } from "./predicates.ts";
import { intersectTerms, type Terms, uniteTerms } from "./terms.ts";

interface TypeSet {
  readonly methods: readonly FuncObj[];
  readonly terms: Terms;
  readonly comparable: boolean;
}

const allTypes: TypeSet = { methods: none, terms: null, comparable: false };

export class Interface implements InterfaceType {
  readonly kind = "interface";
  private set: TypeSet | null = null;

  constructor(
    readonly declaredMethods: readonly FuncObj[],
    readonly embedded: readonly (readonly Term[])[],
    readonly implicit: boolean,
  ) {}

  /** The underlying type of the predeclared `comparable`. */
  static ofComparableTypes(): Interface {
    const type = new Interface(none, none, false);
    type.set = { methods: none, terms: null, comparable: true };
    return type;
  }

  get methods(): readonly FuncObj[] {
    return (this.set ?? this.complete()).methods;
  }

  get terms(): Terms {
    return (this.set ?? this.complete()).terms;
  }

  get comparable(): boolean {
    return (this.set ?? this.complete()).comparable;
  }

  private complete(): TypeSet {
    // An interface that embeds itself is an error reported elsewhere. It sees this set in its own place.
    this.set = allTypes;
    const methods = new Map<string, FuncObj>();
    let terms: Terms = null;
    let comparable = false;
    for (const element of [{ ...allTypes, methods: this.declaredMethods }, ...this.embedded.map(unionSet)]) {
      for (const method of element.methods) {
        const key = nameKey(method);
        if (!methods.has(key)) methods.set(key, method);
      }
      terms = intersectTerms(terms, element.terms);
      comparable ||= element.comparable;
    }
    if (comparable && terms !== null) {
      terms = terms.filter((term) => isStrictlyComparable(term.type));
      comparable = false;
    }
    this.set = { methods: [...methods.values()].sort(compareNames), terms, comparable };
    return this.set;
  }
}

function termSet(term: Term): TypeSet {
  const type = term.type.kind === "named" ? term.type.underlying : term.type;
  if (type.kind === "interface") return type;
  if (type === invalidType || type.kind === "typeParam") return allTypes;
  return { methods: none, terms: [term], comparable: false };
}

function unionSet(union: readonly Term[]): TypeSet {
  const valid = union.filter((term) => !isInvalid(term.type));
  if (union.length === 1 || valid.length === 0) return termSet(union[0]);
  const terms = valid.reduce<Terms>((united, term) => uniteTerms(united, termSet(term).terms), none);
  return { methods: none, terms, comparable: false };
}

/** Whether the interface is described by its methods alone, and so may be the type of a value. */
export function isMethodSet(type: InterfaceType): boolean {
  return type.terms === null && !type.comparable;
}

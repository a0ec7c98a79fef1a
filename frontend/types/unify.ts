// Type unification, after the specification's appendix: solves equations between types for a set of bound type
// parameters.

import { identical, sameFieldName } from "./identical.ts";
import { missingMethod } from "./implements.ts";
import type { InterfaceType, Type, TypeParam } from "./model.ts";
import { hasName } from "./names.ts";
import type { VarObj } from "./objects.ts";
import { asInterface, coreType } from "./predicates.ts";
import { sameTerms } from "./terms.ts";

export const enum Matching {
  Exact,
  /** Loose at every level. */
  Loose,
  /** Loose at the top, exact for element types. */
  Assignable,
}

/** What is known of a type parameter. Parameters that were unified with each other share one. */
interface Solution {
  type: Type | null;
}

/** Recursive constraints can pose equations without end; real ones are nowhere near this deep. */
const maximumDepth = 64;

export class Unifier {
  private readonly solutions = new Map<Type, Solution>();
  private depth = 0;

  /** `byMethods` lets an interface match another type by its methods, as from Go 1.21. */
  constructor(
    params: readonly TypeParam[],
    known: readonly (Type | null)[],
    private readonly byMethods: boolean,
  ) {
    params.forEach((param, i) => {
      this.solutions.set(param, { type: known[i] ?? null });
    });
  }

  isBound(type: Type): type is TypeParam {
    return this.solutions.has(type);
  }

  typeOf(param: TypeParam): Type | null {
    return this.solutions.get(param)?.type ?? null;
  }

  solve(param: TypeParam, type: Type): void {
    const solution = this.solutions.get(param);
    if (solution !== undefined) solution.type = type;
  }

  unify(a: Type, b: Type, matching: Matching): boolean {
    if (a === b) return true;
    if (this.depth === maximumDepth) return false;
    this.depth++;
    const unified = this.unifyDistinct(a, b, matching);
    this.depth--;
    return unified;
  }

  private unifyDistinct(a: Type, b: Type, matching: Matching): boolean {
    const forA = this.solutions.get(a);
    const forB = this.solutions.get(b);
    if (forA !== undefined && forB !== undefined) return this.join(forA, forB, matching);
    if (forA !== undefined) return this.bind(forA, b, matching);
    if (forB !== undefined) return this.bind(forB, a, matching);
    if (a.kind === "typeParam" || b.kind === "typeParam") {
      const iface = asInterface(a) ?? asInterface(b);
      const [param, other] = a.kind === "typeParam" ? [a, b] : [b, a];
      if (iface !== null && this.byMethods && matching !== Matching.Exact) return this.hasMethods(param, iface);
      const core = coreType(param);
      return core !== null && this.unify(core, other, Matching.Assignable);
    }
    if (matching === Matching.Exact) return this.unifyStructure(a, b, matching);
    if (this.byMethods) {
      const interfaceA = asInterface(a);
      const interfaceB = asInterface(b);
      if (interfaceA !== null && interfaceB !== null) return this.unifyInterfaces(interfaceA, interfaceB);
      if (interfaceA !== null) return this.hasMethods(b, interfaceA);
      if (interfaceB !== null) return this.hasMethods(a, interfaceB);
    }
    if (a.kind === "named" && b.kind !== "named") return this.unifyStructure(a.underlying, b, matching);
    if (b.kind === "named" && a.kind !== "named") return this.unifyStructure(a, b.underlying, matching);
    return this.unifyStructure(a, b, matching);
  }

  private join(a: Solution, b: Solution, matching: Matching): boolean {
    if (a === b) return true;
    if (a.type !== null && b.type !== null) return this.unify(a.type, b.type, matching);
    const [kept, dropped] = a.type === null ? [b, a] : [a, b];
    for (const [param, solution] of this.solutions) if (solution === dropped) this.solutions.set(param, kept);
    return true;
  }

  private bind(solution: Solution, type: Type, matching: Matching): boolean {
    const known = solution.type;
    if (known === null) {
      solution.type = type;
      return true;
    }
    if (!this.unify(known, type, matching)) return false;
    // Where interfaces match only loosely, no choice between them would be independent of the arguments' order.
    const knownInterface = asInterface(known);
    const newInterface = asInterface(type);
    if (knownInterface !== null && newInterface !== null) {
      if (known.kind === "named" && type.kind === "named") return identical(known, type);
      if (knownInterface.methods.length !== newInterface.methods.length) return false;
    } else if (knownInterface !== newInterface) return false;
    const moreSpecific = type.kind === "named" || (type.kind === "chan" && type.dir !== "both");
    if (matching !== Matching.Exact && known.kind !== "named" && moreSpecific) solution.type = type;
    return true;
  }

  hasMethods(type: Type, iface: InterfaceType): boolean {
    return missingMethod(type, iface, (a, b) => this.unify(a, b, Matching.Exact)) === null;
  }

  /** The methods of one must be among those of the other. */
  private unifyInterfaces(a: InterfaceType, b: InterfaceType): boolean {
    if (a.comparable !== b.comparable || !sameTerms(a.terms, b.terms)) return false;
    return a.methods.length > b.methods.length ? this.hasMethods(a, b) : this.hasMethods(b, a);
  }

  private unifyVariables(a: readonly VarObj[], b: readonly VarObj[], matching: Matching): boolean {
    return a.length === b.length && a.every((variable, i) => this.unify(variable.type, b[i].type, matching));
  }

  private unifyStructure(a: Type, b: Type, matching: Matching): boolean {
    const inner = matching === Matching.Loose ? Matching.Loose : Matching.Exact;
    switch (a.kind) {
      case "pointer":
      case "slice":
        return b.kind === a.kind && this.unify(a.elem, b.elem, inner);
      case "array":
        return b.kind === "array" && a.length === b.length && this.unify(a.elem, b.elem, inner);
      case "map":
        return b.kind === "map" && this.unify(a.key, b.key, inner) && this.unify(a.elem, b.elem, inner);
      case "chan":
        return (
          b.kind === "chan" && (matching !== Matching.Exact || a.dir === b.dir) && this.unify(a.elem, b.elem, inner)
        );
      case "struct":
        return (
          b.kind === "struct" &&
          this.unifyVariables(a.fields, b.fields, inner) &&
          a.fields.every((field, i) => sameFieldName(field, b.fields[i]) && field.tag === b.fields[i].tag)
        );
      case "func":
        return (
          b.kind === "func" &&
          a.variadic === b.variadic &&
          this.unifyVariables(a.params, b.params, inner) &&
          this.unifyVariables(a.results, b.results, inner)
        );
      case "interface":
        return (
          b.kind === "interface" &&
          a.methods.length === b.methods.length &&
          a.methods.every((method, i) => hasName(method, b.methods[i].pkg, b.methods[i].name)) &&
          this.unifyInterfaces(a, b)
        );
      case "named":
        return (
          b.kind === "named" &&
          a.origin === b.origin &&
          a.typeArgs.every((arg, i) => this.unify(arg, b.typeArgs[i], matching))
        );
      default:
        return identical(a, b);
    }
  }
}

// Summarises what each of a package's declarations refers to, from the checker's notes, so that a build can foresee
// which items a program needs before any is lowered. A mistake here costs only time: lowering and linking ask for
// whatever was missed.

import type { References } from "../frontend/check/state.ts";
import type { CheckedPackage } from "../frontend/session.ts";
import { makesCall } from "../frontend/syntax/operands.ts";
import type { Entity } from "../frontend/types/entities.ts";
import { forEachComponent, isExported, lookupMethod, methodSet, pointerTo, under } from "../frontend/types/index.ts";
import type { NamedType, Type } from "../frontend/types/model.ts";
import type { FuncObj, VarObj } from "../frontend/types/objects.ts";
import {
  functionItem,
  initName,
  itemOf,
  mostEagerMethods,
  nameOf,
  ownerOfTable,
  tableItem,
} from "../middle/metadata/items.ts";
import { declaredSymbol, memberName, methodKey } from "../middle/metadata/names.ts";

/** The first character of an edge. */
export enum Edge {
  /** Then an item. */
  Item = "i",
  /** Then a path, a space and the name of a type whose descriptor is needed. */
  Type = "t",
  /** Then the key of a method that is called through an interface, or just its name where the key is generic. */
  Call = "c",
  /** Then the symbol of a function that is declared without a body. */
  Symbol = "s",
}

export interface Summary {
  /** The numbers below index this. */
  readonly edges: readonly string[];
  /** By name: the items, and the generic functions, which are `abstract`. */
  readonly functions: readonly (readonly [name: string, edges: readonly number[]])[];
  readonly abstract: readonly string[];
  readonly types: readonly (readonly [name: string, edges: readonly number[], methods: readonly MethodSummary[]])[];
}

export type MethodSummary = readonly [item: string, name: string, key: string, exported: boolean];

/** The names of the functions that can be compiled, in source order, and then `init`. */
export function wholeItems({ functions, abstract }: Summary): string[] {
  const skipped = new Set([...abstract, initName]);
  return [...functions.map(([name]) => name).filter((name) => !name.includes(":") && !skipped.has(name)), initName];
}

function mentionsParameter(type: Type): boolean {
  let found = type.kind === "typeParam";
  forEachComponent(type, (component) => {
    found ||= mentionsParameter(component);
  });
  return found;
}

class Edges {
  readonly found = new Set<string>();
  private readonly described = new Set<Type>();

  addReferences({ entities, conversions }: References, isMethod: (fn: FuncObj) => boolean): void {
    for (const entity of entities) if (entity.kind === "func") this.addFunction(entity, isMethod(entity));
    for (const [from, to] of conversions) {
      this.addDescriptor(from);
      const iface = to === null || from.kind === "typeParam" ? null : under(to);
      if (iface?.kind !== "interface" || iface.methods.length > mostEagerMethods) continue;
      for (const { pkg, name } of iface.methods) {
        const method = lookupMethod(from, pkg, name)?.obj;
        if (method?.kind === "func") this.addFunction(method, true);
      }
    }
  }

  addFunction(used: FuncObj, isMethod: boolean): void {
    const fn = used.origin ?? used;
    if (isMethod && fn.type.receiver === null)
      this.found.add(Edge.Call + (mentionsParameter(fn.type) ? memberName(fn) : methodKey(fn)));
    else this.found.add(Edge.Item + functionItem(fn));
  }

  addDescriptor(type: Type): void {
    if (this.described.has(type)) return;
    this.described.add(type);
    if (type.kind === "named" && type.obj.pkg !== null) {
      if (type.obj.localIndex > 0) this.addDescriptor(under(type));
      else this.found.add(Edge.Type + itemOf(type.obj.pkg.path, type.obj.name));
    }
    forEachComponent(type, (component) => this.addDescriptor(component));
  }
}

export function summarise({ pkg, initialisation }: CheckedPackage, isIntrinsic: (fn: FuncObj) => boolean): Summary {
  const numbers = new Map<string, number>();
  const numbered = ({ found }: Edges): number[] =>
    [...found].map((edge) => numbers.get(edge) ?? numbers.set(edge, numbers.size).size - 1);
  const isMethod = (fn: FuncObj) => fn.pkg?.lookup(fn.name) !== fn;
  const edgesOf = (objects: readonly (FuncObj | VarObj)[]): Edges => {
    const edges = new Edges();
    for (const obj of objects) {
      const references = pkg.references.get(obj as Entity);
      if (references !== undefined) edges.addReferences(references, isMethod);
    }
    return edges;
  };

  // `var _ I = T{}` only asserts.
  const live = initialisation.order.filter(({ lhs, rhs }) => lhs.some(({ name }) => name !== "_") || makesCall(rhs));
  const initial = edgesOf([...live.map(({ lhs }) => lhs[0]), ...initialisation.functions]);
  const functions: [string, number[]][] = [[initName, numbered(initial)]];
  const abstract: string[] = [];
  for (const fn of pkg.functions.keys()) {
    if (fn.name === "_" || initialisation.functions.includes(fn)) continue;
    const name = nameOf(functionItem(fn));
    const edges = edgesOf([fn]);
    const isElsewhere = !fn.hasBody && !isIntrinsic(fn);
    if (isElsewhere) edges.found.add(Edge.Symbol + declaredSymbol(fn));
    if (isElsewhere || fn.type.typeParams.length > 0) abstract.push(name);
    functions.push([name, numbered(edges)]);
  }

  const describe = (type: NamedType): Summary["types"][number] => {
    const edges = new Edges();
    edges.addDescriptor(under(type));
    const owner = ownerOfTable(type);
    if (owner === null) for (const method of type.methods) edges.addFunction(method, true);
    const methods = (owner === null ? [] : methodSet(pointerTo(type))).map(({ obj }): MethodSummary => {
      const method = obj as FuncObj;
      const entry = new Edges();
      entry.addFunction(method, true);
      entry.addDescriptor(method.type);
      const name = nameOf(tableItem(type, method));
      functions.push([name, numbered(entry)]);
      return [name, memberName(method), methodKey(method), isExported(method.name)];
    });
    return [type.obj.name, numbered(edges), methods];
  };
  const types = [...pkg.members.values()].flatMap((obj) =>
    obj.kind === "typeName" && obj.type.kind === "named" && obj.type.obj === obj ? [describe(obj.type)] : [],
  );
  return { edges: [...numbers.keys()], functions, abstract, types };
}

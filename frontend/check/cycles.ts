// The two whole-package checks on graphs: the order of initialisation, and instantiation without end.

import type { Entity, Variable } from "../types/entities.ts";
import type { TypeParam } from "../types/model.ts";
import type { Scope } from "./scope.ts";
import { type Initialiser, shortestCycle, type TypeFlow } from "./state.ts";
import { reportCycle } from "./type-validity.ts";

/** Tarjan's strongly connected components. Gives each node the array of its component. */
function components<T>(roots: Iterable<T>, successors: (node: T) => Iterable<T>): Map<T, T[]> {
  const found = new Map<T, T[]>();
  const depths = new Map<T, number>();
  const stack: T[] = [];
  const visit = (node: T): number => {
    if (found.has(node)) return Number.POSITIVE_INFINITY;
    const known = depths.get(node);
    if (known !== undefined) return known;
    const depth = stack.push(node) - 1;
    depths.set(node, depth);
    let lowest = depth;
    for (const next of successors(node)) lowest = Math.min(lowest, visit(next));
    if (lowest === depth) {
      const component = stack.splice(depth);
      for (const member of component) found.set(member, component);
    }
    return lowest;
  };
  for (const root of roots) visit(root);
  return found;
}

/** Repeatedly takes the earliest variable whose dependencies are initialised. `globals` is in source order. */
export function initialisationOrder(c: Scope, globals: readonly Variable[]): Initialiser[] {
  const referencesOf = (entity: Entity): Iterable<Entity> => c.pkg.references.get(entity)?.entities ?? [];
  const constants = [...c.pkg.references.keys()].filter(({ kind }) => kind === "const");
  const componentOf = components<Entity>([...globals, ...constants], referencesOf);
  const waiting = new Map<Entity[], number>();
  const dependants = new Map<Entity[], Entity[][]>();
  for (const component of new Set(componentOf.values())) {
    const needed = new Set(
      component.flatMap((member) => [...referencesOf(member)].map((next) => componentOf.get(next) ?? component)),
    );
    const variable = component.filter((member) => member.kind !== "func").sort((a, b) => a.pos - b.pos)[0];
    if (needed.delete(component) && variable !== undefined) {
      reportCycle(c, shortestCycle(variable, referencesOf), "initialization cycle for");
    }
    // A constant can be part of a cycle, but waits for nothing.
    if (component[0].kind === "const") needed.clear();
    waiting.set(component, needed.size);
    for (const other of needed) dependants.get(other)?.push(component) ?? dependants.set(other, [component]);
  }
  // Latest first, so that the next to run is at the end. Functions have nothing to run, and go before everything.
  const rank = (component: Entity[]) => (component[0].kind === "var" ? component[0].pos : 0);
  const ready = [...waiting.keys()]
    .filter((component) => waiting.get(component) === 0)
    .sort((a, b) => rank(b) - rank(a));
  const order = new Map<unknown, Initialiser>();
  for (let next = ready.pop(); next !== undefined; next = ready.pop()) {
    const initialiser = next[0].kind === "var" ? c.pkg.initialisers.get(next[0]) : undefined;
    if (initialiser !== undefined && !order.has(initialiser.lhs)) order.set(initialiser.lhs, initialiser);
    for (const dependant of dependants.get(next) ?? []) {
      const left = (waiting.get(dependant) ?? 0) - 1;
      waiting.set(dependant, left);
      if (left === 0) ready.splice(ready.findLastIndex((other) => rank(other) >= rank(dependant)) + 1, 0, dependant);
    }
  }
  return [...order.values()];
}

/** Reports generic code whose instances would need ever larger type arguments. */
export function checkInstantiationEnds(c: Scope): void {
  const outgoing = new Map<TypeParam, TypeFlow[]>();
  for (const flow of c.pkg.typeFlows) outgoing.get(flow.from)?.push(flow) ?? outgoing.set(flow.from, [flow]);
  const componentOf = components(outgoing.keys(), (param) => outgoing.get(param)?.map((flow) => flow.to) ?? []);
  const endless = c.pkg.typeFlows.find(({ from, to, grows }) => grows && componentOf.get(from) === componentOf.get(to));
  if (endless === undefined) return;
  const { name, pos } = endless.to.obj;
  c.error(pos, `instantiation cycle\n\t${c.place(endless.pos)}: ${name} is instantiated with an ever larger type`);
}

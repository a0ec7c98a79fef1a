// Types that cannot exist: those that contain themselves, and those too large for memory.

import type { Expr } from "../syntax/ast.ts";
import type { Pos } from "../syntax/source.ts";
import { invalidType } from "../types/basic.ts";
import type { Entity } from "../types/entities.ts";
import type { InterfaceType, NamedType, Type } from "../types/model.ts";
import { DeclaredType } from "../types/named.ts";
import type { Obj } from "../types/objects.ts";
import { forEachComponent } from "../types/predicates.ts";
import { hasVariableSize, sizeOf } from "../types/sizes.ts";
import { type Scope, say } from "./scope.ts";

/** Declared types that are known not to contain themselves. */
const finite = new WeakSet<Type>();
/** The parameters of generic types that hold a value of the parameter's type, and not just a reference to one. */
const contained = new WeakSet<Type>();

/** Reports and cuts a type that contains itself. It follows types as they were declared, so it ends on any. */
export function checkFinite(c: Scope, type: Type, path: NamedType[] = []): boolean {
  switch (type.kind) {
    case "array":
      return checkFinite(c, type.elem, path);
    case "struct":
      return type.fields.every((field) => checkFinite(c, field.type, path));
    case "interface":
      return type.embedded.every((union) => union.every((term) => checkFinite(c, term.type, path)));
    case "typeParam":
      if (path.at(-1)?.typeParams.includes(type)) contained.add(type);
      return true;
    case "named":
      return (
        checkDeclaration(c, type, path) &&
        type.typeArgs.every((arg, i) => !contained.has(type.typeParams[i]) || checkFinite(c, arg, path))
      );
    default:
      return true;
  }
}

/** What follows the name in the type's declaration. */
function definitionOf({ origin }: NamedType): Type {
  const { underlying } = origin;
  return (underlying !== invalidType && origin instanceof DeclaredType && origin.definition) || underlying;
}

function checkDeclaration(c: Scope, type: NamedType, path: NamedType[]): boolean {
  if (finite.has(type.origin)) return true;
  const start = path.findIndex((outer) => outer.origin === type.origin);
  if (start >= 0) {
    // As gc does, blame a generic type's cycle on the first type that its declaration mentions.
    cutCycle(c, type.typeParams.length === 0 ? path.slice(start) : [...path.slice(start + 1), type]);
    return false;
  }
  path.push(type);
  const valid = checkFinite(c, definitionOf(type), path);
  path.pop();
  if (valid) finite.add(type.origin);
  return valid;
}

function cutCycle(c: Scope, cycle: readonly NamedType[]): void {
  const [first] = cycle;
  const members = cycle.map(({ obj }) => obj);
  if (c.release >= 28) blameAlias(c, first);
  describeCycle(c, members, "invalid recursive type", c.pkg.instancePlaces.get(first) ?? first.obj.pos);
  // A type that is defined as another has a copy of that one's underlying type, which must go too.
  const cut = cycle.filter((member) => member === first || definitionOf(member).kind === "named");
  for (const { origin } of cut) if (origin instanceof DeclaredType) origin.invalidate();
}

/** An alias that is declared before the rest of its cycle gets a report of its own. */
function blameAlias(c: Scope, { obj }: NamedType): void {
  const cycle = c.pkg.cycleOfMentions(obj as Entity);
  const earliest = cycle.reduce((a, b) => (b.pos < a.pos ? b : a));
  const isAlias = earliest.kind === "typeName" && earliest.type.kind === "named" && earliest.type.obj !== earliest;
  if (isAlias) reportCycle(c, cycle, "invalid recursive type");
}

/** Reports at the member that comes first in the source, functions aside. */
export function reportCycle(c: Scope, cycle: readonly Obj[], what: string): void {
  const rank = ({ kind, pos }: Obj) => (kind === "func" ? Number.MAX_SAFE_INTEGER : pos);
  const start = cycle.reduce((first, member, i) => (rank(member) < rank(cycle[first]) ? i : first), 0);
  describeCycle(c, [...cycle.slice(start), ...cycle.slice(0, start)], what, cycle[start].pos);
}

function describeCycle(c: Scope, members: readonly Obj[], what: string, at: Pos): void {
  const steps = members.map(
    ({ name, pos }, i) => `\n\t${c.place(pos)}: ${name} refers to ${members[(i + 1) % members.length].name}`,
  );
  const { name } = members[0];
  c.pkg.mistakes.push({
    pos: at,
    message: members.length === 1 ? `${what}: ${name} refers to itself` : `${what} ${name}${steps.join("")}`,
  });
}

/** Whether an interface literal reaches itself by embedding. Such a type has no finite name. */
export function containsOwnLiteral(type: Type, open: InterfaceType[] = []): boolean {
  if (type.kind === "interface") {
    if (open.includes(type)) return true;
    return type.methods.some((method) => containsOwnLiteral(method.type, [...open, type]));
  }
  let found = false;
  forEachComponent(type, (component) => {
    found ||= containsOwnLiteral(component, open);
  });
  return found;
}

/** gc's limits, in bytes. */
const largestType = 2 ** 50;
const largestChannelElement = 2 ** 16;

export function isTooLarge(type: Type): boolean {
  return sizeOf(type) >= largestType;
}

function laterWithSize(c: Scope, type: Type, check: () => void): void {
  c.finally(() => {
    if (checkFinite(c, type) && !hasVariableSize(type)) check();
  });
}

export function checkTypeSize(c: Scope, at: Expr, type: Type): void {
  laterWithSize(c, type, () => {
    if (isTooLarge(type)) c.error(at, say`type ${type} larger than address space`);
  });
}

export function checkChannelElement(c: Scope, at: Expr, elem: Type): void {
  laterWithSize(c, elem, () => {
    if (sizeOf(elem) >= largestChannelElement) c.error(at, "channel element type too large (>64kB)");
  });
}

// Types that cannot exist: those that contain themselves, and those too large for memory.

import type { Expr } from "../ast.ts";
import type { Obj } from "../objects.ts";
import { identical } from "../types/identical.ts";
import { DeclaredType } from "../types/named.ts";
import { forEachComponent } from "../types/predicates.ts";
import { hasVariableSize, sizeOf } from "../types/sizes.ts";
import type { InterfaceType, NamedType, Type } from "../types.ts";
import { type Scope, say } from "./scope.ts";

const finite = new WeakSet<Type>();

/** Instances that nest deeper than this are taken to nest for ever. */
const deepestInstance = 100;

/** Reports and cuts a type that contains itself. */
export function checkFinite(c: Scope, type: Type, path: NamedType[] = []): boolean {
  switch (type.kind) {
    case "array":
      return checkFinite(c, type.elem, path);
    case "struct":
      return type.fields.every((field) => checkFinite(c, field.type, path));
    case "interface":
      return type.embedded.every((union) => union.every((term) => checkFinite(c, term.type, path)));
    case "named":
      break;
    default:
      return true;
  }
  if (finite.has(type)) return true;
  const alike = path.filter((outer) => outer.origin === type.origin);
  const repeated = alike.length > deepestInstance ? alike[0] : alike.find((outer) => identical(outer, type));
  if (repeated !== undefined) {
    const cycle = [...new Set(path.slice(path.indexOf(repeated)).map((member) => member.origin))];
    const own = cycle.filter(({ obj }) => obj.pkg === c.pkg);
    reportCycle(
      c,
      own.map(({ obj }) => obj),
      "invalid recursive type",
    );
    for (const member of own) if (member instanceof DeclaredType) member.invalidate();
    return false;
  }
  path.push(type);
  const valid = checkFinite(c, type.underlying, path);
  path.pop();
  if (valid) finite.add(type);
  return valid;
}

/** Reports at the member that comes first in the source, functions aside. */
export function reportCycle(c: Scope, cycle: readonly Obj[], what: string): void {
  if (cycle.length === 0) return;
  const rank = ({ kind, pos }: Obj) => (kind === "func" ? Number.MAX_SAFE_INTEGER : pos);
  const start = cycle.reduce((first, member, i) => (rank(member) < rank(cycle[first]) ? i : first), 0);
  const members = [...cycle.slice(start), ...cycle.slice(0, start)];
  const steps = members.map(
    ({ name, pos }, i) => `\n\t${c.place(pos)}: ${name} refers to ${members[(i + 1) % members.length].name}`,
  );
  const { name, pos } = members[0];
  c.pkg.mistakes.push({
    pos,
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

// When two field or method names are the same name, and how methods are ordered.

import type { Package } from "./objects.ts";

interface Name {
  readonly name: string;
  readonly pkg: Package | null;
}

const upperCase = /^\p{Lu}/u;

export function isExported(name: string): boolean {
  const first = name.charCodeAt(0);
  return first < 0x80 ? first >= 0x41 && first <= 0x5a : upperCase.test(name);
}

/** Unexported names of different packages are different names. */
export function hasName(obj: Name, pkg: Package | null, name: string): boolean {
  return obj.name === name && (obj.pkg === pkg || isExported(name) || obj.pkg?.path === pkg?.path);
}

/** A string that is equal for two objects exactly when they have the same name. */
export function nameKey(obj: Name): string {
  return isExported(obj.name) ? obj.name : `${obj.name} ${obj.pkg?.path}`;
}

function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The order of type descriptors: exported first, then by name, then by package path. */
export function compareNames(a: Name, b: Name): number {
  const exported = isExported(a.name);
  if (exported !== isExported(b.name)) return exported ? -1 : 1;
  return compareText(a.name, b.name) || (exported ? 0 : compareText(a.pkg?.path ?? "", b.pkg?.path ?? ""));
}

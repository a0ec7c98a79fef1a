// What linking needs to know of a package without reading its code or data: its symbols, and what each refers to.
// Plain records with names as indexes, so that the cache can keep them as compact JSON.

import type { DataSymbol } from "../middle/metadata/data.ts";
import { FuncFlag, type Layout } from "../middle/ssa/ir.ts";

export enum SymbolFlag {
  Function = 1,
  Shared = 2,
  ReflectsMethods = 4,
}

/** The functions of a package, and then its data. */
export interface SymbolList {
  readonly names: readonly string[];
  readonly flags: readonly number[];
}

export type MethodEntry = readonly [target: number, key: number, exported: boolean];

/** Lists and records are indexed by symbol. The numbers in them index the package's `names`, followed by `strings`. */
export interface SymbolGraph {
  readonly strings: readonly string[];
  readonly references: readonly (readonly number[])[];
  /** The keys of the methods that a function calls through interfaces. */
  readonly methodKeys: Readonly<Record<number, readonly number[]>>;
  readonly methods: Readonly<Record<number, readonly MethodEntry[]>>;
  readonly typelinks: Readonly<Record<number, string>>;
  readonly roots: Readonly<Record<number, Layout>>;
}

export interface LinkPackage {
  readonly path: string;
  readonly symbols: SymbolList;
  readonly graph: SymbolGraph;
}

export interface LinkFunc {
  readonly name: string;
  /** `FuncFlag` bits. */
  readonly flags: number;
  readonly references: readonly string[];
  readonly methodKeys: readonly string[];
}

const unreachableMethod = "runtime.unreachableMethod";

export function listSymbols(funcs: readonly LinkFunc[], data: readonly DataSymbol[]): SymbolList {
  const funcFlags = (fn: LinkFunc) =>
    SymbolFlag.Function |
    (fn.flags & FuncFlag.Shared ? SymbolFlag.Shared : 0) |
    (fn.flags & FuncFlag.ReflectsMethods ? SymbolFlag.ReflectsMethods : 0);
  return {
    names: [...funcs, ...data].map((symbol) => symbol.name),
    flags: [...funcs.map(funcFlags), ...data.map((symbol) => (symbol.shared ? SymbolFlag.Shared : 0))],
  };
}

export function buildGraph(funcs: readonly LinkFunc[], data: readonly DataSymbol[]): SymbolGraph {
  const symbolCount = funcs.length + data.length;
  const indexes = new Map([...funcs, ...data].map((symbol, index) => [symbol.name, index]));
  const strings: string[] = [];
  const intern = (text: string): number => {
    let index = indexes.get(text);
    if (index === undefined) {
      index = symbolCount + strings.push(text) - 1;
      indexes.set(text, index);
    }
    return index;
  };

  const references: number[][] = [];
  const methodKeys: Record<number, number[]> = {};
  const methods: Record<number, MethodEntry[]> = {};
  const typelinks: Record<number, string> = {};
  const roots: Record<number, Layout> = {};
  for (const fn of funcs) {
    if (fn.methodKeys.length > 0) methodKeys[references.length] = fn.methodKeys.map(intern);
    references.push(fn.references.map(intern));
  }
  for (const symbol of data) {
    const index = references.length;
    const targets = new Set<number>();
    const entries: MethodEntry[] = [];
    for (const datum of symbol.contents) {
      if (datum.kind === "address") targets.add(intern(datum.symbol));
      if (datum.kind !== "method") continue;
      entries.push([intern(datum.symbol), intern(datum.key), datum.exported]);
      if (datum.size === 8) targets.add(intern(unreachableMethod));
    }
    references.push([...targets]);
    if (entries.length > 0) methods[index] = entries;
    if (symbol.typelink !== null) typelinks[index] = symbol.typelink;
    if (symbol.roots !== null) roots[index] = symbol.roots;
  }
  return { strings, references, methodKeys, methods, typelinks, roots };
}

export function stringAt(pkg: LinkPackage, index: number): string {
  const { names } = pkg.symbols;
  return index < names.length ? names[index] : pkg.graph.strings[index - names.length];
}

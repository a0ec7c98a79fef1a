// Foresees, from the packages' summaries, which items a program will need. That lets each package be compiled once and
// beside the others, where following references as they turn up would take one small step after another. It may be
// wrong either way: what it misses is asked for later, and what it adds is not linked.

import { type Item, itemOf, nameOf, pathOf } from "../middle/metadata/items.ts";
import { Edge, type MethodSummary, type Summary, wholeItems } from "./summary.ts";

export interface Packages<P> {
  pathOf(pkg: P): string;
  /** The package that `from` means by a path. */
  resolve(path: string, from: P): P | null;
  summaryOf(pkg: P): Summary;
  hasCode(pkg: P): boolean;
  isCompiled(pkg: P, item: Item): boolean;
  declarerOf(symbol: string, from: P): Item | null;
}

/** Which methods the code that is already linked may call. */
export interface LinkedMethods {
  readonly reflects: boolean;
  isCalled(key: string): boolean;
}

/** Every way of reaching a method by reflection goes through one of these. */
const reflecting: readonly Item[] = ["reflect rtype.Method", "reflect Value.Method"];

interface Indexed {
  readonly summary: Summary;
  readonly functions: ReadonlyMap<string, readonly number[]>;
  readonly abstract: ReadonlySet<string>;
  readonly types: ReadonlyMap<string, Summary["types"][number]>;
  /** The edges that have been followed. */
  readonly followed: Uint8Array;
}

export class Forecast<P> {
  readonly demand = new Map<P, Item[]>();
  /** The packages whose code each one's will ask about. */
  readonly dependencies = new Map<P, Set<P>>();
  private readonly indexed = new Map<P, Indexed>();
  private readonly seen = new Map<P, Set<string>>();
  private readonly whole = new Set<P>();
  private readonly work: (readonly [pkg: P, edges: readonly number[]])[] = [];
  private readonly called = new Set<string>();
  /** By name. */
  private readonly waiting = new Map<string, (readonly [P, MethodSummary])[]>();
  private reflects: boolean;

  constructor(
    private readonly packages: Packages<P>,
    private readonly linked: LinkedMethods | null,
  ) {
    this.reflects = linked?.reflects ?? false;
  }

  /** All its functions, and the whole table of each of its types that needs a descriptor. */
  addWhole(pkg: P): void {
    this.whole.add(pkg);
    for (const name of wholeItems(this.index(pkg).summary)) this.add(pkg, name);
  }

  add(pkg: P, name: string): void {
    const item = itemOf(this.packages.pathOf(pkg), name);
    if (!this.isNew(pkg, name) || this.packages.isCompiled(pkg, item)) return;
    const { functions, abstract } = this.index(pkg);
    const edges = functions.get(name);
    if (edges === undefined) return;
    if (!abstract.has(name)) this.demand.get(pkg)?.push(item) ?? this.demand.set(pkg, [item]);
    this.work.push([pkg, edges]);
    if (reflecting.includes(item)) this.reflect();
  }

  /** Follows everything that was added. */
  complete(): void {
    for (let next = this.work.pop(); next !== undefined; next = this.work.pop()) {
      const [pkg, numbers] = next;
      const {
        summary: { edges },
        followed,
      } = this.index(pkg);
      for (const number of numbers) {
        if (followed[number] === 0) this.follow(pkg, edges[number][0], edges[number].slice(1));
        followed[number] = 1;
      }
    }
  }

  private follow(from: P, kind: string, target: string): void {
    if (kind === Edge.Call) return this.call(target);
    const item = kind === Edge.Symbol ? this.packages.declarerOf(target, from) : (target as Item);
    const pkg = item === null ? null : this.packages.resolve(pathOf(item), from);
    if (item === null || pkg === null) return;
    if (kind === Edge.Type) return this.describe(pkg, nameOf(item));
    this.dependencies.get(from)?.add(pkg) ?? this.dependencies.set(from, new Set([pkg]));
    this.add(pkg, nameOf(item));
  }

  private describe(pkg: P, name: string): void {
    // Most of what it would find there is compiled already, and reading the summary would slow every small edit.
    if (!this.isNew(pkg, `type ${name}`) || (this.packages.hasCode(pkg) && !this.indexed.has(pkg))) return;
    const [, edges = [], methods = []] = this.index(pkg).types.get(name) ?? [];
    this.work.push([pkg, edges]);
    for (const method of methods) {
      const [item, member, key, exported] = method;
      const isCalled = this.called.has(key) || this.called.has(member) || this.linked?.isCalled(key);
      if (isCalled || this.whole.has(pkg) || (exported && this.reflects)) this.add(pkg, item);
      else this.waiting.get(member)?.push([pkg, method]) ?? this.waiting.set(member, [[pkg, method]]);
    }
  }

  private call(key: string): void {
    if (this.called.has(key)) return;
    this.called.add(key);
    const [member] = key.split("(", 1);
    for (const [pkg, [item, , own]] of this.waiting.get(member) ?? [])
      if (key === member || key === own) this.add(pkg, item);
  }

  private reflect(): void {
    if (this.reflects) return;
    this.reflects = true;
    for (const [pkg, [item, , , exported]] of [...this.waiting.values()].flat()) if (exported) this.add(pkg, item);
  }

  private isNew(pkg: P, name: string): boolean {
    const seen = this.seen.get(pkg) ?? new Set();
    this.seen.set(pkg, seen);
    return seen.size < seen.add(name).size;
  }

  private index(pkg: P): Indexed {
    let indexed = this.indexed.get(pkg);
    if (indexed === undefined) {
      const summary = this.packages.summaryOf(pkg);
      const { edges, functions, abstract, types } = summary;
      indexed = {
        summary,
        functions: new Map(functions),
        abstract: new Set(abstract),
        types: new Map(types.map((type) => [type[0], type])),
        followed: new Uint8Array(edges.length),
      };
      this.indexed.set(pkg, indexed);
    }
    return indexed;
  }
}

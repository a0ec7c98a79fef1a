// Chooses one definition of each symbol and marks those that a program can reach. The system linker cannot do this:
// a descriptor names all of its methods, and only we know that no interface call or reflection will ask for one.

import type { Item } from "../middle/metadata/items.ts";
import { hashWords } from "../middle/metadata/name-hash.ts";
import { EdgeKind, edgeKindBits, edgeKindMask, type LinkShard, methodEdgeWords, SymbolFlag } from "./graph.ts";
import { NameTable } from "./names.ts";

/** A program that cannot be linked, which `//go:linkname` makes possible. */
export class LinkError extends Error {}

export interface Roots {
  readonly always: readonly string[];
  /** What a symbol outside the Go packages refers to, which counts only if that symbol is reached. */
  readonly edges: ReadonlyMap<string, readonly string[]>;
}

export interface LinkPackage<Shard extends LinkShard = LinkShard> {
  readonly path: string;
  readonly shards: readonly Shard[];
}

export interface LinkInput<Shard extends LinkShard> {
  /** Of shared definitions, the earliest is linked. */
  readonly packages: readonly LinkPackage<Shard>[];
  readonly roots: Roots;
  /** Symbols that the link step defines, in place of any package's definition. */
  readonly generated: Iterable<string>;
  /** Symbols that C or assembly defines. */
  readonly native: Iterable<string>;
}

/** A shard within one program. */
export interface Part<Shard extends LinkShard = LinkShard> {
  readonly shard: Shard;
  /** The index of its package. */
  readonly owner: number;
  /** For each of its names, the number in the program plus one, or 0 until that is needed. */
  readonly numbers: Int32Array;
}

/** A symbol that is reached, and that nothing compiled so far defines. */
export interface Missing {
  readonly name: string;
  readonly from: string | null;
  /** If a method table says which defines it. */
  readonly item: Item | null;
}

enum Mark {
  Live = 1,
  Provided = 2,
  /** Of a method's key. */
  Called = 4,
}

const precedenceOf = (flags: number): number =>
  flags & SymbolFlag.Shared ? (flags & SymbolFlag.Preferred ? 1 : 0) : 2;

export class Reach<Shard extends LinkShard = LinkShard> {
  readonly parts: Part<Shard>[] = [];
  readonly missing: Missing[] = [];
  /** Whether the program looks methods up by reflection. */
  reflects = false;
  private readonly table: NameTable;
  // These four are indexed by a name's number.
  /** The index of the defining part plus one. */
  readonly definers: Int32Array;
  readonly indexes: Int32Array;
  private readonly marks: Uint8Array;
  /** For a key: the last of the `entries` that wait for it, plus one. */
  private readonly lastWaiting: Int32Array;
  /** Four numbers for each entry of a live table that nothing has asked for: part, symbol, edge, and the one before. */
  private readonly entries: number[] = [];
  private readonly work: number[] = [];
  private readonly foreignEdges = new Map<number, readonly string[]>();

  constructor({ packages, roots, generated, native }: LinkInput<Shard>) {
    const [generatedNames, nativeNames] = [[...generated], [...native]];
    const named = [...roots.always, ...[...roots.edges].flat(2), ...generatedNames, ...nativeNames];
    let most = named.length;
    for (const [owner, { shards }] of packages.entries()) {
      for (const shard of shards) {
        this.parts.push({ shard, owner, numbers: new Int32Array(shard.graph.hashes.length / hashWords) });
        most += shard.graph.hashes.length / hashWords;
      }
    }
    this.table = new NameTable(most / 2);
    this.definers = new Int32Array(most);
    this.indexes = new Int32Array(most);
    this.marks = new Uint8Array(most);
    this.lastWaiting = new Int32Array(most);
    for (let part = 0; part < this.parts.length; part++) this.define(part, packages);
    for (const name of generatedNames) this.definers[this.table.addName(name)] = 0;
    for (const name of [...generatedNames, ...nativeNames]) this.marks[this.table.addName(name)] = Mark.Provided;
    for (const [name, targets] of roots.edges) this.foreignEdges.set(this.table.addName(name), targets);
    for (const root of roots.always) this.reachName(root);
    for (let number = this.work.pop(); number !== undefined; number = this.work.pop()) this.follow(number);
  }

  has(name: string): boolean {
    return this.isLive(this.table.find(name));
  }

  isLive(number: number): boolean {
    return (this.marks[number] & Mark.Live) !== 0;
  }

  isCalled(key: string): boolean {
    return (this.marks[this.table.find(key)] & Mark.Called) !== 0;
  }

  /** Whether or not it is reached. */
  definitionOf(name: string): { readonly part: Part<Shard>; readonly index: number } | null {
    const number = this.table.find(name);
    return this.definers[number] > 0
      ? { part: this.parts[this.definers[number] - 1], index: this.indexes[number] }
      : null;
  }

  numberOf({ shard, numbers }: Part, index: number): number {
    if (numbers[index] === 0) numbers[index] = this.table.add(shard.graph.hashes, index) + 1;
    return numbers[index] - 1;
  }

  private define(at: number, packages: readonly LinkPackage[]): void {
    const { definers, indexes, parts } = this;
    const part = parts[at];
    const { flags } = part.shard.graph;
    for (let index = 0; index < flags.length; index++) {
      const number = this.numberOf(part, index);
      if (definers[number] > 0) {
        const earlier = parts[definers[number] - 1];
        const precedence = precedenceOf(earlier.shard.graph.flags[indexes[number]]);
        if (precedence === 2 && precedenceOf(flags[index]) === 2 && earlier.owner !== part.owner) {
          const [first, second] = [earlier, part].map(({ owner }) => packages[owner].path);
          throw new LinkError(`${part.shard.nameAt(index)} is defined in both package ${first} and package ${second}`);
        }
        if (precedence >= precedenceOf(flags[index])) continue;
      }
      definers[number] = at + 1;
      indexes[number] = index;
    }
  }

  /** Tells whether the symbol turns out to be missing. */
  private mark(number: number): boolean {
    const marks = this.marks[number];
    if (marks & Mark.Live) return false;
    this.marks[number] |= Mark.Live;
    if (this.definers[number] > 0) {
      this.work.push(number);
      return false;
    }
    for (const target of this.foreignEdges.get(number) ?? []) this.reachName(target);
    return (marks & Mark.Provided) === 0;
  }

  private reachName(name: string): void {
    if (this.mark(this.table.addName(name))) this.missing.push({ name, from: null, item: null });
  }

  /** Follows the edge at `at` of a part's symbol `from`. */
  private reach(part: Part, from: number, at: number): void {
    const { shard } = part;
    const { edges } = shard.graph;
    const target = edges[at] >> edgeKindBits;
    if (!this.mark(this.numberOf(part, target))) return;
    const item = (edges[at] & edgeKindMask) === EdgeKind.Reference ? -1 : edges[at + 2];
    this.missing.push({
      name: shard.nameAt(target),
      from: shard.nameAt(from),
      item: item < 0 ? null : (shard.nameAt(item) as Item),
    });
  }

  private follow(number: number): void {
    const partIndex = this.definers[number] - 1;
    const part = this.parts[partIndex];
    const index = this.indexes[number];
    const { starts, edges, flags } = part.shard.graph;
    for (let at = starts[index]; at < starts[index + 1]; at++) {
      const kind = edges[at] & edgeKindMask;
      if (kind === EdgeKind.Reference) this.reach(part, index, at);
      else if (kind === EdgeKind.Call) this.call(this.numberOf(part, edges[at] >> edgeKindBits));
      else {
        const key = this.numberOf(part, edges[at + 1]);
        if (this.marks[key] & Mark.Called || (this.reflects && kind === EdgeKind.ExportedMethod))
          this.reach(part, index, at);
        else this.lastWaiting[key] = this.entries.push(partIndex, index, at, this.lastWaiting[key]) / 4;
        at += methodEdgeWords - 1;
      }
    }
    if (flags[index] & SymbolFlag.ReflectsMethods && !this.reflects) this.reflectOnMethods();
  }

  private call(key: number): void {
    if (this.marks[key] & Mark.Called) return;
    this.marks[key] |= Mark.Called;
    const { entries } = this;
    for (let end = 4 * this.lastWaiting[key]; end > 0; end = 4 * entries[end - 1]) {
      this.reach(this.parts[entries[end - 4]], entries[end - 3], entries[end - 2]);
    }
  }

  private reflectOnMethods(): void {
    this.reflects = true;
    const { entries } = this;
    for (let at = 0; at < entries.length; at += 4) {
      const part = this.parts[entries[at]];
      if ((part.shard.graph.edges[entries[at + 2]] & edgeKindMask) === EdgeKind.ExportedMethod) {
        this.reach(part, entries[at + 1], entries[at + 2]);
      }
    }
  }
}

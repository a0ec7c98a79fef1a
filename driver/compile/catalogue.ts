// What a thread knows of a build's packages and shards. Symbols are indexed once, but each package sees only its own,
// its imports' and the runtime's.

import { SymbolFlag } from "../../link/graph.ts";
import { NameTable } from "../../link/names.ts";
import type { Item } from "../../middle/metadata/items.ts";
import type { Dependencies } from "../../middle/unit.ts";
import { Entry } from "../cache/entry.ts";
import { PathIndex, withImports } from "../load/graph.ts";
import type { PackageFacts } from "./job.ts";
import { findDeclarer, PackageEntry } from "./package-entry.ts";
import type { Shard } from "./shard.ts";

export class Member {
  readonly path: string;
  readonly shards = new Map<string, Shard>();
  private opened: PackageEntry | null = null;

  constructor(
    readonly number: number,
    readonly facts: PackageFacts,
    readonly imports: readonly Member[],
    readonly file: string,
    private readonly catalogue: Catalogue,
  ) {
    this.path = facts.path;
  }

  get entry(): PackageEntry {
    this.opened ??= new PackageEntry(this.catalogue.open(this.file));
    return this.opened;
  }

  /** Itself and all that it imports, each after its imports. */
  cone(): Member[] {
    return withImports<Member>([this]);
  }

  has(item: Item): boolean {
    for (const shard of this.shards.values()) if (shard.items.has(item)) return true;
    return false;
  }
}

/** `Dependencies` that note which shards answered. */
export interface View extends Dependencies {
  readonly used: ReadonlySet<Shard>;
  memberAt(path: string): Member | undefined;
}

export class Catalogue {
  readonly members: Member[] = [];
  readonly paths = new PathIndex<Member>();
  private readonly names = new NameTable(1 << 14);
  /** By a name's number: its latest definition, as an index of the next two lists, plus one. */
  private readonly latest: number[] = [];
  private readonly definers: (readonly [Member, Shard])[] = [];
  /** Three numbers each: the definer, the symbol's index there, and the name's definition before. */
  private readonly definitions: number[] = [];
  private readonly unindexed: (readonly [Member, Shard])[] = [];
  private readonly declarers = new Map<string, Item | null>();

  private readonly opened: Entry[] = [];

  open(file: string): Entry {
    const entry = new Entry(file);
    this.opened.push(entry);
    return entry;
  }

  close(): void {
    for (const entry of this.opened.splice(0)) entry.close();
  }

  addPackage(facts: PackageFacts, imports: readonly number[], file: string): void {
    const { members } = this;
    const member = new Member(
      members.length,
      facts,
      imports.map((number) => members[number]),
      file,
      this,
    );
    members.push(member);
    this.paths.add(member);
  }

  addShard(member: Member, shard: Shard): void {
    member.shards.set(shard.digest, shard);
    this.unindexed.push([member, shard]);
  }

  forgetTexts(): void {
    for (const [, shard] of this.definers) shard.forget();
  }

  /** Compiled code calls the runtime whether or not its package imports it. The runtime's own imports cannot see it. */
  visibleTo(member: Member): Member[] {
    const runtime = this.paths.find("runtime")?.cone() ?? [];
    return runtime.includes(member) ? member.cone() : [...new Set([...runtime, ...member.cone()])];
  }

  /** With `isFresh` it sees neither shared symbols nor the package's own, so that lowering defines them all. */
  viewOf(own: Member, isFresh: boolean): View {
    const visible = new Set(this.visibleTo(own));
    if (isFresh) visible.delete(own);
    const used = new Set<Shard>();
    const memberAt = (path: string) => this.paths.find(path, own);
    const ask = <T>(symbol: string, read: (shard: Shard, index: number) => T): T | null => {
      this.index();
      const { definitions } = this;
      let found = 0;
      for (let at = 3 * (this.latest[this.names.find(symbol)] ?? 0); at > 0; at = 3 * definitions[at - 1]) {
        if (visible.has(this.definers[definitions[at - 3]][0])) found = at;
      }
      if (found === 0) return null;
      const [, shard] = this.definers[definitions[found - 3]];
      used.add(shard);
      return read(shard, definitions[found - 2]);
    };
    return {
      used,
      memberAt,
      defines: (symbol) =>
        ask(symbol, ({ graph }, index) => !(isFresh && graph.flags[index] & SymbolFlag.Shared)) ?? false,
      summary: (symbol) => ask(symbol, (shard, index) => shard.readSummary(index)),
      body: (symbol) => ask(symbol, (shard, index) => shard.readBody(index)),
      data: (symbol) =>
        ask(symbol, (shard, index) => (shard.graph.flags[index] & SymbolFlag.Function ? null : shard.readData(index))),
      declarer: (symbol, from) => this.declarerOf(symbol, memberAt(from) ?? own),
      offers: (path) => memberAt(path)?.entry.offering.offers ?? {},
      flagsOf: (path) => memberAt(path)?.facts.flags ?? 0,
      profileOf(path) {
        const member = memberAt(path);
        return member !== undefined && (member === own || visible.has(member)) ? (member.facts.profile ?? null) : null;
      },
    };
  }

  private declarerOf(symbol: string, from: Member): Item | null {
    const question = `${from.number} ${symbol}`;
    let item = this.declarers.get(question);
    if (item === undefined) {
      item = findDeclarer(symbol, this.visibleTo(from), ({ entry }) => entry);
      this.declarers.set(question, item);
    }
    return item;
  }

  private index(): void {
    const { latest, definitions } = this;
    for (let next = this.unindexed.shift(); next !== undefined; next = this.unindexed.shift()) {
      const definer = this.definers.push(next) - 1;
      const { hashes, flags } = next[1].graph;
      for (let index = 0; index < flags.length; index++) {
        const number = this.names.add(hashes, index);
        latest[number] = definitions.push(definer, index, number < latest.length ? latest[number] : 0) / 3;
      }
    }
  }
}

// Where a build's packages are in the cache: the key of each, the entry that checking it left, and its shards.

import type { RecordRequest } from "../../inspect/record/facts.ts";
import { FuncFlag } from "../../middle/ssa/ir.ts";
import { type Cache, hashOf } from "../cache/cache.ts";
import type { SharedCache } from "../cache/shared.ts";
import { compilerBuild } from "../installation.ts";
import { withImports } from "../load/graph.ts";
import type { Package } from "../load/packages.ts";
import type { PackageFacts, Settings, ShardRecord } from "./job.ts";
import { PackageEntry } from "./package-entry.ts";
import { Shard } from "./shard.ts";

interface Keys {
  /** Leaves the imports out. */
  readonly own: string;
  readonly whole: string;
}

/** What was last made from a package's present source, whatever its imports were. */
interface Latest {
  readonly entry: string;
  readonly code: string | null;
}

export function factsOf(pkg: Package): PackageFacts {
  const { path, listed, importMap, embeds, languageVersion, flags, cgo, profile } = pkg;
  const bits =
    (flags.optimise ? 0 : FuncFlag.Unoptimised) |
    (flags.inline ? 0 : FuncFlag.WithoutInlining) |
    (flags.isFuzzed ? FuncFlag.Fuzzed : 0) |
    (flags.isCounted ? FuncFlag.Counted : 0) |
    (flags.race === undefined ? 0 : FuncFlag.Racing) |
    (flags.race === "memory" ? FuncFlag.Watched : 0);
  const hasForeignCode = cgo !== null || listed.SFiles !== undefined || listed.SysoFiles !== undefined;
  return {
    path,
    standard: listed.Standard ?? false,
    hasForeignCode,
    importMap,
    languageVersion,
    flags: bits,
    embeds,
    profile,
  };
}

export class Store {
  private readonly keys = new Map<Package, Keys>();
  private readonly entries = new Map<Package, PackageEntry>();
  private readonly records = new Map<Package, ShardRecord[]>();
  private readonly shards = new Map<string, Shard>();
  private readonly belowRuntime: ReadonlySet<Package>;

  constructor(
    private readonly cache: Cache,
    private readonly shared: SharedCache,
    private readonly settings: Settings,
    private readonly runtime: Package,
  ) {
    this.belowRuntime = new Set(withImports([runtime]));
  }

  private keysOf(pkg: Package): Keys {
    let keys = this.keys.get(pkg);
    if (keys === undefined) {
      const own = hashOf(compilerBuild + JSON.stringify([factsOf(pkg), this.settings]) + pkg.sourceHash);
      keys = { own, whole: hashOf(own + pkg.imports.map((imported) => this.keyOf(imported)).join()) };
      this.keys.set(pkg, keys);
    }
    return keys;
  }

  keyOf(pkg: Package): string {
    return this.keysOf(pkg).whole;
  }

  /** Code depends on the runtime too. */
  private codeKeyOf(pkg: Package): string {
    return this.belowRuntime.has(pkg) ? this.keyOf(pkg) : hashOf(this.keyOf(pkg) + this.keyOf(this.runtime));
  }

  fileOf(pkg: Package): string {
    return this.cache.path(this.keyOf(pkg), "package");
  }

  recordFileOf(pkg: Package, request: RecordRequest): string {
    return this.cache.path(hashOf(this.codeKeyOf(pkg), process.versions.v8, JSON.stringify(request)), "record");
  }

  shardFile(digest: string): string {
    return this.cache.path(digest, "code");
  }

  entryOf(pkg: Package): PackageEntry {
    const entry = this.entries.get(pkg) ?? new PackageEntry(this.cache.open(this.fileOf(pkg)));
    this.entries.set(pkg, entry);
    return entry;
  }

  private listFileOf(pkg: Package): string {
    return this.cache.path(this.codeKeyOf(pkg), "json");
  }

  /** Brings what other machines have made of these packages. */
  async fetch(packages: readonly Package[]): Promise<void> {
    if (!this.shared.isOn) return;
    await this.shared.fetch(packages.flatMap((pkg) => [this.fileOf(pkg), this.listFileOf(pkg)]));
    const records = packages.flatMap((pkg) => this.cache.recall<ShardRecord[]>(this.codeKeyOf(pkg)) ?? []);
    await this.shared.fetch(records.map(({ digest }) => this.shardFile(digest)));
  }

  /** Takes packages with each after all that it can see. A shard counts only while those that it uses are there. */
  findShards(packages: readonly Package[]): void {
    const present = new Set<string>();
    for (const pkg of packages) {
      const listed = this.cache.recall<ShardRecord[]>(this.codeKeyOf(pkg)) ?? [];
      const isWhole = ({ digest, uses }: ShardRecord) =>
        uses.every((other) => present.has(other)) && this.cache.has(this.shardFile(digest)) && present.add(digest);
      this.records.set(pkg, listed.filter(isWhole));
    }
  }

  recordsOf(pkg: Package): readonly ShardRecord[] {
    return this.records.get(pkg) ?? [];
  }

  shardsOf(pkg: Package): Shard[] {
    return this.recordsOf(pkg).map(({ digest }) => {
      const shard = this.shards.get(digest) ?? new Shard(this.cache.open(this.shardFile(digest)));
      this.shards.set(digest, shard);
      return shard;
    });
  }

  /** Of two builds that add to one package at once, the later's list stands. The other's shards are made again. */
  addShard(pkg: Package, record: ShardRecord): void {
    const records = this.records.get(pkg) ?? [];
    if (records.some(({ digest }) => digest === record.digest)) return;
    this.records.set(pkg, this.cache.keep(this.codeKeyOf(pkg), [...records, record]));
    this.noteLatest(pkg, this.codeKeyOf(pkg));
    const files = this.recordsOf(pkg).map(({ digest }) => this.shardFile(digest));
    this.shared.offer(this.listFileOf(pkg), files);
  }

  noteChecked(pkg: Package): void {
    this.noteLatest(pkg, this.latestOf(pkg)?.code ?? null);
  }

  earlierEntryOf(pkg: Package): string | null {
    const key = this.latestOf(pkg)?.entry;
    const file = key === undefined ? null : this.cache.path(key, "package");
    return file !== null && this.cache.has(file) ? file : null;
  }

  earlierShardsOf(pkg: Package): string[] {
    const key = this.recordsOf(pkg).length === 0 ? this.latestOf(pkg)?.code : null;
    const records = key ? (this.cache.recall<ShardRecord[]>(key) ?? []) : [];
    return records.map(({ digest }) => this.shardFile(digest)).filter((file) => this.cache.has(file));
  }

  private latestOf(pkg: Package): Latest | null {
    return mayBeSpared(pkg) ? this.cache.recall<Latest>(this.keysOf(pkg).own) : null;
  }

  private noteLatest(pkg: Package, code: string | null): void {
    if (mayBeSpared(pkg)) this.cache.keep<Latest>(this.keysOf(pkg).own, { entry: this.keyOf(pkg), code });
  }
}

const mayBeSpared = ({ imports }: Package): boolean => imports.some(({ listed }) => !listed.Standard);

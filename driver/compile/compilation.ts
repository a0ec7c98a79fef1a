// Brings the cache up to date for one build. Every package is checked, and then items are compiled as they are wanted.

import { printLine } from "../../backend/emit/lines.ts";
import { instructionTables } from "../../inspect/listing/encode.ts";
import { decisionsOnly, type PackageRecord, type RecordRequest } from "../../inspect/record/facts.ts";
import { Forecast, type LinkedMethods, type Packages } from "../../link/forecast.ts";
import { type Item, initName, nameOf, pathOf } from "../../middle/metadata/items.ts";
import { DamagedEntry } from "../cache/entry.ts";
import type { BuildContext } from "../context.ts";
import { PathIndex, withImports } from "../load/graph.ts";
import type { Package, Workspace } from "../load/packages.ts";
import { shortPath } from "../report/diagnostics.ts";
import type { Job, Outcome, Update } from "./job.ts";
import { findDeclarer } from "./package-entry.ts";
import { runJobs } from "./schedule.ts";
import { factsOf, Store } from "./store.ts";

/** A standard package that has this many shards gets the rest of its items in the next, so that they stay few. */
const mostShards = 5;

/** What to record of which packages. */
export type Requests = ReadonlyMap<Package, RecordRequest>;

export interface Request {
  /** Packages that are wanted whole. */
  readonly whole?: readonly Package[];
  /** Each with the program that wants it, which tells what its path means. */
  readonly items?: readonly (readonly [program: Package, item: Item])[];
  readonly linked?: LinkedMethods;
}

export class Compilation {
  readonly store: Store;
  /** The runtime's imports and the runtime come first, and each after its own imports. */
  readonly packages: readonly Package[];
  private readonly numbers: ReadonlyMap<Package, number>;
  private readonly paths = new PathIndex<Package>();
  private readonly updates: Update[];
  private readonly reported = new Set<number>();
  private hasFoundShards = false;
  /** Programs that are linked side by side take turns to ask, so that no item is compiled twice. */
  private supplying = Promise.resolve(false);

  constructor(
    private readonly context: BuildContext,
    readonly runtime: Package,
    named: readonly Package[],
  ) {
    const { go, cache } = context;
    const { isRelocatable } = context.buildMode;
    const settings = { arch: go.arch, release: go.release, isRelocatable, verify: process.env.FUNCVAL_VERIFY === "1" };
    this.store = new Store(cache, context.shared, settings, runtime);
    this.packages = withImports([runtime, ...named]);
    this.numbers = new Map(this.packages.map((pkg, number) => [pkg, number]));
    this.updates = [{ kind: "settings", settings, shardDirectory: cache.destination }];
    for (const pkg of this.packages) {
      this.paths.add(pkg);
      const imports = pkg.imports.map((other) => this.numberOf(other));
      this.updates.push({ kind: "package", facts: factsOf(pkg), imports, file: this.store.fileOf(pkg) });
    }
  }

  async check(): Promise<void> {
    const { context, store } = this;
    await store.fetch(this.packages);
    const isStale = (pkg: Package) => !context.cache.has(store.fileOf(pkg));
    const packages = await context.timings.measure("looking in the cache", () => this.packages.filter(isStale));
    await context.timings.measure("compiling", () =>
      runJobs(context, {
        verb: "checking",
        packages,
        awaited: ({ imports }) => imports,
        weightOf: ({ sourceBytes }) => sourceBytes,
        run: async (pkg) => {
          // Another build that shares the cache may have got here first.
          if (!isStale(pkg)) return { kind: "done", worked: [], shards: [], stages: {} };
          const job = {
            kind: "check",
            pkg: this.numberOf(pkg),
            files: pkg.readSources(),
            assembly: pkg.assembly?.read() ?? null,
            earlier: store.earlierEntryOf(pkg),
          } as const;
          const outcome = await this.run(job);
          if (outcome.kind === "done") store.noteChecked(pkg);
          return outcome;
        },
      }),
    );
  }

  /** Compiles what is requested, and what that seems to need. Returns false if all of it had been compiled already. */
  supply(request: Request, skipped: readonly Package[] = []): Promise<boolean> {
    const supplied = this.supplying.then(() => this.compile(request, skipped));
    this.supplying = supplied.catch(() => false);
    return supplied;
  }

  private async compile(request: Request, skipped: readonly Package[]): Promise<boolean> {
    const { context, store } = this;
    const { demand, dependencies } = await context.timings.measure("finding what is reached", () =>
      this.forecast(request),
    );
    for (const pkg of skipped) demand.delete(pkg);
    const earlier = new Map([...demand.keys()].map((pkg) => [pkg, store.earlierShardsOf(pkg)]));
    await context.timings.measure("compiling", () =>
      runJobs(context, {
        verb: "compiling",
        packages: this.packages.filter((pkg) => demand.has(pkg)),
        // An earlier shard may have used any import's.
        awaited: (pkg) =>
          [...(dependencies.get(pkg) ?? []), ...(earlier.get(pkg)?.length === 0 ? [] : pkg.imports)].filter(
            (other) => this.numberOf(other) < this.numberOf(pkg),
          ),
        weightOf: (pkg) => demand.get(pkg)?.length ?? 0,
        run: (pkg) =>
          this.run({
            kind: "code",
            pkg: this.numberOf(pkg),
            items: demand.get(pkg) ?? [],
            earlier: earlier.get(pkg) ?? [],
          }),
      }),
    );
    return demand.size > 0;
  }

  findShards(): void {
    if (this.hasFoundShards) return;
    this.hasFoundShards = true;
    this.store.findShards(this.packages);
    for (const pkg of this.packages) for (const { digest } of this.store.recordsOf(pkg)) this.announce(pkg, digest);
  }

  declarerOf(symbol: string, among: readonly Package[]): Item | null {
    return findDeclarer(symbol, among, (pkg) => this.store.entryOf(pkg));
  }

  resolve(path: string, from?: Package): Package | null {
    return this.paths.find(path, from) ?? null;
  }

  async record(requests: Requests): Promise<void> {
    const { context, store } = this;
    const fileOf = (pkg: Package) => store.recordFileOf(pkg, requests.get(pkg) ?? decisionsOnly);
    const packages = this.packages.filter((pkg) => requests.has(pkg) && !context.cache.has(fileOf(pkg)));
    if (packages.length === 0) return;
    const isImported = (pkg: Package) => this.packages.some(({ imports }) => imports.includes(pkg));
    await this.supply(
      { whole: packages },
      packages.filter((pkg) => packages.length === 1 || !isImported(pkg)),
    );
    await runJobs(context, {
      verb: "recording",
      packages,
      awaited: () => [],
      weightOf: ({ sourceBytes }) => sourceBytes,
      run: (pkg) =>
        this.run({
          kind: "record",
          pkg: this.numberOf(pkg),
          request: requests.get(pkg) ?? decisionsOnly,
          file: fileOf(pkg),
        }),
    });
  }

  async recordOf(pkg: Package, request: RecordRequest): Promise<PackageRecord> {
    await this.record(new Map([[pkg, request]]));
    const record = this.context.cache.read(this.store.recordFileOf(pkg, request));
    if (record === null) throw new DamagedEntry(`the record of ${pkg.listed.ImportPath} was removed during the build`);
    return (await import("node:v8")).deserialize(record);
  }

  /** Prints what -m and -S ask for. */
  async printRemarks(): Promise<void> {
    const remarked = this.packages.filter(({ flags }) => flags.remarks > 0 || flags.listing);
    const requests = new Map(remarked.map((pkg) => [pkg, { ...decisionsOnly, code: pkg.flags.listing }]));
    await this.record(requests);
    for (const [pkg, request] of requests) {
      this.context.observations.spoil();
      const { printRemarks } = await import("../../inspect/remarks.ts");
      const record = await this.recordOf(pkg, request);
      const { separator } = instructionTables[this.context.go.arch];
      const listings = record.funcs.map(({ name, code }) =>
        code === null ? "" : `${name}:\n${code.lines.map((line) => printLine(line, separator)).join("")}`,
      );
      const text =
        (pkg.flags.remarks > 0 ? printRemarks(record, pkg.flags.remarks, shortPath) : "") + listings.join("");
      if (text !== "") process.stderr.write(`# ${pkg.listed.ImportPath}\n${text}`);
    }
  }

  private forecast({ whole = [], items = [], linked }: Request): Forecast<Package> {
    this.findShards();
    const { store } = this;
    const packages: Packages<Package> = {
      pathOf: ({ path }) => path,
      resolve: (path, from) => this.resolve(path, from),
      summaryOf: (pkg) => store.entryOf(pkg).readSummary(),
      hasCode: (pkg) => store.recordsOf(pkg).length > 0,
      isCompiled: (pkg, item) =>
        nameOf(item) === initName
          ? store.recordsOf(pkg).some(({ hasInit }) => hasInit)
          : store.shardsOf(pkg).some((shard) => shard.items.has(item)),
      declarerOf: (symbol, from) => this.declarerOf(symbol, withImports([this.runtime, from])),
    };
    const forecast = new Forecast(packages, linked ?? null);
    for (const pkg of whole) forecast.addWhole(pkg);
    for (const [program, item] of items) {
      const pkg = this.resolve(pathOf(item), program);
      if (pkg !== null) forecast.add(pkg, nameOf(item));
    }
    forecast.complete();
    const scattered = [...forecast.demand.keys()].filter(
      (pkg) => pkg.listed.Standard && store.recordsOf(pkg).length === mostShards,
    );
    for (const pkg of scattered) forecast.addWhole(pkg);
    forecast.complete();
    return forecast;
  }

  private async run(job: Job): Promise<Outcome> {
    const { pool, tools, timings, given } = this.context;
    const outcome = await pool.run(this.updates, job);
    if (outcome.kind !== "done") return outcome;
    for (const [number, record] of outcome.shards) {
      this.store.addShard(this.packages[number], record);
      this.announce(this.packages[number], record.digest);
    }
    for (const number of outcome.worked) {
      if (this.reported.has(number)) continue;
      const { ImportPath } = this.packages[number].listed;
      tools.note(`# compile ${ImportPath}`);
      if (given.v) console.error(ImportPath);
      this.reported.add(number);
    }
    for (const [stage, time] of Object.entries(outcome.stages)) timings.add(`compiling/${stage}`, time);
    return outcome;
  }

  private announce(pkg: Package, digest: string): void {
    this.updates.push({ kind: "shard", pkg: this.numberOf(pkg), digest, file: this.store.shardFile(digest) });
  }

  private numberOf(pkg: Package): number {
    return this.numbers.get(pkg) ?? -1;
  }
}

/** Checks the workspace's packages and all that they import, and prints what -m and -S ask for. */
export async function checkPackages(context: BuildContext, workspace: Workspace): Promise<Compilation> {
  const compilation = new Compilation(context, await workspace.loadRuntime(), workspace.named);
  await compilation.check();
  await compilation.printRemarks();
  return compilation;
}

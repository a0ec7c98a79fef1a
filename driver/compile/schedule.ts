// Brings the cache up to date for a set of packages. Of those whose imports are ready, the one with the most source
// waiting behind it goes first. A package with mistakes stops only its importers, so every independent mistake is shown.

import { decisionsOnly, type PackageRecord, type RecordRequest } from "../../inspect/record/facts.ts";
import { hashOf } from "../cache/cache.ts";
import { DamagedEntry } from "../cache/entry.ts";
import type { BuildContext } from "../context.ts";
import { InternalError, type Mistakes, SourceErrors, UserError } from "../errors.ts";
import { compilerBuild } from "../installation.ts";
import { type Package, withImports } from "../load/packages.ts";
import { describeMistakes, shortPath } from "../report/diagnostics.ts";
import { finishAll } from "../toolchain/tools.ts";
import { Artifact } from "./artifact.ts";
import type { CompileOptions, Job, Outcome } from "./job.ts";

/** What to record of which packages. */
export type Requests = ReadonlyMap<Package, RecordRequest>;

/** Where each package's artifact and records are in the cache. */
export class Artifacts {
  private readonly keys = new Map<Package, { readonly own: string; readonly whole: string }>();
  private readonly opened = new Map<Package, Artifact>();

  constructor(private readonly context: BuildContext) {}

  /** `own` leaves the imports out. */
  private keysOf(pkg: Package) {
    let keys = this.keys.get(pkg);
    if (keys === undefined) {
      const { files, ...input } = inputOf(pkg);
      const own = hashOf(compilerBuild, JSON.stringify([input, optionsOf(this.context, pkg)]), pkg.sourceHash);
      keys = { own, whole: hashOf(own, pkg.imports.map((imported) => this.keyOf(imported)).join()) };
      this.keys.set(pkg, keys);
    }
    return keys;
  }

  keyOf(pkg: Package): string {
    return this.keysOf(pkg).whole;
  }

  /** The artifact that was last made from the package's present source, whatever its imports were. */
  earlierFileOf(pkg: Package): string | null {
    const { cache } = this.context;
    const key = pkg.listed.Standard ? null : cache.recall<string>(this.keysOf(pkg).own);
    const file = key === null ? null : cache.path(key, "package");
    return file !== null && cache.has(file) ? file : null;
  }

  noteLatest(pkg: Package): void {
    const { own, whole } = this.keysOf(pkg);
    if (pkg.imports.some(({ listed }) => !listed.Standard)) this.context.cache.keep(own, whole);
  }

  fileOf(pkg: Package): string {
    return this.context.cache.path(this.keyOf(pkg), "package");
  }

  recordFileOf(pkg: Package, request: RecordRequest): string {
    const key = hashOf(this.keyOf(pkg), process.versions.v8, JSON.stringify(request));
    return this.context.cache.path(key, "record");
  }

  /** Compiles the package again if it has no such record. Its imports must have been compiled. */
  async recordOf(pkg: Package, request: RecordRequest): Promise<PackageRecord> {
    throwFailures([pkg], new Map([[pkg, await compileOne(this.context, this, pkg, request)]]));
    const record = this.context.cache.read(this.recordFileOf(pkg, request));
    if (record === null) throw new DamagedEntry(`the record of ${pkg.listed.ImportPath} was removed during the build`);
    return (await import("node:v8")).deserialize(record);
  }

  open(pkg: Package): Artifact {
    const artifact = this.opened.get(pkg) ?? new Artifact(this.context.cache.open(this.fileOf(pkg)));
    this.opened.set(pkg, artifact);
    return artifact;
  }
}

function inputOf({ path, sources, listed, importMap, embeds, languageVersion }: Package): Job["input"] {
  return { path, files: sources, importMap, embeds, languageVersion, standard: listed.Standard ?? false };
}

function optionsOf(context: BuildContext, { flags: { optimise, inline, listing } }: Package): CompileOptions {
  const { arch, release } = context.go;
  return { arch, release, optimise, inline, listing, verify: process.env.FUNCVAL_VERIFY === "1" };
}

/**
 * Compiles the packages and all that they import, and prints what -m and -S ask for.
 * `meanwhile` is work for this thread, on the artifacts that were up to date, while others compile the rest.
 */
export async function compilePackages(
  context: BuildContext,
  roots: readonly Package[],
  wanted: Requests = new Map(),
  meanwhile: (artifact: Artifact) => void = () => {},
): Promise<Artifacts> {
  const packages = withImports(roots);
  const remarked = packages.filter((pkg) => pkg.flags.remarks > 0);
  const requests = new Map([...remarked.map((pkg) => [pkg, decisionsOnly] as const), ...wanted]);
  const artifacts = new Artifacts(context);
  const isStale = (pkg: Package): boolean => {
    const request = requests.get(pkg);
    if (request !== undefined && !context.cache.has(artifacts.recordFileOf(pkg, request))) return true;
    return !context.cache.has(artifacts.fileOf(pkg));
  };
  const stale = await context.timings.measure("looking in the cache", () => packages.filter(isStale));
  const current = stale.length === 0 ? [] : packages.filter((pkg) => !stale.includes(pkg));
  const [outcomes] = await finishAll([
    context.timings.measure("compiling", () => compileStale(context, artifacts, stale, requests)),
    Promise.resolve().then(() => {
      for (const pkg of current) meanwhile(artifacts.open(pkg));
    }),
  ]);
  context.pool.close();
  context.progress.clear();
  throwFailures(stale, outcomes);
  for (const pkg of packages) {
    const { remarks, listing } = pkg.flags;
    let text = "";
    if (remarks > 0) {
      const { printRemarks } = await import("../../inspect/remarks.ts");
      text += printRemarks(await artifacts.recordOf(pkg, requests.get(pkg) ?? decisionsOnly), remarks, shortPath);
    }
    if (listing) text += artifacts.open(pkg).readListing();
    if (text !== "") process.stderr.write(`# ${pkg.listed.ImportPath}\n${text}`);
  }
  return artifacts;
}

async function compileStale(
  context: BuildContext,
  artifacts: Artifacts,
  stale: readonly Package[],
  requests: Requests,
) {
  const outcomes = new Map<Package, Outcome>();
  const queue = byCriticalPath(stale);
  const missing = new Set(stale);
  const awaited = staleBelow(stale);
  const running = new Map<Package, Promise<void>>();
  const compile = async (pkg: Package): Promise<void> => {
    context.progress.show(`compiling ${outcomes.size + running.size + 1}/${stale.length} ${pkg.listed.ImportPath}`);
    const outcome = await compileOne(context, artifacts, pkg, requests.get(pkg));
    outcomes.set(pkg, outcome);
    running.delete(pkg);
    if (outcome.kind === "compiled") missing.delete(pkg);
    else if (outcome.kind !== "mistakes") queue.length = 0;
  };
  for (;;) {
    const ready = queue.findIndex((pkg) => !awaited(pkg).some((imported) => missing.has(imported)));
    if (ready >= 0 && running.size < context.parallelism) {
      const [pkg] = queue.splice(ready, 1);
      running.set(pkg, compile(pkg));
    } else if (running.size > 0) {
      await Promise.race(running.values());
    } else {
      return outcomes;
    }
  }
}

/** Gives a package's nearest stale imports. An entry that is there may import one that was trimmed or damaged. */
function staleBelow(stale: readonly Package[]): (pkg: Package) => readonly Package[] {
  const isStale = new Set(stale);
  const known = new Map<Package, readonly Package[]>();
  const find = (pkg: Package): readonly Package[] => {
    const found = known.get(pkg) ?? [
      ...new Set(pkg.imports.flatMap((other) => (isStale.has(other) ? other : find(other)))),
    ];
    known.set(pkg, found);
    return found;
  };
  return find;
}

/** Takes packages with each after its imports. */
function byCriticalPath(packages: readonly Package[]): Package[] {
  const behind = new Map<Package, number>();
  const weighed = packages.toReversed().map((pkg) => {
    const weight = pkg.sources.reduce((sum, { bytes }) => sum + bytes.length, behind.get(pkg) ?? 0);
    for (const imported of pkg.imports) behind.set(imported, Math.max(weight, behind.get(imported) ?? 0));
    return { pkg, weight };
  });
  return weighed.sort((a, b) => b.weight - a.weight).map(({ pkg }) => pkg);
}

async function compileOne(
  context: BuildContext,
  artifacts: Artifacts,
  pkg: Package,
  request?: RecordRequest,
): Promise<Outcome> {
  // Another build that shares the cache may have got here first.
  const ifMissing = (file: string) => (context.cache.has(file) ? null : file);
  const output = ifMissing(artifacts.fileOf(pkg));
  const file = request && ifMissing(artifacts.recordFileOf(pkg, request));
  const record = request && file ? { request, file } : null;
  if (output === null && record === null) return { kind: "compiled", reused: true, stages: {} };
  const outcome = await context.pool.run({
    input: inputOf(pkg),
    options: optionsOf(context, pkg),
    dependencies: withImports(pkg.imports).map((other) => ({
      path: other.path,
      file: artifacts.fileOf(other),
      standard: other.listed.Standard ?? false,
    })),
    imports: pkg.imports.map(({ path }) => path),
    earlier: artifacts.earlierFileOf(pkg),
    output,
    record,
  });
  context.tools.note(
    `# ${outcome.kind === "compiled" && outcome.reused ? "reuse" : "compile"} ${pkg.listed.ImportPath}`,
  );
  if (outcome.kind !== "compiled") return outcome;
  artifacts.noteLatest(pkg);
  for (const [stage, time] of Object.entries(outcome.stages)) context.timings.add(`compiling/${stage}`, time);
  return outcome;
}

function throwFailures(packages: readonly Package[], outcomes: ReadonlyMap<Package, Outcome>): void {
  const failures = packages.flatMap((pkg) => outcomes.get(pkg) ?? []);
  // A thread that has met damage may go wrong afterwards, so this comes before any other failure.
  for (const outcome of failures) if (outcome.kind === "damage") throw new DamagedEntry(outcome.message);
  const mistakes: Mistakes[] = [];
  for (const pkg of packages) {
    const outcome = outcomes.get(pkg);
    if (outcome?.kind === "obstacle") throw new UserError(outcome.message);
    if (outcome?.kind === "fault") {
      throw new InternalError(`package ${pkg.listed.ImportPath}: ${outcome.message}`, outcome.trace);
    }
    if (outcome?.kind === "mistakes") mistakes.push(describeMistakes(outcome.diagnostics, pkg.flags.allErrors));
  }
  if (mistakes.length > 0) throw new SourceErrors(mistakes);
}

// Builds the graph of packages to compile: what `go list` says, with our runtime and our choice of a few files.

import { readFileSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { isScript } from "../../frontend/gscript/translate.ts";
import type { NamedSource } from "../../frontend/session.ts";
import type { Embeds } from "../../middle/lower/embed.ts";
import type { PackageProfile } from "../../middle/profile.ts";
import { hashOf } from "../cache/cache.ts";
import { changedMeanwhile, digestOfBytes } from "../cache/observations.ts";
import { type CgoPackage, loadCgo } from "../cgo/package.ts";
import { type BuildContext, type LinkContext, type LoadContext, linkContextFor } from "../context.ts";
import { SourceErrors, UserError } from "../errors.ts";
import { type CompilerFlags, flagsFor, rewritePath, ruleFor } from "../flags/gcflags.ts";
import { linkerBuild, runtimeStdDirectory } from "../installation.ts";
import { type FoundAssembly, findAssembly } from "./assembly.ts";
import { coverageStart, coverModeOf, instrument, isCovered, isTestFile } from "./coverage.ts";
import { findEmbeds } from "./embeds.ts";
import { type Listed, type Listing, listStandard, withoutVariant } from "./go-list.ts";
import { instrumentsOf } from "./instruments.ts";
import { reselectFiles } from "./patches.ts";
import { profileFileFor, withProfiles } from "./profiles.ts";
import {
  describeListError,
  refuseAssemblyArguments,
  refuseUnreadableArguments,
  refuseUnsupported,
  refuseUpperCaseExtensions,
} from "./refusals.ts";
import { listOrRecall } from "./remembered-listing.ts";
import { listScript, namesScript } from "./scripts.ts";
import { outline } from "./sources.ts";

export interface Package {
  readonly listed: Listed;
  /** What its symbols start with: the import path, or "main". */
  readonly path: string;
  /** The paths of its Go files. */
  readonly files: readonly string[];
  readonly sourceHash: string;
  readonly sourceBytes: number;
  /** By the names that the executable is to have for them. */
  readSources(): NamedSource[];
  /** Sorted by import path, and without `unsafe`. */
  readonly imports: readonly Package[];
  readonly importMap: Readonly<Record<string, string>>;
  readonly embeds: Embeds;
  /** By their digests. */
  readonly embeddedPaths: ReadonlyMap<string, string>;
  readonly assembly: FoundAssembly | null;
  readonly cgo: CgoPackage | null;
  readonly addition: string | null;
  readonly flags: CompilerFlags;
  readonly languageVersion: string;
  /** Under -pgo: the build's profile, and what it says of this package. */
  readonly profileFile?: string;
  readonly profile?: PackageProfile;
}

export interface Workspace {
  /** The packages that the command line names. */
  readonly named: readonly Package[];
  loadRuntime(): Promise<Package>;
}

/** May give the text of one more file for a package that is named, or is under test. */
export type Addition = (listed: Listed) => string | null;
export const additionName = "funcval_instances.go";

export const isProgram = (listed: Listed): boolean => listed.Name === "main";

/** Whether a program of these packages has C, and so starts from libc. */
export const isHosted = (packages: readonly Package[]): boolean =>
  packages.some(
    ({ path, files }) => path === "runtime/cgo" && files.some((file) => file.startsWith(runtimeStdDirectory)),
  );

/** With `tested`, an import path, the only package named is the main one of its tests, if it has any. */
export async function loadPackages(
  context: BuildContext,
  patterns: readonly string[],
  tested: string | null = null,
  { addition = () => null, mayHaveOnlyTests = false }: { addition?: Addition; mayHaveOnlyTests?: boolean } = {},
): Promise<Workspace> {
  const testMain = tested === null ? null : `${tested}.test`;
  const listFlags = tested === null ? context.listFlags : [...context.listFlags, "-test"];
  const { packages, warnings } = await context.timings.measure("listing packages", () =>
    patterns.some((pattern) => namesScript(pattern, context.cwd))
      ? listScript(patterns, context.cwd)
      : list({ ...context, listFlags }, patterns),
  );
  const errors = packages.flatMap((listed) =>
    listed.Error === undefined
      ? []
      : {
          ...describeListError(listed, listed.Error, flagsOf(context, listed).allErrors, context.cwd),
          importPath: listed.ImportPath,
        },
  );
  if (errors.length > 0)
    throw new SourceErrors([...new Map(errors.map((error) => [error.lines.join(), error])).values()]);
  if (warnings !== "" || patterns.some((pattern) => namesScript(pattern, context.cwd))) context.observations.spoil();
  if (warnings !== "") console.error(warnings.replaceAll(/^go: /gm, "funcval: "));

  const loader = new Loader(context, byImportPath(packages), testMain, addition);
  const load = (path: string) => context.timings.measure("reading sources", () => loader.load(path));
  const named: Package[] = [];
  for (const listed of packages) {
    if (listed.DepOnly || listed.ImportPath === "unsafe" || (testMain ?? listed.ImportPath) !== listed.ImportPath)
      continue;
    if ((listed.GoFiles ?? listed.CgoFiles) !== undefined) named.push(await load(listed.ImportPath));
    else if (!mayHaveOnlyTests && listed.Match?.some((pattern) => !/\.\.\.|^(all|std|work)$/.test(pattern))) {
      throw new UserError(`no Go files other than tests in ${listed.Dir}`);
    }
  }
  const owner = packages.find(({ ImportPath }) => ImportPath === tested);
  return withProfiles(context, { named, loadRuntime: () => load("runtime") }, owner);
}

/**
 * The main packages of several packages' tests, in one graph. A package is left out if it has no tests, or if it needs a
 * build of its own: the runtime may import a standard one, and a profile or coverage differs with the package under test.
 */
export async function loadTests(context: BuildContext, patterns: readonly string[]): Promise<Workspace> {
  const { packages, warnings } = await context.timings.measure("listing packages", () =>
    list({ ...context, listFlags: [...context.listFlags, "-test"] }, patterns),
  );
  const [listings, loaded] = [byImportPath(packages), new Map<string, Package>()];
  const isSound = (listed: Listed): boolean =>
    listed.Error === undefined && (listed.Imports ?? []).every((path) => !listings.has(path) || sound.has(path));
  // A package is listed after its imports.
  const sound = new Set<string>();
  for (const listed of packages) if (isSound(listed)) sound.add(listed.ImportPath);
  const load = (path: string, testMain: string | null) =>
    context.timings.measure("reading sources", () =>
      new Loader(context, listings, testMain, () => null, loaded).load(path),
    );
  const named: Package[] = [];
  for (const listed of warnings === "" && coverModeOf(context) === null ? packages : []) {
    const testMain = `${listed.ImportPath}.test`;
    if (listed.DepOnly || listed.Standard || !sound.has(testMain) || profileFileFor(context, listed) !== null) continue;
    named.push(await load(testMain, testMain));
  }
  return { named, loadRuntime: () => load("runtime", null) };
}

const byImportPath = (packages: readonly Listed[]) => new Map(packages.map((listed) => [listed.ImportPath, listed]));

function list(context: LoadContext, patterns: readonly string[]): Promise<Listing> {
  refuseAssemblyArguments(patterns, context.cwd);
  refuseUpperCaseExtensions(patterns, context.cwd);
  return listOrRecall(context, patterns).catch((error) => {
    // It fails outright when a file named is not text.
    refuseUnreadableArguments(patterns, context.cwd);
    throw error;
  });
}

function flagsOf(context: BuildContext, listed: Listed): CompilerFlags {
  return { ...flagsFor(listed, context.flagRules, context.cwd), ...instrumentsOf(context.given, listed) };
}

function flagThatNeedsLibc({ given, buildMode, linkerFlags }: LinkContext): string | null {
  if (given.race) return "-race";
  if (buildMode.isLibrary) return `-buildmode=${buildMode.name}`;
  return linkerFlags.linksExternally ? "-linkmode=external" : null;
}

/** A go.mod without a version means 1.16. Outside a module, the version is the toolchain's. */
function languageVersionOf({ Module }: Listed, release: number): string {
  const minor = Module === undefined ? release : Number(/^1\.(\d+)/.exec(Module.GoVersion ?? "1.16")?.[1] ?? 0);
  return `go1.${Math.min(minor, release)}`;
}

/** A file's name under -trimpath: its import path, with the version of its module. */
function trimmedPath({ ImportPath, Module }: Listed, file: string): string {
  const path = withoutVariant(ImportPath);
  return `${Module?.Version === undefined ? path : path.replace(Module.Path, () => `${Module.Path}@${Module.Version}`)}/${basename(file)}`;
}

class Loader {
  constructor(
    private readonly context: BuildContext,
    private readonly listings: Map<string, Listed>,
    private readonly testMain: string | null,
    private readonly addition: Addition,
    private readonly loaded = new Map<string, Package>(),
  ) {}

  async load(wanted: string): Promise<Package> {
    // Our runtime has other imports than `go list` thinks, and they too must be the ones under test.
    const variant = `${wanted} [${this.testMain}]`;
    const importPath = this.listings.has(variant) ? variant : wanted;
    const known = this.loaded.get(importPath);
    if (known !== undefined) return known;

    const listed = await this.listingOf(importPath);
    const plain = { ...listed, ImportPath: withoutVariant(importPath) };
    refuseUnsupported(plain);
    const { go, observations, tags, trimsPaths } = this.context;
    const listFolder = (folder: string, isDeep: boolean) => observations.list(folder, isDeep);
    const reselected = reselectFiles(plain, go.arch, go.release, listFolder, tags, go.settings.CGO_ENABLED === "1");
    const selected =
      reselected ?? (listed.GoFiles ?? []).map((name) => (isAbsolute(name) ? name : `${listed.Dir}/${name}`));
    const isMain = isProgram(listed) && (this.testMain ?? importPath) === importPath;
    const { files, withCounters, forCgo } = await this.cover(listed, selected, isMain);
    const flags = flagsOf(this.context, listed);
    const shown = (file: string) => {
      // go keeps the text of a test's main package in its own cache.
      if (importPath === this.testMain && listed.GoFiles?.includes(file)) return "_testmain.go";
      const rewrites = file.endsWith(".go")
        ? flags.rewrites
        : ruleFor(listed, this.context.assemblerRules, this.context.cwd);
      return trimsPaths ? trimmedPath(listed, file) : rewritePath(file, rewrites ?? "");
    };
    const names = files.map(shown);
    const digests = files.map((file) => observations.digestOf(file));
    const cgo =
      reselected === null && listed.CgoFiles !== undefined ? await loadCgo(this.context, listed, forCgo) : null;
    const addition = listed.DepOnly ? null : this.addition(listed);
    const added = addition === null ? [] : [[additionName, addition]];
    const generated = [...withCounters, ...(cgo?.goFiles ?? []), ...added].map(([name, text]) => [
      shown(`${listed.Dir}/${name}`),
      text,
    ]);
    const assembly = cgo === null && reselected === null ? findAssembly(this.context, plain, shown) : null;
    const sourceHash = hashOf(JSON.stringify([names, digests, generated, assembly?.identity]));
    const readSources = () => {
      const made = generated.map(([name, text]) => ({ name, bytes: Buffer.from(text) }));
      const read = files.map((file, at) => {
        const bytes = readFileSync(observations.actual(file));
        if (digestOfBytes(bytes) !== digests[at]) throw changedMeanwhile(file);
        return { name: names[at], bytes };
      });
      return withCounters.length > 0 ? [...made, ...read] : [...read, ...made];
    };

    const path = isMain ? "main" : withoutVariant(importPath);
    const importPaths = new Set(reselected === null ? listed.Imports : []);
    if (reselected !== null || withCounters.length > 0) {
      const named = new Set([...importPaths].map(withoutVariant));
      for (const written of await this.importsOf(readSources, sourceHash)) {
        const other = listed.ImportMap?.[written] ?? written;
        if (!named.has(withoutVariant(other))) importPaths.add(other);
      }
    }
    const libcFlag = path === "main" ? flagThatNeedsLibc(linkContextFor(this.context, listed)) : null;
    if (libcFlag !== null && go.settings.CGO_ENABLED !== "1")
      throw new UserError(`${libcFlag} needs cgo: set CGO_ENABLED=1`);
    if (cgo !== null || libcFlag !== null) importPaths.add("runtime/cgo").add("syscall");
    // Assembly may call the runtime, whose signatures it then needs.
    if (assembly !== null && !listed.Standard) importPaths.add("runtime");
    const loaded = new Set<Package>();
    for (const other of [...importPaths].sort())
      if (other !== "unsafe" && other !== "C") loaded.add(await this.load(other));
    const imports = [...loaded];
    const importMap = Object.fromEntries(
      Object.entries(listed.ImportMap ?? {}).map(([from, to]) => [from, withoutVariant(to)]),
    );
    const { embeds, paths: embeddedPaths } = await findEmbeds(this.context, listed, sourceHash, readSources);
    const pkg = {
      listed,
      path,
      files: selected,
      sourceHash,
      sourceBytes: selected.reduce((sum, file) => sum + observations.sizeOf(file), 0),
      readSources,
      embeddedPaths,
      imports,
      importMap,
      embeds,
      assembly,
      cgo,
      addition,
      flags,
      languageVersion: flags.language ?? languageVersionOf(listed, this.context.go.release),
    };
    this.loaded.set(importPath, pkg);
    return pkg;
  }

  /** Gives the files that are compiled as they are, those that -cover puts before them, and those that it gives cgo. */
  private async cover(listed: Listed, files: readonly string[], isMain: boolean) {
    const { context, testMain } = this;
    if (coverModeOf(context) === null) return { files, withCounters: [], forCgo: [] };
    if (files.some(isScript)) throw new UserError("-cover is only for Go");
    const tested = testMain?.replace(/\.test$/, "") ?? null;
    const { CgoFiles = [], Dir } = listed;
    const all = [...files, ...CgoFiles.map((name) => `${Dir}/${name}`)];
    const counted = isCovered(context, listed, tested) ? all.filter((file) => !isTestFile(file)) : [];
    const instrumented = counted.length === 0 ? [] : await instrument(context, listed, counted);
    const forCgo = instrumented.filter(([name]) => CgoFiles.includes(name));
    const withCounters = instrumented.filter((file) => !forCgo.includes(file));
    const covered = () => [...this.listings.values()].filter((other) => isCovered(context, other, tested));
    if (isMain) withCounters.splice(1, 0, coverageStart(context, tested === null ? null : covered()));
    return { files: files.filter((file) => !counted.includes(file)), withCounters, forCgo };
  }

  /** The first listing lacks only standard packages that our own choice of files, or GScript's library, imports. */
  private async listingOf(importPath: string): Promise<Listed> {
    if (!this.listings.has(importPath)) {
      for (const listed of await listStandard(this.context, [importPath])) {
        if (!this.listings.has(listed.ImportPath)) this.listings.set(listed.ImportPath, { ...listed, DepOnly: true });
      }
    }
    const listed = this.listings.get(importPath);
    if (listed?.Dir === undefined) {
      throw new UserError(
        `${this.context.go.settings.GOROOT} lacks package ${importPath}: install Go 1.${this.context.go.release} again`,
      );
    }
    return listed;
  }

  private importsOf(readSources: () => readonly NamedSource[], sourceHash: string): Promise<string[]> {
    const key = hashOf("imports", linkerBuild, sourceHash);
    return this.context.cache.remember(key, () => outline(readSources()).imports);
  }
}

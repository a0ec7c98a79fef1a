// The packages whose files are not the ones that `go list` selects. No upstream file is ever rewritten.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { instrumentedBuilds } from "../../abi/runtime.ts";
import { UserError } from "../errors.ts";
import { runtimeGoDirectory, runtimeStdDirectory } from "../installation.ts";
import { type Arch, isFileFor } from "../toolchain/architectures.ts";
import { type Listed, withoutVariant } from "./go-list.ts";

/** A change to the files of a standard package. Each of its patterns must match, or the library is not what we think. */
interface Patch {
  readonly path: string;
  readonly drop: readonly RegExp[];
  /** The package's folder in runtime-std stands in for what is dropped. */
  readonly hasStandIn?: boolean;
  /** A folder inside that one, with the part of the stand-in that is for these releases alone. */
  readonly part?: string;
  /** The stand-in calls C that is faster than the package's assembly. A tag such as `purego` leaves out both. */
  readonly isKernel?: boolean;
  /** The first and the last release that it is for. */
  readonly since?: number;
  readonly until?: number;
  /** The one target that it is for. */
  readonly only?: Arch;
}

const kernel = { hasStandIn: true, isKernel: true };

const patches: readonly Patch[] = [
  { path: "crypto/internal/fips140/aes", drop: [/^aes_asm\.go$/, /^ctr_asm\.go$/], ...kernel },
  { path: "crypto/internal/fips140/aes/gcm", until: 27, drop: [/^gcm_asm\.go$/], ...kernel, part: "tag-appended" },
  { path: "crypto/internal/fips140/aes/gcm", since: 28, drop: [/^gcm_asm\.go$/], ...kernel, part: "tag-apart" },
  { path: "hash/crc32", drop: [/^crc32_(amd64|arm64)\.go$/], ...kernel },
  { path: "math/big", drop: [/^arith_(decl|amd64)\.go$/], ...kernel },
  { path: "crypto/internal/fips140/check", drop: [/^check\.go$/], hasStandIn: true },
  // From this release on, most of the library's cryptography runs in a closure under it.
  { path: "crypto/subtle", since: 28, only: "amd64", drop: [/^dit\.go$/], hasStandIn: true },
  { path: "internal/fuzz", drop: [/^counters_supported\.go$/], hasStandIn: true },
  // Maps hash words and strings for themselves, and must do so as the runtime does.
  {
    path: "internal/runtime/maps",
    since: 27,
    drop: [/^memhash_/, /^runtime_alg\.go$/, /^runtime_hash64\.go$/],
    hasStandIn: true,
  },
];

const patchesFor = (release: number, arch: Arch): Patch[] =>
  patches.filter(
    ({ since = release, until = release, only = arch }) => since <= release && release <= until && only === arch,
  );

type Lister = (directory: string, isDeep: boolean) => string[];

const listFolder: Lister = (directory, recursive) => readdirSync(directory, { recursive, encoding: "utf8" });

/** The paths of the files to compile instead, or null if the listing stands. */
export function reselectFiles(
  listed: Listed,
  arch: Arch,
  release: number,
  list: Lister = listFolder,
  tags: readonly string[] = [],
  isCgoOn = false,
): string[] | null {
  const ownFiles = (directory: string, isDeep = false) => goFilesIn(directory, list(directory, isDeep), arch);
  const { ImportPath: path, Dir = "", GoFiles = [] } = listed;
  const standIns = () => ownFiles(join(runtimeStdDirectory, path));
  if (!listed.Standard) return null;
  // All but its handles are for gc's runtime.
  if (path === "runtime/cgo") return [...inDirectory(Dir, ["handle.go"]), ...(isCgoOn ? standIns() : [])];
  // Its C loads code into gc's runtime. These are the files that it has without cgo.
  if (path === "plugin") return inDirectory(Dir, ["plugin.go", "plugin_stubs.go"]);
  if (path === "runtime") {
    const isForRelease = (file: string) => (/\/go1\.(\d+)\/[^/]+$/.exec(file)?.[1] ?? `${release}`) === `${release}`;
    const isWanted = (file: string) => GoFiles.includes("race.go") || !/\/race\/[^/]+$/.test(file);
    const unused = instrumentedBuilds.map(({ tag, folder }) =>
      join(runtimeGoDirectory, folder, tags.includes(tag) ? "off.go" : "on.go"),
    );
    return ownFiles(runtimeGoDirectory, true).filter(
      (file) => isForRelease(file) && isWanted(file) && !unused.includes(file),
    );
  }
  const applied = patchesFor(release, arch).filter(
    (patch) => patch.path === path && (!patch.isKernel || hasKernel(listed)),
  );
  if (applied.length === 0) return null;
  const dropped = applied.flatMap(({ drop }) => matchEach(drop, GoFiles, Dir));
  const kept = GoFiles.filter((name) => !dropped.includes(name));
  const upstream = inDirectory(Dir, kept);
  const parts = applied.flatMap(({ part }) =>
    part === undefined ? [] : ownFiles(join(runtimeStdDirectory, path, part)),
  );
  return applied.some(({ hasStandIn }) => hasStandIn) ? [...upstream, ...standIns(), ...parts] : upstream;
}

function matchEach(patterns: readonly RegExp[], names: readonly string[], directory: string): string[] {
  return patterns.flatMap((pattern) => {
    const found = names.filter((name) => pattern.test(name));
    if (found.length > 0) return found;
    throw new UserError(
      `${directory} is not as funcval expects, since no file there matches ${pattern}: use an unmodified release of Go`,
    );
  });
}

export const hasKernel = ({ ImportPath, Standard, SFiles }: Listed): boolean =>
  Standard === true &&
  SFiles !== undefined &&
  patches.some(({ path, isKernel }) => isKernel && path === withoutVariant(ImportPath));

function goFilesIn(directory: string, names: readonly string[], arch: Arch): string[] {
  const isSource = (name: string) => name.endsWith(".go") && !name.endsWith("_test.go") && isFileFor(arch, name);
  return inDirectory(directory, names.filter(isSource));
}

const inDirectory = (directory: string, names: string[]): string[] => names.sort().map((name) => join(directory, name));

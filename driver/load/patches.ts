// The packages whose files are not the ones that `go list` selects. No upstream file is ever rewritten.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../errors.ts";
import { runtimeCDirectory, runtimeGoDirectory, runtimeStdDirectory } from "../installation.ts";
import { type Arch, isFileFor } from "../toolchain/architectures.ts";
import type { Listed } from "./go-list.ts";

/** A change to the files of a standard package. Each of its patterns must match, or the library is not what we think. */
interface Patch {
  readonly path: string;
  readonly drop: readonly RegExp[];
  /** Matched against the files that the build constraints leave out. */
  readonly add?: readonly RegExp[];
  /** The package's folder in runtime-std stands in for what is dropped, with Go alone or with C too. */
  readonly standIn?: "Go" | "C";
  readonly arch?: Arch;
  /** The first and the last release that it is for. */
  readonly since?: number;
  readonly until?: number;
}

const patches: readonly Patch[] = [
  // These files only choose an implementation, and ours choose the kernels.
  { path: "crypto/internal/fips140/aes", drop: [/^aes_noasm\.go$/, /^ctr_noasm\.go$/], standIn: "C" },
  { path: "crypto/internal/fips140/aes/gcm", drop: [/^gcm_noasm\.go$/], standIn: "C" },
  { path: "crypto/internal/fips140/bigmod", drop: [/^nat_noasm\.go$/], standIn: "C" },
  { path: "crypto/internal/fips140/sha256", drop: [/^sha256block_noasm\.go$/], standIn: "C" },
  { path: "hash/crc32", drop: [/^crc32_(amd64|arm64)\.go$/], standIn: "C" },
  { path: "math/big", drop: [/^arith_decl_pure\.go$/], standIn: "C" },
  // These use assembly whatever the tags, and have Go for other machines.
  { path: "math", drop: [/_asm\.go$/], add: [/_noasm\.go$/] },
  { path: "math", arch: "amd64", drop: [/^exp_amd64\.go$/], add: [/^log_stub\.go$/] },
  { path: "internal/runtime/sys", arch: "arm64", drop: [/^dit_arm64\.go$/], add: [/^no_dit\.go$/] },
  // This has no assembly, and `purego` only takes the runtime's fast hash from it.
  { path: "hash/maphash", until: 26, drop: [/^maphash_purego\.go$/], add: [/^maphash_runtime\.go$/] },
  // Maps hash words and strings for themselves, and must do so as the runtime does.
  {
    path: "internal/runtime/maps",
    since: 27,
    drop: [/^memhash_/, /^runtime_alg\.go$/, /^runtime_hash64\.go$/],
    standIn: "Go",
  },
];

/**
 * Stand-ins for modules that very many others need, and that have no portable files. What they replace only declares
 * assembly, and differs from one version to the next.
 */
const assemblyStandIns = new Map<string, RegExp>([
  ["golang.org/x/sys/cpu", /^cpu_gc_(x86|arm64)\.go$/],
  ["golang.org/x/sys/unix", /^syscall_(unix|linux|linux_amd64)_gc\.go$/],
]);

export const hasStandIn = (path: string): boolean => assemblyStandIns.has(path);

export function patchesFor(arch: Arch, release: number): Patch[] {
  return patches.filter(
    ({ arch: only = arch, since = release, until = release }) => only === arch && since <= release && release <= until,
  );
}

type Lister = (directory: string, isDeep: boolean) => string[];

const listFolder: Lister = (directory, recursive) => readdirSync(directory, { recursive, encoding: "utf8" });

/** The paths of the files to compile instead, or null if the listing stands. */
export function reselectFiles(listed: Listed, arch: Arch, release: number, list: Lister = listFolder): string[] | null {
  const ownFiles = (directory: string, isDeep = false) => goFilesIn(directory, list(directory, isDeep), arch);
  const { ImportPath: path, Dir = "", GoFiles = [], IgnoredGoFiles = [] } = listed;
  const standIns = () => ownFiles(join(runtimeStdDirectory, path));
  const replaced = assemblyStandIns.get(path);
  if (replaced !== undefined) {
    const kept = GoFiles.filter((name) => !replaced.test(name));
    return [...inDirectory(Dir, kept), ...standIns()];
  }
  if (!listed.Standard) return null;
  if (path === "runtime") {
    const isForRelease = (file: string) => (/\/go1\.(\d+)\/[^/]+$/.exec(file)?.[1] ?? `${release}`) === `${release}`;
    return ownFiles(runtimeGoDirectory, true).filter(isForRelease);
  }
  const applied = patchesFor(arch, release).filter((patch) => patch.path === path);
  if (applied.length === 0) return null;
  const dropped = applied.flatMap(({ drop }) => matchEach(drop, GoFiles, Dir));
  const added = applied.flatMap(({ add = [] }) => matchEach(add, IgnoredGoFiles, Dir));
  const upstream = inDirectory(Dir, [...GoFiles.filter((name) => !dropped.includes(name)), ...added]);
  return applied.some(({ standIn }) => standIn !== undefined) ? [...upstream, ...standIns()] : upstream;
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

/** The folder of the C that a standard package calls, if it calls any. */
export function nativeDirectoryOf(path: string): string | null {
  if (path === "runtime") return runtimeCDirectory;
  return patches.some((patch) => patch.path === path && patch.standIn === "C") ? join(runtimeStdDirectory, path) : null;
}

function goFilesIn(directory: string, names: readonly string[], arch: Arch): string[] {
  const isSource = (name: string) => name.endsWith(".go") && !name.endsWith("_test.go") && isFileFor(arch, name);
  return inDirectory(directory, names.filter(isSource));
}

const inDirectory = (directory: string, names: string[]): string[] => names.sort().map((name) => join(directory, name));

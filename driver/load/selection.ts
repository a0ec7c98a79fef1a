// The packages whose files are not the ones that `go list` selects. No upstream file is ever rewritten.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Arch, isFileFor } from "../architectures.ts";
import { runtimeCDirectory, runtimeGoDirectory, runtimeStdDirectory } from "../installation.ts";
import type { Listed } from "./go-list.ts";

interface Swap {
  readonly drop: RegExp;
  /** Matched against the files that the build constraints leave out. */
  readonly add: RegExp;
}

/** For each folder of runtime-std, the upstream files that its Go stands in for. They only choose an implementation. */
const kernels = new Map<string, RegExp>([
  ["crypto/internal/fips140/aes", /^(aes|ctr)_noasm\.go$/],
  ["crypto/internal/fips140/aes/gcm", /^gcm_noasm\.go$/],
  ["crypto/internal/fips140/bigmod", /^nat_noasm\.go$/],
  ["crypto/internal/fips140/sha256", /^sha256block_noasm\.go$/],
  ["hash/crc32", /^crc32_(amd64|arm64)\.go$/],
  ["math/big", /^arith_decl_pure\.go$/],
]);

/** The same for modules that very many others need, and that have no portable files. These only declare assembly. */
const assemblyStandIns = new Map<string, RegExp>([
  ["golang.org/x/sys/cpu", /^cpu_gc_(x86|arm64)\.go$/],
  ["golang.org/x/sys/unix", /^syscall_(unix|linux|linux_amd64)_gc\.go$/],
]);

export const hasStandIn = (path: string): boolean => assemblyStandIns.has(path);

const swaps = new Map<string, Swap>([
  // These use assembly whatever the tags, and have Go for other machines.
  ["math", { drop: /_asm\.go$|^exp_amd64\.go$/, add: /_noasm\.go$|^log_stub\.go$/ }],
  ["internal/runtime/sys", { drop: /^dit_arm64\.go$/, add: /^no_dit\.go$/ }],
  // This has no assembly, and `purego` only takes the runtime's fast hash from it.
  ["hash/maphash", { drop: /^maphash_purego\.go$/, add: /^maphash_runtime\.go$/ }],
]);

/** The paths of the files to compile instead, or null if the listing stands. */
export function reselectFiles(listed: Listed, arch: Arch): string[] | null {
  if (!listed.Standard && !hasStandIn(listed.ImportPath)) return null;
  if (listed.ImportPath === "runtime") return ownFiles(runtimeGoDirectory, arch);
  const replaced = kernels.get(listed.ImportPath) ?? assemblyStandIns.get(listed.ImportPath);
  if (replaced !== undefined) {
    const upstream = (listed.GoFiles ?? []).filter((name) => !replaced.test(name));
    return [
      ...inDirectory(listed.Dir ?? "", upstream),
      ...ownFiles(join(runtimeStdDirectory, listed.ImportPath), arch),
    ];
  }
  const swap = swaps.get(listed.ImportPath);
  if (swap === undefined) return null;
  const kept = (listed.GoFiles ?? []).filter((name) => !swap.drop.test(name));
  const added = (listed.IgnoredGoFiles ?? []).filter((name) => swap.add.test(name));
  return inDirectory(listed.Dir ?? "", [...kept, ...added]);
}

/** The folder of the C that a standard package calls, if it calls any. */
export function nativeDirectoryOf(path: string): string | null {
  if (path === "runtime") return runtimeCDirectory;
  return kernels.has(path) ? join(runtimeStdDirectory, path) : null;
}

function ownFiles(directory: string, arch: Arch): string[] {
  const isSource = (name: string) => name.endsWith(".go") && !name.endsWith("_test.go") && isFileFor(arch, name);
  return inDirectory(directory, readdirSync(directory).filter(isSource));
}

const inDirectory = (directory: string, names: string[]): string[] => names.sort().map((name) => join(directory, name));

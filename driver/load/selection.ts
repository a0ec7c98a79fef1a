// The standard packages whose files are not the ones that `go list` selects. No upstream file is ever rewritten.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Arch, isFileFor } from "../architectures.ts";
import { runtimeGoDirectory } from "../installation.ts";
import type { Listed } from "./go-list.ts";

interface Swap {
  readonly drop: RegExp;
  /** Matched against the files that the build constraints leave out. */
  readonly add: RegExp;
}

const swaps = new Map<string, Swap>([
  // These use assembly whatever the tags, and have Go for other machines.
  ["math", { drop: /_asm\.go$|^exp_amd64\.go$/, add: /_noasm\.go$|^log_stub\.go$/ }],
  ["hash/crc32", { drop: /^crc32_(amd64|arm64)\.go$/, add: /^crc32_otherarch\.go$/ }],
  ["internal/runtime/sys", { drop: /^dit_arm64\.go$/, add: /^no_dit\.go$/ }],
  // This has no assembly, and `purego` only takes the runtime's fast hash from it.
  ["hash/maphash", { drop: /^maphash_purego\.go$/, add: /^maphash_runtime\.go$/ }],
]);

/** The paths of the files to compile instead, or null if the listing stands. */
export function reselectFiles(listed: Listed, arch: Arch): string[] | null {
  if (!listed.Standard) return null;
  if (listed.ImportPath === "runtime") {
    const isSource = (name: string) => name.endsWith(".go") && !name.endsWith("_test.go") && isFileFor(arch, name);
    return inDirectory(runtimeGoDirectory, readdirSync(runtimeGoDirectory).filter(isSource));
  }
  const swap = swaps.get(listed.ImportPath);
  if (swap === undefined) return null;
  const kept = (listed.GoFiles ?? []).filter((name) => !swap.drop.test(name));
  const added = (listed.IgnoredGoFiles ?? []).filter((name) => swap.add.test(name));
  return inDirectory(listed.Dir ?? "", [...kept, ...added]);
}

const inDirectory = (directory: string, names: string[]): string[] => names.sort().map((name) => join(directory, name));

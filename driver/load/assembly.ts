// Finds a package's assembly files, and the headers that they include.

import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { SourceText } from "../../assembler/preprocessor.ts";
import { changedMeanwhile, digestOfBytes } from "../cache/observations.ts";
import { absent } from "../cache/stamp.ts";
import type { LoadContext } from "../context.ts";
import type { GoEnv } from "../toolchain/go-env.ts";
import type { Listed } from "./go-list.ts";

export interface AssemblySources {
  readonly files: readonly SourceText[];
  /** By the name in `#include`. */
  readonly headers: ReadonlyMap<string, SourceText>;
  readonly predefined: readonly string[];
}

export interface FoundAssembly {
  /** Determines what `read` gives. */
  readonly identity: unknown;
  read(): AssemblySources;
}

/** The rest of the standard library's assembly is part of gc's runtime. Ours, or the compiler, supplies what it defines. */
const standardWithOwnAssembly = /^(crypto\/(?!internal\/boring)|hash\/|math|vendor\/|cmd\/|internal\/runtime\/atomic$)/;
const usualHeaders = ["textflag.h", "funcdata.h", "asm_amd64.h"];

export function predefinedMacros({
  arch,
  settings: { GOAMD64, GOARM64 = "" },
}: Pick<GoEnv, "arch" | "settings">): string[] {
  const hasAtomics = /,lse|^v(8\.[1-9]|9)/.test(GOARM64);
  return [
    "GOOS_linux",
    `GOARCH_${arch}`,
    ...(arch === "amd64" ? [`GOAMD64_${GOAMD64}`] : hasAtomics ? ["GOARM64_LSE"] : []),
  ];
}

/** `shown` gives the name that the executable is to have for a file. */
export function findAssembly(
  { go, observations }: LoadContext,
  listed: Listed,
  shown: (path: string) => string,
): FoundAssembly | null {
  const { Dir = "", SFiles = [], Standard } = listed;
  if (SFiles.length === 0 || (Standard && !standardWithOwnAssembly.test(listed.ImportPath))) return null;
  const files = SFiles.map((name) => resolve(Dir, name));
  const headers = new Map<string, string>();
  const includesOf = (path: string) =>
    Array.from(
      observations
        .read(path)
        .toString()
        .matchAll(/#\s*include\s*"(.+?)"/g),
      ([, name]) => name,
    );
  // The library's files are large, and include nothing unusual.
  const wanted = new Set(Standard ? [...usualHeaders, ...(listed.HFiles ?? [])] : files.flatMap(includesOf));
  for (const name of wanted) {
    const path = [resolve(Dir, name), join(go.settings.GOROOT, "pkg/include", name)].find(
      (candidate) => observations.look(candidate) !== absent && statSync(observations.actual(candidate)).isFile(),
    );
    if (path === undefined) continue;
    headers.set(name, path);
    if (!Standard) for (const other of includesOf(path)) wanted.add(other);
  }
  const digests = new Map([...files, ...headers.values()].map((path) => [path, observations.digestOf(path)]));
  const textOf = (path: string): SourceText => {
    const bytes = readFileSync(observations.actual(path));
    if (digestOfBytes(bytes) !== digests.get(path)) throw changedMeanwhile(path);
    return { name: shown(path), text: bytes.toString() };
  };
  const predefined = predefinedMacros(go);
  return {
    identity: [predefined, [...headers.keys()], [...digests].map(([path, digest]) => [shown(path), digest])],
    read: () => ({
      files: files.map(textOf),
      headers: new Map([...headers].map(([name, path]) => [name, textOf(path)])),
      predefined,
    }),
  };
}

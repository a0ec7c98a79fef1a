// Turns assembly into cached objects. Text is printed only for an object that the cache lacks, and the files are shared
// out by size between a few runs of the C compiler.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../cache/cache.ts";
import { writeEntry } from "../cache/entry.ts";
import type { BuildContext } from "../context.ts";
import { linkerBuild } from "../installation.ts";
import type { CCompiler } from "../toolchain/c-compiler.ts";
import { finishAll } from "../toolchain/tools.ts";

export interface AssemblyUnit {
  /** For whoever looks in the work directory. */
  readonly name: string;
  /** Determines the text. */
  readonly key: string;
  print(): Uint8Array;
  /** The files that the text has the assembler read. */
  readonly includes?: readonly string[];
}

interface Pending {
  readonly stem: string;
  readonly size: number;
  /** Null for one that is too large to keep. */
  readonly object: string | null;
  readonly includes: readonly string[];
}

/** Less assembly than this takes less time than starting another process. */
const bytesWorthAProcess = 100_000;
/** Printing goes on while this much is being assembled. */
const bytesInABatch = 2 << 20;
const largestKeptFiles = 16 << 20;

/** Gives the units' objects, in the same order. */
export async function assemble(context: BuildContext, cc: CCompiler, units: readonly AssemblyUnit[], folder: string) {
  const { cache, work, observations, parallelism } = context;
  const assembleBatch = async (batch: readonly Pending[]): Promise<void> => {
    await cc.run("assemble", ["-c", ...batch.map(({ stem }) => `${stem}.s`)], folder);
    for (const { stem, object, includes } of batch) {
      for (const path of includes) observations.confirm(path);
      if (object !== null) writeEntry(object, readFileSync(join(folder, `${stem}.o`)));
    }
  };
  const cachedObjectOf = ({ key, includes = [] }: AssemblyUnit): string | null =>
    includes.reduce((sum, path) => sum + observations.sizeOf(path), 0) <= largestKeptFiles
      ? cache.path(hashOf(linkerBuild + cc.identity + key), "o")
      : null;
  const cached = units.map(cachedObjectOf);
  await context.shared.fetch(cached.flatMap((path) => path ?? []));
  const objects: string[] = [];
  const running = new Set<Promise<void>>();
  let pending: Pending[] = [];
  for (const [index, { name, print, includes = [] }] of units.entries()) {
    const stem = `${index}-${name.replace(/\W/g, "_").slice(-100)}`;
    const object = cached[index];
    objects.push(object ?? join(folder, `${stem}.o`));
    const isCached = object !== null && cache.has(object);
    if (isCached && !work.kept) continue;
    const text = print();
    writeFileSync(join(folder, `${stem}.s`), text);
    if (!isCached) pending.push({ stem, size: text.length, object, includes });
    if (sizeOf(pending) < bytesInABatch) continue;
    const batch: Promise<void> = assembleBatch(pending).then(() => void running.delete(batch));
    context.meanwhile(batch);
    running.add(batch);
    pending = [];
    if (running.size >= parallelism) await Promise.race(running);
  }
  await finishAll([...running, ...shareOut(pending, parallelism).map(assembleBatch)]);
  return objects;
}

const sizeOf = (files: readonly Pending[]): number => files.reduce((sum, { size }) => sum + size, 0);

/** Largest first, each to the batch that has the least so far. */
function shareOut(files: readonly Pending[], parallelism: number): Pending[][] {
  const count = Math.min(parallelism, files.length, Math.ceil(sizeOf(files) / bytesWorthAProcess));
  const batches = Array.from({ length: count }, (): Pending[] => []);
  for (const file of files.toSorted((a, b) => b.size - a.size)) {
    batches.reduce((best, batch) => (sizeOf(batch) < sizeOf(best) ? batch : best)).push(file);
  }
  return batches;
}

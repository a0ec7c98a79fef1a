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
  print(): string;
}

interface Pending {
  readonly stem: string;
  readonly size: number;
  readonly object: string;
}

/** Less assembly than this takes less time than starting another process. */
const bytesWorthAProcess = 100_000;

/** Gives the units' objects, in the same order. */
export async function assemble(context: BuildContext, cc: CCompiler, units: readonly AssemblyUnit[], folder: string) {
  const { cache, work } = context;
  const pending: Pending[] = [];
  const objects = units.map((unit, index) => {
    const object = cache.path(hashOf(linkerBuild, cc.identity, unit.key), "o");
    const cached = cache.has(object);
    if (cached && !work.kept) return object;
    const stem = `${index}-${unit.name.replace(/\W/g, "_").slice(-100)}`;
    const text = unit.print();
    writeFileSync(join(folder, `${stem}.s`), text);
    if (!cached) pending.push({ stem, size: text.length, object });
    return object;
  });

  const assembleBatch = async (batch: readonly Pending[]): Promise<void> => {
    await cc.run("assemble", ["-c", ...batch.map(({ stem }) => `${stem}.s`)], folder);
    for (const { stem, object } of batch) writeEntry(object, readFileSync(join(folder, `${stem}.o`)));
  };
  await finishAll(shareOut(pending, context.parallelism).map(assembleBatch));
  return objects;
}

/** Largest first, each to the batch that has the least so far. */
function shareOut(files: readonly Pending[], parallelism: number): Pending[][] {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const count = Math.min(parallelism, files.length, Math.ceil(total / bytesWorthAProcess));
  const batches = Array.from({ length: count }, () => ({ files: [] as Pending[], size: 0 }));
  for (const file of files.toSorted((a, b) => b.size - a.size)) {
    const lightest = batches.reduce((best, batch) => (batch.size < best.size ? batch : best));
    lightest.files.push(file);
    lightest.size += file.size;
  }
  return batches.map((batch) => batch.files);
}

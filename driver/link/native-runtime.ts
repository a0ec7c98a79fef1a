// Compiles the runtime's C and assembly, once for each C compiler.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { definedSymbols } from "../../backend/link/elf.ts";
import { architectures, isFileFor } from "../architectures.ts";
import { hashOf } from "../cache.ts";
import type { BuildContext } from "../context.ts";
import { writeAtomically } from "../files.ts";
import { runtimeCDirectory } from "../installation.ts";
import { finishAll } from "../tools.ts";
import type { CCompiler } from "./c-compiler.ts";

const cFlags = [
  "-O2",
  "-g0",
  "-std=gnu11",
  "-ffreestanding",
  "-fno-pic",
  "-fno-pie",
  "-fno-stack-protector",
  "-fno-omit-frame-pointer",
  "-fno-asynchronous-unwind-tables",
  "-fno-strict-aliasing",
];

export interface NativeRuntime {
  /** In the order of their sources' names. */
  readonly objects: readonly string[];
  readonly symbols: ReadonlySet<string>;
}

export async function buildNativeRuntime(context: BuildContext, cc: CCompiler): Promise<NativeRuntime> {
  const { cache, go, work } = context;
  const flags = [...cFlags, ...architectures[go.arch].cFlags];
  const names = readdirSync(runtimeCDirectory)
    .filter((name) => /\.[chS]$/.test(name) && isFileFor(go.arch, name))
    .sort();
  const contents = names.flatMap((name) => [name, readFileSync(join(runtimeCDirectory, name))]);
  const key = hashOf(cc.identity, flags.join(" "), ...contents);
  const units = names
    .filter((name) => !name.endsWith(".h"))
    .map((name) => ({ name, object: cache.path(hashOf(key, name), "o") }));

  const queue = units.filter(({ object }) => !cache.has(object));
  const compileQueued = async (): Promise<void> => {
    for (let unit = queue.pop(); unit !== undefined; unit = queue.pop()) {
      const output = join(work.path, `${unit.name}.o`);
      await cc.run("compile the runtime", [...flags, "-c", "-o", output, unit.name], runtimeCDirectory);
      writeAtomically(unit.object, readFileSync(output));
    }
  };
  await finishAll(Array.from({ length: Math.min(context.parallelism, queue.length) }, compileQueued));

  const objects = units.map(({ object }) => object);
  return { objects, symbols: new Set(objects.flatMap((object) => definedSymbols(readFileSync(object)))) };
}

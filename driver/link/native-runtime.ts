// Compiles the runtime's C and assembly, and the kernels of the packages at hand, once for each C compiler.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { definedSymbols } from "../../link/elf.ts";
import { hashOf } from "../cache/cache.ts";
import { writeEntry } from "../cache/entry.ts";
import type { BuildContext } from "../context.ts";
import { runtimeStdDirectory } from "../installation.ts";
import type { Package } from "../load/packages.ts";
import { nativeDirectoryOf } from "../load/patches.ts";
import { architectures, isFileFor } from "../toolchain/architectures.ts";
import type { CCompiler } from "../toolchain/c-compiler.ts";
import { finishAll } from "../toolchain/tools.ts";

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

interface NativeCode {
  /** In the order of their sources' names. */
  readonly objects: readonly string[];
  readonly symbols: ReadonlySet<string>;
}

/** By the path of the package that calls the code. */
export type NativeRuntime = ReadonlyMap<string, NativeCode>;

export async function buildNativeRuntime(
  context: BuildContext,
  cc: CCompiler,
  packages: readonly Package[],
): Promise<NativeRuntime> {
  const built = new Map<string, NativeCode>();
  for (const { path, listed } of packages) {
    const directory = listed.Standard ? nativeDirectoryOf(path) : null;
    if (directory !== null && !built.has(path)) built.set(path, await buildFolder(context, cc, directory));
  }
  return built;
}

async function buildFolder(context: BuildContext, cc: CCompiler, directory: string): Promise<NativeCode> {
  const { cache, go, work } = context;
  const flags = [...cFlags, ...cc.flagsFor(go.arch)];
  // Assembly files lay out their own code.
  const onlyForC = architectures[go.arch].cAssemblerFlags.map((flag) => cc.forAssembler(flag));
  const sourcesIn = (folder: string) =>
    readdirSync(folder)
      .filter((name) => /\.[chS]$/.test(name) && isFileFor(go.arch, name))
      .sort();
  const names = sourcesIn(directory);
  // The kernels share the headers at the top of their tree.
  const folders = directory.startsWith(runtimeStdDirectory) ? [directory, runtimeStdDirectory] : [directory];
  const includes = folders.flatMap((folder) => ["-iquote", folder]);
  const contents = folders.flatMap((folder) =>
    sourcesIn(folder).flatMap((name) => [name, readFileSync(join(folder, name))]),
  );
  const key = hashOf(cc.identity, [...flags, ...onlyForC].join(" "), ...contents);
  const units = names
    .filter((name) => !name.endsWith(".h"))
    .map((name) => ({ name, object: cache.path(hashOf(key, name), "o") }));

  const queue = units.filter(({ object }) => !cache.has(object));
  const compileQueued = async (): Promise<void> => {
    for (let unit = queue.pop(); unit !== undefined; unit = queue.pop()) {
      const output = join(work.path, `${unit.name}.o`);
      const options = [...flags, ...(unit.name.endsWith(".c") ? onlyForC : []), ...includes];
      await cc.run("compile the runtime", [...options, "-c", "-o", output, unit.name], directory);
      writeEntry(unit.object, readFileSync(output));
    }
  };
  await finishAll(Array.from({ length: Math.min(context.parallelism, queue.length) }, compileQueued));

  const objects = units.map(({ object }) => object);
  return { objects, symbols: new Set(objects.flatMap((object) => definedSymbols(readFileSync(object)))) };
}

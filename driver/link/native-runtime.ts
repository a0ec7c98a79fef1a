// Compiles the runtime's C and assembly, and the kernels of the packages at hand, once for each C compiler.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cMacros } from "../../abi/runtime.ts";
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
  ...cMacros,
];

interface Compilation {
  readonly directory: string;
  readonly name: string;
  readonly options: readonly string[];
  readonly object: string;
}

export class NativeRuntime {
  readonly built: Promise<void>;
  /** By the path of the package that calls the code, and in the order of the sources' names. */
  private readonly objects = new Map<string, readonly string[]>();

  constructor(
    private readonly context: BuildContext,
    private readonly cc: CCompiler,
    packages: readonly Package[],
  ) {
    const wanted: Compilation[] = [];
    for (const { path, listed } of packages) {
      const directory = listed.Standard ? nativeDirectoryOf(path) : null;
      if (directory === null || this.objects.has(path)) continue;
      const compilations = this.plan(directory);
      this.objects.set(
        path,
        compilations.map(({ object }) => object),
      );
      wanted.push(...compilations.filter(({ object }) => !context.cache.has(object)));
    }
    this.built = context.timings.measure("the runtime's C, meanwhile", () => this.compile(wanted));
  }

  objectsOf(packages: readonly Package[]): string[] {
    return packages.flatMap(({ path }) => this.objects.get(path) ?? []);
  }

  async symbolsOf(packages: readonly Package[]): Promise<ReadonlySet<string>> {
    await this.built;
    return new Set(this.objectsOf(packages).flatMap((object) => definedSymbols(readFileSync(object))));
  }

  private plan(directory: string): Compilation[] {
    const { cc } = this;
    const { cache, go, observations } = this.context;
    const flags = [...cFlags, ...cc.flagsFor(go.arch)];
    // Assembly files lay out their own code.
    const onlyForC = architectures[go.arch].cAssemblerFlags.map((flag) => cc.forAssembler(flag));
    const isKernel = directory.startsWith(runtimeStdDirectory);
    const sourcesIn = (folder: string) =>
      observations.list(folder, !isKernel).filter((name) => /\.[chS]$/.test(name) && isFileFor(go.arch, name));
    // The kernels share the headers at the top of their tree.
    const folders = isKernel ? [directory, runtimeStdDirectory] : [directory];
    const includes = folders.flatMap((folder) => ["-iquote", folder]);
    const contents = folders.flatMap((folder) =>
      sourcesIn(folder).flatMap((name) => [name, observations.digestOf(join(folder, name))]),
    );
    const key = hashOf(cc.identity, [...flags, ...onlyForC].join(" "), contents.join());
    return sourcesIn(directory)
      .filter((name) => !name.endsWith(".h"))
      .map((name) => ({
        directory,
        name,
        options: [...flags, ...(name.endsWith(".c") ? onlyForC : []), ...includes],
        object: cache.path(hashOf(key, name), "o"),
      }));
  }

  private async compile(queue: Compilation[]): Promise<void> {
    const { work, parallelism } = this.context;
    const compileQueued = async (): Promise<void> => {
      for (let next = queue.pop(); next !== undefined; next = queue.pop()) {
        const output = join(work.path, basename(next.object));
        await this.cc.run("compile the runtime", [...next.options, "-c", "-o", output, next.name], next.directory);
        writeEntry(next.object, readFileSync(output));
      }
    };
    await finishAll(Array.from({ length: Math.min(Math.ceil(parallelism / 2), queue.length) }, compileQueued));
  }
}

// Compiles the runtime's C and assembly, and the kernels of the packages at hand, once for each C compiler.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cMacros, instrumentedBuilds } from "../../abi/runtime.ts";
import { hashOf } from "../cache/cache.ts";
import { writeEntry } from "../cache/entry.ts";
import type { BuildContext } from "../context.ts";
import { runtimeCDirectory, runtimeStdDirectory } from "../installation.ts";
import { isHosted, type Package } from "../load/packages.ts";
import { hasKernel } from "../load/patches.ts";
import { architectures, isFileFor } from "../toolchain/architectures.ts";
import type { CCompiler } from "../toolchain/c-compiler.ts";
import { inTurns } from "../toolchain/tools.ts";

const cFlags = [
  "-O2",
  "-g0",
  "-std=gnu11",
  "-ffreestanding",
  "-fno-stack-protector",
  "-fno-omit-frame-pointer",
  "-fno-asynchronous-unwind-tables",
  "-fno-strict-aliasing",
  ...cMacros,
];

const modeFlags = ({ buildMode, given, tags }: BuildContext): string[] => [
  ...(buildMode.isRelocatable
    ? ["-fPIC", "-fvisibility=hidden", "-ftls-model=initial-exec", "-DRELOCATABLE"]
    : ["-fno-pic", "-fno-pie"]),
  ...(buildMode.isLibrary ? ["-DLIBRARY"] : []),
  ...(given.race ? ["-DRACE"] : []),
  ...instrumentedBuilds.flatMap(({ tag, folder }) => (tags.includes(tag) ? `-D${folder.toUpperCase()}` : [])),
];

/** A program has one of these two folders, and all the others. */
const starts = { bare: "bare/", hosted: "hosted/" };

interface Unit {
  readonly directory: string;
  readonly name: string;
  readonly options: readonly string[];
  readonly object: string;
}

export class NativeRuntime {
  readonly built: Promise<unknown>;
  /** By the path of the package that calls the code, and in the order of the sources' names. */
  private readonly units = new Map<string, readonly Unit[]>();

  constructor(
    private readonly context: BuildContext,
    private readonly cc: CCompiler,
    packages: readonly Package[],
  ) {
    const unwanted = [
      ...(context.given.race ? [] : ["race/"]),
      ...instrumentedBuilds.flatMap(({ tag, folder }) => (context.tags.includes(tag) ? [] : `${folder}/`)),
      ...(isHosted(packages) ? [] : [starts.hosted]),
    ];
    const isWanted = ({ name }: Unit) => !unwanted.some((folder) => name.startsWith(folder));
    this.units.set("runtime", this.plan(runtimeCDirectory).filter(isWanted));
    for (const { path, listed } of packages)
      if (hasKernel(listed)) this.units.set(path, this.plan(join(runtimeStdDirectory, path)));
    this.built = context.timings.measure("the runtime's C, meanwhile", () => this.build());
  }

  private async build(): Promise<void> {
    const { cache, shared, parallelism } = this.context;
    const units = [...this.units.values()].flat();
    await shared.fetch(units.map(({ object }) => object));
    const tasks = units.flatMap((unit) => (cache.has(unit.object) ? [] : () => this.compile(unit)));
    await inTurns(tasks, Math.ceil(parallelism / 2));
  }

  objectsOf(packages: readonly Package[]): string[] {
    const other = isHosted(packages) ? starts.bare : starts.hosted;
    return packages
      .flatMap(({ path }) => this.units.get(path) ?? [])
      .flatMap(({ name, object }) => (name.startsWith(other) ? [] : object));
  }

  private plan(directory: string): Unit[] {
    const { cc } = this;
    const { cache, go, observations } = this.context;
    const flags = [...cFlags, ...cc.flagsFor(go.arch), ...modeFlags(this.context)];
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

  private async compile({ directory, name, options, object }: Unit): Promise<void> {
    const output = join(this.context.work.path, basename(object));
    await this.cc.run("compile the runtime", [...options, "-c", "-o", output, name], directory);
    writeEntry(object, readFileSync(output));
  }
}

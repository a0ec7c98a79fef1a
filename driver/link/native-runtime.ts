// Compiles the runtime's C and assembly, once for each C compiler.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cMacros } from "../../abi/runtime.ts";
import { hashOf } from "../cache/cache.ts";
import { writeEntry } from "../cache/entry.ts";
import type { BuildContext } from "../context.ts";
import { runtimeCDirectory } from "../installation.ts";
import { architectures, isFileFor } from "../toolchain/architectures.ts";
import type { CCompiler } from "../toolchain/c-compiler.ts";
import { inTurns } from "../toolchain/tools.ts";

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

/** A program has one of these two folders, and all the others. */
const starts = { bare: "bare/", hosted: "hosted/" };

export class NativeRuntime {
  readonly built: Promise<unknown>;
  /** By the names of their sources, in order. */
  private readonly objects: ReadonlyMap<string, string>;

  constructor(context: BuildContext, cc: CCompiler, mayBeHosted: boolean) {
    const { cache, go, observations, work, parallelism, timings } = context;
    const flags = [...cFlags, ...cc.flagsFor(go.arch)];
    // Assembly files lay out their own code.
    const onlyForC = architectures[go.arch].cAssemblerFlags.map((flag) => cc.forAssembler(flag));
    const sources = observations
      .list(runtimeCDirectory, true)
      .filter((name) => /\.[chS]$/.test(name) && isFileFor(go.arch, name));
    const contents = sources.map((name) => [name, observations.digestOf(join(runtimeCDirectory, name))]);
    const key = hashOf(cc.identity, [...flags, ...onlyForC].join(" "), contents.join());
    const wanted = sources.filter((name) => !name.endsWith(".h") && (mayBeHosted || !name.startsWith(starts.hosted)));
    this.objects = new Map(wanted.map((name) => [name, cache.path(hashOf(key, name), "o")]));

    const compile = async (name: string, object: string): Promise<void> => {
      const output = join(work.path, basename(object));
      const options = [...flags, ...(name.endsWith(".c") ? onlyForC : []), "-iquote", "."];
      await cc.run("compile the runtime", [...options, "-c", "-o", output, name], runtimeCDirectory);
      writeEntry(object, readFileSync(output));
    };
    const tasks = [...this.objects].flatMap(([name, object]) => (cache.has(object) ? [] : () => compile(name, object)));
    this.built = timings.measure("the runtime's C, meanwhile", () => inTurns(tasks, Math.ceil(parallelism / 2)));
  }

  objectsFor(isHosted: boolean): string[] {
    const other = isHosted ? starts.bare : starts.hosted;
    return [...this.objects].flatMap(([name, object]) => (name.startsWith(other) ? [] : object));
  }
}

// Makes an executable from compiled packages: finds the live symbols, assembles each package's share of them, and has the
// C compiler link the objects with the runtime's.

import { mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseRoots } from "../../link/roots.ts";
import { hashOf } from "../cache/cache.ts";
import { writeEntry } from "../cache/entry.ts";
import { type Compilation, checkPackages } from "../compile/compilation.ts";
import type { BuildContext } from "../context.ts";
import { linkerBuild, runtimeGoDirectory } from "../installation.ts";
import { isProgram, type Package, type Workspace, withImports } from "../load/packages.ts";
import { installExecutable } from "../output.ts";
import { type CCompiler, findCCompiler } from "../toolchain/c-compiler.ts";
import { assemble } from "./assemble.ts";
import { linkStrings } from "./build-info.ts";
import { NativeRuntime } from "./native-runtime.ts";
import { Program } from "./program.ts";

const linkFlags = ["-nostdlib", "-static", "-no-pie", "-Wl,--build-id=none"];

/** A larger executable is linked again each time that it is run. */
const largestKept = 256 << 20;

/** Checks the workspace's packages, compiles those that are libraries, and gives what can link the programs. */
export async function prepareLinker(context: BuildContext, workspace: Workspace): Promise<Linker> {
  const cc = await findCCompiler(context.go.arch, context.tools, context.cache, context.observations);
  const packages = withImports([await workspace.loadRuntime(), ...workspace.named]);
  const native = new NativeRuntime(context, cc, packages);
  // The C is compiled meanwhile.
  context.meanwhile(native.built);
  const compilation = await checkPackages(context, workspace);
  const libraries = workspace.named.filter(({ listed }) => !isProgram(listed));
  if (libraries.length > 0) await compilation.supply({ whole: libraries });
  return new Linker(context, cc, compilation, native);
}

export class Linker {
  private readonly roots: string;

  constructor(
    private readonly context: BuildContext,
    private readonly cc: CCompiler,
    private readonly compilation: Compilation,
    private readonly native: NativeRuntime,
  ) {
    this.roots = context.observations.read(join(runtimeGoDirectory, "roots.txt")).toString();
  }

  /** Gives the path of the executable, which has this name and lies in the work directory. It is kept in the cache. */
  async link(program: Package, name: string, strings: ReadonlyMap<string, string> = new Map()): Promise<string> {
    const { cache, work } = this.context;
    const entry = cache.path(this.keyOf(program, strings), "exe");
    const known = work.kept ? null : cache.read(entry);
    if (known === null) {
      const executable = await this.make(program, name, strings);
      if (statSync(executable).size <= largestKept) writeEntry(entry, readFileSync(executable));
      return executable;
    }
    const executable = this.placeFor(name);
    writeFileSync(executable, known, { mode: 0o777 });
    return executable;
  }

  /** Makes `path` the program's executable, and tells whether it had to. The cache keeps only the file's status. */
  async update(program: Package, path: string): Promise<boolean> {
    const { cache, tools, work, observations } = this.context;
    const key = hashOf(this.keyOf(program, new Map()), path);
    if (!work.kept && cache.recall<string>(key) === observations.lookAtOwn(path)) return false;
    const executable = await this.make(program, basename(path), new Map());
    tools.noteCommand(["cp", executable, path]);
    if (installExecutable(executable, path, work.kept)) cache.keep(key, observations.lookAtOwn(path));
    else observations.spoil();
    return true;
  }

  private packagesOf(program: Package): Package[] {
    return withImports([this.compilation.runtime, program]);
  }

  private keyOf(program: Package, strings: ReadonlyMap<string, string>): string {
    const { context, compilation } = this;
    const { strings: settings, ...switches } = context.linkerFlags;
    const packages = this.packagesOf(program);
    const inputs = [
      packages.map((pkg) => compilation.store.keyOf(pkg)),
      this.native.objectsOf(packages).map((object) => basename(object)),
      [...linkStrings(context, program, packages), ...strings, ...settings],
      switches,
    ];
    return hashOf("executable", linkerBuild, this.cc.identity, this.roots, JSON.stringify(inputs));
  }

  private placeFor(name: string): string {
    return join(mkdtempSync(join(this.context.work.path, "exe-")), name);
  }

  private async make(program: Package, name: string, strings: ReadonlyMap<string, string>): Promise<string> {
    const { context, cc, native } = this;
    const { timings, linkerFlags } = context;
    const packages = this.packagesOf(program);
    const symbols = native.symbolsOf(packages);
    context.meanwhile(symbols);
    const settings = new Map([...strings, ...linkerFlags.strings]);
    const input = { program, roots: parseRoots(this.roots), native: symbols, settings };
    const units = await new Program(context, this.compilation, input).assembly();
    context.progress.show(`linking ${name}`);
    if (this.compilation.packages.at(-1) === program) context.pool.close();
    const folder = mkdtempSync(join(context.work.path, "link-"));
    const objects = await timings.measure("assembling", () => assemble(context, cc, units, folder));
    const executable = this.placeFor(name);
    const stripping = linkerFlags.omitsSymbols ? ["-s"] : linkerFlags.omitsDebugData ? ["-Wl,--strip-debug"] : [];
    // The linker keeps this order in both the code and section fv_funcs, whose records therefore ascend.
    const words = [
      ...linkFlags,
      ...cc.quickLinkFlags,
      ...stripping,
      "-o",
      executable,
      ...objects,
      ...native.objectsOf(packages),
    ];
    await timings.measure("linking", () => cc.run("link", words, folder));
    context.progress.clear();
    return executable;
  }
}

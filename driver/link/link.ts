// Makes an executable from compiled packages: finds the live symbols, assembles each package's share of them, and has the
// C compiler link the objects with the runtime's.

import { mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseRoots } from "../../link/roots.ts";
import { hashOf } from "../cache/cache.ts";
import { writeEntry } from "../cache/entry.ts";
import { type Compilation, checkPackages } from "../compile/compilation.ts";
import { type BuildContext, linkContextFor } from "../context.ts";
import { linkerBuild, runtimeGoDirectory } from "../installation.ts";
import { withImports } from "../load/graph.ts";
import { isHosted, isProgram, type Package, type Workspace } from "../load/packages.ts";
import { installExecutable } from "../output.ts";
import { type CCompiler, findCCompiler } from "../toolchain/c-compiler.ts";
import { inTurns } from "../toolchain/tools.ts";
import { userSetting } from "../toolchain/user-settings.ts";
import { assemble } from "./assemble.ts";
import { linkStrings } from "./build-info.ts";
import { checkAssembly } from "./check-assembly.ts";
import { foreignOf, refuseExternalFlags, symbolsOf } from "./foreign.ts";
import { LinkedLibraries } from "./libraries.ts";
import { NativeRuntime } from "./native-runtime.ts";
import { Program } from "./program.ts";
import { linkObjects } from "./system-linker.ts";

/** A larger executable is linked again each time that it is run. */
const largestKept = 256 << 20;

/** Checks the workspace's packages, compiles those that are libraries, and gives what can link the programs. */
export async function prepareLinker(context: BuildContext, workspace: Workspace): Promise<Linker> {
  const cc = await findCCompiler(context.go.arch, context.tools, context.cache, context.observations);
  const packages = withImports([await workspace.loadRuntime(), ...workspace.named]);
  for (const pkg of workspace.named)
    if (isProgram(pkg.listed)) refuseExternalFlags(linkContextFor(context, pkg.listed), withImports([pkg]));
  const native = new NativeRuntime(context, cc, packages);
  // The C is compiled meanwhile.
  context.meanwhile(native.built);
  const foreign = inTurns(
    packages.flatMap(({ cgo }) => cgo?.objects ?? []),
    1,
  );
  context.meanwhile(foreign);
  const compilation = await checkPackages(context, workspace);
  for (const pkg of packages)
    if (pkg.assembly !== null && !pkg.listed.Standard) await checkAssembly(context, cc, compilation.store, pkg);
  const libraries = workspace.named.filter(({ listed }) => !isProgram(listed));
  if (libraries.length > 0) await compilation.supply({ whole: libraries });
  if (libraries.length > 0) await foreign;
  return new Linker(context, cc, compilation, native);
}

export class Linker {
  private readonly roots: string;
  private readonly foreseen = new Set<Package>();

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
    const libraries = new LinkedLibraries(this.context, await this.keyOf(program, strings));
    const knownKey = work.kept ? null : libraries.recall();
    const known = knownKey === null ? null : cache.read(cache.path(knownKey, "exe"));
    if (known === null) {
      const { executable, key } = await this.make(program, name, strings, libraries);
      if (key !== null && statSync(executable).size <= largestKept)
        writeEntry(cache.path(key, "exe"), readFileSync(executable));
      return executable;
    }
    const executable = this.placeFor(name);
    writeFileSync(executable, known, { mode: 0o777 });
    return executable;
  }

  /** Makes `path` the program's executable, and tells whether it had to. The cache keeps only the file's status. */
  async update(program: Package, path: string): Promise<boolean> {
    const { cache, tools, work, observations } = this.context;
    const libraries = new LinkedLibraries(this.context, await this.keyOf(program, new Map()));
    const knownKey = work.kept ? null : libraries.recall();
    if (knownKey !== null && cache.recall<string>(hashOf(knownKey, path)) === observations.lookAtOwn(path))
      return false;
    const { executable, key } = await this.make(program, basename(path), new Map(), libraries);
    tools.noteCommand(["cp", executable, path]);
    if (this.context.given.n) return false;
    if (installExecutable(executable, path, work.kept) && key !== null)
      cache.keep(hashOf(key, path), observations.lookAtOwn(path));
    else observations.spoil();
    return true;
  }

  /** Compiles what the programs seem to need. For several at once, that takes fewer and larger jobs. */
  async compileForeseen(programs: readonly Package[]): Promise<void> {
    const { context, compilation, foreseen } = this;
    const requests = programs
      .filter((program) => !foreseen.has(program))
      .map(
        (program) =>
          new Program(linkContextFor(context, program.listed), compilation, program, parseRoots(this.roots)).foreseen,
      );
    if (requests.length === 0) return;
    await compilation.supply({
      whole: requests.flatMap(({ whole }) => whole),
      items: requests.flatMap(({ items }) => items),
    });
    for (const program of programs) foreseen.add(program);
  }

  private packagesOf(program: Package): Package[] {
    return withImports([this.compilation.runtime, program]);
  }

  private async keyOf(program: Package, strings: ReadonlyMap<string, string>): Promise<string> {
    const [context, { compilation }] = [linkContextFor(this.context, program.listed), this];
    const { strings: settings, ...switches } = context.linkerFlags;
    const packages = this.packagesOf(program);
    // The key must wait for the C, which may take long.
    if (isHosted(packages)) await this.compileForeseen([program]);
    const foreign = await foreignOf(context, packages);
    const inputs = [
      foreign.identity,
      foreign.hasCxx && this.cc.cxxIdentity(),
      context.buildMode.name === "c-archive" && userSetting("AR"),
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

  private async make(program: Package, name: string, strings: ReadonlyMap<string, string>, libraries: LinkedLibraries) {
    const [context, { cc, native }] = [linkContextFor(this.context, program.listed), this];
    const { timings, linkerFlags } = context;
    const packages = this.packagesOf(program);
    const foreign = await foreignOf(context, packages);
    const own = native.objectsOf(packages);
    const linked = new Program(context, this.compilation, program, parseRoots(this.roots));
    await this.compileForeseen([program]);
    await native.built;
    const settings = new Map([...strings, ...linkerFlags.strings]);
    const units = await linked.assembly({ ...symbolsOf([...own, ...foreign.objects]), foreign, settings });
    context.progress.show(`linking ${name}`);
    // The threads' memory is better used by the assembler, unless another program may need them.
    if (!this.compilation.packages.some((pkg) => pkg !== program && pkg.path === "main")) context.pool.close();
    const folder = mkdtempSync(join(context.work.path, "link-"));
    const objects = await timings.measure("assembling", () => assemble(context, cc, units, folder));
    const executable = this.placeFor(name);
    const job = { program: program.listed, objects: [...objects, ...own], foreign, folder, output: executable };
    const read = await timings.measure("linking", () => linkObjects(context, cc, job));
    context.progress.clear();
    return { executable, key: libraries.keep(read) };
  }
}

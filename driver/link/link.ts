// Makes an executable from compiled packages: finds the live symbols, assembles each package's share of them, and has the
// C compiler link the objects with the runtime's.

import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { printData } from "../../backend/emit/data.ts";
import { withDebugUnit } from "../../backend/emit/dwarf.ts";
import { fileTrailer } from "../../backend/emit/spelling.ts";
import { SymbolFlag, stringAt } from "../../link/graph.ts";
import { orderInitialisers } from "../../link/init-order.ts";
import { LinknameCheck, type RecordedPackage } from "../../link/linknames.ts";
import { findReached, type Reached } from "../../link/reachability.ts";
import { parseRoots } from "../../link/roots.ts";
import { buildTables, tableNames } from "../../link/tables.ts";
import type { DataSymbol } from "../../middle/metadata/data.ts";
import { symbolPrefix, utf8 } from "../../middle/metadata/names.ts";
import { hashOf } from "../cache/cache.ts";
import { writeEntry } from "../cache/entry.ts";
import type { Artifact } from "../compile/artifact.ts";
import { type Artifacts, compilePackages } from "../compile/schedule.ts";
import type { BuildContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { linkerBuild, runtimeGoDirectory } from "../installation.ts";
import { type Package, type Workspace, withImports } from "../load/packages.ts";
import { installExecutable, isElfFile } from "../output.ts";
import { type CCompiler, findCCompiler } from "../toolchain/c-compiler.ts";
import { finishAll, isExecutable } from "../toolchain/tools.ts";
import { type AssemblyUnit, assemble } from "./assemble.ts";
import { linkStrings } from "./build-info.ts";
import { buildNativeRuntime, type NativeRuntime } from "./native-runtime.ts";

const linkFlags = ["-nostdlib", "-static", "-no-pie", "-Wl,--build-id=none"];

/** The system linker defines these: the bounds of a section, and of the image. */
const linkerSymbol = /^(__start_\w+|__stop_\w+|__executable_start|_etext|_edata|_end)$/;

/** Compiles the workspace's packages, and gives what is needed to link any program among them. */
export async function prepareLinker(context: BuildContext, workspace: Workspace): Promise<Linker> {
  const { go, tools, cache, timings } = context;
  const cc = await findCCompiler(go.arch, tools, cache);
  const runtime = await workspace.loadRuntime();
  const roots = [runtime, ...workspace.named];
  const readAhead = (artifact: Artifact) => [artifact.symbols, artifact.graph];
  const [artifacts, native] = await finishAll([
    compilePackages(context, roots, new Map(), readAhead),
    Promise.resolve().then(() =>
      timings.measure("the runtime's C, meanwhile", () => buildNativeRuntime(context, cc, withImports(roots))),
    ),
  ]);
  return new Linker(context, cc, runtime, artifacts, native);
}

interface OpenPackage extends RecordedPackage {
  readonly artifact: Artifact;
}

export class Linker {
  private readonly roots = readFileSync(join(runtimeGoDirectory, "roots.txt"), "utf8");

  constructor(
    private readonly context: BuildContext,
    private readonly cc: CCompiler,
    private readonly runtime: Package,
    private readonly artifacts: Artifacts,
    private readonly native: NativeRuntime,
  ) {}

  /** Gives the path of the executable, which has this name and lies in the work directory. It is kept in the cache. */
  async link(program: Package, name: string, strings: ReadonlyMap<string, string> = new Map()): Promise<string> {
    const { cache, work } = this.context;
    const entry = cache.path(this.keyOf(program, strings), "exe");
    const known = work.kept ? null : cache.read(entry);
    if (known === null) {
      const executable = await this.make(program, name, strings);
      writeEntry(entry, readFileSync(executable));
      return executable;
    }
    const executable = this.placeFor(name);
    writeFileSync(executable, known, { mode: 0o777 });
    return executable;
  }

  /** Makes `path` the program's executable, and tells whether it had to. The cache keeps only a digest of it. */
  async update(program: Package, path: string): Promise<boolean> {
    const { cache, tools, work } = this.context;
    const key = this.keyOf(program, new Map());
    const digest = work.kept ? null : cache.recall<string>(key);
    if (digest !== null && isElfFile(path) && isExecutable(path) && hashOf(readFileSync(path)) === digest) return false;
    const executable = await this.make(program, basename(path), new Map());
    tools.noteCommand(["cp", executable, path]);
    installExecutable(executable, path);
    cache.keep(key, hashOf(readFileSync(executable)));
    return true;
  }

  private keyOf(program: Package, strings: ReadonlyMap<string, string>): string {
    const { context, artifacts, runtime } = this;
    const { strings: settings, ...switches } = context.linkerFlags;
    const packages = withImports([runtime, program]);
    const inputs = [
      packages.map((pkg) => artifacts.keyOf(pkg)),
      this.nativeObjectsOf(program).map((object) => basename(object)),
      [...linkStrings(context, program, packages), ...strings, ...settings],
      switches,
    ];
    return hashOf("executable", linkerBuild, this.cc.identity, this.roots, JSON.stringify(inputs));
  }

  private placeFor(name: string): string {
    return join(mkdtempSync(join(this.context.work.path, "exe-")), name);
  }

  private async make(program: Package, name: string, strings: ReadonlyMap<string, string>): Promise<string> {
    const { context, cc } = this;
    const { timings, linkerFlags } = context;
    context.progress.show(`linking ${name}`);
    const folder = mkdtempSync(join(context.work.path, "link-"));
    const units = await timings.measure("finding what is reached", () =>
      this.assemblyOf(program, new Map([...strings, ...linkerFlags.strings])),
    );
    const objects = await timings.measure("assembling", () => assemble(context, cc, units, folder));
    const executable = this.placeFor(name);
    const stripping = linkerFlags.omitsSymbols ? ["-s"] : linkerFlags.omitsDebugData ? ["-Wl,--strip-debug"] : [];
    // The linker keeps this order in both the code and section fv_funcs, whose records therefore ascend.
    const words = [...linkFlags, ...stripping, "-o", executable, ...objects, ...this.nativeObjectsOf(program)];
    await timings.measure("linking", () => cc.run("link", words, folder));
    context.progress.clear();
    return executable;
  }

  private nativeCodeOf(program: Package) {
    return withImports([this.runtime, program]).flatMap((pkg) => this.native.get(pkg.path) ?? []);
  }

  private nativeObjectsOf(program: Package): string[] {
    return this.nativeCodeOf(program).flatMap((code) => code.objects);
  }

  private assemblyOf(program: Package, settings: ReadonlyMap<string, string>): AssemblyUnit[] {
    // The standard library comes first. It then supplies the shared symbols, and its objects vary less between programs.
    const all = withImports([this.runtime, program]);
    const ordered = [...all.filter((pkg) => pkg.listed.Standard), ...all.filter((pkg) => !pkg.listed.Standard)];
    const packages = ordered.map((pkg) => this.open(pkg));
    if (!this.artifacts.open(program).symbols.names.includes("main.main")) {
      throw new UserError(`package ${program.listed.ImportPath}: function main is undeclared in the main package`);
    }

    const initialisers = orderInitialisers(
      all.map((pkg) => ({
        path: pkg.path,
        imports: pkg.imports.map((imported) => imported.path),
        init: this.artifacts.open(pkg).init,
      })),
    );
    const strings = new Map([...linkStrings(this.context, program, all), ...stringSettings(packages, settings)]);
    const { always, edges } = parseRoots(this.roots);
    const native = this.nativeCodeOf(program);
    const generated = new Set([...tableNames, ...strings.keys()]);
    const isNative = (symbol: string) => native.some((code) => code.symbols.has(symbol)) || linkerSymbol.test(symbol);
    const linknames = new LinknameCheck(packages, isNative, !this.context.linkerFlags.checksLinknames);
    const reached = findReached({
      packages,
      roots: { always: [...always, ...initialisers, "main.main"], edges },
      generated,
      isNative: (symbol) => isNative(symbol) || linknames.reports(symbol),
    });
    linknames.refuseReached(reached);
    return [
      ...packages.flatMap((pkg, at) =>
        reached.live[at].length > 0 ? packageUnit(pkg, reached.live[at], reached) : [],
      ),
      tableUnit(buildTables({ packages, reached, initialisers, strings })),
    ];
  }

  private open(pkg: Package): OpenPackage {
    const artifact = this.artifacts.open(pkg);
    const { symbols, graph } = artifact;
    const readData = (symbol: string) => {
      const index = symbols.names.lastIndexOf(symbol);
      return index < 0 ? null : artifact.readData(index);
    };
    return { path: pkg.path, isStandard: pkg.listed.Standard === true, artifact, symbols, graph, readData };
  }
}

/** As with go, a setting for a variable that does not exist is ignored. */
function stringSettings(packages: readonly OpenPackage[], settings: ReadonlyMap<string, string>): [string, string][] {
  return [...settings].flatMap(([name, value]) => {
    const dot = name.lastIndexOf(".");
    const pkg = packages.find(({ path }) => path === name.slice(0, dot));
    const symbol = pkg === undefined ? "" : symbolPrefix(pkg) + name.slice(dot);
    const index = pkg?.symbols.names.indexOf(symbol) ?? -1;
    if (index < 0) return [];
    const layout = pkg?.graph.roots[index];
    if (layout?.size !== 16 || layout.pointers.join() !== "0")
      throw new UserError(`-ldflags: cannot set ${name} with -X: it is not a string variable`);
    return [[symbol, utf8(value)]];
  });
}

function packageUnit(pkg: OpenPackage, live: readonly number[], reached: Reached): AssemblyUnit {
  const isLinked = (symbol: string) => reached.names.has(symbol);
  // A method table is printed differently when some of its methods, which any package may define, are left out.
  const methods = live.flatMap((index) => pkg.graph.methods[index] ?? []);
  const linkedMethods = Uint8Array.from(methods, ([target]) => Number(isLinked(stringAt(pkg, target))));
  const printSymbol = (index: number): string =>
    pkg.symbols.flags[index] & SymbolFlag.Function
      ? pkg.artifact.readAssembly(index)
      : printData(pkg.artifact.readData(index), isLinked);
  return {
    name: pkg.path,
    key: hashOf(pkg.path, pkg.artifact.digest, live.join(), linkedMethods),
    print: () => withDebugUnit(pkg.path, assemblyFile(live.map(printSymbol))),
  };
}

function tableUnit(tables: readonly DataSymbol[]): AssemblyUnit {
  const text = assemblyFile(tables.map((symbol) => printData(symbol, () => true)));
  return { name: "tables", key: hashOf(text), print: () => text };
}

const assemblyFile = (chunks: readonly string[]): string => `${chunks.join("\n")}\n${fileTrailer}\n`;

// Makes an executable from compiled packages: finds the live symbols, assembles each package's share of them, and has the
// C compiler link the objects with the runtime's.

import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { printData } from "../../backend/data.ts";
import { withDebugUnit } from "../../backend/dwarf.ts";
import { type LinkPackage, SymbolFlag, stringAt } from "../../backend/link/graph.ts";
import { orderInitialisers } from "../../backend/link/init-order.ts";
import { findReached, type Reached } from "../../backend/link/reachability.ts";
import { parseRoots } from "../../backend/link/roots.ts";
import { buildTables, tableNames } from "../../backend/link/tables.ts";
import { fileTrailer } from "../../backend/symbols.ts";
import type { DataSymbol } from "../../middle/data.ts";
import { symbolPrefix, utf8 } from "../../middle/types/names.ts";
import { hashOf } from "../cache.ts";
import type { Artifact } from "../compile/artifact.ts";
import { type Artifacts, compilePackages } from "../compile/schedule.ts";
import type { BuildContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { runtimeGoDirectory } from "../installation.ts";
import { type Package, type Workspace, withImports } from "../load/packages.ts";
import { finishAll } from "../tools.ts";
import { type AssemblyUnit, assemble } from "./assemble.ts";
import { linkStrings } from "./build-info.ts";
import { type CCompiler, findCCompiler } from "./c-compiler.ts";
import { buildNativeRuntime, type NativeRuntime } from "./native-runtime.ts";

const linkFlags = ["-nostdlib", "-static", "-no-pie", "-Wl,--build-id=none"];

/** The system linker defines these: the bounds of a section, and of the image. */
const linkerSymbol = /^(__start_\w+|__stop_\w+|__executable_start|_etext|_edata|_end)$/;

/** Compiles the workspace's packages, and gives what is needed to link any program among them. */
export async function prepareLinker(context: BuildContext, workspace: Workspace): Promise<Linker> {
  const cc = await findCCompiler(context);
  const runtime = await workspace.loadRuntime();
  const [artifacts, native] = await finishAll([
    compilePackages(context, [runtime, ...workspace.named]),
    buildNativeRuntime(context, cc),
  ]);
  return new Linker(context, cc, runtime, artifacts, native);
}

interface OpenPackage extends LinkPackage {
  readonly key: string;
  readonly artifact: Artifact;
}

export class Linker {
  constructor(
    private readonly context: BuildContext,
    private readonly cc: CCompiler,
    private readonly runtime: Package,
    private readonly artifacts: Artifacts,
    private readonly native: NativeRuntime,
  ) {}

  /** Gives the path of the executable, which has this name and lies in the work directory. */
  async link(program: Package, name: string, strings: ReadonlyMap<string, string> = new Map()): Promise<string> {
    const { context, cc } = this;
    context.progress.show(`linking ${name}`);
    const folder = mkdtempSync(join(context.work.path, "link-"));
    const objects = await assemble(
      context,
      cc,
      this.assemblyOf(program, new Map([...strings, ...context.linkerFlags.strings])),
      folder,
    );
    const executable = join(mkdtempSync(join(context.work.path, "exe-")), name);
    const { omitsSymbols, omitsDebugData } = context.linkerFlags;
    const stripping = omitsSymbols ? ["-s"] : omitsDebugData ? ["-Wl,--strip-debug"] : [];
    // The linker keeps this order in both the code and section fv_funcs, whose records therefore ascend.
    await cc.run("link", [...linkFlags, ...stripping, "-o", executable, ...objects, ...this.native.objects], folder);
    context.progress.clear();
    return executable;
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
    const { always, edges } = parseRoots(readFileSync(join(runtimeGoDirectory, "roots.txt"), "utf8"));
    const reached = findReached({
      packages,
      roots: { always: [...always, ...initialisers, "main.main"], edges },
      generated: new Set([...tableNames, ...strings.keys()]),
      isNative: (symbol) => this.native.symbols.has(symbol) || linkerSymbol.test(symbol),
    });
    return [
      ...packages.flatMap((pkg, at) =>
        reached.live[at].length > 0 ? packageUnit(pkg, reached.live[at], reached) : [],
      ),
      tableUnit(buildTables({ packages, reached, initialisers, strings })),
    ];
  }

  private open(pkg: Package): OpenPackage {
    const artifact = this.artifacts.open(pkg);
    const key = this.artifacts.keyOf(pkg);
    return { path: pkg.path, key, artifact, symbols: artifact.symbols, graph: artifact.readGraph() };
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
    key: hashOf(pkg.key, live.join(), linkedMethods),
    print: () => withDebugUnit(pkg.path, assemblyFile(live.map(printSymbol))),
  };
}

function tableUnit(tables: readonly DataSymbol[]): AssemblyUnit {
  const text = assemblyFile(tables.map((symbol) => printData(symbol, () => true)));
  return { name: "tables", key: hashOf(text), print: () => text };
}

const assemblyFile = (chunks: readonly string[]): string => `${chunks.join("\n")}\n${fileTrailer}\n`;

// Finds what one program reaches, has whatever is lacking compiled, and gives the assembly of it all.

import { commonEntryPoints } from "../../abi/entry-points.ts";
import { type DataContext, printData } from "../../backend/emit/data.ts";
import { AssemblyWriter } from "../../backend/emit/file.ts";
import { goNoteAssembly } from "../../link/build-id.ts";
import { orderInitialisers } from "../../link/init-order.ts";
import { checkLinknames } from "../../link/linknames.ts";
import { inFileOrder, type Portion, placeSymbols } from "../../link/placement.ts";
import { LinkError, Reach, type Roots } from "../../link/reachability.ts";
import { startTables, stringLayout, tableNames, typelinkTable } from "../../link/tables.ts";
import type { DataSymbol } from "../../middle/metadata/data.ts";
import { initName, itemOf } from "../../middle/metadata/items.ts";
import { hashWords } from "../../middle/metadata/name-hash.ts";
import { initSymbol, symbolPrefix, utf8 } from "../../middle/metadata/names.ts";
import { hashOf } from "../cache/cache.ts";
import type { Compilation, Request } from "../compile/compilation.ts";
import type { Shard } from "../compile/shard.ts";
import type { LinkContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { withImports } from "../load/graph.ts";
import type { Package } from "../load/packages.ts";
import type { AssemblyUnit } from "./assemble.ts";
import { buildInfoSection, linkStrings } from "./build-info.ts";
import type { Foreign } from "./foreign.ts";

/** The system linker defines these: the bounds of a section, and of the image. */
const linkerSymbol = /^(__start_\w+|__stop_\w+|__executable_start|_etext|_edata|_end)$/;

/** The allocator takes samples only if one of these functions is linked, which this string then names. */
const memoryProfileReader = "runtime.memoryProfileReader";
const memoryProfileReaders = ["runtime.MemProfile", "runtime.pprof_memProfileInternal"];

export interface ProgramInput {
  /** What the objects of C and assembly define, and what they use. */
  readonly defined: ReadonlySet<string>;
  readonly wanted: readonly string[];
  readonly foreign: Foreign;
  /** The values of -X and the like, by the names that the user gives. */
  readonly settings: ReadonlyMap<string, string>;
}

export class Program {
  /** The standard library comes first. It then has the shared symbols, and its objects vary less between programs. */
  private readonly packages: readonly Package[];
  private readonly inImportOrder: readonly Package[];

  constructor(
    private readonly context: LinkContext,
    private readonly compilation: Compilation,
    private readonly program: Package,
    private readonly roots: Roots,
  ) {
    const all = withImports([compilation.runtime, program]);
    this.inImportOrder = all;
    this.packages = [...all.filter((pkg) => pkg.listed.Standard), ...all.filter((pkg) => !pkg.listed.Standard)];
  }

  /** What it is sure to need. */
  get foreseen(): Required<Pick<Request, "whole" | "items">> {
    const { compilation, packages, program } = this;
    if (compilation.declarerOf("main.main", [program, ...packages]) === null) {
      throw new UserError(`package ${program.listed.ImportPath}: function main is undeclared in the main package`);
    }
    compilation.findShards();
    const isFirst = !compilation.store.recordsOf(compilation.runtime).some(({ hasInit }) => hasInit);
    const entries = isFirst ? [...this.roots.always, ...commonEntryPoints.map((name) => `runtime.${name}`)] : [];
    const items = [...packages.map(({ path }) => itemOf(path, initName)), ...this.declarersOf(entries)];
    return { whole: [program], items: items.map((item) => [program, item]) };
  }

  async assembly({ defined, wanted: used, foreign, settings }: ProgramInput): Promise<AssemblyUnit[]> {
    const { context, compilation, packages, program } = this;
    const { timings } = context;
    const native = new Set([...defined, ...foreign.imported]);
    // With libc there is no telling which of C's names exist.
    const isElsewhere = (name: string) => linkerSymbol.test(name) || (foreign.isHosted && !name.includes("."));
    const calledByC = foreign.isHosted ? used.filter((name) => !name.startsWith("reflect.")) : [];
    const shards = () => packages.map((pkg) => ({ path: pkg.path, shards: compilation.store.shardsOf(pkg) }));
    const strings = new Map([...linkStrings(context, program, this.inImportOrder), ...this.stringSettings(settings)]);
    const always = [...this.roots.always, ...calledByC, stringLayout, "main.main", ...packages.map(initSymbol)];
    const generated = [...tableNames, memoryProfileReader, ...strings.keys(), ...foreign.imported];
    // An initialiser is not defined where there is nothing to run.
    const provided = [...native, ...packages.map(initSymbol)];
    for (;;) {
      const input = { packages: shards(), roots: { ...this.roots, always }, generated, native: provided };
      const reach = await timings.measure("finding what is reached", () => new Reach(input));
      const missing = reach.missing.filter(({ name }) => !linkerSymbol.test(name));
      const wanted = missing.flatMap(({ name, item }) => item ?? this.declarersOf([name]));
      if (wanted.length > 0) await compilation.supply({ items: wanted.map((item) => [program, item]), linked: reach });
      // Another program's request may have had them compiled.
      if (wanted.length > 0 && shards().flatMap((pkg) => pkg.shards).length > reach.parts.length) continue;
      this.checkLinknames(reach, (symbol) => native.has(symbol) || isElsewhere(symbol));
      for (const { name, from } of missing.filter(({ name }) => !isElsewhere(name)))
        throw new LinkError(`${from ?? "the runtime"} refers to ${name}, which is not defined`);
      strings.set(memoryProfileReader, memoryProfileReaders.find((name) => reach.has(name)) ?? "");
      return timings.measure("finding what is reached", () => this.unitsOf(reach, strings));
    }
  }

  private declarersOf(symbols: readonly string[]) {
    return symbols.flatMap((symbol) => this.compilation.declarerOf(symbol, this.packages) ?? []);
  }

  private checkLinknames(reach: Reach<Shard>, isNative: (symbol: string) => boolean): void {
    const packages = this.packages.map((pkg) => ({
      path: pkg.path,
      isStandard: pkg.listed.Standard === true,
      offering: () => this.compilation.store.entryOf(pkg).offering,
    }));
    const pulls = reach.parts.flatMap(({ shard }) => shard.pulls);
    checkLinknames({ packages, pulls, reach, isNative, opensRuntime: !this.context.linkerFlags.checksLinknames });
  }

  /** As with go, a setting for a variable that does not exist is ignored. */
  private stringSettings(settings: ProgramInput["settings"]): [string, string][] {
    return [...settings].flatMap(([name, value]) => {
      const dot = name.lastIndexOf(".");
      const pkg = this.packages.find(({ path }) => path === name.slice(0, dot));
      if (pkg === undefined) return [];
      const symbol = symbolPrefix(pkg) + name.slice(dot);
      const [variable] = this.compilation.store.shardsOf(pkg).flatMap((shard) => shard.findData(symbol) ?? []);
      if (variable === undefined && this.compilation.declarerOf(symbol, [pkg]) === null) return [];
      if (variable?.roots !== stringLayout)
        throw new UserError(`-ldflags: cannot set ${name} with -X: it is not a string variable`);
      return [[symbol, utf8(value)]];
    });
  }

  private unitsOf(reach: Reach<Shard>, strings: ReadonlyMap<string, string>): AssemblyUnit[] {
    const { packages } = this;
    const placement = placeSymbols(reach, packages.length);
    const paths = new Map(packages.flatMap(({ embeddedPaths }) => [...embeddedPaths]));
    const { isRelocatable } = this.context.buildMode;
    const context: DataContext = {
      isRelocatable,
      isLinked: (symbol) => reach.has(symbol),
      pathOf: (digest) => paths.get(digest) ?? "",
    };
    const initialisers = orderInitialisers(
      this.inImportOrder.map((pkg) => ({
        path: pkg.path,
        imports: pkg.imports.map(({ path }) => path),
        init: reach.definitionOf(initSymbol(pkg)) && initSymbol(pkg),
      })),
    );
    const printAll = (symbols: readonly DataSymbol[]) => symbols.map((symbol) => printData(symbol, context)).join("");
    const note = this.context.buildMode.name === "c-archive" ? "" : goNoteAssembly(this.context.linkerFlags);
    const start = `${printAll(startTables(initialisers, strings))}${buildInfoSection(strings)}\n${note}`;
    const descriptors = () =>
      placement.typelinks.flatMap(({ shard, indexes }) => indexes.map((index) => shard.readData(index)));
    const typeHashes = placement.typelinks.flatMap(({ shard, indexes }) =>
      indexes.flatMap((index) => [...shard.graph.hashes.subarray(hashWords * index, hashWords * (index + 1))]),
    );
    const units: AssemblyUnit[] = [
      ...packages.flatMap(({ path }, at) => unitOf(path, placement.packages[at], context)),
      ...unitOf("embedded files", placement.files, context).map((unit) => ({ ...unit, includes: [...paths.values()] })),
      { name: "tables", key: hashOf(start), print: () => dataFile("tables", start) },
      {
        name: "types",
        // A type's string follows from its symbol and the names of the packages.
        key: hashOf("types", bytesOf(typeHashes), packages.map(({ listed }) => listed.Name).join()),
        print: () => dataFile("types", printAll(typelinkTable(descriptors()))),
      },
    ];
    return isRelocatable ? units.map((unit) => ({ ...unit, key: `relocatable ${unit.key}` })) : units;
  }
}

const bytesOf = (numbers: readonly number[]): Uint8Array => new Uint8Array(Int32Array.from(numbers).buffer);

function dataFile(name: string, text: string): Buffer {
  const out = new AssemblyWriter(name, false);
  out.add(text);
  return out.finish();
}

function unitOf(name: string, portions: readonly Portion<Shard>[], context: DataContext): AssemblyUnit[] {
  if (portions.length === 0) return [];
  const parts = portions.flatMap(({ shard, indexes, linkedMethods }) => [
    shard.digest,
    bytesOf(indexes),
    Uint8Array.from(linkedMethods),
  ]);
  const print = (): Buffer => {
    const symbols = inFileOrder(portions);
    const out = new AssemblyWriter(name, symbols[0].rank >= 0);
    for (const { shard, index, rank } of symbols) {
      if (rank < 0) out.add(printData(shard.readData(index), context));
      else out.addFunction(shard.readFunction(index));
    }
    for (const { shard } of portions) shard.forget();
    return out.finish();
  };
  return [{ name, key: hashOf(name, ...parts), print }];
}

// Finds the record of any function that a package can reach. Its package is recorded the first time it is asked for.

import type { FailureTest } from "../../inspect/account/causes.ts";
import { lineKey } from "../../inspect/account/gc-remarks.ts";
import type { Library } from "../../inspect/explain/chains.ts";
import { type ClosureFacts, decisionsOnly, type FuncFacts, type PackageRecord } from "../../inspect/record/facts.ts";
import { pathOf } from "../../middle/metadata/items.ts";
import { withImports } from "../load/graph.ts";
import type { Package } from "../load/packages.ts";
import type { Subject } from "./inspection.ts";

export class ProgramLibrary implements Library {
  private readonly funcs = new Map<string, FuncFacts>();
  private readonly closures = new Map<string, ClosureFacts>();
  private readonly failingLines = new Set<string>();
  private owners: Map<string, Package> | null = null;
  private readonly pkg: Package;
  private readonly compilation: Subject["compilation"];

  constructor({ pkg, record, compilation }: Subject) {
    this.pkg = pkg;
    this.compilation = compilation;
    this.add(record);
  }

  async func(symbol: string): Promise<FuncFacts | null> {
    const owner = this.funcs.has(symbol) ? null : await this.ownerOf(symbol);
    if (owner !== null) this.add(await this.compilation.recordOf(owner, decisionsOnly));
    return this.funcs.get(symbol) ?? null;
  }

  async closure(symbol: string): Promise<ClosureFacts | null> {
    await this.func(symbol);
    return this.closures.get(symbol) ?? null;
  }

  /** The symbol may be gc's. An instance or a closure of gc's is in a record that has been read by then. */
  readonly isFailing: FailureTest = async (symbol, line) => {
    await this.func(symbol);
    return this.failingLines.has(lineKey(line));
  };

  /** A literal, an instance or a copy has no declaration of its own, and is found in the code that was compiled. */
  private async ownerOf(symbol: string): Promise<Package | null> {
    const { compilation } = this;
    const visible = withImports([compilation.runtime, this.pkg]);
    const item = compilation.declarerOf(symbol, visible);
    if (item !== null) return compilation.resolve(pathOf(item), this.pkg);
    if (this.owners === null) await compilation.supply({ whole: [this.pkg] }, [this.pkg]);
    if (!this.owners?.has(symbol)) this.owners = new Map(visible.toReversed().flatMap((pkg) => this.functionsOf(pkg)));
    return this.owners.get(symbol) ?? null;
  }

  private functionsOf(pkg: Package): [string, Package][] {
    return this.compilation.store
      .shardsOf(pkg)
      .flatMap((shard) => Array.from(shard.graph.ranks, (_, index): [string, Package] => [shard.nameAt(index), pkg]));
  }

  private add({ funcs, closures }: PackageRecord): void {
    for (const fn of funcs) if (!this.funcs.has(fn.name)) this.funcs.set(fn.name, fn);
    for (const { pos, failingLines } of funcs)
      for (const line of failingLines) this.failingLines.add(lineKey({ file: pos.file, line }));
    for (const closure of closures) this.closures.set(closure.symbol, closure);
  }
}

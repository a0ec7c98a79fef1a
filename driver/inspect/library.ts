// Finds the record of any function that a package can reach. Its package is recorded the first time it is asked for.

import type { Library } from "../../inspect/explain/chains.ts";
import { type ClosureFacts, decisionsOnly, type FuncFacts, type PackageRecord } from "../../inspect/record/facts.ts";
import { SymbolFlag } from "../../link/graph.ts";
import { compilePackages } from "../compile/schedule.ts";
import { type Package, withImports } from "../load/packages.ts";
import type { Inspection, Subject } from "./inspection.ts";

export class ProgramLibrary implements Library {
  private readonly funcs = new Map<string, FuncFacts>();
  private readonly closures = new Map<string, ClosureFacts>();
  private readonly owners = new Map<string, Package>();
  /** Each widens the search: to the imports, and then to the runtime, which may have to be compiled. */
  private readonly scopes: (() => Promise<readonly Package[]>)[];

  constructor(
    private readonly inspection: Inspection,
    { pkg, record }: Subject,
  ) {
    this.add(record);
    const runtime = async () => {
      const root = await inspection.workspace.loadRuntime();
      await compilePackages(inspection.context, [root]);
      return withImports([root]);
    };
    this.scopes = [async () => withImports(pkg.imports), runtime];
  }

  async func(symbol: string): Promise<FuncFacts | null> {
    while (!this.funcs.has(symbol) && !this.owners.has(symbol) && this.scopes.length > 0) {
      for (const pkg of (await this.scopes.shift()?.()) ?? []) this.index(pkg);
    }
    const owner = this.funcs.has(symbol) ? undefined : this.owners.get(symbol);
    if (owner !== undefined) this.add(await this.inspection.artifacts.recordOf(owner, decisionsOnly));
    return this.funcs.get(symbol) ?? null;
  }

  async closure(symbol: string): Promise<ClosureFacts | null> {
    await this.func(symbol);
    return this.closures.get(symbol) ?? null;
  }

  private index(pkg: Package): void {
    const { names, flags } = this.inspection.artifacts.open(pkg).symbols;
    for (const [at, name] of names.entries()) {
      const yields = this.owners.has(name) && flags[at] & SymbolFlag.Shared;
      if (flags[at] & SymbolFlag.Function && !yields) this.owners.set(name, pkg);
    }
  }

  private add({ funcs, closures }: PackageRecord): void {
    for (const fn of funcs) if (!this.funcs.has(fn.name)) this.funcs.set(fn.name, fn);
    for (const closure of closures) this.closures.set(closure.symbol, closure);
  }
}

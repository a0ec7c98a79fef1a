// Sets up the account of allocation for a package, with either compiler's code for all that it can reach.

import { Allowances, parseAllowances } from "../../inspect/account/allowances.ts";
import { type Bodies, type Body, type CompilerName, compilerNames } from "../../inspect/account/causes.ts";
import { ourBodies } from "../../inspect/account/our-bodies.ts";
import { Account } from "../../inspect/account/search.ts";
import { asInVersion2 } from "../../inspect/account/version-2.ts";
import { shapeAmong } from "../../inspect/diff/pairs.ts";
import type { FuncFacts } from "../../inspect/record/facts.ts";
import { symbolPrefix } from "../../middle/metadata/names.ts";
import type { BuildContext } from "../context.ts";
import { SourceErrors, UsageError, UserError } from "../errors.ts";
import { withImports } from "../load/graph.ts";
import type { Package } from "../load/packages.ts";
import { describeMistakes } from "../report/diagnostics.ts";
import { gcBodiesIn, scriptIn } from "./gc.ts";
import type { Subject } from "./inspection.ts";
import { ProgramLibrary } from "./library.ts";
import { standardView } from "./view.ts";

export function parseCompilers(given: string | undefined): readonly CompilerName[] {
  const chosen = compilerNames.filter((name) => given === "both" || name === (given ?? "funcval"));
  if (chosen.length > 0) return chosen;
  throw new UsageError(`invalid value "${given}" for --compiler: use gc, funcval or both`);
}

/** Reads a package when one of its functions is first asked for. An instance or an inlined closure is in its user's. */
class GcBodies implements Bodies {
  private readonly known = new Map<string, Body>();
  private readonly unread: Set<Package>;

  constructor(
    private readonly context: BuildContext,
    private readonly subject: Subject,
  ) {
    this.unread = new Set(withImports([subject.pkg]));
  }

  async bodyOf(symbol: string): Promise<Body | null> {
    await this.read(this.subject.pkg);
    const declares = (pkg: Package) => symbol.startsWith(`${symbolPrefix(pkg)}.`);
    for (const pkg of [...this.unread].filter(declares)) if (!this.known.has(symbol)) await this.read(pkg);
    return this.known.get(symbol) ?? null;
  }

  /** gc has one function for all the instances of a shape. */
  async nameOf(fn: FuncFacts): Promise<string> {
    await this.read(this.subject.pkg);
    return (fn.name.includes("[") ? shapeAmong(fn, [...this.known.keys()]) : undefined) ?? fn.name;
  }

  private async read(pkg: Package): Promise<void> {
    if (!this.unread.delete(pkg)) return;
    if (scriptIn(pkg)) throw new UserError("gc cannot compile a .gs file: use --compiler funcval");
    for (const [name, body] of await gcBodiesIn(this.context, this.subject.compilation, pkg))
      if (!this.known.has(name)) this.known.set(name, body);
  }
}

export class Accounts {
  readonly gc: Account;
  readonly funcval: Account;
  private readonly gcBodies: GcBodies;

  constructor(context: BuildContext, subject: Subject, allow: readonly string[] = [], isVersion2 = false) {
    const everywhere = allow.flatMap((list) => parseAllowances(list, (text) => new UsageError(`--allow: ${text}`)));
    const allowances = new Allowances(
      everywhere.sort(),
      standardView().linesOf,
      (place, message) => new SourceErrors([describeMistakes([{ ...place, message }], true)]),
    );
    this.gcBodies = new GcBodies(context, subject);
    const library = new ProgramLibrary(subject);
    const accountOf = (bodies: Bodies) =>
      new Account(isVersion2 ? asInVersion2(bodies) : bodies, allowances, library.isFailing);
    this.gc = accountOf(this.gcBodies);
    this.funcval = accountOf(ourBodies(library));
  }

  /** Null if that compiler has no code for it, as for a closure that it inlined everywhere. */
  async nameOf(fn: FuncFacts, compiler: CompilerName): Promise<string | null> {
    const name = compiler === "gc" ? await this.gcBodies.nameOf(fn) : fn.name;
    return (await this[compiler].bodyOf(name)) === null ? null : name;
  }
}

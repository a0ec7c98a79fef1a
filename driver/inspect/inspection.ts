// What explain, asm and diff share: the named packages with their records, and the functions that --func selects.

import { isWithin, nearestSymbols, symbolsNamed } from "../../inspect/names.ts";
import type { PackageRecord, RecordRequest } from "../../inspect/record/facts.ts";
import { type Compilation, checkPackages } from "../compile/compilation.ts";
import type { BuildContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { loadPackages, type Package, type Workspace } from "../load/packages.ts";
import type { InspectionOptions } from "../options.ts";

export interface InspectionFlags extends InspectionOptions {
  readonly json?: boolean;
}

export interface Subject {
  readonly pkg: Package;
  readonly record: PackageRecord;
}

export interface Inspection {
  readonly context: BuildContext;
  readonly workspace: Workspace;
  readonly compilation: Compilation;
  readonly subjects: readonly Subject[];
}

/** `accept` may refuse a package before anything is compiled. */
export async function inspectPackages(
  context: BuildContext,
  patterns: readonly string[],
  request: RecordRequest,
  accept: (pkg: Package) => void = () => {},
): Promise<Inspection> {
  const workspace = await loadPackages(context, patterns);
  const { named } = workspace;
  if (named.length === 0) throw new UserError("no packages to inspect");
  named.forEach(accept);
  const compilation = await checkPackages(context, workspace);
  await compilation.record(new Map(named.map((pkg) => [pkg, request])));
  const subjects: Subject[] = [];
  for (const pkg of named) subjects.push({ pkg, record: await compilation.recordOf(pkg, request) });
  return { context, workspace, compilation, subjects };
}

export const symbolsOf = ({ subjects }: Inspection): string[] =>
  subjects.flatMap(({ record }) => record.funcs.map(({ name }) => name));

/** Fails, with the nearest names, if there is none. */
export function resolveName(name: string, symbols: readonly string[]): string[] {
  const found = symbolsNamed(name, symbols);
  if (found.length > 0) return found;
  const nearest = nearestSymbols(name, symbols, 3);
  throw new UserError(
    `no function is named ${name}: ${nearest.length === 0 ? "there are none" : `the nearest are ${nearest.join(", ")}`}`,
  );
}

/** Tells whether a symbol is one of the functions named, or is inside one. With no names, all are. */
export function selector(
  names: readonly string[] | undefined,
  symbols: readonly string[],
): (symbol: string) => boolean {
  const chosen = names?.flatMap((name) => resolveName(name, symbols));
  return (symbol) => chosen?.some((outer) => isWithin(symbol, outer)) ?? true;
}

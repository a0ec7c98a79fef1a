// What explain, asm and diff share: the named packages with their records, and the functions that --func selects.

import { isWithin, nearestSymbols, symbolsNamed } from "../../inspect/names.ts";
import type { PackageRecord, RecordRequest } from "../../inspect/record/facts.ts";
import { type Compilation, checkPackages } from "../compile/compilation.ts";
import type { BuildContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { withoutVariant } from "../load/go-list.ts";
import { loadPackages, type Package, type Workspace } from "../load/packages.ts";
import { splitByProfile } from "../load/profiles.ts";
import type { InspectionOptions } from "../options.ts";
import { testedPackages } from "../testing/binaries.ts";
import { scriptIn } from "./gc.ts";
import { declaresInTests, instancesFor, refuseBareGeneric } from "./hidden-functions.ts";

export interface InspectionFlags extends InspectionOptions {
  readonly json?: boolean;
}

export interface Subject {
  readonly pkg: Package;
  readonly record: PackageRecord;
  /** Each package's tests have one of their own. */
  readonly compilation: Compilation;
}

export interface Inspection {
  readonly context: BuildContext;
  readonly subjects: readonly Subject[];
}

export interface Wanted extends Pick<InspectionOptions, "func" | "tests"> {
  /** May refuse a package before anything is compiled. */
  readonly accept?: (pkg: Package) => void;
}

async function record(context: BuildContext, workspace: Workspace, request: RecordRequest): Promise<Subject[]> {
  if (workspace.named.length === 0) return [];
  const subjects: Subject[] = [];
  for (const part of splitByProfile(workspace)) {
    const compilation = await checkPackages(context, part);
    await compilation.record(new Map(part.named.map((pkg) => [pkg, request])));
    for (const pkg of part.named) subjects.push({ pkg, record: await compilation.recordOf(pkg, request), compilation });
  }
  return subjects;
}

/** A function that is named may be in a test file, or be an instance that the packages do not have. Those are added. */
export async function inspectPackages(
  context: BuildContext,
  patterns: readonly string[],
  request: RecordRequest,
  { func: names = [], tests = false, accept = () => {} }: Wanted,
): Promise<Inspection> {
  const mayHaveOnlyTests = tests || names.length > 0;
  const plain = await loadPackages(context, patterns, null, { mayHaveOnlyTests });
  if (plain.named.length === 0 && !mayHaveOnlyTests) throw new UserError("no packages to inspect");
  plain.named.forEach(accept);
  const found = tests && names.length === 0 ? [] : await record(context, plain, request);
  const symbols = symbolsOf({ subjects: found });
  const missing = names.filter((name) => symbolsNamed(name, symbols).length === 0);
  if (missing.length === 0 && !tests) return { context, subjects: found };

  const addition = instancesFor(missing);
  const withTests = plain.named.some(scriptIn) ? [] : await testedPackages(context, patterns);
  const tested = withTests.filter(({ listed }) => tests || declaresInTests(listed, missing));
  const testedPaths = tested.map(({ listed }) => listed.ImportPath);
  const extended = await loadPackages(context, patterns, null, { addition, mayHaveOnlyTests });
  const untested = extended.named.filter(({ listed }) => !testedPaths.includes(listed.ImportPath));
  const subjects = await record(context, { ...extended, named: untested }, request);
  for (const each of tested) {
    const path = each.listed.ImportPath;
    const workspace = await loadPackages(context, each.patterns, path, { addition });
    const isTested = ({ listed }: Package) => [path, `${path}_test`].includes(withoutVariant(listed.ImportPath));
    subjects.push(
      ...(await record(context, { ...workspace, named: workspace.named[0].imports.filter(isTested) }, request)),
    );
  }
  if (subjects.length === 0) throw new UserError("no packages to inspect");
  const all = symbolsOf({ subjects });
  for (const name of missing) if (symbolsNamed(name, all).length === 0) refuseBareGeneric(name, plain.named);
  return { context, subjects };
}

export const symbolsOf = ({ subjects }: Pick<Inspection, "subjects">): string[] =>
  subjects.flatMap(({ record }) => record.funcs.map(({ name }) => name));

const isOwn = (symbol: string, subjects: readonly Subject[]): boolean =>
  subjects.some(({ record }) => symbol.startsWith(`${record.prefix}.`));

/** The packages' own functions hide the instances of others'. It fails, with the nearest names, if there is none. */
export function resolveName(name: string, symbols: readonly string[], { subjects }: Inspection): string[] {
  const found = symbolsNamed(name, symbols);
  const own = found.filter((symbol) => isOwn(symbol, subjects));
  if (found.length > 0) return own.length > 0 ? own : found;
  const nearest = nearestSymbols(
    name,
    symbols.filter((symbol) => !/^(type|go):/.test(symbol)),
    3,
  );
  throw new UserError(
    `no function is named ${name}: ${nearest.length === 0 ? "there are none" : `the nearest are ${nearest.join(", ")}`}`,
  );
}

/** Tells whether a symbol is one of the functions named, or is inside one. With no names, all are. */
export function selector(
  names: readonly string[] | undefined,
  symbols: readonly string[],
  inspection: Inspection,
): (symbol: string) => boolean {
  const chosen = names?.flatMap((name) => resolveName(name, symbols, inspection));
  return (symbol) => chosen?.some((outer) => isWithin(symbol, outer)) ?? true;
}

// Builds the pairs of listings for diff and --html, and writes the page.

import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import type { CompilerName } from "../../inspect/account/causes.ts";
import { matchFunctions, type Pair, pairUp } from "../../inspect/diff/pairs.ts";
import type { Side } from "../../inspect/diff/sides.ts";
import { type Report, reportOn } from "../../inspect/explain/report.ts";
import { groupBy } from "../../inspect/groups.ts";
import { renderPage } from "../../inspect/html/page.ts";
import { loadEncoder } from "../../inspect/listing/keystone.ts";
import { holderOf, splitTypeArgs } from "../../inspect/names.ts";
import type { Heat, Sample } from "../../inspect/profile.ts";
import { isWrittenIn, type RewrittenFile } from "../../inspect/record/facts.ts";
import { sourceLine } from "../../inspect/terminal.ts";
import { writeAtomically } from "../cache/files.ts";
import { UserError } from "../errors.ts";
import { Accounts } from "./accounts.ts";
import { gcListingOf, scriptIn } from "./gc.ts";
import { type Inspection, selector, symbolsOf } from "./inspection.ts";
import { ProgramLibrary } from "./library.ts";
import { heatOf } from "./reports.ts";
import { standardView } from "./view.ts";

export interface Comparison {
  readonly pairs: readonly Pair[];
  /** The lines of gc's listing that were not understood. */
  readonly unparsed: readonly string[];
  readonly heat: Heat | null;
  isWanted(symbol: string): boolean;
}

export interface ComparisonOptions {
  readonly func?: readonly string[];
  readonly registers?: boolean;
  readonly allocates?: boolean;
  readonly allow?: readonly string[];
  /** Works `allocates` out as the baselines of that version have it. */
  readonly isVersion2?: boolean;
  readonly samples: readonly Sample[] | null;
}

/** `written` has the functions whose places count. */
async function withAllocations(pairs: readonly Pair[], written: ReadonlySet<string>, accounts: Accounts) {
  const view = standardView();
  const families = groupBy(pairs, ({ name }) => holderOf(name, written));
  const extend = async (pair: Pair, compiler: CompilerName): Promise<Side | null> => {
    const [side, account] = [pair[compiler], accounts[compiler]];
    if (side === null) return null;
    const family = written.has(pair.name) ? (families.get(pair.name) ?? []) : [];
    const places = await account.placesOf(
      pair.name,
      family.flatMap((member) => member[compiler]?.symbol ?? []),
    );
    return {
      ...side,
      allocating: await account.linesOf(side.symbol),
      places: places.map((place) => ({ ...place, source: sourceLine(view, place.pos) })),
    };
  };
  const extended: Pair[] = [];
  for (const pair of pairs)
    extended.push({ ...pair, gc: await extend(pair, "gc"), funcval: await extend(pair, "funcval") });
  return extended;
}

/** GScript has only our side. */
export async function compare(inspection: Inspection, options: ComparisonOptions): Promise<Comparison> {
  const { context, subjects } = inspection;
  const packages = [];
  for (const subject of subjects) {
    const { pkg, record } = subject;
    const { functions, unparsed } = scriptIn(pkg) ? { functions: [], unparsed: [] } : await gcListingOf(context, pkg);
    packages.push({ subject, matches: matchFunctions(record.funcs, functions), unparsed });
  }
  const names = packages.flatMap(({ matches }) => matches.map(({ name }) => name));
  const [isWanted, heat] = [selector(options.func, names, inspection), heatOf(options.samples, names)];
  const encoder = await loadEncoder(context.go.arch);
  const pairs: Pair[] = [];
  for (const { subject, matches } of packages) {
    const wanted = matches.filter(({ name }) => isWanted(name));
    const written = new Set(
      wanted.flatMap(({ name, ours }) => (ours && isWrittenIn(subject.record, ours) ? name : [])),
    );
    const plain = pairUp(wanted, matches, encoder, options.registers ?? false);
    const accounts = options.allocates ? new Accounts(context, subject, options.allow, options.isVersion2) : null;
    for (const pair of accounts === null ? plain : await withAllocations(plain, written, accounts)) pairs.push(pair);
  }
  if (heat !== null) pairs.sort((a, b) => heat.ofFunction(b.name) - heat.ofFunction(a.name));
  return { pairs, unparsed: packages.flatMap(({ unparsed }) => unparsed), isWanted, heat };
}

export async function reportOnAll(inspection: Inspection, isWanted: (symbol: string) => boolean): Promise<Report> {
  const reports: Report[] = [];
  for (const subject of inspection.subjects) {
    reports.push(await reportOn(subject.record, isWanted, new ProgramLibrary(subject)));
  }
  return {
    closures: reports.flatMap(({ closures }) => closures),
    functions: reports.flatMap(({ functions }) => functions),
  };
}

/** The whole files, unless some function is not wanted. */
export function rewrittenFiles(inspection: Inspection, isWanted: (symbol: string) => boolean): RewrittenFile[] {
  const files = inspection.subjects.flatMap(({ record }) => record.rewritten);
  const symbols = symbolsOf(inspection);
  if (symbols.every(isWanted)) return files;
  const wanted = new Set(symbols.filter(isWanted).map((symbol) => splitTypeArgs(symbol).bare));
  return files
    .map(({ file, lines }) => ({ file, lines: lines.filter(({ func }) => wanted.has(func)) }))
    .filter(({ lines }) => lines.length > 0);
}

/** `--html main.go`, with the page's name forgotten, must not destroy the source. */
export function checkPagePath(path: string | undefined): void {
  if (path === undefined || /\.html?$/i.test(path) || !existsSync(path)) return;
  if (!/^(<!doctype html|$)/i.test(readFileSync(path, "latin1"))) {
    throw new UserError(`${path} exists and is not a web page: give --html another name`);
  }
}

export async function writePage(
  path: string,
  inspection: Inspection,
  { pairs, isWanted, heat }: Comparison,
): Promise<void> {
  const packages = inspection.subjects.map(({ pkg }) => pkg);
  const titles = packages.map(({ listed, files }) =>
    listed.ImportPath === "command-line-arguments" ? basename(files[0]) : listed.ImportPath,
  );
  const contents = {
    title: titles.join(", "),
    arch: inspection.context.go.arch,
    records: inspection.subjects.map(({ record }) => record),
    pairs,
    heat,
    report: await reportOnAll(inspection, isWanted),
  };
  writeAtomically(path, renderPage(contents, standardView()));
}

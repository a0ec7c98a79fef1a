// Builds the pairs of listings for diff and --html, and writes the page.

import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Account } from "../../inspect/account/search.ts";
import { matchFunctions, type Pair, pairUp } from "../../inspect/diff/pairs.ts";
import type { Side } from "../../inspect/diff/sides.ts";
import { type Report, reportOn } from "../../inspect/explain/report.ts";
import { renderPage } from "../../inspect/html/page.ts";
import { loadEncoder } from "../../inspect/listing/keystone.ts";
import { splitTypeArgs } from "../../inspect/names.ts";
import type { Heat, Sample } from "../../inspect/profile.ts";
import type { RewrittenFile } from "../../inspect/record/facts.ts";
import { writeAtomically } from "../cache/files.ts";
import { UserError } from "../errors.ts";
import { additionName } from "../load/packages.ts";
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
  readonly samples: readonly Sample[] | null;
}

async function withAllocatingLines(pair: Pair, accounts: Accounts): Promise<Pair> {
  const extend = async (side: Side | null, account: Account) =>
    side && { ...side, allocating: await account.linesOf(side.symbol) };
  return { ...pair, gc: await extend(pair.gc, accounts.gc), funcval: await extend(pair.funcval, accounts.funcval) };
}

/** GScript has only our side. */
export async function compare({ context, subjects }: Inspection, options: ComparisonOptions): Promise<Comparison> {
  const packages = [];
  for (const subject of subjects) {
    const { pkg, record } = subject;
    const { functions, unparsed } = scriptIn(pkg) ? { functions: [], unparsed: [] } : await gcListingOf(context, pkg);
    packages.push({ subject, matches: matchFunctions(record.funcs, functions), unparsed });
  }
  const names = packages.flatMap(({ matches }) => matches.map(({ name }) => name));
  const [isWanted, heat] = [selector(options.func, names), heatOf(options.samples, names)];
  const encoder = await loadEncoder(context.go.arch);
  const pairs: Pair[] = [];
  for (const { subject, matches } of packages) {
    const accounts = options.allocates ? new Accounts(context, subject, options.allow) : null;
    const wanted = matches.filter(({ name }) => isWanted(name));
    for (const pair of pairUp(wanted, matches, encoder, options.registers ?? false))
      pairs.push(accounts === null ? pair : await withAllocatingLines(pair, accounts));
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
    files: packages
      .flatMap((pkg) => pkg.readSources().map(({ name }) => name))
      .filter((name) => !name.endsWith(additionName)),
    rewritten: rewrittenFiles(inspection, isWanted),
    pairs,
    heat,
    report: await reportOnAll(inspection, isWanted),
  };
  writeAtomically(path, renderPage(contents, standardView()));
}

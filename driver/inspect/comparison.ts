// Builds the pairs of listings for diff and --html, and writes the page.

import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { matchFunctions, type Pair, pairUp } from "../../inspect/diff/pairs.ts";
import { type Report, reportOn } from "../../inspect/explain/report.ts";
import { renderPage } from "../../inspect/html/page.ts";
import { loadEncoder } from "../../inspect/listing/keystone.ts";
import { splitTypeArgs } from "../../inspect/names.ts";
import type { RewrittenFile } from "../../inspect/record/facts.ts";
import { writeAtomically } from "../cache/files.ts";
import { UserError } from "../errors.ts";
import { gcListingOf, scriptIn } from "./gc.ts";
import { type Inspection, selector, symbolsOf } from "./inspection.ts";
import { ProgramLibrary } from "./library.ts";
import { standardView } from "./view.ts";

export interface Comparison {
  readonly pairs: readonly Pair[];
  /** The lines of gc's listing that were not understood. */
  readonly unparsed: readonly string[];
  isWanted(symbol: string): boolean;
}

/** GScript has only our side. */
export async function compare(
  inspection: Inspection,
  names: readonly string[] | undefined,
  keepRegisters: boolean,
): Promise<Comparison> {
  const { context, subjects } = inspection;
  const packages = [];
  for (const { pkg, record } of subjects) {
    const { functions, unparsed } = scriptIn(pkg) ? { functions: [], unparsed: [] } : await gcListingOf(context, pkg);
    packages.push({ matches: matchFunctions(record.funcs, functions), unparsed });
  }
  const isWanted = selector(
    names,
    packages.flatMap(({ matches }) => matches.map(({ name }) => name)),
  );
  const encoder = await loadEncoder(context.go.arch);
  return {
    pairs: packages.flatMap(({ matches }) =>
      pairUp(
        matches.filter(({ name }) => isWanted(name)),
        matches,
        encoder,
        keepRegisters,
      ),
    ),
    unparsed: packages.flatMap(({ unparsed }) => unparsed),
    isWanted,
  };
}

export async function reportOnAll(inspection: Inspection, isWanted: (symbol: string) => boolean): Promise<Report> {
  const reports: Report[] = [];
  for (const subject of inspection.subjects) {
    reports.push(await reportOn(subject.record, isWanted, new ProgramLibrary(inspection, subject)));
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

export async function writePage(path: string, inspection: Inspection, { pairs, isWanted }: Comparison): Promise<void> {
  const packages = inspection.subjects.map(({ pkg }) => pkg);
  const titles = packages.map(({ listed, files }) =>
    listed.ImportPath === "command-line-arguments" ? basename(files[0]) : listed.ImportPath,
  );
  const contents = {
    title: titles.join(", "),
    arch: inspection.context.go.arch,
    files: packages.flatMap((pkg) => pkg.readSources().map(({ name }) => name)),
    rewritten: rewrittenFiles(inspection, isWanted),
    pairs,
    report: await reportOnAll(inspection, isWanted),
  };
  writeAtomically(path, renderPage(contents, standardView()));
}

// funcval diff: our code beside gc's, and a check for CI that it is no worse.

import { readFileSync } from "node:fs";
import { pairAsJson, printPair, printSummary } from "../../inspect/diff/print.ts";
import { type Baseline, findRegressions, readBaseline } from "../../inspect/diff/regressions.ts";
import { type Measure, measureNames } from "../../inspect/diff/sides.ts";
import { withBuildContext } from "../context.ts";
import { shortPath } from "../diagnostics.ts";
import { UsageError, UserError } from "../errors.ts";
import { checkPagePath, compare, writePage } from "../inspect/comparison.ts";
import { scriptIn } from "../inspect/gc.ts";
import { type InspectionFlags, inspectPackages } from "../inspect/inspection.ts";
import { printJson, printSections, standardView } from "../inspect/view.ts";
import type { Package } from "../load/packages.ts";

interface DiffFlags extends InspectionFlags {
  readonly failOn?: string;
  readonly against?: string;
  readonly html?: string;
  readonly summary?: boolean;
  readonly registers?: boolean;
}

function parseMeasures(list: string | undefined): Measure[] {
  return (list?.split(",") ?? []).map((word) => {
    const measure = measureNames.find((name) => name === word.trim());
    if (measure !== undefined) return measure;
    throw new UsageError(`invalid value "${word}" for --fail-on: the measures are ${measureNames.join(", ")}`);
  });
}

function loadBaseline(path: string, measures: readonly Measure[]): { arch: unknown; baseline: Baseline } {
  if (measures.length === 0) throw new UsageError("--against needs --fail-on, to say which measures count");
  const text = readFileSync(path, "utf8");
  try {
    const json = JSON.parse(text);
    const baseline = readBaseline(json, measures);
    if (baseline !== null) return { arch: json.arch, baseline };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new UserError(`${path} is not the output of 'funcval diff --json'`);
}

function refuseScript(pkg: Package): void {
  const script = scriptIn(pkg);
  if (script === undefined) return;
  throw new UserError(
    `gc cannot compile a .gs file, so there is nothing to compare ${shortPath(script)} with: use 'funcval asm'`,
  );
}

export function diff(patterns: readonly string[], flags: DiffFlags): Promise<void> {
  const { html, against, summary = false } = flags;
  const measures = parseMeasures(flags.failOn);
  const earlier = against === undefined ? null : loadBaseline(against, measures);
  checkPagePath(html);
  return withBuildContext(flags, async (context) => {
    const { arch } = context.go;
    if (earlier?.arch !== undefined && earlier.arch !== arch) {
      throw new UserError(`${against} is for ${earlier.arch}, not ${arch}: set GOARCH to match`);
    }
    const request = { code: true, rewritten: html !== undefined, ssa: null };
    const inspection = await inspectPackages(context, patterns, request, refuseScript);
    const comparison = await compare(inspection, flags.func, flags.registers ?? false);
    const { pairs, unparsed } = comparison;
    const view = standardView();
    if (html !== undefined) await writePage(html, inspection, comparison);
    if (flags.json) printJson({ arch, functions: pairs.map((pair) => pairAsJson(pair, !summary)), unparsed });
    else
      printSections([
        printSummary(pairs, view),
        ...(summary || html !== undefined ? [] : pairs.map((pair) => printPair(pair, view))),
      ]);

    for (const line of unparsed) console.error(`funcval: not understood in gc's listing: ${line.trim()}`);
    const regressions = findRegressions(pairs, measures, earlier?.baseline ?? null);
    for (const line of regressions) console.error(`funcval: ${line}`);
    if (regressions.length > 0) process.exitCode = 1;
  });
}

// funcval diff: our code beside gc's, and a check for CI that it is no worse.

import { readFileSync } from "node:fs";
import { pairAsJson, printPair, printSummary } from "../../inspect/diff/print.ts";
import { type Baseline, findRegressions, readBaseline } from "../../inspect/diff/regressions.ts";
import { type Measure, measureNames } from "../../inspect/diff/sides.ts";
import { diff as compareWithGc, type DiffOptions } from "../api/diff.ts";
import { UsageError, UserError } from "../errors.ts";
import type { InspectionFlags } from "../inspect/inspection.ts";
import { printJson, printSections, standardView } from "../inspect/view.ts";
import { readGoEnv } from "../toolchain/go-env.ts";
import { minorOf } from "../toolchain/releases.ts";
import { Tools } from "../toolchain/tools.ts";

interface DiffFlags extends InspectionFlags, DiffOptions {
  readonly failOn?: string;
  readonly against?: string;
  readonly summary?: boolean;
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

export async function diff(patterns: readonly string[], flags: DiffFlags): Promise<void> {
  const { html, against, summary = false } = flags;
  const measures = parseMeasures(flags.failOn);
  const earlier = against === undefined ? null : loadBaseline(against, measures);
  if (earlier?.arch !== undefined) {
    const { arch } = await readGoEnv(new Tools(false));
    if (earlier.arch !== arch)
      throw new UserError(`${against} is for ${earlier.arch}, not ${arch}: set GOARCH to match`);
  }
  const { arch, goVersion, pairs, unparsed } = await compareWithGc(patterns, { ...flags, progress: true });
  const view = standardView();
  if (flags.json) printJson({ arch, goVersion, functions: pairs.map((pair) => pairAsJson(pair, !summary)), unparsed });
  else
    printSections([
      printSummary(pairs, minorOf(goVersion), view),
      ...(summary || html !== undefined ? [] : pairs.map((pair) => printPair(pair, view))),
    ]);

  for (const line of unparsed) console.error(`funcval: not understood in gc's listing: ${line.trim()}`);
  const regressions = findRegressions(pairs, measures, earlier?.baseline ?? null);
  for (const line of regressions) console.error(`funcval: ${line}`);
  if (regressions.length > 0) process.exitCode = 1;
}

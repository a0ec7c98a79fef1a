// funcval diff: our code beside gc's, and a check for CI that it is no worse.

import { readFileSync } from "node:fs";
import type { CompilerName } from "../../inspect/account/causes.ts";
import { pairAsJson, printPair, printSummary } from "../../inspect/diff/print.ts";
import {
  type Baseline,
  baselineText,
  findRegressions,
  type Gate,
  gateNames,
  lackedBy,
  readBaseline,
} from "../../inspect/diff/regressions.ts";
import { placeText } from "../../inspect/phrases.ts";
import { diff as compareWithGc, type DiffOptions } from "../api/diff.ts";
import { writeAtomically } from "../cache/files.ts";
import { UsageError, UserError } from "../errors.ts";
import { parseCompilers } from "../inspect/accounts.ts";
import type { InspectionFlags } from "../inspect/inspection.ts";
import { checkReportPath, writeSarif } from "../inspect/reports.ts";
import { printJson, printSections, standardView } from "../inspect/view.ts";
import { readGoEnv } from "../toolchain/go-env.ts";
import { minorOf } from "../toolchain/releases.ts";
import { Tools } from "../toolchain/tools.ts";

interface DiffFlags extends InspectionFlags, DiffOptions {
  readonly failOn?: string;
  readonly against?: string;
  readonly save?: string;
  readonly summary?: boolean;
  readonly compiler?: string;
  readonly sarif?: string;
}

function parseMeasures(list: string | undefined): Gate[] {
  return (list?.split(",") ?? []).map((word) => {
    const measure = gateNames.find((name) => name === word.trim());
    if (measure !== undefined) return measure;
    throw new UsageError(`invalid value "${word}" for --fail-on: the measures are ${gateNames.join(", ")}`);
  });
}

function loadBaseline(path: string): { arch: unknown; baseline: Baseline } {
  const text = readFileSync(path, "utf8");
  try {
    const json = JSON.parse(text);
    const baseline = readBaseline(json);
    if (baseline !== null) return { arch: json.arch, baseline };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new UserError(`${path} is not the output of 'funcval diff --json'`);
}

async function checkedBaseline(path: string, gates: readonly Gate[], compilers: readonly CompilerName[]) {
  const { arch: saved, baseline } = loadBaseline(path);
  const [lacking] = compilers.flatMap((compiler) => lackedBy(baseline, compiler, gates) ?? []);
  if (lacking !== undefined)
    throw new UserError(`${path} has no figures for ${lacking}: save it again with 'funcval diff --save'`);
  const { arch } = await readGoEnv(new Tools(false));
  if (saved !== undefined && saved !== arch)
    throw new UserError(`${path} is for ${saved}, not ${arch}: set GOARCH to match`);
  return baseline;
}

export async function diff(patterns: readonly string[], flags: DiffFlags): Promise<void> {
  const { html, against, save, summary = false } = flags;
  const [gates, compilers] = [parseMeasures(flags.failOn), parseCompilers(flags.compiler)];
  const judging = (["against", "compiler", "sarif"] as const).find((name) => flags[name] !== undefined);
  if (judging !== undefined && gates.length === 0)
    throw new UsageError(`--${judging} needs --fail-on, to say which measures count`);
  const saved: readonly Gate[] = save === undefined ? [] : gates.length === 0 ? ["allocations"] : gates;
  const allocates = flags.json === true || [...gates, ...saved].some((gate) => gate.startsWith("allocat"));
  if (flags.allow !== undefined && !allocates)
    throw new UsageError("--allow needs --json, --save, or --fail-on with allocations or allocates");
  checkReportPath("sarif", flags.sarif);
  checkReportPath("save", save);
  const baseline = against === undefined ? null : await checkedBaseline(against, gates, compilers);
  const isOnlyJudged = baseline !== null && save === undefined && !flags.json;
  const isVersion2 = isOnlyJudged && lackedBy(baseline, "funcval", ["allocations"]) !== undefined;
  const options = { ...flags, allocates, isVersion2, progress: true };
  const { arch, goVersion, pairs, portablePath, unparsed, heat } = await compareWithGc(patterns, options);
  const view = standardView();
  if (flags.json) {
    const functions = pairs.map((pair) => pairAsJson(pair, !summary, heat, portablePath));
    printJson({ arch, goVersion, functions, unparsed });
  } else if (save === undefined)
    printSections([
      printSummary(pairs, minorOf(goVersion), heat, view),
      ...(summary || html !== undefined ? [] : pairs.map((pair) => printPair(pair, heat, view))),
    ]);
  for (const line of unparsed) console.error(`funcval: not understood in gc's listing: ${line.trim()}`);
  // Without a baseline, --fail-on then only chooses the measures.
  const isJudged = save === undefined || baseline !== null;
  const regressions = isJudged ? findRegressions(pairs, gates, compilers, baseline) : [];
  if (save !== undefined && regressions.length === 0)
    writeAtomically(save, baselineText(pairs, saved, { arch, goVersion }));
  for (const { text, places } of regressions)
    console.error(`funcval: ${text} (${places.map((pos) => placeText(pos, view.shortPath)).join(", ")})`);
  writeSarif(
    flags.sarif,
    regressions.map(({ text, places: [pos] }) => ({
      rule: "regression",
      level: "error",
      text: `${text}.`,
      pos,
      causes: [],
    })),
  );
  if (regressions.length > 0) process.exitCode = 1;
}

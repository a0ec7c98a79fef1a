// funcval diff: our code beside gc's, and a check for CI that it is no worse.

import { readFileSync } from "node:fs";
import type { CompilerName } from "../../inspect/account/causes.ts";
import { pairAsJson, printPair, printSummary } from "../../inspect/diff/print.ts";
import {
  type Baseline,
  findRegressions,
  type Gate,
  gateNames,
  lackedBy,
  type Regression,
  readBaseline,
} from "../../inspect/diff/regressions.ts";
import { placeText } from "../../inspect/phrases.ts";
import type { Remark } from "../../inspect/sarif.ts";
import { diff as compareWithGc, type DiffOptions } from "../api/diff.ts";
import { UsageError, UserError } from "../errors.ts";
import { parseCompilers } from "../inspect/accounts.ts";
import type { InspectionFlags } from "../inspect/inspection.ts";
import { checkSarifPath, writeSarif } from "../inspect/reports.ts";
import { printJson, printSections, standardView } from "../inspect/view.ts";
import { readGoEnv } from "../toolchain/go-env.ts";
import { minorOf } from "../toolchain/releases.ts";
import { Tools } from "../toolchain/tools.ts";

interface DiffFlags extends InspectionFlags, DiffOptions {
  readonly failOn?: string;
  readonly against?: string;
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
    throw new UserError(`${path} has no figures for ${lacking}: save it again with 'funcval diff --json'`);
  const { arch } = await readGoEnv(new Tools(false));
  if (saved !== undefined && saved !== arch)
    throw new UserError(`${path} is for ${saved}, not ${arch}: set GOARCH to match`);
  return baseline;
}

/** The lines that allocate, or else the function's first. */
function placesOf({ side, gate }: Regression) {
  const lines = gate === "allocates" ? (side.allocating ?? []).map(({ pos }) => pos) : [];
  return lines.length > 0 ? lines : side.code.slice(0, 1).map(({ file, line }) => ({ file, line, column: 0 }));
}

export async function diff(patterns: readonly string[], flags: DiffFlags): Promise<void> {
  const { html, against, summary = false } = flags;
  const [gates, compilers] = [parseMeasures(flags.failOn), parseCompilers(flags.compiler)];
  const idle = (["against", "compiler", "sarif"] as const).find((name) => flags[name] !== undefined);
  if (idle !== undefined && gates.length === 0)
    throw new UsageError(`--${idle} needs --fail-on, to say which measures count`);
  const allocates = flags.json === true || gates.includes("allocates");
  if (flags.allow !== undefined && !allocates) throw new UsageError("--allow needs --json or --fail-on allocates");
  checkSarifPath(flags.sarif);
  const baseline = against === undefined ? null : await checkedBaseline(against, gates, compilers);
  const { arch, goVersion, pairs, unparsed, heat } = await compareWithGc(patterns, {
    ...flags,
    allocates,
    progress: true,
  });
  const view = standardView();
  if (flags.json)
    printJson({ arch, goVersion, functions: pairs.map((pair) => pairAsJson(pair, !summary, heat)), unparsed });
  else
    printSections([
      printSummary(pairs, minorOf(goVersion), heat, view),
      ...(summary || html !== undefined ? [] : pairs.map((pair) => printPair(pair, heat, view))),
    ]);

  for (const line of unparsed) console.error(`funcval: not understood in gc's listing: ${line.trim()}`);
  const regressions = compilers.flatMap((compiler) => findRegressions(pairs, gates, compiler, baseline));
  for (const each of regressions) {
    const lines = each.gate === "allocates" ? placesOf(each).map((pos) => placeText(pos, view.shortPath)) : [];
    console.error(`funcval: ${each.text}${lines.length > 0 ? ` (${lines.join(", ")})` : ""}`);
  }
  const remarksOn = (each: Regression) =>
    placesOf(each).map(
      (pos): Remark => ({ rule: "regression", level: "error", text: `${each.text}.`, pos, causes: [] }),
    );
  writeSarif(flags.sarif, regressions.flatMap(remarksOn));
  if (regressions.length > 0) process.exitCode = 1;
}

// funcval explain --bench: runs benchmarks with every allocation recorded, and explains those that were made.

import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CompilerName } from "../../inspect/account/causes.ts";
import { attribute, type Measurement } from "../../inspect/bench/attribute.ts";
import { printMeasurement } from "../../inspect/bench/print.ts";
import { parseRuns } from "../../inspect/bench/runs.ts";
import { decisionsOnly } from "../../inspect/record/facts.ts";
import { readFunctionNames } from "../../link/elf.ts";
import { type BuildContext, withBuildContext } from "../context.ts";
import { UsageError, UserError } from "../errors.ts";
import { Accounts, parseCompilers } from "../inspect/accounts.ts";
import { inspectPackages, type Subject } from "../inspect/inspection.ts";
import { overlayableRoot, writeMeasuringOverlay } from "../inspect/measuring-overlay.ts";
import { printJson, printSections, standardView } from "../inspect/view.ts";
import { buildTestBinary, runBenchmarks, type TestedPackage, testedPackages } from "../testing/binaries.ts";
import { withEnvironment } from "../toolchain/host-tools.ts";
import type { AccountFlags } from "./explain-account.ts";

export interface BenchFlags extends AccountFlags {
  readonly bench?: string;
  readonly benchtime?: string;
}

async function measure(context: BuildContext, tested: TestedPackage, compiler: CompilerName, flags: BenchFlags) {
  const { GOROOT } = context.go.settings;
  const root = overlayableRoot(context);
  const overlay = writeMeasuringOverlay(context, compiler, root);
  const { PATH } = process.env;
  const settings: Record<string, string> =
    root === GOROOT ? {} : { GOROOT: root, GOTOOLCHAIN: "local", PATH: `${root}/bin:${PATH}` };
  const executable = await withEnvironment(settings, () => buildTestBinary(context, tested, compiler, { overlay }));
  const log = join(mkdtempSync(join(context.work.path, "allocations-")), "runs");
  writeFileSync(log, "");
  const words = [`-test.bench=${flags.bench}`, `-test.benchtime=${flags.benchtime ?? "100ms"}`];
  await runBenchmarks(context, tested, executable, words, { FUNCVAL_ALLOCATIONS: log });
  return {
    runs: parseRuns(readFileSync(log, "utf8").replaceAll(`\0${root}/`, () => `\0${GOROOT}/`)),
    names: readFunctionNames(readFileSync(executable)),
  };
}

async function explainPackage(context: BuildContext, tested: TestedPackage, flags: BenchFlags): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  const { Module, Dir } = tested.listed;
  let accounts: Accounts[] | null = null;
  const accountsOf = ({ subjects }: { subjects: readonly Subject[] }) =>
    subjects.map((each) => new Accounts(context, each));
  for (const compiler of parseCompilers(flags.compiler)) {
    const { runs, names } = await measure(context, tested, compiler, flags);
    const bodyOf = async (symbol: string) => {
      accounts ??= accountsOf(await inspectPackages(context, tested.patterns, decisionsOnly, { tests: true }));
      for (const each of accounts) {
        const body = await each[compiler].bodyOf(symbol);
        if (body !== null) return body;
      }
      return null;
    };
    const isOwn = (file: string) =>
      file.startsWith(`${Module?.Dir ?? Dir}/`) && !file.startsWith(`${Module?.Dir}/vendor/`);
    for (const run of runs) measurements.push(await attribute(run, { compiler, names, bodyOf, isOwn }));
  }
  const order = measurements.map(({ name }) => name);
  return measurements.sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
}

export function explainBenchmarks(patterns: readonly string[], flags: BenchFlags): Promise<void> {
  return withBuildContext(flags, async (context) => {
    const { race, cover, trimpath, buildmode = "exe" } = context.given;
    if (race || cover || trimpath || buildmode !== "exe" || context.linkerRules.some(({ flags }) => flags.omitsSymbols))
      throw new UsageError(
        "--bench needs a plain build: leave out -race, -cover, -trimpath, -buildmode and -ldflags=-s",
      );
    const benchmarks: Measurement[] = [];
    for (const tested of await testedPackages(context, patterns))
      benchmarks.push(...(await explainPackage(context, tested, flags)));
    if (benchmarks.length === 0) throw new UserError(`no benchmark matches ${flags.bench}`);
    context.progress.clear();
    if (flags.json) printJson({ benchmarks });
    else printSections(benchmarks.map((each) => printMeasurement(each, standardView())));
  });
}

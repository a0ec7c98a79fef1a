// The command line of scripts/bench, and its parts. It runs in the root of the checkout.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { compareBuilds, compareTesting, measureScale } from "./builds.ts";
import { writeChart, writeTable } from "./document.ts";
import { compareLibrary } from "./library.ts";
import { compareLoops } from "./loops.ts";
import { newestToolchain, type Row, type Settings, speedOf } from "./measure.ts";
import {
  compareApplications,
  compareCalls,
  compareJobs,
  comparePauses,
  comparePrograms,
  compareReleases,
  compareScript,
} from "./programs.ts";
import { compareAwkwardPauses, compareGrowth, measureSerialShares } from "./runtime.ts";
import { compareServers, soakServer } from "./server.ts";
import { formatTable } from "./table.ts";

interface Part {
  /** Null if nothing was selected. */
  tabulate(settings: Settings): string | null;
  readonly isCharted?: true;
  /** It takes too long to repeat. */
  readonly runsOnce?: true;
  /** The release of Go that it needs. */
  readonly toolchain?: string;
}

/** `sides` are the baseline, and what is compared with it. */
function speedTable(sides: readonly [string, string], measured: Iterable<Row>): string | null {
  const rows: Row[] = [];
  for (const row of measured) {
    console.error(`${row.name} ${speedOf(row).toFixed(2)}`);
    rows.push(row);
  }
  return rows.length === 0 ? null : formatTable(sides, rows);
}

const besideGc = (measure: (path: string, settings: Settings) => Iterable<Row>, path: string): Part => ({
  tabulate: (settings) => speedTable(["gc", "funcval"], measure(path, settings)),
  isCharted: true,
});

const parts: Readonly<Record<string, Part>> = {
  applications: besideGc(compareApplications, "bench/apps"),
  releases: { tabulate: compareReleases },
  pgo: { tabulate: (settings) => speedTable(["gc", "funcval"], compareApplications("bench/apps", settings, true)) },
  closures: besideGc(comparePrograms, "bench/closures"),
  general: besideGc(comparePrograms, "bench/general"),
  std: besideGc(compareLibrary, "bench/std.txt"),
  bent: besideGc(compareLibrary, "bench/bent.txt"),
  kernels: besideGc(compareLibrary, "bench/kernels.txt"),
  vectors: { tabulate: (settings) => speedTable(["gc", "funcval"], compareJobs("bench/vectors", settings)) },
  simd: {
    tabulate: (settings) => speedTable(["gc", "funcval"], comparePrograms("bench/simd", settings)),
    toolchain: newestToolchain,
  },
  calls: { tabulate: compareCalls, runsOnce: true },
  gscript: { tabulate: (settings) => speedTable(["Go", "GScript"], compareScript(settings)) },
  arm64: { tabulate: compareLoops, runsOnce: true },
  pauses: { tabulate: comparePauses },
  heaps: { tabulate: compareAwkwardPauses, runsOnce: true },
  growth: { tabulate: compareGrowth },
  serial: { tabulate: measureSerialShares, runsOnce: true },
  server: { tabulate: compareServers, runsOnce: true },
  soak: { tabulate: soakServer, runsOnce: true },
  builds: { tabulate: compareBuilds, runsOnce: true },
  testing: { tabulate: compareTesting, runsOnce: true },
  scale: { tabulate: measureScale, runsOnce: true },
};

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a positive integer.");
  return Number(text);
}

const usualToolchain = process.env.GOTOOLCHAIN ?? "";

function runPart(name: string, settings: Settings, writes: boolean): void {
  process.env.GOTOOLCHAIN = parts[name].toolchain ?? usualToolchain;
  const table = parts[name].tabulate(settings);
  if (table === null) return;
  console.log(`\n${name}\n\n${table}\n`);
  if (!writes) return;
  writeTable(name, table, parts[name].runsOnce ? 1 : settings.runs);
  writeChart(Object.keys(parts).filter((part) => parts[part].isCharted));
}

const command = new Command("scripts/bench")
  .addArgument(new Argument("[parts...]", "all of them by default").choices(Object.keys(parts)))
  .option("--runs <count>", "how often each side runs", parseCount, 3)
  .option("--benchtime <time>", "for each run of a benchmark of the library", "100ms")
  .option("--only <regexp>", "measure only the benchmarks whose names match")
  .addOption(new Option("--write", "rewrite the tables and the chart of docs/performance.md").conflicts("only"))
  .parse();
const { runs, benchtime, only, write } = command.opts<{
  runs: number;
  benchtime: string;
  only?: string;
  write?: true;
}>();

const scratch = mkdtempSync(join(tmpdir(), "funcval-bench-"));
try {
  const settings = { runs, benchtime, only: new RegExp(only ?? ""), scratch };
  for (const name of command.args.length > 0 ? command.args : Object.keys(parts))
    runPart(name, settings, write === true);
} catch (error) {
  console.error(`bench: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

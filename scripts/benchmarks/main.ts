// The command line of scripts/bench, and its parts. It runs in the root of the checkout.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { writeChart, writeTable } from "./document.ts";
import { compareLibrary } from "./library.ts";
import { type Row, type Settings, speedOf } from "./measure.ts";
import { comparePrograms, compareScript } from "./programs.ts";
import { formatTable } from "./table.ts";

interface Part {
  /** The baseline, and what is compared with it. */
  readonly sides: readonly [string, string];
  measure(settings: Settings): Iterable<Row>;
}

const compilers = ["gc", "funcval"] as const;

const parts: Readonly<Record<string, Part>> = {
  closures: { sides: compilers, measure: (settings) => comparePrograms("bench/closures", settings) },
  general: { sides: compilers, measure: (settings) => comparePrograms("bench/general", settings) },
  std: { sides: compilers, measure: (settings) => compareLibrary("bench/std.txt", settings) },
  kernels: { sides: compilers, measure: (settings) => compareLibrary("bench/kernels.txt", settings) },
  gscript: { sides: ["Go", "GScript"], measure: compareScript },
};

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a positive integer.");
  return Number(text);
}

function runPart(name: string, settings: Settings, writes: boolean): void {
  const rows: Row[] = [];
  for (const row of parts[name].measure(settings)) {
    console.error(`${name}: ${row.name} ${speedOf(row).toFixed(2)}`);
    rows.push(row);
  }
  if (rows.length === 0) return;
  const table = formatTable(parts[name].sides, rows);
  console.log(`\n${name}\n\n${table}\n`);
  if (!writes) return;
  writeTable(name, table, settings);
  writeChart(Object.keys(parts).filter((part) => parts[part].sides === compilers));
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

// funcval bench: runs a module's benchmarks with both compilers, in turns, and says how much faster funcval's code is.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type CompilerName, compilerNames } from "../../inspect/account/causes.ts";
import { compareResults, printComparison } from "../../inspect/bench/speed.ts";
import { writeAtomically } from "../cache/files.ts";
import { withBuildContext } from "../context.ts";
import { UsageError, UserError } from "../errors.ts";
import type { BuildFlags } from "../flags/build.ts";
import { printSections, standardView } from "../inspect/view.ts";
import { buildTestBinary, runBenchmarks, testedPackages } from "../testing/binaries.ts";

interface BenchFlags extends BuildFlags {
  readonly bench?: string;
  readonly benchtime?: string;
  readonly count?: string;
  readonly save?: string;
}

export function bench(patterns: readonly string[], flags: BenchFlags): Promise<void> {
  const { bench: pattern = ".", benchtime = "100ms", count = "6", save } = flags;
  const rounds = Number(count);
  if (!Number.isInteger(rounds) || rounds < 2)
    throw new UsageError(`invalid value "${count}" for -count: use 2 or more`);
  return withBuildContext(flags, async (context) => {
    const outputs: Record<CompilerName, string> = { gc: "", funcval: "" };
    for (const tested of await testedPackages(context, patterns)) {
      const gc = await buildTestBinary(context, tested, "gc");
      // A package without such benchmarks need not be built twice.
      if (!/^Benchmark/m.test(await runBenchmarks(context, tested, gc, [`-test.list=${pattern.split("/")[0]}`])))
        continue;
      const executables = { gc, funcval: await buildTestBinary(context, tested, "funcval") };
      for (let round = 0; round < rounds; round++) {
        // Neither is always the one that finds the machine warm.
        for (const compiler of round % 2 === 0 ? compilerNames : compilerNames.toReversed()) {
          context.progress.show(`${tested.listed.ImportPath}: round ${round + 1} of ${rounds}, with ${compiler}`);
          const words = [`-test.bench=${pattern}`, `-test.benchtime=${benchtime}`, "-test.benchmem"];
          outputs[compiler] += `${await runBenchmarks(context, tested, executables[compiler], words)}\n`;
        }
      }
    }
    context.progress.clear();
    const rows = compareResults(outputs);
    if (rows.length === 0) throw new UserError(`no benchmark matches ${pattern}`);
    printSections([printComparison(rows, standardView())]);
    if (save === undefined) return;
    mkdirSync(save, { recursive: true });
    for (const compiler of compilerNames) writeAtomically(join(save, `${compiler}.txt`), outputs[compiler]);
  });
}

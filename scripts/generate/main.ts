// Usage: main.ts FIRST-SEED COUNT [--no-shrink]
// Compares generated programs with gc on both targets, optimised and not. It shrinks the first that differs.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Comparer, type Configuration, configurations } from "./compare.ts";
import { generate, type Program, shrink } from "./program.ts";

const batchSize = 100;
const [first, count] = process.argv.slice(2, 4).map(Number);
const folder = mkdtempSync(join(tmpdir(), "funcval-generated-"));
const comparer = new Comparer(fileURLToPath(new URL("../../dist/funcval.js", import.meta.url)), folder);

function report(suspects: readonly Program[], configuration: Configuration): never {
  // A build that fails makes every line differ, so the culprit is found by halves.
  let programs = suspects;
  while (programs.length > 1) {
    const half = programs.slice(0, programs.length >> 1);
    programs = comparer.disagrees(half, configuration) ? half : programs.slice(half.length);
  }
  if (!process.argv.includes("--no-shrink")) shrink(programs[0], () => comparer.disagrees(programs, configuration));
  comparer.expect(programs);
  console.log(
    `seed ${programs[0].seed} differs on ${configuration.arch} ${configuration.gcflags}: see ${join(folder, "main.go")}`,
  );
  process.exit(1);
}

for (let done = 0; done < count; done += batchSize) {
  const programs = Array.from({ length: Math.min(batchSize, count - done) }, (_, i) => generate(first + done + i));
  const expected = comparer.expect(programs);
  if (expected === null) throw new Error(`gc rejects ${join(folder, "main.go")}`);
  for (const configuration of configurations) {
    const differing = comparer.differences(expected, configuration).map((i) => programs[i]);
    if (differing.length > 0) report(differing, configuration);
  }
  console.log(`${done + programs.length} programs agree with gc`);
}
rmSync(folder, { recursive: true });

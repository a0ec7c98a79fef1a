// Compares generated floating-point functions with gc's bits on arm64. It prints those that differ, and then exits with 1.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { differing } from "./compare.ts";
import { type Sample, sample, settings } from "./functions.ts";

const [first, count] = process.argv.slice(2, 4).map(Number);
if (!Number.isInteger(first) || !Number.isInteger(count) || first < 0 || count < 1) {
  console.error("usage: main.ts FIRST-SEED COUNT [GCFLAGS]");
  process.exit(2);
}

const batchSize = 2500;
const folder = mkdtempSync(join(tmpdir(), "funcval-floats-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const entry = fileURLToPath(new URL("../../dist/funcval.js", import.meta.url));
const samples = Array.from({ length: count }, (_, i) => sample(first + i));
const wrong: Sample[] = [];
for (let done = 0; done < count; done += batchSize)
  wrong.push(...differing(folder, entry, samples.slice(done, done + batchSize), process.argv[4]));

for (const { seed, setting, text } of wrong) console.log(`// seed ${seed}, ${setting}\n${text}\n`);
for (const name of settings) {
  const [all, differ] = [samples, wrong].map((list) => list.filter(({ setting }) => setting === name));
  const expressions = all.reduce((sum, each) => sum + each.expressions, 0);
  console.log(
    `${name}: ${all.length - differ.length} of ${all.length} functions agree with gc (${expressions} expressions)`,
  );
}
if (wrong.length > 0) process.exitCode = 1;

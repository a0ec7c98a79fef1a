// Compares generated programs with gc, and shrinks the first few that differ. It exits with 1 if any differs.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { configurations, Oracle, type Verdict } from "./compare.ts";
import { type Compiler, funcval } from "./compilers.ts";
import { generate, type Program, source } from "./program.ts";
import { shrink } from "./shrink.ts";

const usage = `usage: main.ts FIRST-SEED COUNT [options]
  --target amd64|arm64             only this target
  --mode optimised|unoptimised     only funcval's default build, or only that with -N -l
  --verify                         with FUNCVAL_VERIFY=1, which is slower
  --batch N                        programs in one build (1000)
  --shrink N, --no-shrink          how many to shrink for each target and mode (4)
  --out FOLDER                     where to save the programs that differ, with gc's output`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    target: { type: "string" },
    mode: { type: "string" },
    verify: { type: "boolean", default: false },
    batch: { type: "string", default: "1000" },
    shrink: { type: "string", default: "4" },
    "no-shrink": { type: "boolean", default: false },
    out: { type: "string", default: join(tmpdir(), "funcval-differences") },
  },
});
const [first, count] = positionals.map(Number);
const [batchSize, mostShrunk] = [Number(options.batch), options["no-shrink"] ? 0 : Number(options.shrink)];
const chosen = configurations
  .map((each) => ({ ...each, mode: each.gcflags === "" ? "optimised" : "unoptimised" }))
  .filter(({ arch, mode }) => (options.target ?? arch) === arch && (options.mode ?? mode) === mode);
if (chosen.length === 0 || ![first, count - 1, batchSize - 1, mostShrunk].every((n) => Number.isInteger(n) && n >= 0)) {
  console.error(usage);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), "funcval-generated-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const entry = fileURLToPath(new URL("../../dist/funcval.js", import.meta.url));
const oracle = new Oracle(folder);
const subjects = chosen.map((each) => ({
  name: `${each.arch}-${each.mode}`,
  compiler: funcval(folder, entry, each, options.verify),
  unusual: [] as Verdict[],
}));

function save(name: string, program: Program): string {
  const path = join(options.out, `${name}-${program.seed}.go`);
  const text = source([program]);
  mkdirSync(options.out, { recursive: true });
  writeFileSync(path, spawnSync("gofmt", { input: text, encoding: "utf8" }).stdout || text);
  return path;
}

function saveShrunk(name: string, compiler: Compiler, failures: readonly Verdict[]): void {
  const programs = failures.map(({ program }) => program);
  const failAlike = (candidates: readonly Program[], origins: readonly number[]) =>
    oracle
      .judge(compiler, candidates, true)
      .map(({ kind, outcome }, i) => kind === "differs" && outcome.kind === failures[origins[i]].outcome.kind);
  for (const program of shrink(programs, failAlike)) {
    const path = save(name, program);
    const built = oracle.gc(source([program]));
    if ("command" in built) writeFileSync(path.replace(/go$/, "out"), spawnSync(built.command[0]).stderr);
    console.log(`shrunk ${path}`);
  }
}

for (let done = 0; done < count; done += batchSize) {
  const programs = Array.from({ length: Math.min(batchSize, count - done) }, (_, i) => generate(first + done + i));
  for (const { name, compiler, unusual } of subjects) {
    for (const verdict of oracle.judge(compiler, programs).filter(({ kind }) => kind !== "agrees")) {
      const { program, kind, outcome } = verdict;
      const how = outcome.kind === "finished" ? "" : ` (${outcome.kind}: ${outcome.detail})`;
      console.log(
        `seed ${program.seed}, ${name}: ${kind}${how}${kind === "differs" ? `: ${save(name, program)}` : ""}`,
      );
      unusual.push(verdict);
    }
  }
  console.log(`${done + programs.length} of ${count} done`);
}

const ofKind = (verdicts: readonly Verdict[], kind: Verdict["kind"]) => verdicts.filter((each) => each.kind === kind);
for (const { name, compiler, unusual } of subjects)
  saveShrunk(name, compiler, ofKind(unusual, "differs").slice(0, mostShrunk));
for (const { name, unusual } of subjects) {
  const [differ, unsure, invalid] = (["differs", "gc disagrees with itself", "gc fails"] as const).map(
    (kind) => ofKind(unusual, kind).length,
  );
  console.log(
    `${name}: ${count - unusual.length} of ${count} agree with gc, ${differ} differ; gc disagrees with itself on ${unsure} and fails on ${invalid}`,
  );
  if (differ > 0) process.exitCode = 1;
}

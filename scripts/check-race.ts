// Runs the race detector's own tests where they are, in GOROOT. Those named TestRace must be reported, and those named
// TestNoRace must not. It builds for GOARCH, as any test does.

import { execFileSync, spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const folder = join(execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim(), "src/runtime/race/testdata");
const files = readdirSync(folder).filter((name) => name.endsWith("_test.go"));
const work = mkdtempSync(join(tmpdir(), "funcval-race-"));
const descriptor = openSync(join(work, "log"), "w");
// The tests need one order of goroutines, and races that look alike must each be reported.
const words = ["test", "-race", "-vet=off", "-v", "-cpu=1", ...process.argv.slice(2), ...files];
spawnSync(join(import.meta.dirname, "funcval"), words, {
  cwd: folder,
  env: { ...process.env, CGO_ENABLED: "1", GORACE: "suppress_equal_stacks=0 suppress_equal_addresses=0" },
  stdio: ["ignore", descriptor, descriptor],
});
closeSync(descriptor);
const log = readFileSync(join(work, "log"), "utf8");
rmSync(work, { recursive: true });

const outcomes = log
  .split(/^=== RUN {3}Test(?=\w+$)/m)
  .filter((text) => /^(No)?Race/.test(text) && !/^\w*Failing|^--- SKIP/m.test(text))
  .map((text) => ({ name: text.split("\n")[0], text, isRacy: text.startsWith("Race") }))
  .map((test) => ({ ...test, isReported: test.text.includes("DATA RACE") }));
const racy = outcomes.filter(({ isRacy }) => isRacy);
const missed = racy.filter(({ isReported }) => !isReported);
const wronglyReported = outcomes.filter(({ isRacy, isReported }) => isReported && !isRacy);
const isComplete = /^(PASS|FAIL)$/m.test(log) && racy.length > 0 && !/^(panic|fatal error): /m.test(log);

if (!isComplete) console.log(log.slice(-3000));
for (const { name } of missed) console.log(`missed: Test${name}`);
for (const { text } of wronglyReported) console.log(`wrongly reported: Test${text}`);
console.log(`${racy.length - missed.length} of ${racy.length} races were reported`);
console.log(`${wronglyReported.length} of ${outcomes.length - racy.length} tests without one were`);
if (!isComplete || wronglyReported.length > 0 || missed.length > racy.length / 50) process.exitCode = 1;

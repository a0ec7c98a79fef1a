// Runs each test file in a process of its own, a few at a time, and adds up uvu's counts.

import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

const folders = process.argv.slice(2);
const files = readdirSync("tests", { recursive: true })
  .filter(
    (name) => name.endsWith(".test.ts") && (folders.length === 0 || folders.some((folder) => name.startsWith(folder))),
  )
  .sort();

let passed = 0;
let failed = 0;

function runFile(name) {
  const options = { maxBuffer: 1 << 28, env: { ...process.env, NO_COLOR: "1" } };
  const started = Date.now();
  return new Promise((resolve) => {
    execFile(process.execPath, ["--import", "tsx", join("tests", name)], options, (error, stdout, stderr) => {
      const count = (label) => Number(new RegExp(`${label}:\\s+(\\d+)`).exec(stdout)?.[1] ?? 0);
      const failures = Math.max(count("Total") - count("Passed"), error === null && count("Total") > 0 ? 0 : 1);
      passed += count("Passed");
      failed += failures;
      console.log(
        `${failures === 0 ? "ok  " : "FAIL"} ${name} (${count("Passed")} passed, ${Math.round((Date.now() - started) / 1000)} s)`,
      );
      if (failures > 0) console.log(stdout + stderr);
      resolve();
    });
  });
}

async function work() {
  for (let name = files.shift(); name !== undefined; name = files.shift()) await runFile(name);
}

await Promise.all(Array.from({ length: Math.min(availableParallelism(), 4) }, work));
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed === 0 && passed > 0 ? 0 : 1;

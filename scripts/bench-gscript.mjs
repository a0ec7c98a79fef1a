// Times a GScript program against the same one in Go, both built by funcval: the best CPU time of interleaved runs.
// Usage: node scripts/bench-gscript.mjs [ROUNDS]. It exits with 1 if the script takes over 1.2 times as long.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const rounds = Number(process.argv[2] ?? 2_000_000);
const runs = 7;
const worstRatio = 1.2;

const scratch = mkdtempSync(join(tmpdir(), "funcval-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** As written, the programs end too soon to be timed. */
function build(path) {
  const source = join(scratch, basename(path));
  writeFileSync(source, readFileSync(join(root, path), "utf8").replace(/(rounds :?=) 180\b/, `$1 ${rounds}`));
  execFileSync(process.execPath, [join(root, "dist/funcval.js"), "build", "-o", `${source}.exe`, source]);
  return { path, executable: `${source}.exe`, seconds: Number.POSITIVE_INFINITY, output: "" };
}

function time(program) {
  const script = 'TIMEFORMAT="%3U %3S"; time "$0"';
  const { status, stdout, stderr } = spawnSync("bash", ["-c", script, program.executable], { encoding: "utf8" });
  if (status !== 0) throw new Error(`${program.path} failed: ${stderr}`);
  const [user, system] = stderr.replaceAll(",", ".").split(" ").map(Number);
  program.seconds = Math.min(program.seconds, user + system);
  program.output = stdout;
}

const programs = ["tests/cases/gscript/bench-closures.gs", "bench/gscript/closures.go"].map(build);
for (let run = 0; run < runs; run++) programs.forEach(time);
const [script, go] = programs;
if (script.output !== go.output) throw new Error("the two programs print different things");
for (const { path, seconds } of programs) console.log(`${seconds.toFixed(3)} s  ${path}`);
const ratio = script.seconds / go.seconds;
console.log(`ratio ${ratio.toFixed(2)}`);
process.exitCode = ratio <= worstRatio ? 0 : 1;

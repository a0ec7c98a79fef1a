// Runs a suite of GOROOT/test in place. A test counts only if `go` passes it when it is built the same way, and a
// failure must be in tests/known-failures.txt.

import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";

const { positionals, values } = parseArgs({ allowPositionals: true, options: { every: { type: "string" } } });
const [suite, ...wanted] = positionals;
const folder = join((await execa("go", ["env", "GOROOT"])).stdout, "test");
const arch = (await execa("go", ["env", "GOARCH"])).stdout;
const emulator =
  arch === (process.arch === "x64" ? "amd64" : "arm64") ? [] : [arch === "arm64" ? "qemu-aarch64" : "qemu-x86_64"];
const read = (path: string) => (existsSync(path) ? readFileSync(path, "latin1") : "");

async function call([file, ...args]: readonly string[], cwd: string) {
  const options = {
    cwd,
    all: true,
    reject: false,
    stripFinalNewline: false,
    timeout: 180_000,
    encoding: "latin1",
  } as const;
  const { exitCode, all } = await execa(file, args, { ...options, env: { CGO_ENABLED: "0" } });
  return { status: exitCode ?? -1, output: all };
}

/** Gives the packages. The files of NAME.dir import each other as "./a", which becomes a module's path. */
function layOut(source: string, scratch: string): Map<string, string> {
  const packages = new Map<string, string>();
  const directory = source.replace(/go$/, "dir");
  writeFileSync(join(scratch, "go.mod"), "module test\n\ngo 1.26\n");
  for (const name of readdirSync(directory)
    .filter((file) => file.endsWith(".go"))
    .sort()) {
    const text = read(join(directory, name));
    const pkg = /^package (\w+)/m.exec(text)?.[1] ?? "";
    const path = packages.get(pkg) ?? `./${basename(name, ".go")}`;
    packages.set(pkg, path);
    mkdirSync(join(scratch, path), { recursive: true });
    writeFileSync(join(scratch, path, name), text.replace(/"\.\/([\w.]+)"/g, '"test/$1"'), "latin1");
  }
  return packages;
}

/** Null for a pass, or else what went wrong. */
async function attempt(compiler: readonly string[], source: string, scratch: string): Promise<string | null> {
  const build = (...args: string[]) => call([...compiler, "build", ...args], scratch);
  const name = basename(source);
  if (!suite.endsWith("dir")) writeFileSync(join(scratch, name), readFileSync(source));
  if (suite === "errorcheck") {
    const { status, output } = await build("-gcflags=-e", name);
    const reported = new Set([...output.matchAll(/^\S*\.go:(\d+)/gm)].map((match) => Number(match[1])));
    const isMarked = (line: string) => /\/\/ (GC_)?ERROR /.test(line.split("////")[0]);
    const wrong = read(source)
      .split("\n")
      .flatMap((line, i) => (isMarked(line) === reported.has(i + 1) ? [] : [i + 1]));
    return status === 1 && wrong.length === 0 ? null : `status ${status}, and lines ${wrong.slice(0, 5)} are wrong`;
  }
  const packages = suite.endsWith("dir") ? layOut(source, scratch) : null;
  const runs = suite.startsWith("run");
  const built = await (runs
    ? build("-o", "program", packages?.get("main") ?? name)
    : build(packages === null ? name : "./..."));
  if (built.status !== 0 || !runs) return built.status === 0 ? null : built.output;
  const ran = await call([...emulator, "./program"], scratch);
  return ran.status === 0 && ran.output === read(source.replace(/go$/, "out"))
    ? null
    : `status ${ran.status}: ${ran.output}`;
}

async function check(compiler: readonly string[], name: string): Promise<string | null> {
  const scratch = mkdtempSync(join(tmpdir(), "funcval-conformance-"));
  return attempt(compiler, join(folder, name), scratch).finally(() => rmSync(scratch, { recursive: true }));
}

function isCandidate(name: string): boolean {
  const text = name.endsWith(".go") && !name.includes(".dir/") ? read(join(folder, name)) : "";
  return text.includes(`// ${suite}\n`) && !/import "C"|"os\/exec"|"runtime\/cgo"/.test(text);
}

const known = new Set(
  read("tests/known-failures.txt")
    .split("\n")
    .map((line) => line.split(" ")[0]),
);
const all =
  wanted.length > 0 ? wanted : readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(isCandidate).sort();
const queue = all.filter((_, index) => index % Number(values.every ?? 1) === 0);
const counts = { passed: 0, failed: 0, expected: 0 };

async function work(): Promise<void> {
  for (let name = queue.shift(); name !== undefined; name = queue.shift()) {
    const problem = await check([process.execPath, resolve("dist/funcval.js")], name);
    if (problem !== null && (await check(["go"], name)) !== null) continue;
    counts[problem === null ? "passed" : known.has(name) ? "expected" : "failed"]++;
    if (problem === null && known.has(name)) console.log(`${name} passes, but is listed as a known failure`);
    if (problem !== null && !known.has(name)) console.log(`FAIL ${name}: ${problem.split("\n")[0].slice(0, 200)}`);
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
console.log(`${counts.expected} known failures\n${counts.passed} passed, ${counts.failed} failed`);
process.exitCode = counts.failed === 0 ? 0 : 1;

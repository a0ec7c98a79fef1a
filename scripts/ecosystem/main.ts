// Usage: main.ts fetch|compare [NAME...]
// Modules, executables and what go's builds gave are kept in .tools/ecosystem, so go's side runs once for each version.

import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { Job } from "./job.ts";
import { type Library, libraries } from "./libraries.ts";
import { type Program, programs } from "./programs.ts";

const [phase, ...names] = process.argv.slice(2);
const [goroot, goVersion] = (await execa("go", ["env", "GOROOT", "GOVERSION"], { lines: true })).stdout;
const compilers = { go: ["go"], funcval: [process.execPath, resolve("dist/funcval.js")] };
const env = { CGO_ENABLED: "0", GOWORK: "off", GOFLAGS: "-buildvcs=false -mod=mod" };

const homeOf = (versioned: string): string => resolve(".tools/ecosystem", versioned.replaceAll("/", "_"));

/** Fills the home through a folder beside it, so that an interrupted download is not taken for a whole one. */
async function fetchOnce(versioned: string, fill: (cwd: string) => Promise<unknown>): Promise<void> {
  const home = homeOf(versioned);
  if (existsSync(home)) return;
  const cwd = `${home}.partial`;
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  await fill(cwd);
  renameSync(cwd, home);
}

const fetchProgram = ({ main, upgrades = [] }: Program) =>
  fetchOnce(main, async (cwd) => {
    await execa("go", ["mod", "init", "subject"], { cwd, env });
    await execa("go", ["get", main, ...upgrades], { cwd, env });
  });

const fetchLibrary = ({ module, folder = "." }: Library) =>
  fetchOnce(module, async (cwd) => {
    const { stdout } = await execa("go", ["mod", "download", "-json", module], { cwd: tmpdir(), env });
    await execa("cp", ["-r", "--no-preserve=mode", `${JSON.parse(stdout).Dir}/.`, cwd]);
    await execa("go", ["list", "-deps", "-test", "."], { cwd: join(cwd, folder), env });
  });

type Observe = (compiler: readonly string[]) => Promise<string[]>;

async function reference(versioned: string, observe: Observe): Promise<string[]> {
  const path = join(homeOf(versioned), `${goVersion}.json`);
  if (!existsSync(path)) writeFileSync(path, JSON.stringify(await observe(compilers.go)));
  return JSON.parse(readFileSync(path, "utf8"));
}

/** Null for a pass, or else what went wrong. */
async function compareProgram({ main, files, refusal, work }: Program): Promise<string | null> {
  const observe: Observe = async ([command, ...words]) => {
    const executable = join(homeOf(main), "program");
    await execa(command, [...words, "build", "-o", executable, main.split("@")[0]], { cwd: homeOf(main), env });
    const job = new Job(executable, mkdtempSync(join(tmpdir(), "funcval-job-")), goroot);
    if (files !== undefined) cpSync(join("tests/ecosystem", files), job.folder, { recursive: true });
    await work(job).finally(() => rmSync(job.folder, { recursive: true }));
    return job.transcript.flatMap((text) => text.split("\n"));
  };
  if (refusal !== undefined) {
    const outcome = await observe(compilers.funcval).then(() => "it builds", String);
    return refusal.test(outcome) ? null : `it is listed as refused, but ${outcome}`;
  }
  const actual = await observe(compilers.funcval);
  const expected = await reference(main, observe);
  const line = [...expected, ""].findIndex((text, i) => text !== (actual[i] ?? ""));
  return line < 0 ? null : `line ${line + 1} is ${actual[line]}, and with go ${expected[line]}`;
}

async function compareLibrary({ name, module, folder = ".", knownFailures = {} }: Library): Promise<string | null> {
  const observe: Observe = async ([command, ...words]) => {
    const [cwd, executable] = [join(homeOf(module), folder), join(homeOf(module), "package.test")];
    await execa(command, [...words, "test", "-vet=off", "-c", "-o", executable, "."], { cwd, env });
    const { all } = await execa(executable, ["-test.short", "-test.v"], { cwd, all: true, reject: false });
    writeFileSync(join(homeOf(module), "output.txt"), all);
    return [...all.matchAll(/^--- PASS: (\S+)/gm)].map((match) => match[1]);
  };
  const expected = await reference(module, observe);
  if (expected.length === 0) return "go passes no test";
  const passed = new Set(await observe(compilers.funcval));
  console.log(`     ${name}: ${expected.filter((test) => passed.has(test)).length} of ${expected.length} tests pass`);
  const surprises = expected.filter((test) => passed.has(test) === test in knownFailures);
  return surprises.length === 0 ? null : `not as listed: ${surprises.slice(0, 20).join(" ")} (${homeOf(module)})`;
}

const subjects = [
  ...programs.map((each) => ({
    name: each.name,
    fetch: () => fetchProgram(each),
    compare: () => compareProgram(each),
  })),
  ...libraries.map((each) => ({
    name: each.name,
    fetch: () => fetchLibrary(each),
    compare: () => compareLibrary(each),
  })),
];
const unknown = names.find((name) => !subjects.some((subject) => subject.name === name));
if (unknown !== undefined) throw new Error(`no program or library is called ${unknown}`);
const chosen = subjects.filter(({ name }) => names.length === 0 || names.includes(name));

if (phase === "fetch") {
  for (const { fetch } of chosen) await fetch();
} else {
  let failed = 0;
  for (const { name, compare } of chosen) {
    const problem = await compare().catch(String);
    console.log(problem === null ? `ok   ${name}` : `FAIL ${name}: ${problem.slice(0, 3000)}`);
    if (problem !== null) failed++;
  }
  console.log(`${chosen.length - failed} passed, ${failed} failed`);
  process.exitCode = failed === 0 ? 0 : 1;
}

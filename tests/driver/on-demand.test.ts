// Only what a program reaches is compiled, and a build looks again only at what has changed.

import {
  closeSync,
  cpSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cpuQuota } from "../../driver/toolchain/processors.ts";
import { folderWith, funcval, run } from "../support/funcval.ts";

const program = 'package main\n\nimport "m/lib"\n\nfunc main() { println(lib.Used()) }\n';
const moduleWith = (library) =>
  folderWith({ "go.mod": "module m\n\ngo 1.26\n", "main.go": program, "lib/lib.go": `package lib\n\n${library}\n` });

function buildAndRun(cwd) {
  const { status, stderr } = funcval(["build", "-o", "../program", "."], { cwd });
  assert.is(status, 0, stderr);
  return run(join(cwd, "../program"), []).stderr;
}

for (const [unreached, error] of [
  ['func unused() int { return "a" }', /lib\.go:4:28: cannot use "a"/],
  ["func unused[T any]() { x := 1 }", /lib\.go:4:24: declared and not used: x/],
  ["type unused struct{}\nfunc (unused) m() int {}", /lib\.go:5:24: missing return/],
  ["func unused() { var a [1 << 50]int; _ = a }", /lib\.go:4:\d+: .*(too large|larger than)/],
]) {
  test(`an error in code that nothing reaches is reported: ${error.source}`, () => {
    const { status, stderr } = funcval(["build", "."], {
      cwd: moduleWith(`func Used() int { return 1 }\n${unreached}`),
    });
    assert.is(status, 1);
    assert.match(stderr, error);
  });
}

test("a build with nothing to do still sees an edit that keeps the size and time, a new file and a lost output", async () => {
  const cwd = moduleWith("var n = 1\n\nfunc Used() int { return n }");
  const [file, output] = [join(cwd, "lib/lib.go"), join(cwd, "../program")];
  const settle = async (expected) => {
    await sleep(100);
    for (let again = 0; again < 3; again++) assert.is(buildAndRun(cwd), expected);
  };
  await settle("1\n");
  const { atime, mtime } = statSync(file);
  writeFileSync(file, readFileSync(file, "utf8").replace("= 1", "= 2"));
  utimesSync(file, atime, mtime);
  await settle("2\n");
  writeFileSync(join(cwd, "lib/more.go"), "package lib\n\nfunc init() { n++ }\n");
  await settle("3\n");
  writeFileSync(output, "");
  await settle("3\n");
});

test("a command that is repeated after edits is served by a resident process, with the results of a fresh one", async () => {
  const [cwd, sockets] = [moduleWith("func Used() int { return 0 }"), folderWith()];
  // Each side has a cache and an output of its own, so neither can take the other's result.
  const sideWith = (env) => ({ output: join(folderWith(), "program"), env: { ...env, FUNCVAL_CACHE: folderWith() } });
  const [served, fresh] = [sideWith({ FUNCVAL_RESIDENT: "", XDG_RUNTIME_DIR: sockets }), sideWith({})];
  const lock = join(folderWith({ lock: "" }), "lock");
  const build = async (library, { output, env } = served) => {
    writeFileSync(join(cwd, "lib/lib.go"), `package lib\n\n${library}\n`);
    await sleep(100);
    // Node itself keeps only the low descriptors from its children.
    const descriptor = openSync(lock, "r");
    const stdio = ["pipe", "pipe", "pipe", ...Array(100).fill("ignore"), descriptor];
    const { status, stderr } = funcval(["build", "-o", output, "."], { cwd, env, stdio });
    closeSync(descriptor);
    return [status, stderr, readFileSync(output).toString("latin1")];
  };
  const residents = () =>
    readdirSync("/proc").filter(
      (pid) => run("grep", ["-qsF", `SOCKET=${sockets}/`, `/proc/${pid}/environ`]).status === 0,
    );
  const stop = () => residents().map((pid) => process.kill(Number(pid), "SIGKILL"));
  try {
    await build("func Used() int { return 0 }");
    assert.equal(residents(), []);
    cpSync(served.env.FUNCVAL_CACHE, fresh.env.FUNCVAL_CACHE, { recursive: true });
    for (const result of ["1", "x", "2", "1"]) {
      const library = `func Used() int { return ${result} }`;
      assert.equal(await build(library), await build(library, fresh), result);
    }
    const descriptors = `/proc/${residents()[0]}/fd`;
    const held = readdirSync(descriptors).map((name) => readlinkSync(join(descriptors, name)));
    assert.not(held.includes(lock), "it holds none of its caller's descriptors");
    assert.is(stop().length, 1);
    assert.is((await build("func Used() int { return 3 }"))[0], 0);
    assert.is(run(served.output, []).stderr, "3\n");
  } finally {
    stop();
  }
});

test("a large embedded file goes into the executable without passing through the compiler", () => {
  const source =
    'package main\n\nimport _ "embed"\n\n//go:embed big\nvar big string\n\nfunc main() { println(len(big), big[len(big)-1]) }\n';
  const cwd = folderWith({ "go.mod": "module m\n\ngo 1.26\n", "main.go": source, big: Buffer.alloc(80 << 20, 7) });
  assert.is(buildAndRun(cwd), `${80 << 20} 7\n`);
});

test("the least quota of a control group and those above it bounds the workers", () => {
  const second = folderWith({
    "cpu.max": "max 100000\n",
    "a/cpu.max": "250000 100000\n",
    "a/b/cpu.max": "800000 100000\n",
  });
  assert.is(cpuQuota("0::/a/b\n", second), 3);
  const first = folderWith({ "cpu,cpuacct/cpu.cfs_quota_us": "50000\n", "cpu,cpuacct/cpu.cfs_period_us": "100000\n" });
  assert.is(cpuQuota("3:cpuset:/\n2:cpu,cpuacct:/gone\n", first), 1);
  assert.is(cpuQuota("0::/\n", second), Number.POSITIVE_INFINITY);
});

test.run();

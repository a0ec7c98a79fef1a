// What a program can tell of itself: execution traces and the runtime's logs.

import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, go127, root, run } from "../support/funcval.ts";
import { build } from "../support/programs.ts";

const tracer = () => build(join(root, "tests/programs/diagnostics/trace.go"), { arch: "amd64" });

test("go tool trace reads each of two traces, with the events of goroutines, the collector and the program", () => {
  const cwd = folderWith();
  assert.is(run(tracer(), ["first", "second"], { cwd }).status, 0);
  for (const name of ["first", "second"]) {
    const { status, stdout, stderr } = run("go", ["tool", "trace", "-d=footprint", name], { cwd });
    assert.is(status, 0, stderr);
    for (const event of ["GoCreate", "GoBlock", "GoUnblock", "STWBegin", "GCBegin", "UserRegionBegin", "UserLog"])
      assert.match(stdout, new RegExp(`^${event}\\s+[1-9]`, "m"));
  }
});

test("inittrace and schedtrace print", () => {
  const { stderr } = run(tracer(), ["trace"], { cwd: folderWith(), env: { GODEBUG: "inittrace=1,schedtrace=200" } });
  assert.match(stderr, /^init os @[\d.]+ ms, [\d.]+ ms clock, \d+ bytes, \d+ allocs$/m);
  assert.match(stderr, /^SCHED \d+ms: gomaxprocs=3 idleprocs=\d/m);
});

test("profiles show an inlined loop and the goroutines that have leaked, and a heap dump has the objects", () => {
  const [cwd, env] = [folderWith(), { GOTOOLCHAIN: go127 }];
  const { stdout, stderr } = funcval(["run", join(root, "tests/programs/diagnostics/insight.go")], { cwd, env });
  assert.equal([stderr, stdout], ["", "[main.leakOnChannel main.leakOnLock main.leakOnSelect]\ntrue true\n"]);
  assert.match(run("go", ["tool", "pprof", "-top", "cpu.out"], { cwd }).stdout, /cum%\n.* main\.spin \(inline\)\n/);
  const memory = run("go", ["tool", "pprof", "-top", "-sample_index=alloc_objects", "memory.out"], { cwd });
  assert.match(memory.stdout, /cum%\n.* main\.main\n/);
});

test.run();

// gdb on a program that is built with -N -l. For the other target it talks to qemu.

import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, funcval, root, run } from "../support/funcval.ts";

const source = readFileSync(join(root, "tests/programs/debugged/main.go"), "utf8");
const lineOf = (comment) => `main.go:${source.split("\n").findIndex((line) => line.endsWith(comment)) + 1}`;
const script = funcval(["env", "FUNCVAL_GDB"]).stdout.trim();

// The second goroutine has then left its thread before the first goes on.
process.env.GOMAXPROCS = "1";

/** Gives what each command prints. The first is run once the program has reached the breakpoint. */
async function debug(GOARCH, flags, breakpoint, commands) {
  const cwd = folderWith({ "main.go": source });
  assert.is(funcval(["build", ...flags, "main.go"], { cwd, env: { GOARCH } }).stderr, "");
  const isHost = GOARCH === (process.arch === "x64" ? "amd64" : "arm64");
  const emulator = `qemu-${GOARCH === "arm64" ? "aarch64" : "x86_64"}`;
  const emulated = isHost ? null : spawn(emulator, ["-g", "socket", "main"], { cwd, stdio: "ignore" });
  while (emulated && !existsSync(join(cwd, "socket"))) {
    assert.is(emulated.exitCode ?? emulated.signalCode, null, `${emulator} ended before gdb could connect`);
    await setTimeout(20);
  }
  const start = [`break ${breakpoint}`, ...(isHost ? ["run"] : ["target remote socket", "continue"])];
  const words = [...start, ...commands.flatMap((command) => ["echo @@", command])].flatMap((word) => ["-ex", word]);
  try {
    const options = { cwd, timeout: 60_000, killSignal: "SIGKILL" };
    const { stdout, stderr } = run("gdb-multiarch", ["-nx", "-batch", "-x", script, ...words, "main"], options);
    assert.not.match(stderr, /Python|DWARF|Dwarf/, stderr);
    return stdout.split("@@").slice(1);
  } finally {
    emulated?.kill("SIGKILL");
  }
}

const linesOf = (text) => text.trim().split("\n").sort();

for (const GOARCH of arches) {
  test(`gdb reads variables, captures and goroutines on ${GOARCH}`, async () => {
    const [inner, , , args, captures, global, list, parked, , , after, large] = await debug(
      GOARCH,
      ["-gcflags=-N -l"],
      lineOf("in the block"),
      [
        "output shadow",
        `break ${lineOf("in the closure")}`,
        "continue",
        "info args",
        "info locals",
        "output main.calls",
        "info goroutines",
        "goroutine 2 frame apply all -q -s info args",
        `break ${lineOf("after the block")}`,
        "continue",
        "info locals",
        'python print(len(list(gdb.default_visualizer(gdb.parse_and_eval("squares")).children())))',
      ],
    );
    assert.match(inner, /"inner"$/);
    assert.is(args, "loud = true\n");
    assert.equal(linesOf(captures.replaceAll(/0x\w+ /g, "")), [
      "large = {0 <repeats 19 times>, 7}",
      'names = []string len 2 cap 2 = {"a", "b"}',
      'origin = {x = 1, y = 2, label = "o"}',
      "step = 5",
      "total = 10",
    ]);
    assert.is(global, "42");
    assert.is(
      list.replace(/thread \d+/, "thread N").replace(/ \S*main\.go/, " main.go"),
      `* 1 [running] on thread N\n  2 [chan receive] in main.wait at ${lineOf("// parked")}\n`,
    );
    assert.match(parked, /^secret = \w+ "parked"$/m);
    assert.equal(
      linesOf(after.replaceAll(/0x\w+ /g, "")).filter((line) => !/^squares /.test(line)),
      [
        'ages = map[string]int len 1 = {["ada"] = 36}',
        'held = (main.point) {x = 3, y = 4, label = "p"}',
        "next = main.counter.func1",
        "none = nil",
        'pointer = (*main.point) &{x = 5, y = 6, label = "q"}',
        after.match(/^problem = \(\*errors\.errorString\) 0x\w+$/m)?.[0],
        "warmth = (main.celsius) 21.5",
      ],
    );
    assert.is(large, "4000\n");
  });
}

test("gdb names the functions of optimised code, and lists its goroutines", async () => {
  const host = process.arch === "x64" ? "amd64" : "arm64";
  const [stack, list] = await debug(host, [], lineOf("after the block"), ["bt 1", "info goroutines"]);
  assert.match(stack.replace(/ \S*main\.go/, " main.go"), `main.main () at ${lineOf("after the block")}`);
  assert.match(list, /2 \[chan receive\] in main\./, list);
});

test.run();

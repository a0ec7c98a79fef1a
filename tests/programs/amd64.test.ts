import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { root } from "../support/funcval.ts";
import { build, execute, portableFolders, testCases } from "../support/programs.ts";

for (const folder of portableFolders) testCases(folder, "on amd64", { arch: "amd64" });
for (const folder of ["model", "language"])
  testCases(folder, "unoptimised", { arch: "amd64", flags: ["-gcflags=-N -l"] });

test("a processor without the newer instructions gives the same results", () => {
  const source = join(root, "tests/cases/language/instructions.go");
  const { output } = execute(build(source, { arch: "amd64" }), { arch: "amd64", env: { GODEBUG: "cpu.all=off" } });
  assert.fixture(output, readFileSync(source.replace(/go$/, "out"), "utf8"));
});

// The flags of a waiter could spell an address with the padding after them, for one place of the heap in four.
test("a goroutine that is blocked on a channel keeps nothing else alive", () => {
  const source = join(root, "tests/cases/language/dead-variables.go");
  const program = build(source, { arch: "amd64" });
  for (let round = 0; round < 20; round++)
    assert.match(execute(program, { arch: "amd64", env: { GOMAXPROCS: "1" } }).output, "map true true false");
});

test.run();

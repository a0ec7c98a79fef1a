// GOCACHEPROG.

import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, root, run } from "../support/funcval.ts";

const files = {
  "go.mod": "module m\n\ngo 1.26\n",
  "main.go": 'package main\n\nimport "m/p"\n\nfunc main() { println(p.Answer()) }\n',
  "p/p.go": "package p\n\n//go:noinline\nfunc Answer() int { return 42 }\n",
};

/** In a new checkout, with an empty local cache. Gives the commands that compile or assemble. */
function work(GOCACHEPROG) {
  const cwd = folderWith(files);
  const env = { GOCACHEPROG, FUNCVAL_CACHE: folderWith(), FUNCVAL_VERIFY: "0" };
  const { status, stderr } = funcval(["build", "-trimpath", "-x"], { cwd, env });
  assert.is(status, 0, stderr);
  assert.not.match(stderr, "did not store");
  assert.is(run("./m", [], { cwd }).stderr, "42\n");
  return stderr.split("\n").filter((line) => /^# compile| -c /.test(line));
}

test("a second checkout compiles nothing, and what is damaged or lost is made again", () => {
  const store = folderWith();
  const program = `'${process.execPath}' '${join(root, "tests/support/cache-program.mjs")}' '${store}'`;
  assert.ok(work(program).includes("# compile m/p"));
  assert.equal(work(program), []);

  for (const [index, name] of readdirSync(store).entries()) {
    const path = join(store, name);
    if (index % 8 === 0) rmSync(path);
    if (index % 8 === 1) writeFileSync(path, readFileSync(path).fill("x", 0, 4));
  }
  assert.ok(work(program).length > 0);
  assert.equal(work(program), []);
});

test("a program that is missing, or does not speak the protocol, is named", () => {
  const cwd = folderWith(files);
  const complaint = (GOCACHEPROG) => funcval(["build"], { cwd, env: { GOCACHEPROG } }).stderr;
  assert.match(complaint("/no/such/program"), /GOCACHEPROG.*\/no\/such\/program/);
  assert.match(complaint("echo hello"), /GOCACHEPROG/);
});

test.run();

// Whole programs, whose expected output is the original interpreter's, and the commands that take them.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, root, run } from "../support/funcval.ts";
import { build } from "../support/programs.ts";

const directory = join(root, "tests/cases/gscript");
for (const name of readdirSync(directory).filter((file) => file.endsWith(".gs"))) {
  test(name, () => {
    const { status, stdout, stderr } = run(build(join(directory, name)), [], { cwd: folderWith() });
    assert.fixture(stdout + stderr, readFileSync(join(directory, name.replace(/gs$/, "out")), "utf8"));
    assert.is(status, 0);
  });
}

test("the closure example runs", () => {
  assert.is(funcval(["run", join(root, "examples/counter.gs")]).stdout, "1 10\n2 20\n3 30\n");
});

test("the inspecting commands use the script's names and lines", () => {
  const output = (...args) => {
    const { stdout, stderr } = funcval([...args, "counter.gs"], { cwd: join(root, "examples") });
    return stdout + stderr;
  };
  assert.match(output("build", "-o", "/dev/null", "-gcflags=-m"), "./counter.gs:5:9: moved to heap: count\n");
  const explanation = output("explain");
  assert.match(explanation, "count by reference: it is assigned (./counter.gs:7:9)");
  assert.match(explanation, "step by value");
  assert.match(output("asm"), "./counter.gs:6  int next() {");
  assert.match(output("diff"), "gc cannot compile a .gs file");
});

test("run passes arguments from index 2, and takes CRLF and a byte order mark", () => {
  const source =
    '\ufeffstring[] a = System().getOSArgs(); // all\r\nprintln(a[1:len(a)]);\r\nprintf("%q", ^a\r\nb^);\r\n';
  const { stdout, stderr } = funcval(["run", "app.gs", "x.gs", "-y"], { cwd: folderWith({ "app.gs": source }) });
  assert.is(stdout + stderr, '[app.gs x.gs -y]\n"a\\nb"');
});

test("build names the executable after the script, and links only the library that is used", () => {
  const cwd = folderWith({ "hello.gs": 'println("hello");' });
  assert.is(funcval(["build", "hello.gs"], { cwd }).status, 0);
  assert.is(run(join(cwd, "hello"), []).stdout, "hello\n");
  const executable = readFileSync(join(cwd, "hello"));
  assert.ok(executable.includes("gscript/core."));
  for (const unused of ["net/http.", "encoding/json.", "os/exec.(*Cmd)"])
    assert.not.ok(executable.includes(unused), unused);
});

test("a script must exist and stand alone", () => {
  const cwd = folderWith({ "a.gs": "", "b.gs": "" });
  assert.match(funcval(["build", "c.gs"], { cwd }).stderr, "c.gs: no such file");
  assert.match(funcval(["build", "a.gs", "b.gs"], { cwd }).stderr, "a GScript program is one file");
  assert.is(funcval(["run", "a.gs"], { cwd }).status, 0);
});

test.run();

// Position-independent executables, and libraries for C.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, funcval, root, run } from "../support/funcval.ts";

const library = join(root, "tests/programs/library");
const triples = { amd64: "x86_64-linux-gnu", arm64: "aarch64-linux-gnu" };
const host = process.arch === "x64" ? "amd64" : "arm64";
const emulatorOf = (arch) =>
  arch === host ? [] : [`qemu-${triples[arch].split("-")[0]}`, "-L", `/usr/${triples[arch]}`];

/** What gc's library gives. */
const expected = `{"Text":"hello from C","File":"library.go"}
3283500
3383500
3485510
3589550
runtime error: invalid memory address or nil pointer dereference
C saw 1 signal
`;

for (const GOARCH of arches) {
  for (const [mode, name, CC] of [
    ["c-shared", "libsample.so", "gcc"],
    ["c-archive", "libsample.a", GOARCH === host ? "clang" : "gcc"],
  ]) {
    test(`C calls a ${mode} library from several threads, on ${GOARCH} with ${CC}`, () => {
      const folder = folderWith();
      const env = { GOARCH, CC, CGO_ENABLED: "1" };
      const built = funcval(["build", `-buildmode=${mode}`, "-o", join(folder, name)], { cwd: library, env });
      assert.equal([built.stderr, built.status], ["", 0]);
      const words = [join(library, "caller/main.c"), "-I.", "-L.", "-lsample", "-pthread", `-Wl,-rpath,${folder}`];
      assert.is(run(`${triples[GOARCH]}-gcc`, words, { cwd: folder }).stderr, "");
      const [file, ...args] = [...emulatorOf(GOARCH), "./a.out", "C"];
      const { stdout, stderr, status } = run(file, args, { cwd: folder });
      assert.equal([stderr, stdout, status], ["", expected, 0]);
    });
  }

  test(`a position-independent program with assembly runs, on ${GOARCH}`, () => {
    const cwd = join(root, "tests/cases/native");
    const { stdout, stderr } = funcval(["run", "-buildmode=pie", "./assembly"], { cwd, env: { GOARCH } });
    assert.equal([stderr, stdout], ["", readFileSync(join(cwd, "assembly/main.out"), "utf8")]);
  });
}

test("a position-independent program has a new address in each run, and knows its frames", () => {
  const cwd = folderWith({ "main.go": 'package main\nvar v int\nfunc main() {\nprintln(&v)\npanic("x")\n}\n' });
  assert.is(funcval(["build", "-buildmode=pie", "main.go"], { cwd }).stderr, "");
  const [first, second] = [run("./main", [], { cwd }).stderr, run("./main", [], { cwd }).stderr];
  assert.is.not(first.split("\n")[0], second.split("\n")[0]);
  assert.match(first, /main\.main\(.*\n.*main\.go:5 /);
  assert.match(run("go", ["version", "-m", "main"], { cwd }).stdout, "-buildmode=pie");
});

test("a library is only built, from one main package, and without -race", () => {
  const cwd = folderWith({ "go.mod": "module m\n", "p.go": "package p\n" });
  const complaint = (...words) => funcval([...words, "."], { cwd }).stderr;
  assert.match(complaint("build", "-buildmode=c-shared"), "requires exactly one main package");
  assert.match(complaint("run", "-buildmode=c-archive"), "not supported by run");
  assert.match(complaint("build", "-buildmode=pie", "-race"), "not supported with -race");
});

test.run();

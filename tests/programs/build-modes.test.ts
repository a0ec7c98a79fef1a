// Position-independent executables, and libraries for C.

import { copyFileSync, readFileSync } from "node:fs";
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

const twin = `package main

import "C"
import ("math/rand/v2"; "runtime"; "unsafe")

var kept *[100]int

//export Probe
func Probe(p unsafe.Pointer) {
	facts := (*[3]uint64)(p)
	defer func() { recover(); facts[2]++ }()
	kept = new([100]int)
	runtime.GC()
	facts[0], facts[1] = uint64(uintptr(unsafe.Pointer(kept))), rand.Uint64()
	kept = nil
	kept[1]++
}

func main() {}
`;

const twinHost = `#include <dlfcn.h>
#include <stdio.h>
int main(void) {
  void *libraries[] = {dlopen("./a.so", RTLD_NOW), dlopen("./b.so", RTLD_NOW)};
  for (int i = 0; i < 2; i++) {
    unsigned long facts[3] = {0};
    ((void (*)(void *))dlsym(libraries[i], "Probe"))(facts);
    printf("%lx %lx %lu\\n", facts[0] >> 22, facts[1], facts[2]);
  }
}
`;

for (const GOARCH of arches) {
  test(`two libraries in one process have their own heaps and random numbers, new in each run, on ${GOARCH}`, () => {
    const cwd = folderWith({ "twin.go": twin, "host/host.c": twinHost });
    const env = { GOARCH, CC: "gcc", CGO_ENABLED: "1" };
    assert.is(funcval(["build", "-buildmode=c-shared", "-o", "a.so", "twin.go"], { cwd, env }).stderr, "");
    copyFileSync(join(cwd, "a.so"), join(cwd, "b.so"));
    assert.is(run(`${triples[GOARCH]}-gcc`, ["host/host.c", "-ldl"], { cwd }).stderr, "");
    const [file, ...args] = [...emulatorOf(GOARCH), "./a.out"];
    const lines = [1, 2].flatMap(() => run(file, args, { cwd }).stdout.trim().split("\n"));
    const column = (at) => new Set(lines.map((line) => line.split(" ")[at]));
    // Two runs may choose one address by chance, but not twice over.
    assert.ok(column(0).size >= 3, lines.join());
    assert.equal([column(1).size, [...column(2)]], [4, ["1"]]);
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

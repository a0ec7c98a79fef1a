// A sample under Go 1.28. Each target compiles the library afresh for it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, go128, root } from "../support/funcval.ts";
import { build, execute, testCases } from "../support/programs.ts";

const env = { GOTOOLCHAIN: go128 };
const moduleWith = (version, main) => folderWith({ "go.mod": `module m\n\ngo ${version}\n`, "main.go": main });

testCases("go1.28", "on amd64", { arch: "amd64", env });

for (const [name, label, options, runEnv] of [
  ["every-vector-method", "on arm64", { arch: "arm64" }],
  ["every-vector-method", "with SSE2 alone", { arch: "amd64" }, { GODEBUG: "cpu.all=off" }],
  ["vectors", "on arm64", { arch: "arm64" }],
  ["library", "on arm64", { arch: "arm64" }],
  ["vectors", "unoptimised", { arch: "amd64", flags: ["-gcflags=-N -l"] }],
]) {
  test(`go1.28/${name}.go ${label}`, () => {
    const path = join(root, "tests/cases/go1.28", name);
    const { output } = execute(build(`${path}.go`, { ...options, env }), { ...options, env: runEnv });
    assert.fixture(output, readFileSync(`${path}.out`, "utf8"));
  });
}

test("literals without a type, and strings from integers, follow the language version", () => {
  const source = "package main\n\nfunc main() {\n\tvar s []int = {65}\n\tprintln(string(s[0]), string('a'))\n}\n";
  const errors = (version) => funcval(["build"], { cwd: moduleWith(version, source), env }).stderr;
  assert.match(errors("1.27"), /^[^\n]*main.go:4:16: missing type in composite literal requires go1.28/m);
  assert.not.match(errors("1.27"), "main.go:5");
  assert.match(errors("1.28rc1"), /main.go:5:17: cannot convert .* must have type byte or rune/);
  assert.not.match(errors("1.28rc1"), /main.go:4|'a'/);
});

test("a program with C starts from libc, and the assembly shows vector instructions", () => {
  const source = `package main

// static int two(void) { return 2; }
import "C"
import "simd"

func main() { println(simd.BroadcastInt32s(int32(C.two())).Add(simd.BroadcastInt32s(1)).ReduceMax()) }
`;
  assert.is(funcval(["run", "."], { cwd: moduleWith("1.28rc1", source), env }).stderr, "3\n");
  const add = 'package p\n\nimport "simd"\n\nfunc Add(x, y simd.Int32s) simd.Int32s { return x.Add(y) }\n';
  assert.match(funcval(["asm", "."], { cwd: moduleWith("1.28rc1", add), env }).stdout, /paddd/i);
});

test("gc compiles a package that has imports, for the comparison", () => {
  const source = 'package p\n\nimport "unicode/utf8"\n\nfunc Width(r rune) int { return utf8.RuneLen(r) }\n';
  const { status, stdout } = funcval(["diff", "--summary", "."], { cwd: moduleWith("1.28rc1", source), env });
  assert.match(stdout, "gc is that of Go 1.28");
  assert.is(status, 0);
});

test("simd/archsimd is refused by name", () => {
  const cwd = moduleWith("1.28rc1", 'package main\n\nimport _ "simd/archsimd"\n\nfunc main() {}\n');
  const { status, stderr } = funcval(["build"], { cwd, env });
  assert.match(stderr, "simd/archsimd is made of instructions that only gc emits");
  assert.is(status, 1);
});

test.run();

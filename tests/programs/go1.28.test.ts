// A sample under Go 1.28. Each target compiles the library afresh for it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, entry, folderWith, funcval, go128, isLong, root } from "../support/funcval.ts";
import { build, execute, offline, testCases } from "../support/programs.ts";

const env = { GOTOOLCHAIN: go128 };
const moduleWith = (version, main) => folderWith({ "go.mod": `module m\n\ngo ${version}\n`, "main.go": main });

testCases("go1.28", "on amd64", { arch: "amd64", env });

for (const [name, label, options, settings = [""]] of [
  ["vectors", "on arm64", { arch: "arm64" }],
  ["library", "on arm64", { arch: "arm64" }],
  ["widths", "on arm64", { arch: "arm64" }, ["", "simd=0"]],
  ["widths", "at each narrower width", { arch: "amd64" }, ["simd=0", "cpu.avx512f=off", "cpu.avx2=off", "cpu.all=off"]],
  ["vectors", "unoptimised", { arch: "amd64", flags: ["-gcflags=-N -l"] }],
]) {
  test(`go1.28/${name}.go ${label}`, () => {
    const path = join(root, "tests/cases/go1.28", name);
    const executable = build(`${path}.go`, { ...options, env });
    for (const GODEBUG of settings) {
      const { output } = execute(executable, { ...options, env: { GODEBUG } });
      assert.fixture(output, readFileSync(`${path}.out`, "utf8"), GODEBUG);
    }
  });
}

for (const arch of isLong ? arches : []) {
  test(`the tests of simd/archsimd pass on ${arch}`, () => {
    const command = [process.execPath, entry, "test", "-short", "-vet=off", "simd/archsimd/internal/simd_test"];
    const { status, stdout, stderr } = offline(command, arch, { ...env, FUNCVAL_VERIFY: "" });
    assert.match(stdout, /^ok\s/, stdout + stderr);
    assert.is(status, 0);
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

test("a closure over vectors leaves no call in its caller's loop", () => {
  const source = `package p

import "simd"

func each[V any](list []V, f func(V) V) {
	for i := range list {
		list[i] = f(list[i])
	}
}

func Shift(list []simd.Int32s, by simd.Int32s) { each(list, func(v simd.Int32s) simd.Int32s { return v.Add(by) }) }
`;
  const { functions } = JSON.parse(
    funcval(["explain", "--json", "."], { cwd: moduleWith("1.28rc1", source), env }).stdout,
  );
  const { calls, vectorLoops } = functions.find(({ name }) => name === "m.Shift@simd128");
  assert.equal([calls, vectorLoops.map(({ bits }) => bits)], [[], [128]]);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval } from "../support/funcval.ts";
import { largeSources } from "../support/large-sources.ts";

const runSource = (source) => funcval(["run", "main.go"], { cwd: folderWith({ "main.go": source }) });

for (const [name, make] of Object.entries(largeSources)) {
  test(`generated code builds: ${name}`, () => {
    const [source, expected] = make(1);
    assert.is(runSource(source).stderr, `${expected}\n`);
  });
}

test("a function longer than a conditional branch can reach runs on arm64", () => {
  const constants = (call) => Array.from({ length: 8 }, (_, i) => `0x1234567${i}9abc${(0x1000 + call).toString(16)}`);
  const calls = Array.from({ length: 8500 }, (_, call) => `add(${constants(call)})\n`).join("");
  const add = "//go:noinline\nfunc add(a, b, c, d, e, f, g, h uint64) { sum += a&0xffff + h>>32&15 }";
  const source = `package main\nvar sum uint64\n${add}\nfunc main() {\nif sum == 0 {\n${calls}}\nprintln(sum)\n}\n`;
  const { stderr } = funcval(["run", "main.go"], { cwd: folderWith({ "main.go": source }), env: { GOARCH: "arm64" } });
  assert.is(stderr, `${8500 * (0x1000 + 7) + (8499 * 8500) / 2}\n`);
});

const withMain = (text) => `package main\n${text}\nfunc main() {}\n`;

const badInputs = [
  ["an empty file", "", /package clause/],
  ["a cut file", "package main\nfunc main() { x := f(", /unexpected EOF/],
  ["NUL bytes", withMain("\0\0"), /NUL/],
  ["Latin-1", Buffer.from(withMain('var s = "é"'), "latin1"), /UTF-8/],
  ["UTF-16", Buffer.from(`\uFEFF${withMain("")}`, "utf16le"), /UTF-16/],
  ["CR alone as the line end", withMain("").replaceAll("\n", "\r"), /lines end in CR alone/],
  ["CR alone after a comment", `// A comment.\n${withMain("")}`.replaceAll("\n", "\r"), /lines end in CR alone/],
  ["a million parentheses", withMain(`var x = ${"(".repeat(1e6)}`), /nest/],
  ["a huge shift", withMain("const c = 1 << 10000000000"), /invalid shift count/],
  [
    "a huge constant string",
    withMain(`const s0 = "ab"\n${Array.from({ length: 40 }, (_, i) => `const s${i + 1} = s${i} + s${i}`).join("\n")}`),
    /too long/,
  ],
  ["an array larger than any memory", withMain("var a [1 << 60]int"), /larger than address space/],
  ["a receiver larger than a frame", withMain("type T [1 << 30]byte\nfunc (T) m() {}"), /too large/],
  ["a global larger than an executable", withMain("var a [1 << 40]*int"), /too large/],
  ["endless instantiation", withMain("func f[T any]() { f[[]T]() }"), /instantiation cycle/],
  ["an endless generic type", withMain("type T[P any] struct{ next *T[[]P] }"), /instantiation cycle/],
  ["a missing import", withMain('import _ "no/such/package"'), /no\/such\/package/],
];

for (const [name, source, cause] of badInputs) {
  test(`${name} is refused with the file and the cause`, () => {
    const { status, stderr } = runSource(source);
    assert.match(stderr, /^\.\/main\.go:\d+/);
    assert.match(stderr, cause);
    assert.is(status, 1);
  });
}

test("an upper-case extension is refused with the file and the cause", () => {
  const { status, stderr } = funcval(["run", "MAIN.GO"], { cwd: folderWith({ "MAIN.GO": withMain("") }) });
  assert.match(stderr, /MAIN\.GO: .* in lower case/);
  assert.is(status, 1);
});

test.run();

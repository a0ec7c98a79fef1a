import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { entry, folderWith, funcval, run } from "../support/funcval.ts";

const hello = 'package main\n\nfunc main() { println("hello") }\n';

test("run passes on arguments and input, and exits with the program's status", () => {
  const source =
    'package main\nimport ("io"; "os")\nfunc main() { io.Copy(os.Stdout, os.Stdin); println(os.Args[1]); os.Exit(7) }';
  const result = funcval(["run", "main.go", "-x y"], { cwd: folderWith({ "main.go": source }), input: "typed" });
  assert.equal(result, { status: 7, signal: null, stdout: "typed", stderr: "-x y\n" });
});

test("a mistake has a position, and leaves the earlier output alone", () => {
  const cwd = folderWith({ "good.go": hello, "bad.go": "package main\n\nfunc main() { missing() }\n" });
  assert.is(funcval(["build", "-o", "out", "good.go"], { cwd }).status, 0);
  const before = readFileSync(join(cwd, "out"));
  const { status, stderr } = funcval(["build", "-o", "out", "bad.go"], { cwd });
  assert.equal([status, stderr], [1, "./bad.go:3:15: undefined: missing\n"]);
  assert.ok(before.equals(readFileSync(join(cwd, "out"))));
});

test("errors stop at ten unless -e is given", () => {
  const cwd = folderWith({ "main.go": `package main\n${"var _ = missing\n".repeat(12)}func main() {}\n` });
  assert.is(funcval(["build", "main.go"], { cwd }).stderr.match(/undefined/g).length, 10);
  assert.is(funcval(["build", "-gcflags=-e", "main.go"], { cwd }).stderr.match(/undefined/g).length, 12);
});

test("on a terminal a mistake shows its line with a caret", () => {
  const cwd = folderWith({ "main.go": 'package main\n\nfunc main() {\n\tprint("é", missing)\n}\n' });
  const { stdout } = run("script", ["-qc", '"$NODE" "$ENTRY" build main.go', "/dev/null"], {
    cwd,
    env: { NODE: process.execPath, ENTRY: entry },
  });
  assert.match(stdout, 'undefined: missing\r\n\tprint("é", missing)\r\n\t           ^\r\n');
});

test("a module's packages and tags are built", () => {
  const cwd = folderWith({
    "go.mod": "module example.com/m\n\ngo 1.26\n",
    "main.go": 'package main\nimport "example.com/m/lib"\nfunc main() { println(lib.Name) }',
    "lib/on.go": '//go:build on\n\npackage lib\nconst Name = "on"',
    "lib/off.go": '//go:build !on\n\npackage lib\nconst Name = "off"',
  });
  assert.is(funcval(["run", "."], { cwd }).stderr, "off\n");
  assert.is(funcval(["run", "-tags", "on", "."], { cwd }).stderr, "on\n");
});

test("files as people save them build", () => {
  const source =
    '\uFEFFpackage main\r\n\r\nfunc größe() string { return `a\r\n.section "x"` }\r\nfunc main() { print(größe()) }';
  const name = `it's a "$folder"/main.go`;
  assert.is(funcval(["run", name], { cwd: folderWith({ [name]: source }) }).stderr, 'a\n.section "x"');
});

function folderOfPrograms(names, scripts = {}) {
  const folder = folderWith(scripts);
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);
  for (const name of names) symlinkSync(run("which", [name]).stdout.trim(), join(folder, name));
  return folder;
}

const foreignArch = process.arch === "x64" ? "arm64" : "amd64";
const oldGo = { go: '#!/bin/sh\necho \'{"GOVERSION": "go1.22.1"}\'\n' };
const obstacles = [
  ["no Go", {}, () => ({ PATH: folderOfPrograms([]) }), /cannot find go.*install Go 1\.26/],
  ["another Go", {}, () => ({ PATH: folderOfPrograms([], oldGo) }), /Go 1\.26 to 1\.28 is needed.*go1\.22\.1/],
  ["no C compiler", {}, () => ({ PATH: folderOfPrograms(["go"]) }), /cannot find the C compiler.*apt install/],
  [
    "no qemu",
    {},
    () => ({ PATH: folderOfPrograms(["go"]), GOARCH: foreignArch }),
    /cannot find qemu.*apt install qemu-user/,
  ],
];

for (const [name, files, env, message] of obstacles) {
  test(`${name} gets one line with the cause`, () => {
    const cwd = folderWith({ "go.mod": "module m\n\ngo 1.26\n", "main.go": hello, ...files });
    const { status, stderr } = funcval(["run", "."], { cwd, env: env() });
    assert.match(stderr, message);
    assert.equal([status, stderr.split("\n").length], [1, 2]);
  });
}

test.run();

import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, funcval, root, run } from "../support/funcval.ts";
import { execute } from "../support/programs.ts";

const goMod = "module example.com/m\n\ngo 1.26\n";

for (const arch of arches) {
  test(`the example workflow's commands work for ${arch}`, () => {
    const cwd = folderWith();
    cpSync(join(root, "examples/greeter"), cwd, { recursive: true });
    const workflow = readFileSync(join(cwd, ".github/workflows/cross.yml"), "utf8");
    const [tested, built] = [...workflow.matchAll(/run: funcval (.*)/g)].map(([, words]) =>
      funcval(words.split(" "), { cwd, env: { GOARCH: arch } }),
    );
    assert.match(
      tested.stdout,
      /^\? {3}\texample.com\/greeter\t\[no test files\]\nok {2}\texample.com\/greeter\/greeting\t[\d.]+s\n$/,
    );
    assert.equal([tested.status, built.status], [0, 0]);
    assert.is(execute(join(cwd, "greeter"), { arch, args: ["you"] }).output, "1. Hello, you!\ngreeter ci\n");
  });
}

test("test reports a failure, selects with -run, and builds with -c", () => {
  const cwd = folderWith({
    "go.mod": goMod,
    "main.go": "package main\nfunc main() {}\nfunc two() int { return 2 }\n",
    "main_test.go": `package main
import "testing"
func TestGood(t *testing.T) { if two() != 2 || !testing.Testing() { t.Fail() } }
func TestBad(t *testing.T) { t.Error("wrong") }
`,
  });
  const failed = funcval(["test", "."], { cwd });
  assert.match(
    failed.stdout,
    /--- FAIL: TestBad .*\n +main_test.go:4: wrong\nFAIL\nFAIL\texample.com\/m\t[\d.]+s\nFAIL\n$/,
  );
  assert.is(failed.status, 1);
  assert.match(
    funcval(["test", ".", "-v", "-run", "Good"], { cwd }).stdout,
    /^=== RUN {3}TestGood\n--- PASS: TestGood .*\nPASS\nok/,
  );
  assert.is(funcval(["test", "-vet=off", "-c"], { cwd }).status, 0);
  assert.is(run(join(cwd, "m.test"), ["-test.list", "."]).stdout, "TestGood\nTestBad\n");
  assert.match(funcval(["test", "-msan"], { cwd }).stderr, "flag -msan is not supported");
});

test("embedded folders leave hidden files out unless asked", () => {
  const source = `package main
import ("embed"; "io/fs")
//go:embed data
var plain embed.FS
//go:embed all:data "with space.*"
var all embed.FS
//go:embed data/b/c.txt
var bytes []byte
func main() {
  for _, files := range []embed.FS{plain, all} {
    fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error { print(path, ";"); return err })
  }
  print(string(bytes))
}`;
  const files = { "data/a.txt": "", "data/_hidden": "", "data/b/c.txt": "é", "with space.txt": "" };
  const { stderr } = funcval(["run", "."], { cwd: folderWith({ "go.mod": goMod, "main.go": source, ...files }) });
  assert.is(
    stderr,
    ".;data;data/a.txt;data/b;data/b/c.txt;.;data;data/_hidden;data/a.txt;data/b;data/b/c.txt;with space.txt;é",
  );
});

test("a string cannot embed two files", () => {
  const source = 'package main\nimport _ "embed"\n//go:embed *.txt\nvar s string\nfunc main() { print(s) }\n';
  const cwd = folderWith({ "go.mod": goMod, "main.go": source, "a.txt": "", "b.txt": "" });
  assert.match(funcval(["build"], { cwd }).stderr, "./main.go:4:5: invalid go:embed: multiple files");
});

for (const arch of arches) {
  test(`golang.org/x/sys and an empty assembly file build for ${arch}`, () => {
    const source = `package main
import ("os"; "golang.org/x/sys/cpu"; "golang.org/x/sys/unix")
func main() {
  var now unix.Timeval
  unix.Gettimeofday(&now)
  unix.SyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0)
  unix.Write(2, []byte("written "))
  println(unix.Getpid() == os.Getpid(), now.Sec > 1e9, cpu.X86.HasSSE2 || cpu.ARM64.HasASIMD, unix.Close(99).Error())
}`;
    const cwd = folderWith({ "go.mod": goMod, "main.go": source, "empty.s": "// Nothing.\n" });
    assert.is(run("go", ["get", "golang.org/x/sys@v0.29.0"], { cwd }).status, 0);
    const { stderr } = funcval(["run", "."], { cwd, env: { GOARCH: arch } });
    assert.is(stderr, "written true true true bad file descriptor\n");
  });
}

const whereAmI = 'package main\nimport "runtime"\nfunc main() {\n_, file, _, _ := runtime.Caller(0)\nprint(file) }\n';

test("-trimpath names files by import path, and install uses GOBIN", () => {
  const cwd = folderWith({ "go.mod": goMod, "main.go": whereAmI });
  assert.is(funcval(["install", "-trimpath"], { cwd, env: { GOBIN: join(cwd, "bin") } }).status, 0);
  assert.is(run(join(cwd, "bin/m"), []).stderr, "example.com/m/main.go");
  assert.not(existsSync(join(cwd, "m")));
});

test("an executable has a line table, which -ldflags strips", () => {
  const cwd = folderWith({ "main.go": whereAmI });
  const linesAfter = (flags) => {
    assert.is(funcval(["build", ...flags, "main.go"], { cwd }).status, 0);
    return run("readelf", ["--debug-dump=decodedline", "main"], { cwd }).stdout;
  };
  assert.match(linesAfter([]), /main\.go +4 +0x/);
  assert.is(linesAfter(["-ldflags=-s -w"]), "");
});

test("an executable names its functions and variables but no constants, and its debug data is compressed", () => {
  const cwd = folderWith({ "main.go": whereAmI });
  const listed = (flags, what) => {
    assert.is(funcval(["build", ...flags, "main.go"], { cwd }).status, 0);
    const { stdout, stderr } = run("readelf", ["-W", what, "main"], { cwd });
    assert.is(stderr, "");
    return stdout;
  };
  const symbols = listed([], "--syms");
  assert.match(symbols, /FUNC .* main\.main\n/);
  assert.match(symbols, /OBJECT .* runtime\.zerobase\n/);
  assert.not.match(symbols, /OBJECT .* (go:(?!func\.\*|buildid)|type:)/);
  const compressed = /\.debug_line .* C /;
  assert.match(listed([], "--sections"), compressed);
  assert.not.match(listed(["-ldflags=-compressdwarf=false"], "--sections"), compressed);
});

test("doctor names the remedy for what is missing", () => {
  assert.is(funcval(["doctor"]).status, 0);
  const { status, stdout } = funcval(["doctor"], { env: { CC: "no-such-compiler" } });
  assert.match(stdout, /missing +C compiler for amd64: .*apt install/);
  assert.is(status, 1);
});

const optionalCgo = {
  "go.mod": "module m\n\ngo 1.26\n",
  "main.go": "package main\nfunc main() { println(answer()) }\n",
  "ignored.go": '//go:build ignore\n\npackage main\nimport "C"\n',
  "with.go": '//go:build cgo\n\npackage main\nimport "m/native"\nfunc answer() int { return native.Answer() }\n',
  "without.go": "//go:build !cgo\n\npackage main\nfunc answer() int { return 42 }\n",
  "native/native.go": 'package native\nimport "C"\nfunc Answer() int { return 1 }\n',
};

test("cgo is on where go has it on", () => {
  assert.is(funcval(["run", "."], { cwd: folderWith(optionalCgo), env: { CGO_ENABLED: "" } }).stderr, "1\n");
});

test("CGO_ENABLED=0 leaves out the files and packages that go leaves out", () => {
  const cwd = folderWith({ ...optionalCgo, "c.go": 'package main\nimport "C"\n' });
  const env = { CGO_ENABLED: "0" };
  assert.is(funcval(["run", "."], { cwd, env }).stderr, "42\n");
  assert.is(funcval(["build", "./..."], { cwd, env }).status, 0);
  assert.match(funcval(["build", "./native"], { cwd, env }).stderr, /build constraints exclude all Go files/);
});

test.run();

// Standing in for go: the shim, the flags of release scripts, what `run` and `test` pass on, and `bench`.

import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { entry, folderWith, funcval, run } from "../support/funcval.ts";

const moduleWith = (files) => folderWith({ "go.mod": "module m\n\ngo 1.26\n", ...files });
const program = `package main
import "runtime"
var version = "none"
func main() { _, file, _, _ := runtime.Caller(0); println(version, file) }
`;

const bin = folderWith();
funcval(["shim", bin]);
const first = (folder) => ({ PATH: `${folder}:${process.env.PATH}` });
const go = (words, cwd, env = {}) => run(join(bin, "go"), words, { cwd, env: { ...first(bin), ...env } });
const compilerOf = (file) => /-compiler=(\w+)/.exec(run("go", ["version", "-m", file]).stdout)?.[1];

test("the shim builds the same bytes as funcval, and answers as go does", () => {
  const cwd = moduleWith({ "main.go": program });
  assert.equal([go(["build", "-o", "a"], cwd).stderr, funcval(["build", "-o", "b"], { cwd }).stderr], ["", ""]);
  assert.ok(readFileSync(join(cwd, "a")).equals(readFileSync(join(cwd, "b"))));
  assert.ok(go(["version"], cwd).stdout.startsWith(run("go", ["version"]).stdout.trim()));
  assert.is(go(["env", "GOEXE"], cwd, { GOOS: "windows" }).stdout, ".exe\n");
  assert.match(funcval(["shim", folderWith({ go: "mine" })]).stderr, "exists and is not a shim");
});

test("what funcval refuses goes to go with one line of notice, unless that is forbidden", () => {
  const cwd = moduleWith({ "main.go": program });
  for (const [words, env] of [
    [[], { GOOS: "darwin" }],
    [["-gcflags=-B"], {}],
  ]) {
    const { status, stderr } = go(["build", "-o", "out", ...words], cwd, env);
    assert.equal([status, compilerOf(join(cwd, "out"))], [0, "gc"]);
    assert.match(stderr, /^funcval: leaving this to go: .* is not supported.*\n$/);
    assert.is.not(go(["build", "-o", "out", ...words], cwd, { ...env, FUNCVAL_STRICT: "1" }).status, 0);
    assert.is.not(funcval(["build", "-o", "out", ...words], { cwd, env }).status, 0);
    assert.equal([go(["build", "-o", "out"], cwd).status, compilerOf(join(cwd, "out"))], [0, "funcval"]);
  }
});

test("one package that cannot work is refused at once, and under the shim only its tests go to go", () => {
  const cwd = folderWith({
    "go.mod": "module github.com/bytedance\n\ngo 1.26\n",
    "mockey/m_test.go": 'package mockey\nimport "testing"\nfunc TestIt(t *testing.T) {}\n',
    "plain/p_test.go": 'package plain\nimport "testing"\nfunc TestIt(t *testing.T) {}\n',
  });
  assert.match(funcval(["test", "./mockey"], { cwd }).stderr, "test this with go");
  const { status, stdout, stderr } = go(["test", "./..."], cwd);
  assert.equal([status, stdout.match(/^ok/gm).length, stderr.match(/leaving this to go/g).length], [0, 2, 1]);
});

test("a link or a wrapper named go finds the real one", () => {
  const cwd = moduleWith({ "main.go": program });
  const [linked, wrapped] = [folderWith(), folderWith()];
  symlinkSync(entry, join(linked, "go"));
  writeFileSync(join(wrapped, "go"), `#!/bin/sh\nexec '${process.execPath}' '${entry}' "$@"\n`, { mode: 0o755 });
  for (const folder of [linked, wrapped]) {
    const own = (...words) => run(join(folder, "go"), words, { cwd, env: first(folder), timeout: 60_000 });
    assert.is(own("list", ".").stdout, "m\n");
    assert.equal([own("build", "-o", "out").status, compilerOf(join(cwd, "out"))], [0, "funcval"]);
  }
});

test("go generate reaches funcval", () => {
  const cwd = moduleWith({
    "p.go": "package p\n//go:generate go run ./gen\n",
    "gen/main.go": `package main
import "runtime/debug"
func main() { info, _ := debug.ReadBuildInfo(); println(info.Settings[1].Value) }
`,
  });
  assert.is(go(["generate", "."], cwd).stderr, "funcval\n");
});

test("the flags of release scripts have their effects", () => {
  const cwd = moduleWith({
    "a/main.go": program,
    "b/main.go": program,
    "other.txt": program.replace("none", "overlaid"),
  });
  const printed = (...flags) => {
    assert.is(funcval(["build", "-o", "out/", ...flags, "./..."], { cwd }).stderr, "");
    return ["a", "b"]
      .map((name) =>
        run(join(cwd, "out", name), [])
          .stderr.trim()
          .replace(cwd, ""),
      )
      .join();
  };
  const trimmed = [`-gcflags=all=-trimpath=${cwd}`, `-asmflags=all=-trimpath=${cwd}`, "-installsuffix=cgo"];
  assert.is(printed(...trimmed), "none a/main.go,none b/main.go");
  assert.is(printed("-ldflags=all=-X main.version=1", "-ldflags=./b=-X main.version=2"), "1 /a/main.go,2 /b/main.go");
  writeFileSync(join(cwd, "overlay.json"), JSON.stringify({ Replace: { "a/main.go": "other.txt" } }));
  assert.is(printed("-overlay=overlay.json"), "overlaid /a/main.go,none /b/main.go");

  const idsWith = (flags) => {
    printed(`-ldflags=${flags}`);
    const path = join(cwd, "out/a");
    return [
      run("go", ["tool", "buildid", path]).stdout.trim(),
      /Build ID: (\w+)/.exec(run("readelf", ["-n", path]).stdout)?.[1],
    ];
  };
  assert.match(idsWith("").join(), /^[\w-]{20}\/[\w-]{20},(?!0+$)\w{40}$/);
  assert.equal(idsWith("-s -w -buildid="), ["", undefined]);
  assert.equal(idsWith("-buildid=mine -B 0xabcdef01 -extld gcc"), ["mine", "abcdef01"]);
  printed("-buildmode=pie", "-ldflags=-bindnow");
  assert.match(run("readelf", ["-d", join(cwd, "out/a")]).stdout, "BIND_NOW");
  assert.match(funcval(["build", "-n", "-o", "never", "./a"], { cwd }).stderr, "gcc");
  assert.not.ok(existsSync(join(cwd, "never")));
});

test("run passes on bytes, descriptors and ignored signals", () => {
  const cwd = moduleWith({
    "main.go": `package main
import ("fmt"; "os"; "os/signal"; "syscall")
func main() {
	text, _ := os.ReadFile("/dev/fd/7")
	fmt.Printf("%q %q %q %v", os.Args[1], os.Getenv("V"), text, signal.Ignored(syscall.SIGHUP))
}
`,
  });
  for (const command of [`'${process.execPath}' '${entry}'`, `exec ${bin}/go`]) {
    const script = `trap '' HUP; V=$'caf\\xe9' ${command} run . $'\\xff' 7<<<text; :`;
    assert.is(run("bash", ["-c", script], { cwd }).stdout, '"\\xff" "caf\\xe9" "text\\n" true');
  }
});

const tests = `package m
import ("flag"; "fmt"; "os"; "runtime"; "strings"; "testing")
var update = flag.String("update", "", "")
func TestA(t *testing.T) { fmt.Println("A", *update, flag.Args(), strings.HasPrefix(os.Getenv("PATH"), runtime.GOROOT()+"/bin:")) }
func TestB(t *testing.T) { t.Fatal("B") }
`;

test("test takes its own flags anywhere, and gives go's events", () => {
  const cwd = moduleWith({ "m_test.go": tests });
  assert.match(
    funcval(["test", ".", "-update", "all", "-v", "-run", "A", "-args", "x"], { cwd }).stdout,
    "A all [x] true",
  );
  const events = ({ stdout }) =>
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .map(({ Action, Test, Output, FailedBuild }) => [Action, Test, Output?.replace(/[\d.]+s/, ""), FailedBuild]);
  for (const words of [["-run=A", ".", "-args", "x"], ["."], ["-run=None", "."]]) {
    const command = ["test", "-json", "-count=1", ...words];
    assert.equal(events(funcval(command, { cwd })), events(run("go", command, { cwd })));
  }
  writeFileSync(join(cwd, "m.go"), "package m\nfunc f() { missing() }\n");
  for (const command of [
    ["test", "-json", "."],
    ["build", "-json", "."],
  ])
    assert.equal(events(funcval(command, { cwd })), events(run("go", command, { cwd })));
});

test("a package with C is covered, and -race under an emulator is refused before the build", () => {
  const cwd = moduleWith({
    "m.go":
      'package m\n// #include "two.h"\nimport "C"\nfunc Two() int { return int(C.two()) }\nfunc Unused() int { return 0 }\n',
    "two.h": "static int two(void) { return 2; }\n",
    "m_test.go": 'package m\nimport "testing"\nfunc TestTwo(t *testing.T) { t.Log(Two()) }\n',
  });
  assert.match(funcval(["test", "-coverprofile=out", "."], { cwd }).stdout, "coverage: 50.0% of statements");
  assert.match(readFileSync(join(cwd, "out"), "utf8"), /^m\/m\.go:4\.\d+,4\.\d+ 1 1$/m);
  const foreign = process.arch === "x64" ? "arm64" : "amd64";
  assert.match(
    funcval(["test", "-race", "."], { cwd, env: { GOARCH: foreign } }).stderr,
    "-race cannot work under qemu-user",
  );
});

test("bench gives each benchmark's ratio and allocations, and files for benchstat", () => {
  const cwd = moduleWith({
    "m_test.go": `package m
import "testing"
var kept *[64]byte
func BenchmarkNew(b *testing.B) { for b.Loop() { kept = new([64]byte) } }
`,
  });
  const { stdout } = funcval(["bench", ".", "-count=3", "-benchtime=1000x", "-save=results"], { cwd });
  assert.match(stdout, /^ {2}New +[\d.]+ .s +[\d.]+ .s +[\d.]+ +±\d+% +1\/1$/m);
  for (const name of ["gc", "funcval"])
    assert.is(readFileSync(join(cwd, `results/${name}.txt`), "utf8").match(/^BenchmarkNew\S*\s+1000\s/gm).length, 3);
});

test.run();

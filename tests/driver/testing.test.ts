// `test` beside go's: coverage, results that are remembered, vet and fuzzing.

import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, run } from "../support/funcval.ts";

const files = {
  "go.mod": "module m\n\ngo 1.26\n",
  "a/a.go":
    "package a\n\nvar early = Sign(0)\n\nfunc Sign(n int) int {\n\tif n < 0 {\n\t\treturn -1\n\t}\n\treturn min(n, 1)\n}\n",
  "a/a_test.go": 'package a\n\nimport "testing"\n\nfunc TestSign(t *testing.T) { Sign(4) }\n',
  "b/b.go": 'package b\n\nimport "m/a"\n\nfunc Twice(n int) int { return 2 * a.Sign(n) }\n',
  "b/b_test.go": `package b_test

import ("m/b"; "os"; "testing")

func TestTwice(t *testing.T) {
	if text, _ := os.ReadFile("data.txt"); string(text) != "good" || os.Getenv("SPOIL") != "" || b.Twice(-1) != -2 {
		t.Fail()
	}
}
`,
  "b/data.txt": "good",
  "main.go": 'package main\n\nimport "m/b"\n\nfunc main() { println(b.Twice(3)) }\n',
};

const withoutTimes = (text) => text.replace(/\d+\.\d+s/g, "TIME");

test("-coverprofile has go's blocks and counts, and the same lines are printed", () => {
  const cwd = folderWith(files);
  const outcomeOf = (command) => {
    const { stdout, stderr } = command(["test", "-vet=off", "-covermode=count", "-coverprofile=c.out", "./..."], {
      cwd,
    });
    return [stderr, withoutTimes(stdout), readFileSync(join(cwd, "c.out"), "utf8").split("\n").sort()];
  };
  assert.equal(
    outcomeOf(funcval),
    outcomeOf((...args) => run("go", ...args)),
  );
});

test("with -coverpkg, each test counts the statements of all the packages that are named, as with go", () => {
  const cwd = folderWith(files);
  const words = ["test", "-vet=off", "-coverpkg=./...", "./a", "./b"];
  assert.is(withoutTimes(funcval(words, { cwd }).stdout), withoutTimes(run("go", words, { cwd }).stdout));
});

test("a program that is built with -cover leaves its counts in GOCOVERDIR", () => {
  const [cwd, GOCOVERDIR] = [folderWith(files), folderWith()];
  assert.is(funcval(["run", "-cover", "."], { cwd, env: { GOCOVERDIR } }).stderr, "2\n");
  assert.is(readdirSync(GOCOVERDIR).length, 2);
  assert.match(run("go", ["tool", "covdata", "percent", "-i", GOCOVERDIR], { cwd }).stdout, /m\/a\s+coverage: 66.7%/);
});

test("a pass is remembered until something that the tests read has changed", async () => {
  const cwd = folderWith(files);
  const verdict = (env = {}, ...flags) =>
    withoutTimes(
      /^(\w+)\s+m\/b\t(.*)/m
        .exec(funcval(["test", ...flags, "./b"], { cwd, env }).stdout)
        .slice(1)
        .join(" "),
    );
  await sleep(100);
  assert.equal([verdict(), verdict(), verdict({}, "-count=1")], ["ok TIME", "ok (cached)", "ok TIME"]);
  assert.equal([verdict(), verdict()], ["ok (cached)", "ok (cached)"]);
  assert.is(verdict({ SPOIL: "1" }), "FAIL TIME");
  const added = join(cwd, "b/added_test.go");
  writeFileSync(added, 'package b\n\nimport "testing"\n\nfunc TestAdded(t *testing.T) {}\n');
  await sleep(100);
  assert.equal([verdict(), verdict(), verdict()], ["ok TIME", "ok (cached)", "ok (cached)"]);
  appendFileSync(added, "func TestAnother(t *testing.T) { t.Fail() }\n");
  assert.is(verdict(), "FAIL TIME");
  rmSync(added);
  await sleep(100);
  assert.is(verdict(), "ok (cached)");
  assert.is(funcval(["clean", "-testcache"]).status, 0);
  await sleep(100);
  assert.is(verdict(), "ok TIME");
  writeFileSync(join(cwd, "b/data.txt"), "evil");
  assert.is(verdict(), "FAIL TIME");
});

test("what tests write to their two streams stays in order", () => {
  const body = "for i := range 500 { fmt.Fprintln([]*os.File{os.Stdout, os.Stderr}[i%2], i) }";
  const source = `package m\n\nimport ("fmt"; "os"; "testing")\n\nfunc Test(*testing.T) { ${body} }\n`;
  const { stdout } = funcval(["test"], { cwd: folderWith({ "go.mod": files["go.mod"], "a_test.go": source }) });
  assert.match(stdout, Array.from({ length: 500 }, (_, i) => i).join("\n"));
});

test("vet's checks come first and fail as go's do, unless a flag or GOFLAGS turns them off", () => {
  const cwd = folderWith({ ...files, "a/bad.go": 'package a\n\nimport "fmt"\n\nfunc F() { fmt.Printf("%d", "x") }\n' });
  const outcome = ({ status, stdout, stderr }) => [status, stdout, stderr];
  assert.equal(outcome(funcval(["test", "./a"], { cwd })), outcome(run("go", ["test", "./a"], { cwd })));
  assert.is(funcval(["test", "-vet=atomic", "./a"], { cwd }).status, 0);
  assert.match(funcval(["test", "./a"], { cwd, env: { GOFLAGS: "-vet=off -v" } }).stdout, "--- PASS: TestSign");
});

test("-fuzz finds a crash behind a prefix of six bytes, and go test replays it", () => {
  const cwd = folderWith({
    "go.mod": files["go.mod"],
    "f_test.go": `package m

import "testing"

func Fuzz(f *testing.F) {
	f.Add([]byte("hello, world"))
	f.Fuzz(func(t *testing.T, b []byte) {
		if len(b) >= 6 && b[0] == 'f' && b[1] == 'u' && b[2] == 'n' && b[3] == 'c' && b[4] == 'v' && b[5] == '!' {
			t.Fatal("found")
		}
	})
}
`,
  });
  assert.match(funcval(["test", "-fuzz=.", "-fuzztime=3000000x"], { cwd }).stdout, "Failing input written to testdata");
  assert.match(run("go", ["test"], { cwd }).stdout, /--- FAIL: Fuzz\/\w+ .*\n.*found/);
});

test("packages that are tested together each see their own test files, and a mistake stops only its package", () => {
  const testOf = (name, imports, body) =>
    `package ${name}\n\nimport ("testing"; ${imports})\n\nfunc TestIt(t *testing.T) { if ${body} { t.Fail() } }\n`;
  const cwd = folderWith({
    "go.mod": files["go.mod"],
    "low/low.go":
      "package low\n\ntype T struct{ N int }\n\nvar Level = 1\n\nfunc Of[V any](v V) any { return T{Level} }\n",
    "low/own_test.go": 'package low\n\nfunc init() { Level = 2 }\n\nfunc (T) String() string { return "tested" }\n',
    "low/outer_test.go": testOf("low_test", '"fmt"; "m/high"', 'fmt.Sprint(high.Get(), high.Get().N) != "tested 2"'),
    "high/high.go": 'package high\n\nimport "m/low"\n\nfunc Get() low.T { return low.Of(0).(low.T) }\n',
    "high/high_test.go": testOf("high", '"fmt"', 'fmt.Sprint(Get()) != "{1}"'),
    "top/top_test.go": testOf("top", '"fmt"; "m/high"; "m/low"', 'fmt.Sprint(high.Get(), low.Level) != "{1} 1"'),
  });
  const outcome = () => funcval(["test", "-vet=off", "-count=1", "-p=1", "./..."], { cwd });
  assert.is(withoutTimes(outcome().stdout), "ok  \tm/high\tTIME\nok  \tm/low\tTIME\nok  \tm/top\tTIME\n");
  appendFileSync(join(cwd, "high/high_test.go"), 'var _ int = ""\n');
  const { stdout, stderr } = outcome();
  assert.is(withoutTimes(stdout), "FAIL\tm/high [build failed]\nok  \tm/low\tTIME\nok  \tm/top\tTIME\nFAIL\n");
  assert.is(stderr.match(/high_test.go:\d+/g).length, 1);
});

test.run();

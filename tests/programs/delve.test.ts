// Delve, through the shim. It needs ptrace, which qemu-user lacks, so this runs only for the machine's own target.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, root, run } from "../support/funcval.ts";

const source = readFileSync(join(root, "tests/programs/debugged/main.go"), "utf8");
const lineOf = (comment) => `main.go:${source.split("\n").findIndex((line) => line.endsWith(comment)) + 1}`;

const bin = folderWith();
test.before(() => {
  const installed = run("go", ["install", "github.com/go-delve/delve/cmd/dlv@v1.28.0"], {
    env: { GOBIN: bin },
    timeout: 600_000,
  });
  assert.is(installed.status, 0, installed.stderr);
  assert.is(funcval(["shim", bin]).status, 0);
});

/** Gives what each command prints, on one line. */
function debug(verb, files, commands) {
  const cwd = folderWith({ "go.mod": "module m\n\ngo 1.26\n", ...files });
  const env = {
    PATH: `${bin}:${process.env.PATH}`,
    FUNCVAL_STRICT: "1",
    GOMAXPROCS: "1",
    TERM: "dumb",
    XDG_CONFIG_HOME: folderWith(),
  };
  const input = `${[...commands, "exit"].join("\n")}\n`;
  const options = { cwd, env, input, timeout: 300_000, killSignal: "SIGKILL" };
  const { stdout, stderr } = run(join(bin, "dlv"), [verb, "--allow-non-terminal-interactive"], options);
  assert.not.match(stdout + stderr, /Command failed|unreadable/, stdout + stderr);
  return stdout
    .split("(dlv) ")
    .slice(1)
    .map((text) => text.replace(/\s+/g, " ").replace(/0x\w+/g, "0x").trim());
}

test("dlv debug shows arguments, captures, locals and goroutines, and steps", () => {
  const [, , args, captures, list, stack, secret, , out, , , , ...values] = debug("debug", { "main.go": source }, [
    `break ${lineOf("in the closure")}`,
    "continue",
    "args",
    "locals -v",
    "goroutines -with user",
    "goroutine 2 bt",
    "goroutine 2 frame 8 print secret",
    "clearall",
    "stepout",
    "next",
    `break ${lineOf("after the block")}`,
    "continue",
    ...["ages", "held", "pointer", "warmth", "problem", "none", "next", "len(squares)", "squares[30]"].map(
      (name) => `print ${name}`,
    ),
  ]);
  assert.is(args, "loud = false");
  for (const text of ["total = 5", "step = 5", 'names = []string len: 2, cap: 2, ["a","b"]', 'label: "o"', ",0,7]"])
    assert.match(captures, text);
  assert.match(list, `${lineOf("// parked")} main.wait`);
  assert.match(stack, /main\.wait at \S+ .* runtime\.goexit/);
  assert.is(secret, '"parked"');
  assert.match(out, /^> main\.main\(\)/);
  assert.equal(values.slice(0, 9), [
    'map[string]int [ "ada": 36, ]',
    'interface {}(main.point) {x: 3, y: 4, label: "p"}',
    'interface {}(*main.point) *{x: 5, y: 6, label: "q"}',
    "interface {}(main.celsius) 21.5",
    'error(*errors.errorString) *{s: "broken"}',
    "error nil",
    "main.counter.func1",
    "2000",
    "900",
  ]);
});

const tested = `package m
import ("slices"; "testing")
// static int two(void) { return 2; }
func double(n int) int {
	return 2 * n
}
func TestSum(t *testing.T) {
	queue := make(chan string, 3)
	queue <- "first"
	sum := 0
	for n := range slices.Values([]int{1, 2, 3}) {
		sum += double(n)
	}
	panic(sum)
}
`.replace(/^\/\/ static.*\n/m, "");

for (const [name, extra] of [
  ["without", {}],
  ["with", { "c.go": 'package m\nimport "C"\n' }],
]) {
  test(`dlv test stops on a condition, steps in, and stops at a panic, ${name} C`, () => {
    const [, , , sum, queue, into, n, , stopped] = debug("test", { "m_test.go": tested, ...extra }, [
      "break m_test.go:11",
      "condition 1 n == 3",
      "continue",
      "print sum",
      "frame 2 print len(queue)",
      "step",
      "print n",
      "clearall",
      "continue",
    ]);
    assert.equal([sum, queue, n], ["6", "1", "3"]);
    assert.match(into, /^> m\.double\(\)/);
    assert.match(stopped, /unrecovered-panic.*_panic\.arg: interface \{\}\(int\) 12/);
  });
}

test.run();

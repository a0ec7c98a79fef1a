// The account of allocation under both compilers: --no-alloc, --differences, the measure `allocates`, and what goes with them.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, funcval, root, run } from "../support/funcval.ts";
import { json, output, programs, succeeded } from "./support.ts";

const cwd = join(programs, "gates");
const gate = (names, ...flags) => ["explain", ...names.map((name) => `--no-alloc=${name}`), ...flags];
const verdicts = (args, options) => JSON.parse(funcval([...args, "--json"], options).stdout).functions;
const summary = ({ kind, when, function: within }) => `${kind} ${when} ${within.replace(/.*\./, "")}`;

for (const arch of arches) {
  const options = { cwd, env: { GOARCH: arch } };

  test(`each compiler is judged by its own code on ${arch}`, () => {
    const [gc, ours] = verdicts(gate(["Retry"], "--compiler=both", "./hot"), options);
    assert.equal(gc.causes.map(summary), [
      "variable always stepper",
      "closure always stepper",
      "unknown unknown Retry",
    ]);
    assert.match(gc.causes[1].advice[0], "hot.stepper is not inlined (function too complex");
    assert.equal([ours.compiler, ours.allocates], ["funcval", false]);
  });

  test(`locks, channels, maps and panics do not count on ${arch}`, () => {
    succeeded(funcval(gate(["Locked", "Offer", "Prune", "Checked"], "--compiler=both", "./hot"), options));
  });

  test(`the measure allocates follows calls on ${arch}`, () => {
    const baseline = join(folderWith(), "baseline.json");
    writeFileSync(baseline, output(["diff", "--json", "./gate"], options));
    const check = (...flags) =>
      funcval(["diff", "--fail-on=allocates", "--against", baseline, ...flags, "./gate"], options);
    succeeded(check("--compiler=both"));
    for (const compiler of ["gc", "funcval"]) {
      const { status, stderr } = check("-tags=changed", `--compiler=${compiler}`);
      assert.equal([status, stderr.match(/(?<=gate\.)\w+(?=:)/g)], [1, ["Key", "Set", "Size", "Width"]]);
    }
  });
}

test("a baseline without the measure is refused for it alone", () => {
  const against = ["--against", join(root, "tests/inspect/saved/diff-1.json")];
  assert.match(
    funcval(["diff", "--fail-on=allocates", ...against, "./gate"], { cwd }).stderr,
    "has no figures for allocates",
  );
});

test("functions of test files, and instances that nothing uses, can be named", () => {
  for (const command of ["explain", "asm", "diff"])
    assert.match(output([command, "--func", "BenchmarkRetry", "--json", "./hot"], { cwd }), "hot.BenchmarkRetry");
  assert.match(funcval(["explain", "--func", "Filter", "./hot"], { cwd }).stderr, /is generic.*'Filter\[int\]'/);
  for (const [written, symbol] of [
    ["Filter[int]", "Filter[int]"],
    ["Filter[[]byte]", "Filter[[]uint8]"],
    ["Filter[*sync.Mutex]", "Filter[*sync.Mutex]"],
  ]) {
    const [{ name, allocations }] = json(["explain", "--func", written, "./hot"], { cwd }).functions;
    assert.equal([name, allocations.map(({ when }) => when)], [`inspect/hot.${symbol}`, ["growth"]]);
  }
  assert.match(funcval(["explain", "--func", "Filter[Missing]", "./hot"], { cwd }).stderr, "undefined: Missing");
});

const module = folderWith({
  "go.mod": "module p\n\ngo 1.26\n",
  "p.go": `package p
import "sync"
var pool sync.Pool
var kept *int
type Stack[T any] struct{ items []T }
func (s *Stack[T]) Push(x T) { s.items = append(s.items, x) }
func Many(s []int, m map[int]int, a, b string, n int) ([]int, int) {
	m[1] = 2
	kept = new(int)
	joined, local := a+b, make([]int, n)
	pool.Put(pool.Get())
	return append(s, 1), int(joined[n]) + local[n/2]
}
func add(s []int) []int {
	return append(s, 1) //funcval:allow append
}
func Inlined(s []int) []int { return add(s) }
// Whole is exempt.
//
//funcval:allow object, append
func Whole(s []int) []int { kept = new(int); return other(s) }
//go:noinline
func other(s []int) []int { return append(s, 2) }
func Next(s []int) []int {
	//funcval:allow object
	kept = new(int)
	return other(s)
}
func Recovers(n int) { defer func() { recover() }(); if n < 0 { panic(n) } }
func Swaps(f func(), is bool) { g := func() {}; if is { g = f }; defer g() }
`,
  "p_test.go": 'package p_test\nimport "p"\nfunc Outside() []int { return p.Next(nil) }\n',
});

for (const compiler of ["gc", "funcval"]) {
  const causesOf = (name, ...flags) =>
    verdicts(gate([name], `--compiler=${compiler}`, ...flags), { cwd: module })[0]
      .causes.map(summary)
      .sort();

  test(`every cause has its condition, and can be allowed, with ${compiler}`, () => {
    const many = [
      "append growth",
      "concatenation size",
      "make size",
      "map growth",
      "object always",
      "sync.Pool growth",
      "sync.Pool growth",
    ];
    assert.equal(
      causesOf("Many"),
      many.map((text) => `${text} Many`),
    );
    assert.equal(causesOf("Many", "--allow=append,map,make", "--allow=sync.Pool,concatenation"), [
      "object always Many",
    ]);
    assert.equal([causesOf("Inlined"), causesOf("Whole"), causesOf("Next", "--allow=p.other")], [[], [], []]);
    assert.equal([causesOf("Next"), causesOf("Outside")], [["append growth other"], ["append growth other"]]);
    assert.equal(
      causesOf("Stack[string].Push").map((text) => text.split(" ")[0]),
      ["append"],
    );
    assert.match(causesOf("Recovers").join(), "recover unknown");
    assert.match(causesOf("Swaps").join(), "unknown unknown Swaps");
  });
}

test("a misspelt cause is refused", () => {
  assert.is(funcval(gate(["Next"], "--allow=apend"), { cwd: module }).status, 2);
  const wrong = folderWith({ "p.go": "package p\nvar p *int\nfunc F() {\n\tp = new(int) //funcval:allow objet\n}\n" });
  assert.match(funcval(gate(["F"], "p.go"), { cwd: wrong }).stderr, "p.go:4:15: there is no cause objet");
});

test("SARIF puts a finding at the line of the function that was named", () => {
  const file = join(folderWith(), "report.sarif");
  assert.is(funcval(gate(["Retry"], "--compiler=gc", "--sarif", file, "./hot"), { cwd }).status, 1);
  const { version, runs } = JSON.parse(readFileSync(file, "utf8"));
  const [{ level, locations, relatedLocations }] = runs[0].results;
  const place = ({ physicalLocation: { artifactLocation, region } }) => `${artifactLocation.uri}:${region.startLine}`;
  assert.equal([version, level, locations.map(place)], ["2.1.0", "error", ["hot/hot.go:11"]]);
  assert.equal(relatedLocations.map(place), ["hot/hot.go:19", "hot/hot.go:35"]);
});

test("--differences finds the lines where either compiler does worse", () => {
  const { differences } = json(["explain", "--differences", "./hot"], { cwd });
  assert.equal(
    differences.map(({ function: name, pos, compiler, when, otherwise }) => [
      name,
      pos.line,
      compiler,
      when,
      otherwise,
    ]),
    [
      ["inspect/hot.Retry", 11, "gc", "always", null],
      ["inspect/hot.stepper", 19, "funcval", "always", "always"],
    ],
  );
});

test("a profile ranks the functions and marks the hot line", () => {
  const job = folderWith();
  cpSync(join(programs, "job"), job, { recursive: true });
  succeeded(run("go", ["test", "-bench=.", "-benchtime=0.5s", "-cpuprofile=cpu.prof"], { cwd: job }));
  const { functions } = json(["diff", "--profile=cpu.prof"], { cwd: job });
  assert.ok(functions[0].share > 0.5);
  const { listing } = functions.find(({ name }) => name === "job.Longest").gc;
  assert.is(listing.toSorted((a, b) => (b.share ?? 0) - (a.share ?? 0))[0].line, 7);
  assert.match(funcval(["diff", "--profile=fields.go"], { cwd: job }).stderr, "fields.go is not a profile");
});

test("none of the language's operations that passes allocates when it is measured", () => {
  const withoutLibrary = "^(?!.*\\b[a-z]\\w*\\.[A-Z])";
  const { stdout, stderr } = run(process.execPath, ["--import", "tsx", "scripts/check-no-alloc.ts", withoutLibrary], {
    cwd: root,
  });
  assert.equal(stdout.match(/\d+(?= pass and allocate)/g), ["0", "0"], stdout + stderr);
});

test.run();

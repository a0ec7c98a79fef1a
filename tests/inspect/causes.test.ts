// Causes that depend on arguments and on errors, the measure `allocations`, and the baselines of each version.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, funcval, root, run } from "../support/funcval.ts";
import { json, output, programs, succeeded } from "./support.ts";

const cwd = join(programs, "gates");

for (const arch of arches) {
  const verdicts = (names, ...flags) => {
    const words = ["explain", ...names.map((name) => `--no-alloc=${name}`), "--compiler=both", "--json", ...flags];
    return JSON.parse(funcval([...words, "./causes"], { cwd, env: { GOARCH: arch } }).stdout).functions;
  };
  const failing = (...args) =>
    verdicts(...args).flatMap(({ name, compiler, allocates }) =>
      allocates ? `${name.replace(/.*\./, "")} ${compiler}` : [],
    );

  test(`a callback that is plain at the call is followed, on ${arch}`, () => {
    assert.equal(failing(["Clone", "Trimmed", "Sorted"]), []);
    for (const { causes } of verdicts(["Keeping"]))
      assert.equal(
        causes.map(({ what }) => what),
        ["new(int)"],
      );
  });

  test(`an allowance covers what it names and no more, and is reported, on ${arch}`, () => {
    assert.equal(failing(["Number", "Copied"], "--allow=append"), ["Copied gc", "Copied funcval"]);
    assert.equal(failing(["Formatted"], "--allow=fmt.Errorf"), []);
    assert.equal(failing(["Formatted", "Parsed", "Deferring", "Succeeding"], "--allow=errors"), [
      "Succeeding gc",
      "Succeeding funcval",
    ]);
    for (const { allowed } of verdicts(["Number"], "--allow=append,map"))
      assert.equal(
        allowed.map(({ name }) => name),
        ["append"],
      );
  });

  test(`gc's objects have their own names and fitting advice, on ${arch}`, () => {
    const [withContext, , direct] = verdicts(["With", "Direct"]);
    assert.equal(
      withContext.causes.map(({ what }) => what),
      ["new(http.Request)", "&valueCtx{...}"],
    );
    assert.match(direct.causes[0].advice[0], "causes.keep keeps it");
  });
}

test("--differences keeps to the package's own functions, and counts the objects of a line", () => {
  const { differences } = json(["explain", "--differences", "./causes"], { cwd });
  assert.equal(
    differences.map(({ function: name, compiler, moreObjects }) => [name, compiler, moreObjects]),
    [["inspect/causes.Reflected", "gc", 1]],
  );
});

test("a profile need not be compressed", () => {
  const folder = folderWith();
  succeeded(
    run("go", ["test", "-bench=.", "-benchtime=0.2s", `-cpuprofile=${folder}/cpu`, "-o", `${folder}/test`], {
      cwd: join(programs, "job"),
    }),
  );
  writeFileSync(join(folder, "plain"), gunzipSync(readFileSync(join(folder, "cpu"))));
  assert.ok(
    json(["diff", "--summary", `--profile=${folder}/plain`], { cwd: join(programs, "job") }).functions[0].share > 0.2,
  );
});

test("a baseline of version 2 gives the verdicts that it gave", () => {
  const against = ["diff", "--summary", "--compiler=both", "--against", join(root, "tests/inspect/saved/diff-2.json")];
  const check = (...flags) => funcval([...against, ...flags, "./gate", "./causes"], { cwd, env: { GOARCH: "amd64" } });
  succeeded(check("--fail-on=allocates"));
  const { status, stderr } = check("--fail-on=allocates", "-tags=changed");
  assert.equal([status, stderr.match(/\w+(?=: allocates)/g).join(" ")], [1, "Key Set Size Width Key Set Size Width"]);
  assert.match(check("--fail-on=allocations").stderr, "has no figures for allocations");
});

const before = `package p
import "strings"
var A, B, C *int
var S []string
func Fill() {
	A, B = new(int), new(int)
}
func Split(s string) { S = strings.Split(s, ",") }
func Grow() { S = append(S, "") }
func Clean() { helper() }
func helper() {}
func Later(n int) func() { return func() { C = new(int); *C = n } }
`;

const edits = {
  "a line is split": ["A, B = new(int), new(int)", "A = new(int)\n\tB = new(int)", []],
  "lines are added above": ["var S", "// One.\n// Two.\nvar S", []],
  "a part becomes a function": ["func Fill() {", "func Fill() { fill() }\nfunc fill() {", []],
  "a closure comes before another": ["{ return func", "{ defer func() {}(); return func", []],
  "one more on the line": ["A, B = new(int), new(int)", "A, B, C = new(int), new(int), new(int)", ["p.Fill 6"]],
  "a callee begins to allocate": ["func helper() {}", "func helper() { C = new(int) }", ["p.helper 11"]],
  "a new function is called": ["{ helper() }", "{ extra() }\nfunc extra() { C = new(int) }", ["p.Clean 11"]],
  "growth becomes certain": ['append(S, "")', 'append(S[:0:0], "")', ["p.Grow 9"]],
  "one more in a closure": ["*C = n }", "*C = n; A = new(int) }", ["p.Later 12"]],
};

test("the measure allocations reports only the places that are new, once", () => {
  const module = folderWith({ "go.mod": "module p\n\ngo 1.26\n", "p.go": before });
  output(["diff", "--save=base.json"], { cwd: module });
  const saved = readFileSync(join(module, "base.json"), "utf8");
  assert.ok(saved.length < 2000 && !/:\d+"|\/tmp/.test(saved), saved);
  assert.not.match(output(["diff", "--json"], { cwd: module }), /"\//);
  for (const [name, [old, edited, expected]] of Object.entries(edits)) {
    writeFileSync(join(module, "p.go"), before.replace(old, edited));
    const words = [
      "diff",
      "--summary",
      "--fail-on=allocations",
      "--compiler=both",
      "--against=base.json",
      "--sarif=out.sarif",
    ];
    const { status } = funcval(words, { cwd: module });
    const { results } = JSON.parse(readFileSync(join(module, "out.sarif"), "utf8")).runs[0];
    const found = results.map(
      ({ message, locations }) => `${message.text.split(":")[0]} ${locations[0].physicalLocation.region.startLine}`,
    );
    assert.equal([status, found], [expected.length, expected], name);
  }
});

test.run();

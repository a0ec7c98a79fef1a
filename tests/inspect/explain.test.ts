// explain against what programs really do.

import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, run } from "../support/funcval.ts";
import { json, output, programs, succeeded } from "./support.ts";

const inPrograms = { cwd: programs };

for (const flags of ["", "-l", "-N -l"]) {
  test(`the allocations are those counted at run time, with -gcflags='${flags}'`, () => {
    const gcflags = `-gcflags=${flags}`;
    const counts = succeeded(funcval(["run", gcflags, "shapes.go"], inPrograms))
      .stderr.trim()
      .split("\n");
    const functions = new Map(json(["explain", gcflags, "shapes.go"]).functions.map((fn) => [fn.name, fn]));
    const allocations = (name, callers = []) => {
      const fn = callers.includes(name) ? undefined : functions.get(name);
      const direct = fn?.calls.filter(({ kind }) => kind === "direct") ?? [];
      return direct.reduce(
        (sum, { callee }) => sum + allocations(callee, [...callers, name]),
        fn?.allocations.length ?? 0,
      );
    };
    const names = counts.map((line) => line.split(" ")[0]);
    assert.ok(names.length >= 30);
    assert.equal(
      names.map((name) => `${name} ${allocations(name)}`),
      counts,
    );

    const checked = funcval(
      ["explain", "--json", gcflags, ...names.map((name) => `--no-alloc=${name}`), "shapes.go"],
      inPrograms,
    );
    const passed = JSON.parse(checked.stdout).functions.filter(({ allocates }) => !allocates);
    assert.ok(passed.length >= 3);
    for (const { name } of passed) assert.ok(counts.includes(`${name} 0`), name);
  });
}

test("each closure's calls have their optimisation, or the reason for none", () => {
  const said = (...flags) =>
    Object.fromEntries(
      json(["explain", ...flags, "optimised.go"]).closures.map(({ name, optimisations }) => [name, optimisations]),
    );
  const closures = said();
  assert.equal(closures["main.pipeline-range1"], [{ kind: "inlined", functions: ["main.pipeline"], because: null }]);
  assert.equal(
    closures["main.sorted.func1"].map(({ kind, functions }) => [
      kind,
      functions.includes("slices.pdqsortCmpFunc[int]"),
    ]),
    [
      ["specialised", true],
      ["inlined", true],
    ],
  );
  const [recursive] = closures["main.fibonacci.func1"];
  assert.equal([recursive.kind, recursive.because], ["direct", "it calls itself"]);
  assert.is(closures["main.kept.func1"][0].kind, "indirect");
  assert.match(said("-gcflags=-l")["main.sorted.func1"][0].because, "inlining is off");
});

test("an interface call has its outcome in each function that holds it", () => {
  const [call, ...others] = json(["explain", "methods.go"]).functions.flatMap(({ interfaceCalls }) => interfaceCalls);
  assert.equal([call.method, call.pos.line, others], ["area", 16, []]);
  assert.equal(call.outcomes, [
    { kind: "indirect", function: "main.double", callee: "" },
    { kind: "inlined", function: "main.ofSquare", callee: "main.(*square).area" },
    { kind: "direct", function: "main.ofBlob", callee: "main.(*blob).area" },
  ]);
  assert.match(output(["explain", "methods.go"]), "main.(*blob).area is called directly from main.ofBlob");
});

test("--no-alloc finds what is hidden, and passes what is clean", () => {
  const names = json(["explain", "hidden.go"]).functions.flatMap(
    ({ name }) => name.match(/^main\.(allocates|clean)\w+$/)?.[0] ?? [],
  );
  assert.is(names.length, 17);
  const result = funcval(
    ["explain", "--json", ...names.flatMap((name) => ["--no-alloc", name]), "hidden.go"],
    inPrograms,
  );
  assert.is(result.status, 1);
  const passed = JSON.parse(result.stdout).functions.filter(({ allocates }) => !allocates);
  assert.equal(
    passed.map(({ name }) => name),
    names.filter((name) => name.includes("clean")),
  );
  assert.is(output(["explain", "hidden.go", "--no-alloc", "cleanDefer"]), "main.cleanDefer does not allocate\n");
});

test("--no-alloc prints the chain, and names an unknown call", () => {
  const wanted = ["allocatesDeep", "allocatesPerhaps", "allocatesByMethod"].map((name) => `--no-alloc=${name}`);
  const { stdout } = funcval(["explain", ...wanted, "hidden.go"], inPrograms);
  assert.match(
    stdout,
    /calls main.middle .*\n.*main.middle calls main.leak .*\n.*new\(int\), 8 bytes.*\n.*stored in a global/,
  );
  assert.match(stdout, "calls the func value f, whose target is unknown (./hidden.go:");
  assert.match(stdout, "calls the interface method main.size, whose target is unknown");
});

test("a chain goes on through another package", () => {
  const { closures, functions } = json(["explain", "./app"], { cwd: join(programs, "chain") });
  const [{ mode, pos }] = closures[0].captures;
  assert.equal([mode, pos.line], ["reference", 7]);
  const [variable, closure] = functions[0].allocations;
  assert.match(variable.advice[0], "capture a copy of limit");
  assert.equal(
    closure.chain.map(({ depth, text }) => `${depth} ${text}`),
    [
      "0 is passed to example.com/chain/keep.Register as handler, which lets it escape",
      "1 is passed to example.com/chain/keep.store as f, which lets it escape",
      "2 is stored in a global",
    ],
  );
});

test("says where each object lives, and how it is laid out", () => {
  const { closures } = json(["explain", "shapes.go"]);
  const of = (shape) => closures.find(({ parent }) => parent === `main.shape${shape}`);
  const homes = ["Static", "CalledAtOnce", "Local", "PassedDown", "ByValue"].map((shape) => of(shape).objects[0].lives);
  assert.equal(homes, ["read-only", "gone", "gone", "stack", "heap"]);
  assert.equal(of("Wide").funcval[1], { offset: 8, size: 128, holds: "words [16]int" });
  assert.is(of("Wide").captures[0].access, "in place");
  assert.match(of("TooWide").captures[0].because, "136 bytes");
});

test("--rewritten is Go that does the same, with no literal left", () => {
  const text = output(["explain", "--rewritten", "variety.go"]);
  assert.match(text, "func moves_func2_1(i *int, a int, wide [4]int, _ int) int");
  assert.match(text, "code := new(int)");
  assert.not.match(text, /(return|defer|later,) func\(/);
  const runWithGc = (cwd) => succeeded(run("go", ["run", "variety.go"], { cwd })).stderr;
  assert.is(runWithGc(folderWith({ "variety.go": text })), runWithGc(programs));
});

test("an unknown name gets the nearest", () => {
  const { status, stderr } = funcval(["explain", "--func", "shapeNseted", "shapes.go"], inPrograms);
  assert.is(status, 1);
  assert.match(stderr, "the nearest are main.shapeNested, ");
});

test("output fits the width, and has colour only on a terminal without NO_COLOR", () => {
  for (const command of ["explain", "asm", "diff"]) {
    const lines = output([command, "variety.go"], { env: { COLUMNS: "72" } }).split("\n");
    assert.equal(
      lines.filter((line) => line.length > 72 || line.includes("\x1b")),
      [],
    );
  }
  const pretend = folderWith({ "terminal.cjs": "process.stdout.isTTY = true;" });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(pretend, "terminal.cjs"))}`, TERM: "xterm" };
  assert.ok(output(["explain", "counter.go"], { env: { ...env, NO_COLOR: "" } }).includes("\x1b[1m"));
  assert.not.ok(output(["explain", "counter.go"], { env: { ...env, NO_COLOR: "1" } }).includes("\x1b"));
});

test.run();

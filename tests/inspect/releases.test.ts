// The inspection commands under Go 1.27, on generic methods, and what diff says of the release.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, funcval, go127 } from "../support/funcval.ts";
import { checkListings, json, output, programs, succeeded } from "./support.ts";

const source = `package box

type Box[T any] struct{ v T }

func (b *Box[T]) Lazy[U any](f func(T) U) func() U {
	calls := 0
	return func() U { calls++; return f(b.v) }
}

func Use(b *Box[int], f func(int) string, g func(int) float64) (func() string, func() float64) {
	return b.Lazy(f), b.Lazy(g)
}
`;
const cwd = folderWith({ "go.mod": "module box\n\ngo 1.27\n", "box.go": source });
const env = { GOTOOLCHAIN: go127 };
const instance = "box.(*Box[int]).Lazy[string]";

test("-m names a generic method with both lists of arguments", () => {
  const { stderr } = succeeded(funcval(["build", "-gcflags=-m -m -l", "."], { cwd, env }));
  assert.match(stderr, "box.go:6:2: (*Box[int]).Lazy[string] capturing by ref: calls (addr=false assign=true width=8)");
  assert.match(stderr, "box.go:6:2: moved to heap: calls");
});

test("explain finds a generic method by its bare name, and rewrites its closures", () => {
  assert.match(output(["explain", "--func", "Box.Lazy", "."], { cwd, env }), `${instance}.func1: func literal`);
  const rewritten = output(["explain", "--rewritten", "."], { cwd, env });
  assert.match(rewritten, /^type \w+\[T any, U any\] struct \{$/m);
  succeeded(
    funcval(["build", "."], { cwd: folderWith({ "go.mod": "module box\n\ngo 1.27\n", "box.go": rewritten }), env }),
  );
});

test("diff sets each instance beside gc's shape for it", () => {
  const { goVersion, functions } = json(["diff", "--summary", "--func", "Box.Lazy", "."], { cwd, env });
  const beside = (name) => functions.find((pair) => pair.name === name).gc.symbol;
  assert.is(goVersion, go127);
  assert.is(beside(instance), "box.(*Box[go.shape.int]).Lazy[go.shape.string]");
  assert.is(beside("box.(*Box[int]).Lazy[float64].func1"), "box.(*Box[go.shape.int]).Lazy[go.shape.float64].func1");
  assert.match(output(["diff", "--summary", "."], { cwd, env }), "gc is that of Go 1.27");
});

for (const arch of arches) {
  test(`asm and diff agree with the assembler and with gc on ${arch}`, () => {
    const { count, problems } = checkListings(["."], arch, cwd, env);
    assert.equal(problems, []);
    assert.ok(count >= 5);
  });
}

test("--against takes a file that names no release", () => {
  const { goVersion, ...earlier } = json(["diff", "--summary", "counter.go"]);
  assert.match(goVersion, /^go1\.26/);
  const file = join(folderWith(), "baseline.json");
  writeFileSync(file, JSON.stringify(earlier));
  succeeded(funcval(["diff", "--summary", "--fail-on", "bytes", "--against", file, "counter.go"], { cwd: programs }));
});

test.run();

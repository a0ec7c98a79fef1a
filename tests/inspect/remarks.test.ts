// -m: gc's format, and gc's decisions.

import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { funcval, run } from "../support/funcval.ts";
import { programs, succeeded } from "./support.ts";

const remarks = (flags, target, cwd = programs) =>
  succeeded(funcval(["build", "-o", "/dev/null", `-gcflags=${flags}`, target], { cwd })).stderr;
const matching = (text, pattern) => new Set(text.split("\n").filter((line) => pattern.test(line)));
const captures = (text) =>
  [...matching(text, /capturing by \w+: \w/)].map((line) => line.replace(/: .* capturing/, ""));

for (const file of ["shapes.go", "variety.go"]) {
  test(`${file}: captures are gc's, and no more is moved to the heap`, () => {
    const ours = remarks("-m -m -l", file);
    const gc = succeeded(run("go", ["build", "-o", "/dev/null", "-gcflags=-m -m -l", file], { cwd: programs })).stderr;
    assert.ok(captures(gc).length > 10);
    assert.equal(captures(ours).sort(), captures(gc).sort());
    const onHeap = /moved to heap|func literal escapes to heap$/;
    assert.ok(matching(ours, onHeap).size > 5);
    assert.equal(
      [...matching(ours, onHeap)].filter((line) => !matching(gc, onHeap).has(line)),
      [],
    );
  });
}

test("expressions and the variables of switches and loops have gc's names and places", () => {
  const ours = remarks("-m -m -l", "names.go");
  const gc = succeeded(run("go", ["build", "-gcflags=-m -m -l", "names.go"], { cwd: programs })).stderr;
  const verdict = /moved to heap|escapes to heap$|capturing by/;
  assert.ok(matching(ours, verdict).size > 50);
  assert.equal(
    [...matching(ours, verdict)].filter((line) => !matching(gc, verdict).has(line)),
    [],
  );
  assert.equal(captures(ours).sort(), captures(gc).sort());
});

test("-m gives verdicts, and -m=2 adds captures and chains", () => {
  const brief = remarks("-m", "counter.go");
  assert.match(brief, "./counter.go:4:2: moved to heap: n\n");
  assert.match(brief, "./counter.go:12:17: inlining call to counter\n");
  assert.not.match(brief, /capturing|flow:/);
  const full = remarks("-m=2", "counter.go");
  assert.is(full, remarks("-m -m", "counter.go"));
  assert.match(full, "./counter.go:4:2: counter capturing by ref: n (addr=false assign=true width=8)\n");
  assert.match(full, "./counter.go:5:9:     from func literal (return) at ./counter.go:5:2\n");
  assert.not.match(remarks("-m -l", "counter.go"), "inlin");
});

test("-m covers the named packages only, and prints again when they are cached", () => {
  const cwd = join(programs, "chain");
  const first = remarks("-m", "./app", cwd);
  assert.match(first, /^# example.com\/chain\/app\n/);
  assert.not.match(first, "keep.go");
  assert.is(remarks("-m", "./app", cwd), first);
  assert.match(remarks("-m", "./keep", cwd), /6:15: name does not escape\n.*6:28: leaking param: handler\n/);
});

test.run();

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { configurations, Oracle } from "../../scripts/generate/compare.ts";
import { funcval } from "../../scripts/generate/compilers.ts";
import { faults } from "../../scripts/generate/faults.ts";
import { expression, statement, unmarked } from "../../scripts/generate/marks.ts";
import { generate } from "../../scripts/generate/program.ts";
import { shrink } from "../../scripts/generate/shrink.ts";
import { entry, folderWith, root } from "../support/funcval.ts";

const folder = folderWith();
const oracle = new Oracle(folder);
const programs = Array.from({ length: 20 }, (_, seed) => generate(seed));

for (const configuration of configurations) {
  test(`generated programs agree with gc on ${configuration.arch} ${configuration.gcflags}`, () => {
    const verdicts = oracle.judge(funcval(folder, entry, configuration, true), programs);
    const others = verdicts.filter(({ kind }) => kind !== "agrees");
    assert.equal(
      others.map(({ program, kind, outcome }) => `seed ${program.seed}: ${kind}: ${outcome.detail}`),
      [],
    );
  });
}

test("a crash, a rejection or a wrong result counts only against its own program", () => {
  const bodies = ["see(1)", "see(2)", "see(3)", "see(4)", "see(unknown)", "see(5)"];
  const faulty = (source) => oracle.gc(source.replace("see(2)", "panic(2)").replace("see(4)", "see(-4)"));
  const verdicts = oracle.judge(
    faulty,
    bodies.map((body) => ({ seed: 0, text: `func program§() (r int) { ${body}; return }` })),
  );
  assert.equal(
    verdicts.map(({ kind, outcome }) => `${kind}, ${outcome.kind}`),
    [
      "agrees, finished",
      "differs, crashed",
      "agrees, finished",
      "differs, finished",
      "gc fails, not built",
      "agrees, finished",
    ],
  );
});

test("shrinking keeps only the statements and operands that the failure needs, in few builds", () => {
  const needed = expression("int", "culprit()");
  const sum = expression("int", `(${expression("int", "other()")} + ${needed})`);
  const loop = statement(
    `for {${statement("before()")}${statement(`use(${sum}, ${expression("bool", "anything()")})`)}}`,
  );
  let builds = 0;
  const [small] = shrink([{ seed: 0, text: statement(generate(3).text) + loop }], (candidates) => {
    builds++;
    return candidates.map(({ text }) => text.includes("culprit"));
  });
  assert.is(unmarked(small.text), "use(culprit(), g.ok)\n");
  assert.ok(builds <= 12, `${builds} builds`);
});

test("each planted fault has one place in its file", () => {
  for (const { name, file, right } of faults)
    assert.is(readFileSync(join(root, file), "utf8").split(right).length - 1, 1, name);
});

test.run();

// Generated concurrent programs, on the perturbed runtime and in its checking mode. docs/testing.md says how to repeat one.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { hostArch } from "../../driver/toolchain/architectures.ts";
import { faults } from "../../scripts/concurrent/faults.ts";
import { features } from "../../scripts/concurrent/features.ts";
import { generate } from "../../scripts/concurrent/program.ts";
import { describe, tryPrograms } from "../../scripts/concurrent/trial.ts";
import { arches, entry, folderWith, root } from "../support/funcval.ts";
import { build, execute } from "../support/programs.ts";

const range = (length, each) => Array.from({ length }, (_, i) => each(i));
const hostSeeds = range(160, (i) => i % 40);
/** These all have C, so that they need one build. */
const emulatedSeeds = range(12, (i) => 2 * i + 1);

for (const arch of arches) {
  test(`no generated program is damaged, crashes or hangs on ${arch}`, async () => {
    const seeds = arch === hostArch ? hostSeeds : emulatedSeeds;
    const setting = { entry, arch, folder: folderWith(), milliseconds: 600, patience: 240 };
    const outcomes = [];
    for await (const outcome of tryPrograms(setting, seeds)) outcomes.push(outcome);
    const failures = outcomes.filter(({ failure }) => failure !== null).map((outcome) => describe(outcome, 40));
    assert.equal([failures, outcomes.length], [[], seeds.length]);
  });
}

test("those programs have every feature between them", () => {
  const used = new Set(hostSeeds.flatMap((seed) => generate(seed).features));
  assert.equal([...used].sort(), Object.keys(features).sort());
});

test("a crash of a perturbed program gives its seed", () => {
  const source = join(folderWith({ "a.go": 'package main\n\nfunc main() { panic("lost") }\n' }), "a.go");
  const executable = build(source, { flags: ["-tags=funcval_perturb"] });
  assert.match(
    execute(executable, { env: { GODEBUG: "perturb=42" } }).output,
    /\nperturbed with GODEBUG=perturb=42\n$/,
  );
  assert.match(execute(executable).output, /\nperturbed with GODEBUG=perturb=\d+\n$/);
  assert.not.match(readFileSync(build(source), "latin1"), /fv_perturb/);
});

test("each planted fault has one place in its file", () => {
  for (const { name, file, right } of faults)
    assert.is(readFileSync(join(root, file), "utf8").split(right).length - 1, 1, name);
});

test.run();

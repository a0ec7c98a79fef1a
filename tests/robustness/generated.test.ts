import { test } from "uvu";
import * as assert from "uvu/assert";
import { Comparer, configurations } from "../../scripts/generate/compare.ts";
import { generate, shrink, source } from "../../scripts/generate/program.ts";
import { entry, folderWith } from "../support/funcval.ts";

const comparer = new Comparer(entry, folderWith());
const expected = comparer.expect(Array.from({ length: 20 }, (_, seed) => generate(seed)));

for (const configuration of configurations) {
  test(`generated programs agree with gc on ${configuration.arch} ${configuration.gcflags}`, () => {
    assert.equal(comparer.differences(expected, configuration), []);
  });
}

test("shrinking keeps only what the failure needs", () => {
  const program = generate(3);
  const mentionsDefer = () => source([program]).split("func program0")[1].includes("defer");
  assert.ok(mentionsDefer());
  shrink(program, mentionsDefer);
  assert.is(program.body.length, 1);
  assert.ok(mentionsDefer());
});

test.run();

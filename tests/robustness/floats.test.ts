// On arm64 gc fuses products with sums, and funcval must fuse the same ones.

import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { differing } from "../../scripts/floats/compare.ts";
import { sample } from "../../scripts/floats/functions.ts";
import { entry, folderWith, root, run } from "../support/funcval.ts";
import { build, execute } from "../support/programs.ts";

const arm64 = { arch: "arm64" };

test("generated functions give gc's bits", () => {
  const samples = Array.from({ length: 400 }, (_, seed) => sample(seed));
  assert.equal(
    differing(folderWith(), entry, samples).map(({ text }) => text),
    [],
  );
});

test("the library's functions give gc's bits", () => {
  const [source, byGc] = [join(root, "tests/robustness/library-floats.go"), join(folderWith(), "program")];
  assert.is(run("go", ["build", "-o", byGc, source], { env: { GOARCH: "arm64" } }).status, 0);
  const expected = execute(byGc, arm64).output;
  assert.match(expected, /^random \d+$/m);
  assert.fixture(execute(build(source, arm64), arm64).output, expected);
});

test("GScript rounds every operation", () => {
  const text = `void show(float a, float b, float c) {
  float d = a;
  d *= b;
  println(a * b + c);
  println(d + c);
}
float[] list = {0.1, 0.7, -0.07};
for (int i = 0; i < 2; i++) { list[i] = list[i] + 0.0; }
show(list[0], list[1], list[2]);
`;
  const source = join(folderWith({ "main.gs": text }), "main.gs");
  assert.is(execute(build(source, arm64), arm64).output, `${0.1 * 0.7 - 0.07}\n`.repeat(2));
});

test.run();

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, root } from "../support/funcval.ts";
import { build, execute } from "../support/programs.ts";

const source = join(root, "tests/cases/kernels/lengths.go");
const expected = readFileSync(source.replace(/go$/, "out"), "utf8");
const features = { amd64: ["", "cpu.sha=off,cpu.avx512f=off", "cpu.all=off"], arm64: ["", "cpu.all=off"] };

for (const arch of arches) {
  test(`the kernels for ${arch} give gc's results, whichever instructions the processor has`, () => {
    const executable = build(source, { arch });
    for (const GODEBUG of features[arch]) {
      assert.fixture(execute(executable, { arch, env: { GODEBUG } }).output, expected, `GODEBUG=${GODEBUG}`);
    }
  });
}

test.run();

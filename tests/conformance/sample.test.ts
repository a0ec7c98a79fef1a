// A fixed sample of Go's own suite and of the standard library's tests, on both targets, with only loopback in reach.
// docs/testing.md has the commands that run all of them.

import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, entry, isLong, root } from "../support/funcval.ts";
import { offline } from "../support/programs.ts";

/** Every so many tests of each suite, in the order of their names. */
const strides = { run: isLong ? 70 : 140, rundir: 60, compile: 120, errorcheck: 120 };

/** These lean on the compiler or the runtime, and testing them does not compile package testing again. */
const packages = ["iter", "maps", "weak"];

for (const arch of arches) {
  for (const [suite, stride] of Object.entries(strides)) {
    test(`every ${stride}th ${suite} test of Go's suite passes on ${arch}`, () => {
      const script = join(root, "scripts/conformance.ts");
      const { status, stdout, stderr } = offline(
        [process.execPath, "--import=tsx", script, suite, `--every=${stride}`],
        arch,
      );
      assert.match(stdout, /^[1-9]\d* passed, 0 failed$/m, stdout + stderr);
      assert.is(status, 0);
    });
  }

  test(`the tests of ${packages.length} standard packages pass on ${arch}`, () => {
    const { status, stdout, stderr } = offline([process.execPath, entry, "test", "-short", ...packages], arch);
    assert.equal(stdout.match(/(?<=^ok\s+)\S+/gm), packages, stdout + stderr);
    assert.is(status, 0);
  });
}

test.run();

// -race. scripts/check-race.ts runs the detector's own tests.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { funcval, root } from "../support/funcval.ts";
import { build, execute } from "../support/programs.ts";

const source = join(root, "tests/programs/race/orders.go");

/** The detector asks for 48 address bits, which qemu-user lacks, though what it maps needs fewer. */
function withoutAddressCheck(executable) {
  const bytes = readFileSync(executable);
  const at = bytes.indexOf("610200f91fc0007181000054", "hex"); // str x1, [x19]; cmp w0, #48; b.ne
  assert.ok(at > 0);
  bytes.write("1f2003d5", at + 8, "hex"); // nop
  writeFileSync(executable, bytes);
}

for (const arch of ["amd64", "arm64"]) {
  test(`on ${arch}, what is ordered is not reported, and each race is, at its line`, () => {
    const executable = build(source, { arch, flags: ["-race"], env: { CGO_ENABLED: "1" } });
    const env = { GORACE: "atexit_sleep_ms=0" };
    if (arch === "arm64" && process.arch !== arch) {
      withoutAddressCheck(executable);
      env.QEMU_LD_PREFIX = "/usr/aarch64-linux-gnu";
    }
    assert.equal(execute(executable, { arch, env }), { status: 0, signal: null, output: "2 x 0\n" });
    const { status, output } = execute(executable, { arch, env, args: ["racy"] });
    const lines = [...output.matchAll(/DATA RACE\n.*\n {2}main\.main\.func\d+\(\)\n.*orders\.go:(\d+)/g)];
    assert.equal([...new Set(lines.map(([, line]) => Number(line)))], [32, 35, 38, 42, 46, 55]);
    assert.is(status, 66);
  });
}

test("it needs cgo", () => {
  const { stderr } = funcval(["build", "-race", source], { env: { CGO_ENABLED: "0" } });
  assert.match(stderr, "-race needs cgo");
});

test.run();

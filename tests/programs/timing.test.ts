// Data-independent timing, on an emulated processor that has it.

import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { root, run } from "../support/funcval.ts";
import { build } from "../support/programs.ts";

const expected = (always: boolean) => `inside true
an older goroutine ${always}
a new goroutine true
still inside true
outside ${always}
called from C true
back in C 1
called from C ${always}
back in C 0
at the end ${always}
`;

test("the DIT bit follows the goroutines that want it, or all of them under GODEBUG", () => {
  const options = { arch: "arm64", flags: ["-ldflags=-checklinkname=0"], env: { CGO_ENABLED: "1" } };
  const program = build(join(root, "tests/programs/timing/main.go"), options);
  const printed = (GODEBUG: string) =>
    run("qemu-aarch64", ["-cpu", "max", "-L", "/usr/aarch64-linux-gnu", program], { env: { GODEBUG } }).stderr;
  assert.is(printed(""), expected(false));
  assert.is(printed("dataindependenttiming=1"), expected(true));
});

test.run();

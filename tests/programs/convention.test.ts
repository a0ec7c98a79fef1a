import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { root, run } from "../support/funcval.ts";
import { build } from "../support/programs.ts";

const objdumps = { amd64: "x86_64-linux-gnu-objdump", arm64: "aarch64-linux-gnu-objdump" };

function disassemble(file, symbol, arch, flags = []) {
  const executable = build(join(root, "tests/cases/model", file), { arch, flags });
  return run(objdumps[arch], [`--disassemble=${symbol}`, executable]).stdout;
}

for (const [arch, firstCapture] of [
  ["amd64", "0x8(%rdx)"],
  ["arm64", "[x26, #8]"],
]) {
  test(`a closure reads its captures through the context register on ${arch}`, () => {
    assert.match(disassemble("value-or-reference.go", "main.ticker.func1", arch), firstCapture);
  });

  test(`a literal that is called at once is called directly on ${arch}`, () => {
    assert.match(
      disassemble("called-at-once.go", "main.settle", arch, ["-gcflags=-l"]),
      /(call|bl)\s+\w+ <main\.settle\.func1>/,
    );
  });
}

test.run();

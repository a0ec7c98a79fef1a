// The vectoriser's loops on processors with fewer instructions, and as the inspecting commands show them.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { funcval, root, run } from "../support/funcval.ts";
import { build } from "../support/programs.ts";

const source = join(root, "tests/cases/language/vector-lanes.go");
const inspect = (GOARCH, ...args) => funcval([...args, source], { env: { GOARCH } }).stdout;

test("they give gc's results with AVX2 alone, and without AVX", () => {
  const executable = build(source, { arch: "amd64" });
  for (const processor of ["Haswell", "Nehalem"]) {
    const { stdout } = run("qemu-x86_64", ["-cpu", processor, executable]);
    assert.fixture(stdout, readFileSync(source.replace(/go$/, "out"), "utf8"), processor);
  }
});

test("explain gives the widths of each function's loops", () => {
  const names = ["blend", "invertColours", "mix", "quantise", "clearNegatives", "statistics", "firstControl"];
  const widthsOn = (arch) => {
    const { functions } = JSON.parse(inspect(arch, "explain", "--json"));
    return names.map((name) =>
      functions
        .find((fn) => fn.name === `main.${name}`)
        .vectorLoops.map(({ bits }) => bits)
        .join(),
    );
  };
  assert.equal(widthsOn("amd64"), ["512,256", "512", "512,256", "512,256", "512,256", "512,256", "256"]);
  assert.equal(widthsOn("arm64"), ["128", "", "128", "128", "", "128", "128"]);
  assert.match(inspect("arm64", "explain", "--func=mix"), /main.mix: 1 vector loop\n {2}128 bits, \d+ operations/);
});

test("asm has their bytes, and diff spells them as gc does", () => {
  assert.match(inspect("amd64", "asm", "--func=mix"), / 62[\da-f]{10,} +vpminsd .*%zmm/);
  assert.match(inspect("arm64", "asm", "--func=mix"), /[\da-f]{8} +smin v\d+\.4s/);
  assert.match(inspect("amd64", "diff", "--func=mix"), /VPMINSD .*z\d+, z\d+/);
  assert.match(inspect("arm64", "diff", "--func=firstControl"), /VUMAXV v\d+\.S4, v\d+\n.*VMOV v\d+\.S\[0\], r\d+/);
});

test.run();

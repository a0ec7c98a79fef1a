// Tests the generator: plants one fault at a time in a copy of the compiler, and sees whether generated programs
// then differ from gc. The verifier is off, so only a wrong result counts.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Comparer } from "./compare.ts";
import { generate } from "./program.ts";

const faults: readonly (readonly [name: string, file: string, right: string, wrong: string])[] = [
  ["a reassigned variable is captured by value", "middle/closures/captures.ts", " && this.reassigned === 0", ""],
  [
    "a range has one variable for all iterations",
    "middle/lower/loops.ts",
    "!define || f.declaration.hasPerIterationVariables(pos)",
    "!define",
  ],
  [
    "a variable whose address is taken is captured by value",
    "middle/closures/captures.ts",
    "this.addressTaken === 0 && ",
    "",
  ],
  [
    "a truncated extension always extends with zeros",
    "middle/passes/integer-rules.ts",
    "? Op.Truncate : a.op",
    "? Op.Truncate : Op.ZeroExtend",
  ],
  [
    "narrow signed division extends with zeros",
    "middle/passes/division-rules.ts",
    "isSigned ? Op.SignExtend : Op.ZeroExtend",
    "Op.ZeroExtend",
  ],
];

const copy = mkdtempSync(join(tmpdir(), "funcval-planted-"));
for (const name of readdirSync(".").filter((entry) => !/^(\.|node_modules|dist)/.test(entry)))
  cpSync(name, join(copy, name), { recursive: true });
symlinkSync(resolve("node_modules"), join(copy, "node_modules"));
const comparer = new Comparer(join(copy, "dist/funcval.js"), mkdtempSync(join(copy, "programs-")), false);
const expected = comparer.expect(Array.from({ length: 100 }, (_, seed) => generate(seed)));
if (expected === null) throw new Error("gc rejects the generated programs");

for (const [name, file, right, wrong] of faults) {
  const source = readFileSync(file, "utf8");
  if (!source.includes(right)) throw new Error(`${file} no longer has: ${right}`);
  writeFileSync(join(copy, file), source.replace(right, wrong));
  execFileSync(process.execPath, [join(copy, "scripts/build.mjs")]);
  const { length } = comparer.differences(expected, { arch: "amd64", gcflags: "" });
  console.log(`${length} of ${expected.length} programs differ when ${name}`);
  if (length === 0) process.exitCode = 1;
  writeFileSync(join(copy, file), source);
}
rmSync(copy, { recursive: true });

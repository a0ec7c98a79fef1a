// Each NAME.ssa is run through the pass that its name starts with, and must print as NAME.out. UPDATE=1 rewrites those.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { removeDeadCode } from "../../middle/passes/dead-code.ts";
import { earlyPasses, fusing, latePasses, runPasses } from "../../middle/passes/pipeline.ts";
import { FuncFlag } from "../../middle/ssa/ir.ts";
import { parseFunc } from "../../middle/ssa/parse.ts";
import { printFunc } from "../../middle/ssa/print.ts";

const context = { arch: "amd64", data: () => null, verify: true, escapesKnown: false };
const file = (name) => new URL(name, import.meta.url);

const passes = [fusing, ...earlyPasses, ...latePasses];
const inputs = readdirSync(file(".")).filter((entry) => entry.endsWith(".ssa"));

test("every pass has a text test", () => {
  const untested = passes.filter((pass) => !inputs.some((name) => name.startsWith(`${pass.name}.`)));
  assert.equal(untested, []);
});

for (const name of inputs) {
  test(name, () => {
    const fn = parseFunc(readFileSync(file(name), "utf8"));
    if (name.startsWith("race.")) fn.flags |= FuncFlag.Racing;
    runPasses(fn, [passes.find((pass) => name.startsWith(`${pass.name}.`))], context);
    removeDeadCode(fn);
    const expected = file(name.replace(/ssa$/, "out"));
    if (process.env.UPDATE === "1") writeFileSync(expected, printFunc(fn));
    assert.fixture(printFunc(fn), readFileSync(expected, "utf8"));
  });
}

test.run();

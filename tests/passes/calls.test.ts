// Each calls/STEP.what.ssa is a unit of functions. It goes through the optimiser, and those functions that are kept must
// print as STEP.what.out just after that step. UPDATE=1 rewrites those files.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { optimiseUnit } from "../../middle/optimise.ts";
import { parseFunc } from "../../middle/ssa/parse.ts";
import { printFunc } from "../../middle/ssa/print.ts";

const file = (name) => new URL(`calls/${name}`, import.meta.url);
const nothing = () => null;
const dependencies = { defines: () => false, summary: nothing, body: nothing, data: nothing, profileOf: nothing };
const lastSteps = { inline: "escape", specialise: "escape", escape: "place" };

for (const name of readdirSync(file("")).filter((entry) => entry.endsWith(".ssa"))) {
  test(name, () => {
    const funcs = readFileSync(file(name), "utf8").split("\n\n").map(parseFunc);
    const texts = [];
    const observe = (fn, step) => step === lastSteps[name.split(".")[0]] && texts.push(printFunc(fn));
    const options = { arch: "amd64", dependencies, verify: true, keepsAll: false, emit: nothing, observe };
    optimiseUnit({ funcs, data: [], roots: new Set(["main"]) }, options);
    const expected = file(name.replace(/ssa$/, "out"));
    if (process.env.UPDATE === "1") writeFileSync(expected, texts.join("\n"));
    assert.fixture(texts.join("\n"), readFileSync(expected, "utf8"));
  });
}

test.run();

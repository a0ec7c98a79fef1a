// Mutates sample programs. Each must compile, or get errors with positions. FUZZ_RUNS sets how many are tried.

import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { compileFunc } from "../../backend/compile.ts";
import { amd64 } from "../../backend-amd64/target.ts";
import { refuseHugeDeclarations } from "../../frontend/check/limits.ts";
import { Session } from "../../frontend/session.ts";
import { CompileError } from "../../frontend/syntax/source.ts";
import { summarise, wholeItems } from "../../link/summary.ts";
import { lowerItems } from "../../middle/lower/package.ts";
import { itemOf } from "../../middle/metadata/items.ts";
import { optimiseUnit } from "../../middle/optimise.ts";
import { generate, source } from "../../scripts/generate/program.ts";
import { Random } from "../../scripts/generate/random.ts";

const dependencies = {
  defines: () => false,
  summary: () => null,
  body: () => null,
  data: () => null,
  declarer: () => null,
  offers: () => ({}),
  flagsOf: () => 0,
  profileOf: () => null,
};

function compile(bytes) {
  const session = new Session(() => null);
  const checked = session.check({
    path: "main",
    files: [{ name: "a.go", bytes }],
    importMap: {},
    languageVersion: "go1.26",
    standard: false,
  });
  refuseHugeDeclarations(session, checked);
  const items = wholeItems(summarise(checked, () => false)).map((name) => itemOf("main", name));
  const input = { pkg: checked.pkg, embeds: [], initialisation: () => checked.initialisation };
  const unit = lowerItems(session, input, items, { arch: "amd64", dependencies });
  const emit = (fn) => compileFunc(fn, amd64, { check: true });
  optimiseUnit(unit, { arch: "amd64", dependencies, verify: true, keepsAll: true, emit });
}

/** Only package unsafe can be imported here. */
const generated = Array.from({ length: 200 }, (_, seed) => source([generate(seed)])).find(
  (text) => !/^import "(?!unsafe)/m.test(text),
);
const samples = [generated, readFileSync(new URL("sample.go", import.meta.url), "utf8")];

function mutate(text, random) {
  const tokens = text.match(/\w+|\s+|[^\w\s]/g);
  const isWord = (token) => /\w/.test(token);
  for (let count = 1 + random.below(3); count > 0; count--) {
    const at = random.below(tokens.length);
    random.pick([
      () => tokens.splice(at, 1 + random.below(3)),
      () => tokens.splice(at, 0, random.pick(tokens)),
      () => tokens.splice(at, 0, String.fromCharCode(random.below(256))),
      // These keep the syntax, and so reach the checker.
      ...Array(6).fill(() =>
        tokens.splice(
          Math.max(
            tokens.findIndex((token, i) => i >= at && isWord(token)),
            0,
          ),
          1,
          random.pick(tokens.filter(isWord)),
        ),
      ),
    ])();
  }
  return Buffer.from(tokens.join(""), "latin1");
}

test("the samples compile", () => {
  for (const sample of samples) assert.not.throws(() => compile(Buffer.from(sample)));
});

test("a mutated program compiles, or has errors with positions", () => {
  for (let seed = 0; seed < Number(process.env.FUZZ_RUNS ?? 1500); seed++) {
    const random = new Random(seed);
    try {
      compile(mutate(samples[random.oneIn(8) ? 0 : 1], random));
    } catch (error) {
      assert.instance(error, CompileError, `seed ${seed}: ${error.stack}`);
      assert.ok(
        error.diagnostics.every(({ file, line }) => file === "a.go" && line > 0),
        `seed ${seed}: ${error.message}`,
      );
    }
  }
});

test.run();

// Whatever the source, the front end gives either errors with positions or a tree that Go's checker accepts.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Session } from "../../frontend/session.ts";
import { CompileError } from "../../frontend/syntax/source.ts";
import { root } from "../support/funcval.ts";

const settings = { numRuns: Number(process.env.FUZZ_RUNS ?? 2000), seed: Number(process.env.FUZZ_SEED ?? 1) };
const exported = new Map();
const session = new Session((path) => exported.get(path) ?? null);

test.before(() => {
  const args = ["list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap", "./core", "./json", "./system", "./clock"];
  const options = { cwd: join(root, "runtime-gscript"), env: { ...process.env, CGO_ENABLED: "0" }, encoding: "utf8" };
  const listing = JSON.parse(`[${execFileSync("go", args, options).replaceAll("}\n{", "},{")}]`);
  for (const { ImportPath: path, Dir, GoFiles, ImportMap: importMap = {} } of listing) {
    if (path === "unsafe") continue;
    const files = GoFiles.map((name) => ({ name, bytes: readFileSync(join(Dir, name)) }));
    exported.set(path, session.check({ path, files, importMap, languageVersion: "go1.26", standard: true }).exportData);
  }
});

function compiles(source) {
  const files = [{ name: "fuzz.gs", bytes: Buffer.from(source) }];
  try {
    session.check({ path: "main", files, importMap: {}, languageVersion: "go1.26", standard: false });
    return true;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    assert.ok(error.diagnostics.length > 0);
    for (const { file, line, column } of error.diagnostics) assert.ok(file === "fuzz.gs" && line > 0 && column > 0);
    return false;
  }
}

/** Some must compile, or the lowering has not been tried. */
function fuzz(sources, leastValid) {
  let valid = 0;
  const count = (source) => {
    if (compiles(source)) valid++;
  };
  fc.assert(fc.property(sources, count), settings);
  assert.ok(valid >= leastValid * settings.numRuns, `only ${valid} compiled`);
}

test("random bytes", () => fuzz(fc.uint8Array({ maxLength: 60 }), 0));

test("the cases, with tokens dropped, moved and replaced", () => {
  const directory = join(root, "tests/cases/gscript");
  const programs = readdirSync(directory)
    .filter((name) => name.endsWith(".gs"))
    .map((name) => readFileSync(join(directory, name), "utf8").replace(/\/\/.*/g, ""))
    .map((text) => text.match(/"[^"\n]*"|\^[^^]*\^|[\p{L}\d_$.]+|[-+=!<>&|*]+|\S/gu));
  const place = fc.integer({ min: 0, max: 1 << 20 });
  const edits = fc.array(fc.tuple(place, place, fc.nat(2), fc.nat(2)), { minLength: 1, maxLength: 2 });
  const mutants = fc.tuple(fc.constantFrom(...programs), edits).map(([original, changes]) => {
    const tokens = [...original];
    for (const [to, from, dropped, added] of changes) {
      const start = from % original.length;
      tokens.splice(to % tokens.length, dropped, ...original.slice(start, start + added));
    }
    return tokens.join(" ");
  });
  fuzz(mutants, 0.01);
});

test("statements that reuse a few names for every kind of thing", () => {
  const name = fc.constantFrom("a", "b", "f", "C", "len");
  const type = fc.constantFrom("int", "any", "any", "any", "byte", "float", "any[]", "C", "func any()");
  const phrase = (...parts) =>
    fc
      .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
      .map((words) => words.join(" "));
  const { block } = fc.letrec((tie) => ({
    expr: fc.oneof(
      { maxDepth: 2 },
      fc.oneof(name, fc.constantFrom("0", "-1", "300", "0.0", '"s"', "nil", "true", "f()", "C()", "C().a")),
      phrase("(", tie("expr"), fc.constantFrom("+", "/", "%", "==", "<", "&&"), tie("expr"), ")"),
      phrase("(", name, fc.constantFrom("=", "+=", "/="), tie("expr"), ")"),
      phrase(name, fc.constantFrom("++", "[0]", "[2:1]")),
      phrase("f(", tie("expr"), ")"),
    ),
    stmt: fc.oneof(
      { maxDepth: 2 },
      phrase(tie("expr"), ";"),
      phrase(type, name, "=", tie("expr"), ";"),
      phrase("any", name, fc.constantFrom("()", "(int a)"), "{", tie("block"), "return", tie("expr"), "; }"),
      phrase("class", name, "{ any a =", tie("expr"), "; f() {", tie("block"), "} }"),
      phrase("for (any", name, ";", tie("expr"), ";", tie("expr"), ") {", tie("block"), "}"),
    ),
    block: fc.array(tie("stmt"), { maxLength: 3 }).map((stmts) => stmts.join("\n")),
  }));
  const outer = "any a, b, len; any f(any ...v) { return; } class C { any a; }";
  fuzz(fc.oneof(phrase(outer, "{", block, "}"), phrase(outer, block)), 0.1);
});

test.run();

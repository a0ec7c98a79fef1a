// Runs the checker on the test data of Go's own type checkers, where it is, in GOROOT/src/internal/types/testdata.
// A test passes if there are errors on exactly the lines that it marks. Arguments choose tests by a part of the name.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { minorOf } from "../driver/toolchain/releases.ts";
import { Session } from "../frontend/session.ts";
import { CompileError } from "../frontend/syntax/source.ts";
import { go, listPackages, unpatchedLibrary } from "./go-library.ts";

const release = minorOf(go(["env", "GOVERSION"]));
const root = join(go(["env", "GOROOT"]), "src/internal/types/testdata");
const leastShare = 0.98;

const read = unpatchedLibrary(new Map(listPackages(["std"]).map((listed) => [listed.ImportPath, listed])), release);
const exportDataOf = (path: string) => read(path)?.exportData ?? null;

/** The tests may call `assert`, which their checkers have as a builtin. It takes a boolean constant, and gives it back. */
const withoutAssert = (text: string): string =>
  text.replace(/^(\s*)assert\(/gm, "$1const _ = !!(").replace(/\bassert\(/g, "(");

const textOf = (name: string): string => readFileSync(join(root, name), "utf8");
const languageOf = ([name]: readonly string[]): string =>
  /^\/\/ .*-lang=(\S+)/.exec(textOf(name))?.[1] ?? `go1.${release}`;

/** A message for each place, such as `a.go:3`, that has an error. */
type Errors = ReadonlyMap<string, string>;

function ourErrors(names: readonly string[]): Errors {
  const files = names.map((name) => ({ name: basename(name), bytes: Buffer.from(withoutAssert(textOf(name))) }));
  try {
    // As in the library, a function may lack its body.
    const input = { path: "p", files, importMap: {}, languageVersion: languageOf(names), standard: true };
    new Session(exportDataOf, release).check({ ...input, pastSyntaxErrors: true });
    return new Map();
  } catch (error) {
    if (!(error instanceof CompileError)) return new Map([["fault", `${error}`]]);
    return new Map(error.diagnostics.map(({ file, line, message }) => [`${file}:${line}`, message.split("\n")[0]]));
  }
}

function differences(names: readonly string[], found: Errors): string[] {
  const marked = names.flatMap((name) =>
    textOf(name)
      .split("\n")
      .flatMap((line, at) => (isMarked(line) ? [`${basename(name)}:${at + 1}`] : [])),
  );
  return [
    ...marked.filter((place) => !found.has(place)).map((place) => `${place}: no error`),
    ...[...found].filter(([place]) => !marked.includes(place)).map(([place, message]) => `${place}: ${message}`),
  ];
}

/** A mark inside another comment does not count. */
function isMarked(line: string): boolean {
  return [...line.matchAll(/"(?:\\.|[^"\\])*"|\/\*.*?\*\/|\/\/.*/g)].some(([token]) => /^\/[/*] *ERRORx? /.test(token));
}

/** A test is a file, or a folder of the files of one package. */
const tests = new Map<string, string[]>();
for (const name of readdirSync(root, { recursive: true, encoding: "utf8" }).sort()) {
  const test = name.split("/").length > 2 ? dirname(name) : name;
  const isWanted = process.argv.length === 2 || process.argv.slice(2).some((part) => name.includes(part));
  if (name.endsWith(".go") && isWanted) tests.set(test, [...(tests.get(test) ?? []), name]);
}

let passed = 0;
for (const [test, names] of tests) {
  const lines = differences(names, ourErrors(names));
  if (lines.length === 0) passed++;
  else console.log([test, ...lines].join("\n  "));
}
console.log(`${passed} passed, ${tests.size - passed} failed`);
process.exitCode = passed > 0 && passed >= leastShare * tests.size ? 0 : 1;

// Runs the checker on the test data of Go's own type checkers, where it is, in GOROOT/src/internal/types/testdata.
// A test passes if there are errors on exactly the lines that it marks. Arguments choose tests by a part of the name.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { minorOf } from "../driver/releases.ts";
import { Session } from "../frontend/session.ts";
import { CompileError } from "../frontend/source.ts";
import { go, listPackages, unpatchedLibrary } from "./go-library.ts";

const release = minorOf(go(["env", "GOVERSION"]));
const root = join(go(["env", "GOROOT"]), "src/internal/types/testdata");
const leastShare = 0.98;

const read = unpatchedLibrary(new Map(listPackages(["std"]).map((listed) => [listed.ImportPath, listed])), release);
const exportDataOf = (path: string) => read(path)?.exportData ?? null;

/** The tests may call `assert`, which their checkers have as a builtin. It takes a constant, and gives it back. */
const withoutAssert = (text: string): string =>
  text.replace(/^(\s*)assert\(/gm, "$1_ =   (").replace(/\bassert\(/g, "(");

function differences(names: readonly string[]): string[] {
  const texts = names.map((name) => readFileSync(join(root, name), "utf8"));
  const marked = new Set(
    texts.flatMap((text, i) =>
      text.split("\n").flatMap((line, at) => (isMarked(line) ? [`${basename(names[i])}:${at + 1}`] : [])),
    ),
  );
  const found = new Map<string, string>();
  try {
    new Session(exportDataOf, release).check({
      path: "p",
      files: texts.map((text, i) => ({ name: basename(names[i]), bytes: Buffer.from(withoutAssert(text)) })),
      importMap: {},
      languageVersion: /^\/\/ .*-lang=(\S+)/.exec(texts[0])?.[1] ?? `go1.${release}`,
      // As in the library, a function may lack its body.
      standard: true,
    });
  } catch (error) {
    if (!(error instanceof CompileError)) return [`fault: ${error}`];
    for (const { file, line, message } of error.diagnostics) found.set(`${file}:${line}`, message.split("\n")[0]);
  }
  return [
    ...[...marked].filter((place) => !found.has(place)).map((place) => `${place}: no error`),
    ...[...found].filter(([place]) => !marked.has(place)).map(([place, message]) => `${place}: ${message}`),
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
  const lines = differences(names);
  if (lines.length === 0) passed++;
  else console.log([test, ...lines].join("\n  "));
}
console.log(`${passed} of ${tests.size} passed`);
process.exitCode = passed >= leastShare * tests.size && passed > 0 ? 0 : 1;

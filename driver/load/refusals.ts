// Turns what `go list` found wrong, and what funcval cannot build, into messages.

import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { LoadContext } from "../context.ts";
import { type Mistakes, SourceErrors, UserError } from "../errors.ts";
import { describeMistakes, shortPath } from "../report/diagnostics.ts";
import { oneLine } from "../toolchain/tools.ts";
import { goList, type ListError, type Listed } from "./go-list.ts";
import { hasStandIn } from "./patches.ts";
import { outline, readSources } from "./sources.ts";

const pathIn = (listed: Listed, name: string): string => resolve(listed.Dir ?? "", name);

const assemblyRefusal = (path: string): UserError =>
  new UserError(
    `${path}: assembly files are not supported: write it in Go, and exclude this file with //go:build !purego`,
  );

export function refuseAssemblyArguments(patterns: readonly string[], cwd: string): void {
  const file = patterns.find((pattern) => /\.[sS]$/.test(pattern) && existsSync(resolve(cwd, pattern)));
  if (file !== undefined) throw assemblyRefusal(file);
}

/** `go` would take such a name for a package's, and complain of a missing module. */
export function refuseUpperCaseExtensions(patterns: readonly string[], cwd: string): void {
  const isFile = (pattern: string) => statSync(resolve(cwd, pattern), { throwIfNoEntry: false })?.isFile();
  const file = patterns.find((pattern) => /\.(GO|Go|gO)$/.test(pattern) && isFile(pattern));
  if (file !== undefined) throw new UserError(`${file}: the name of a Go file ends in .go, in lower case: rename it`);
}

export function refuseUnreadableArguments(patterns: readonly string[], cwd: string): void {
  const paths = patterns.filter((pattern) => pattern.endsWith(".go")).map((pattern) => resolve(cwd, pattern));
  const { syntaxErrors } = outline(readSources(paths.filter(existsSync)));
  if (syntaxErrors.length > 0) throw new SourceErrors([describeMistakes(syntaxErrors, false)]);
}

/** The standard library's assembly is another matter: the runtime and the compiler supply what it defines. */
export function refuseUnsupported(listed: Listed): void {
  if (listed.Standard) return;
  // A file that defines nothing is there to make gc accept functions without bodies.
  const assembly = (hasStandIn(listed.ImportPath) ? [] : (listed.SFiles ?? []))
    .map((name) => pathIn(listed, name))
    .find(
      (path) =>
        readFileSync(path, "latin1")
          .replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "")
          .trim() !== "",
    );
  if (assembly !== undefined) throw assemblyRefusal(shortPath(assembly));
  if (listed.SysoFiles !== undefined) {
    const path = shortPath(pathIn(listed, listed.SysoFiles[0]));
    throw new UserError(`${path}: .syso files are not supported: move it out of the package`);
  }
}

/** The user has asked for what `go` does without cgo. */
const isCgoOff = (): boolean => process.env.CGO_ENABLED === "0";

/** Whether turning cgo off may have dropped a file, which `go list` does without a word. */
export function mayNeedCgo(listed: Listed): boolean {
  if (listed.Standard || (isCgoOff() && listed.GoFiles !== undefined)) return false;
  return (listed.IgnoredGoFiles ?? []).some((name) => readFileSync(pathIn(listed, name)).includes('"C"'));
}

/** Refuses a package that imports "C", unless it provides for a build without cgo. */
export async function refuseCgo(context: LoadContext, patterns: readonly string[], plain: readonly Listed[]) {
  for (const listed of (await goList(context, patterns, true)).packages) {
    if (listed.Standard || listed.CgoFiles === undefined) continue;
    const without = plain.find((other) => other.ImportPath === listed.ImportPath);
    const files = without?.GoFiles ?? [];
    // What only a file for cgo imports is no part of this build.
    if (without === undefined && (listed.DepOnly || (isCgoOff() && plain.length > 0))) continue;
    if (isCgoOff() && files.length > 0) continue;
    if (files.some((name) => !listed.GoFiles?.includes(name))) continue;
    const isOptional = (path: string) =>
      files.length > 0 && /^\/\/go:build .*\bcgo\b/m.test(readFileSync(path, "utf8"));
    const needed = listed.CgoFiles.map((name) => pathIn(listed, name)).find((path) => !isOptional(path));
    if (needed !== undefined) {
      throw new UserError(`${shortPath(needed)}: import "C" is not supported: write it in Go, or build this with go`);
    }
  }
}

/** A package's error. A syntax error is given in our parser's words, like any later in a file. */
export function describeListError(listed: Listed, error: ListError, allErrors: boolean, cwd: string): Mistakes {
  const unreadable = /^reading (.+\.go): /.exec(error.Err)?.[1];
  const invalid = readSources(
    (listed.InvalidGoFiles ?? (unreadable === undefined ? [] : [unreadable]))
      .map((name) => pathIn(listed, name))
      .filter(existsSync),
  );
  const { syntaxErrors } = outline(invalid);
  if (syntaxErrors.length > 0) return describeMistakes(syntaxErrors, allErrors);

  const text = oneLine(error.Err);
  const [, file, line, column, message] =
    /^(.+?\.go):(\d+):(\d+): (.*)$/.exec(error.Pos === "" ? text : `${error.Pos}: ${text}`) ?? [];
  if (file !== undefined) {
    return describeMistakes([{ file: resolve(cwd, file), line: Number(line), column: Number(column), message }], true);
  }
  if (text === "import cycle not allowed") return placeless(`${text}: ${error.ImportStack?.join(" imports ")}`);
  const missingFile = listed.Match?.find((pattern) => pattern.endsWith(".go") && !existsSync(resolve(cwd, pattern)));
  return placeless(missingFile === undefined ? text : `${missingFile}: no such file`);
}

const placeless = (message: string): Mistakes => ({
  diagnostics: [{ file: "", line: 0, column: 0, message }],
  lines: [`funcval: ${message}`],
});

// Turns what `go list` found wrong, and what funcval cannot build, into messages.

import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type Mistakes, SourceErrors, UnsupportedError, UserError } from "../errors.ts";
import { describeMistakes } from "../report/diagnostics.ts";
import { fipsRefusal } from "../toolchain/experiments.ts";
import { oneLine } from "../toolchain/tools.ts";
import type { ListError, Listed } from "./go-list.ts";
import { outline, readSources } from "./sources.ts";

const pathIn = (listed: Listed, name: string): string => resolve(listed.Dir ?? "", name);

export function refuseAssemblyArguments(patterns: readonly string[], cwd: string): void {
  const file = patterns.find((pattern) => /\.[sS]$/.test(pattern) && existsSync(resolve(cwd, pattern)));
  if (file !== undefined) throw new UserError(`${file}: named files must be .go files: name its package instead`);
}

/** `go` would take such a name for a package's, and complain of a missing module. */
export function refuseUpperCaseExtensions(patterns: readonly string[], cwd: string): void {
  const isFile = (pattern: string) => statSync(resolve(cwd, pattern), { throwIfNoEntry: false })?.isFile();
  const file = patterns.find((pattern) => /\.(GO|Go|gO|GS|Gs|gS)$/.test(pattern) && isFile(pattern));
  if (file === undefined) return;
  const ending = file.slice(-3).toLowerCase();
  throw new UserError(
    `${file}: the name of a ${ending === ".go" ? "Go" : "GScript"} file ends in ${ending}, in lower case: rename it`,
  );
}

export function refuseUnreadableArguments(patterns: readonly string[], cwd: string): void {
  const paths = patterns.filter((pattern) => pattern.endsWith(".go")).map((pattern) => resolve(cwd, pattern));
  const { syntaxErrors } = outline(readSources(paths.filter(existsSync)));
  if (syntaxErrors.length > 0) throw new SourceErrors([describeMistakes(syntaxErrors, false)]);
}

/** These need gc itself, or find their way about its runtime as they run. Other checks would see it late or never. */
const unworkable: readonly (readonly [paths: RegExp, reason: string])[] = [
  [
    /^github\.com\/(choleraehyq\/pid|cloudwego\/runtimex|timandy\/routine(\/g)?|v2pro\/plz\/gls|modern-go\/gls)$/,
    "reads the records of gc's runtime, which funcval's lays out otherwise: build this with go",
  ],
  [
    /^github\.com\/bytedance\/sonic\/loader$/,
    "makes machine code for gc's runtime. sonic falls back on encoding/json for a Go that it does not know, so add the " +
      "tag of such a release, as in -tags go1.28, or leave out the tag that brings sonic in, or build this with go",
  ],
  [
    /^github\.com\/bytedance\/mockey(\/|$)/,
    "rewrites gc's machine code as it runs: test this with go, or mock through an interface or a func variable",
  ],
];

export function refuseUnsupported({ ImportPath, DefaultGODEBUG = "" }: Listed): void {
  const fipsMode = /(?:^|,)(fips140=(?!off)\w+)/.exec(DefaultGODEBUG)?.[1];
  if (fipsMode !== undefined) throw fipsRefusal(`${ImportPath}: the GODEBUG default ${fipsMode}`);
  const reason = unworkable.find(([paths]) => paths.test(ImportPath))?.[1];
  if (reason !== undefined) throw new UnsupportedError(`${ImportPath} ${reason}`);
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

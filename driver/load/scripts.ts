// `go list` knows neither a GScript file nor its library, so their listings are made here.

import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { libraryPrefix } from "../../frontend/gscript/library.ts";
import { isScript, scriptImports } from "../../frontend/gscript/translate.ts";
import { UserError } from "../errors.ts";
import { runtimeGScriptDirectory } from "../installation.ts";
import type { Listed, Listing } from "./go-list.ts";
import { outline, readSources } from "./sources.ts";

/** Whether a command line names a script. A package's folder or import path may end in `.gs` too. */
export function namesScript(pattern: string, cwd: string): boolean {
  return isScript(pattern) && !statSync(resolve(cwd, pattern), { throwIfNoEntry: false })?.isDirectory();
}

/** The script as a main package, and the library packages that it needs, without the standard ones. */
export function listScript(patterns: readonly string[], cwd: string): Listing {
  if (patterns.length > 1) throw new UserError("a GScript program is one file: name nothing else beside it");
  const path = resolve(cwd, patterns[0]);
  if (statSync(path, { throwIfNoEntry: false }) === undefined) throw new UserError(`${patterns[0]}: no such file`);
  const [{ bytes }] = readSources([path]);
  const script: Listed = {
    ImportPath: "command-line-arguments",
    Dir: dirname(path),
    Name: "main",
    GoFiles: [basename(path)],
    Imports: scriptImports(path, bytes),
  };
  const packages = [script];
  for (const { Imports = [] } of packages) {
    for (const imported of Imports) {
      const isListed = packages.some(({ ImportPath }) => ImportPath === imported);
      if (imported.startsWith(libraryPrefix) && !isListed) packages.push(listLibrary(imported));
    }
  }
  return { packages, warnings: "" };
}

function listLibrary(importPath: string): Listed {
  const name = importPath.slice(libraryPrefix.length);
  const directory = join(runtimeGScriptDirectory, name);
  const files = readdirSync(directory).filter((file) => file.endsWith(".go") && !file.endsWith("_test.go"));
  const { imports } = outline(readSources(files.map((file) => join(directory, file))));
  return { ImportPath: importPath, Dir: directory, Name: name, DepOnly: true, GoFiles: files.sort(), Imports: imports };
}

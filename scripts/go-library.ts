// A standard library, for the scripts that run the front end alone on it.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Listed } from "../driver/load/go-list.ts";
import { type CheckedPackage, type PackageInput, Session } from "../frontend/session.ts";

/** Runs the go command of a GOROOT, or else the one on PATH. */
export function go(args: readonly string[], goroot: string | null = null): string {
  const pinned = goroot === null ? {} : { GOROOT: goroot, GOTOOLCHAIN: "local" };
  const options = { env: { ...process.env, CGO_ENABLED: "0", ...pinned }, maxBuffer: 1 << 26 };
  return execFileSync(goroot === null ? "go" : join(goroot, "bin/go"), args, { ...options, encoding: "utf8" }).trim();
}

/** Each package comes after its imports. */
export function listPackages(args: readonly string[], goroot: string | null = null): Listed[] {
  const fields = "ImportPath,Dir,Standard,GoFiles,SFiles,Imports,ImportMap";
  return JSON.parse(`[${go(["list", "-deps", `-json=${fields}`, ...args], goroot).replaceAll("}\n{", "},{")}]`);
}

export function inputOf(listed: Listed, release: number): PackageInput {
  const { ImportPath: path, Dir = "", GoFiles = [], ImportMap: importMap = {} } = listed;
  const files = GoFiles.map((name) => ({ name: join(Dir, name), bytes: readFileSync(join(Dir, name)) }));
  return { path, files, importMap, languageVersion: `go1.${release}`, standard: true };
}

/** Checks each package when it is first wanted. Null for one that is not in the library. */
export function unpatchedLibrary(listings: ReadonlyMap<string, Listed>, release: number) {
  const checked = new Map<string, CheckedPackage>();
  return function read(path: string): CheckedPackage | null {
    const listed = listings.get(path);
    if (listed?.GoFiles === undefined) return null;
    const pkg =
      checked.get(path) ??
      new Session((other) => read(other)?.exportData ?? null, release).check(inputOf(listed, release));
    checked.set(path, pkg);
    return pkg;
  };
}

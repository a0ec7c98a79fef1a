// Where executables go, by go's rules, and how they get there without harming what was there before.

import {
  closeSync,
  copyFileSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { replaceAtomically } from "./cache/files.ts";
import { UserError } from "./errors.ts";
import type { Listed } from "./load/go-list.ts";
import { isProgram, type Package } from "./load/packages.ts";

export interface Output {
  readonly program: Package;
  /** Null for a program that is linked only to see that it can be. */
  readonly path: string | null;
}

/** The first file named, or else the end of the import path, less a major version such as `/v2`. */
export function executableName({ ImportPath, GoFiles = [], Module }: Listed): string {
  if (ImportPath === "command-line-arguments") return basename(GoFiles[0]).replace(/\.g[os]$/, "");
  return basename(Module === undefined ? ImportPath : ImportPath.replace(/\/v([2-9]|[1-9]\d+)$/, ""));
}

const isDirectory = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export function planOutputs(named: readonly Package[], option: string | undefined, cwd: string): Output[] {
  const programs = named.filter((pkg) => isProgram(pkg.listed));
  const discarded = programs.map((program) => ({ program, path: null }));
  if (option === "/dev/null") return discarded;
  if (!option) {
    if (named.length !== 1 || programs.length !== 1) return discarded;
    const name = executableName(programs[0].listed);
    const path = resolve(cwd, name);
    if (isDirectory(path)) throw new UserError(`build output "${name}" is a directory: choose another name with -o`);
    return [{ program: programs[0], path }];
  }
  if (option.endsWith("/") || isDirectory(resolve(cwd, option))) {
    if (programs.length === 0) throw new UserError("no main packages to build: leave out -o to compile the packages");
    return programs.map((program) => ({ program, path: resolve(cwd, option, executableName(program.listed)) }));
  }
  if (named.length === 0) throw new UserError("no packages to build");
  if (named.length > 1) throw new UserError(`cannot write multiple packages to ${option}: give -o a directory`);
  return programs.map((program) => ({ program, path: resolve(cwd, option) }));
}

/** Tells whether `path` is now a file. Unless `keepsBuilt`, that may be moved there. */
export function installExecutable(built: string, path: string, keepsBuilt = true): boolean {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing !== undefined && !existing.isFile()) {
    // A device or a pipe must be written to, not replaced.
    writeFileSync(path, readFileSync(built));
    return false;
  }
  if (existing !== undefined && existing.size > 0 && !isElfFile(path)) {
    const name = relative(".", path);
    throw new UserError(`build output "${name}" exists and is not an executable: remove it, or choose another with -o`);
  }
  mkdirSync(dirname(path), { recursive: true });
  if (!keepsBuilt && tryRenaming(built, path)) return true;
  replaceAtomically(path, (temporary) => copyFileSync(built, temporary));
  return true;
}

/** It fails between file systems. */
function tryRenaming(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch {
    return false;
  }
}

export function isElfFile(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const magic = Buffer.alloc(4);
  const descriptor = openSync(path, "r");
  readSync(descriptor, magic);
  closeSync(descriptor);
  return magic.toString("latin1") === "\x7fELF";
}

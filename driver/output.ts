// Where executables go, by go's rules, and how they get there without harming what was there before.

import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, extname, relative, resolve } from "node:path";
import { replaceAtomically, writeAtomically } from "./cache/files.ts";
import type { BuildContext } from "./context.ts";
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

export function planOutputs(
  named: readonly Package[],
  option: string | undefined,
  { cwd, buildMode }: BuildContext,
): Output[] {
  const programs = named.filter((pkg) => isProgram(pkg.listed));
  if (buildMode.isLibrary && (named.length !== 1 || programs.length !== 1))
    throw new UserError(`-buildmode=${buildMode.name} requires exactly one main package`);
  const nameOf = ({ listed }: Package) => executableName(listed) + (buildMode.name === "c-archive" ? ".a" : "");
  const discarded = programs.map((program) => ({ program, path: null }));
  if (option === "/dev/null") return discarded;
  if (!option) {
    if (named.length !== 1 || programs.length !== 1) return discarded;
    const name = nameOf(programs[0]);
    const path = resolve(cwd, name);
    if (isDirectory(path)) throw new UserError(`build output "${name}" is a directory: choose another name with -o`);
    return [{ program: programs[0], path }];
  }
  if (option.endsWith("/") || isDirectory(resolve(cwd, option))) {
    if (programs.length === 0) throw new UserError("no main packages to build: leave out -o to compile the packages");
    return programs.map((program) => ({ program, path: resolve(cwd, option, nameOf(program)) }));
  }
  if (named.length === 0) throw new UserError("no packages to build");
  if (named.length > 1) throw new UserError(`cannot write multiple packages to ${option}: give -o a directory`);
  return programs.map((program) => ({ program, path: resolve(cwd, option) }));
}

/** ELF, an archive, and what go makes for macOS, Windows and WebAssembly. */
const objectMarks = ["\x7fELF", "!<arch>\n", "\xcf\xfa\xed\xfe", "MZ\x90\0", "\0asm"];

/** Tells whether `path` is now a file. Unless `keepsBuilt`, that may be moved there. */
export function installExecutable(built: string, path: string, keepsBuilt = true): boolean {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing !== undefined && !existing.isFile()) {
    // A device or a pipe must be written to, not replaced.
    writeFileSync(path, readFileSync(built));
    return false;
  }
  if (existing !== undefined && existing.size > 0 && !objectMarks.some((mark) => startsWith(path, mark))) {
    const name = relative(".", path);
    throw new UserError(`build output "${name}" exists and is not an executable: remove it, or choose another with -o`);
  }
  mkdirSync(dirname(path), { recursive: true });
  if (!keepsBuilt && tryRenaming(built, path)) return true;
  replaceAtomically(path, (temporary) => copyFileSync(built, temporary));
  return true;
}

/** A library's header goes beside it, and has its name. */
export function installHeader({ observations }: BuildContext, { cgo }: Package, library: string): void {
  const header = cgo?.publicHeader ?? null;
  if (header === null) return;
  const path = `${library.slice(0, library.length - extname(library).length)}.h`;
  if (!existsSync(path) || readFileSync(path, "utf8") !== header) writeAtomically(path, header);
  observations.lookAtOwn(path);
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

export const isElfFile = (path: string): boolean => startsWith(path, "\x7fELF");

function startsWith(path: string, expected: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const magic = Buffer.alloc(expected.length);
  const descriptor = openSync(path, "r");
  readSync(descriptor, magic);
  closeSync(descriptor);
  return magic.toString("latin1") === expected;
}

// Reads the comments that speak to the compiler: `//go:name text` and `//line file:line:column`.

import { posix } from "node:path";
import type { Directive } from "../ast.ts";
import type { Pos, SourceFile } from "../source.ts";

/** The character at `start` is at this file, line and column. */
export interface LineDirective {
  readonly start: Pos;
  readonly file: string;
  readonly line: number;
  /** 0 if columns are unknown from here on. */
  readonly column: number;
}

const largestLineOrColumn = 1 << 30;

/** `comment` is without its slashes. */
export function readDirective({ release }: SourceFile, pos: Pos, comment: string): Directive {
  const nameEnd = comment.search(/\s|$/);
  const written = comment.slice(0, nameEnd);
  // The two differ only in which packages gc's linker lets use the name.
  const name = written === "go:linknamestd" && release >= 27 ? "go:linkname" : written;
  return { pos, name, text: comment.slice(nameEnd).trim() };
}

/** From Go 1.27 a relative name starts from the folder of the file that has the directive. */
function resolveName({ name: own, release }: SourceFile, name: string): string {
  if (name === "" || release < 27) return name;
  return posix.isAbsolute(name) ? posix.normalize(name) : posix.join(posix.dirname(own), name);
}

/**
 * Reads what follows `line `. Gives null for an ordinary comment, and a message for a malformed directive.
 * The numbers are taken from the right, as a file's name may hold colons.
 */
export function readLineDirective(
  source: SourceFile,
  start: Pos,
  text: string,
  currentFile: string,
): LineDirective | string | null {
  const parts = text.split(":");
  if (parts.length < 2) return null;
  const isNumber = (part: string) => /^\d+$/.test(part);
  const hasColumn = parts.length > 2 && parts.slice(-2).every(isNumber);
  const numbers = parts.splice(hasColumn ? -2 : -1);
  const bad = numbers.findLastIndex((part) => !isNumber(part) || +part < 1 || +part > largestLineOrColumn);
  if (bad >= 0) return `invalid ${bad === 0 ? "line" : "column"} number: ${numbers[bad]}`;
  const file = resolveName(source, parts.join(":")) || (hasColumn ? currentFile : "??");
  return { start, file, line: +numbers[0], column: hasColumn ? +numbers[1] : 0 };
}

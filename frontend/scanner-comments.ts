// Reads the comments that speak to the compiler: `//go:name text` and `//line file:line:column`.

import type { Directive } from "./ast.ts";
import type { Pos } from "./source.ts";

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
export function readDirective(pos: Pos, comment: string): Directive {
  const nameEnd = comment.search(/\s|$/);
  return { pos, name: comment.slice(0, nameEnd), text: comment.slice(nameEnd).trim() };
}

/**
 * Reads what follows `line `. Gives null for an ordinary comment, and a message for a malformed directive.
 * The numbers are taken from the right, as a file's name may hold colons.
 */
export function readLineDirective(start: Pos, text: string, currentFile: string): LineDirective | string | null {
  const parts = text.split(":");
  if (parts.length < 2) return null;
  const isNumber = (part: string) => /^\d+$/.test(part);
  const hasColumn = parts.length > 2 && parts.slice(-2).every(isNumber);
  const numbers = parts.splice(hasColumn ? -2 : -1);
  const bad = numbers.findLastIndex((part) => !isNumber(part) || +part < 1 || +part > largestLineOrColumn);
  if (bad >= 0) return `invalid ${bad === 0 ? "line" : "column"} number: ${numbers[bad]}`;
  const file = parts.join(":") || (hasColumn ? currentFile : "??");
  return { start, file, line: +numbers[0], column: hasColumn ? +numbers[1] : 0 };
}

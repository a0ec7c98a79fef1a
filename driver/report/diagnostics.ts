// Prints mistakes in the source as go does: paths relative to the current folder, and ten of them unless asked for all.

import { readFileSync, statSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import type { Diagnostic } from "../../frontend/syntax/source.ts";
import type { Mistakes } from "../errors.ts";

const errorLimit = 10;
/** In bytes. */
const longestExcerpt = 240;

export function shortPath(path: string): string {
  if (!isAbsolute(path)) return path;
  const below = relative(process.cwd(), path);
  if (below.length >= path.length) return path;
  return below.includes("/") ? below : `./${below}`;
}

/** The source line with a caret, unless a `//line` directive names a file that is not there. */
function excerpt({ file, line, column }: Diagnostic): string {
  if (column === 0 || column > longestExcerpt || !statSync(file, { throwIfNoEntry: false })?.isFile()) return "";
  const bytes = Buffer.from(readFileSync(file, "latin1").split("\n")[line - 1] ?? "", "latin1");
  const shown = (end: number) => bytes.toString("utf8", 0, end).replace(/[^\t\P{C}]/gu, "");
  return `\n${shown(longestExcerpt)}\n${shown(column - 1).replace(/[^\t]/gu, " ")}^`;
}

export function describeMistakes(diagnostics: readonly Diagnostic[], all: boolean): Mistakes {
  const place = ({ file, line, column }: Diagnostic) => `${shortPath(file)}:${line}${column > 0 ? `:${column}` : ""}`;
  // A message may name a second place, such as an earlier declaration.
  const shorten = (message: string) => message.replace(/(?<=\s)\/\S+\.go(?=:\d)/g, shortPath);
  const shown = all ? diagnostics : diagnostics.slice(0, errorLimit);
  const lines = shown.map(
    (diagnostic) =>
      `${place(diagnostic)}: ${shorten(diagnostic.message)}${process.stderr.isTTY ? excerpt(diagnostic) : ""}`,
  );
  if (shown.length < diagnostics.length) lines.push(`${place(shown[errorLimit - 1])}: too many errors`);
  return { diagnostics, lines };
}

// Editing source text while remembering which line each part of the result came from.

import type { Pos, SourceFile } from "../../frontend/syntax/source.ts";
import type { RewrittenLine } from "./facts.ts";

/** Replaces the source from `start` up to `end`. */
export interface Splice {
  readonly start: Pos;
  readonly end: Pos;
  readonly text: string;
}

export const sourceText = (file: SourceFile, start: Pos, end: Pos): string =>
  file.buffer.toString("utf8", start - file.base, end - file.base);

/** The blanks at the start of the line that `pos` is on. */
export function indentAt(file: SourceFile, pos: Pos): string {
  const lineStart = file.base + file.buffer.lastIndexOf(0x0a, pos - file.base) + 1;
  return /^[ \t]*/.exec(sourceText(file, lineStart, pos))?.[0] ?? "";
}

/** The splices must not overlap. Of those at one place, the earlier in the list comes first. */
export function applySplices(file: SourceFile, start: Pos, end: Pos, splices: readonly Splice[], func: string) {
  const lines: RewrittenLine[] = [{ text: "", line: file.physicalLine(start), func }];
  const append = (text: string, pos: Pos, linesAdvance: number): void => {
    const first = file.physicalLine(pos);
    for (const [index, part] of text.split("\n").entries()) {
      const last = lines[lines.length - 1];
      if (index === 0) lines[lines.length - 1] = { ...last, text: last.text + part };
      else lines.push({ text: part, line: first + index * linesAdvance, func });
    }
  };
  let at = start;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    append(sourceText(file, at, splice.start), at, 1);
    append(splice.text, splice.start, 0);
    at = splice.end;
  }
  append(sourceText(file, at, end), at, 1);
  return lines;
}

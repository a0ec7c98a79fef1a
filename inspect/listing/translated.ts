// The listing of a function that was written in Go's assembly, as the system assembler gets it.

import { type AssembledFunc, operandSeparator } from "../../assembler/body.ts";
import { labelPrefixOf } from "../../backend/emit/function-text.ts";
import { LineKind, textOf } from "../../backend/emit/lines.ts";
import { withShortLabels } from "./instruction.ts";

export interface TranslatedListing {
  readonly name: string;
  readonly file: string;
  /** A label has no line. */
  readonly lines: readonly { readonly line: number | null; readonly text: string }[];
}

export function translatedListing({ name, pos, lines, rows }: AssembledFunc): TranslatedListing {
  const forTables = new Set(rows.map(({ label }) => label));
  const listed = withShortLabels(
    lines.filter((line, at) => at > 0 && !forTables.has(line.name)),
    labelPrefixOf(name),
  ).map((line) =>
    line.kind === LineKind.Label
      ? { line: null, text: `${line.name}:` }
      : { line: line.pos.line, text: textOf(line, operandSeparator) },
  );
  return { name, file: pos.file, lines: listed };
}

export const printTranslated = (
  { name, file, lines }: TranslatedListing,
  shorten: (path: string) => string,
): string[] => [
  `${name}  translated from ${shorten(file)}`,
  ...lines.map(({ line, text }) => (line === null ? text : `${`${line}`.padStart(6)}  ${text}`)),
];

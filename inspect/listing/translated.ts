// The listing of a function that was written in Go's assembly, as the system assembler gets it.

import type { AssembledFunc } from "../../assembler/body.ts";

export interface TranslatedListing {
  readonly name: string;
  readonly file: string;
  /** A label has no line. */
  readonly lines: readonly { readonly line: number | null; readonly text: string }[];
}

export function translatedListing({ name, pos, assembly }: AssembledFunc): TranslatedListing {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: it marks the function's own labels.
  const text = assembly.replace(/\.L\x01_?/g, ".L");
  const body = text.slice(text.indexOf(".L0:\n") + 5, text.indexOf("\n.Le:")).split("\n");
  let line = pos.line;
  const lines = body.flatMap((each): TranslatedListing["lines"] => {
    if (each.startsWith("\t.loc ")) line = Number(each.slice(each.lastIndexOf(" ")));
    if (/^(\t\.loc |\.Lp\d)/.test(each)) return [];
    return [{ line: each[0] === "\t" ? line : null, text: each.trim() }];
  });
  return { name, file: pos.file, lines };
}

export const printTranslated = (
  { name, file, lines }: TranslatedListing,
  shorten: (path: string) => string,
): string[] => [
  `${name}  translated from ${shorten(file)}`,
  ...lines.map(({ line, text }) => (line === null ? text : `${`${line}`.padStart(6)}  ${text}`)),
];

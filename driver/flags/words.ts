// Splits GOFLAGS, CC and the value of -gcflags as go does: at spaces, except in a word that is wholly in quotes.

import { UsageError } from "../errors.ts";

export function splitWords(text: string, where: string): string[] {
  return [...text.matchAll(/'([^']*)'|"([^"]*)"|\S+/g)].map(([word, single, double]) => {
    const quoted = single ?? double;
    if (quoted === undefined && /^['"]/.test(word))
      throw new UsageError(`${where}: a quotation is not closed: ${word}`);
    return quoted ?? word;
  });
}

export interface FlagWord {
  readonly name: string;
  readonly value: string | undefined;
}

/** Reads `-name` or `-name=value`, with one dash or two. */
export function parseFlagWord(word: string): FlagWord | null {
  const match = /^--?([^-=][^=]*)(?:=(.*))?$/s.exec(word);
  return match && { name: match[1], value: match[2] };
}

/** The value of a flag that is on or off. */
export function switchValue({ name, value }: FlagWord): boolean {
  if (value === undefined || /^(1|t|T|true|TRUE|True)$/.test(value)) return true;
  if (/^(0|f|F|false|FALSE|False)$/.test(value)) return false;
  throw new UsageError(`invalid value "${value}" for -${name}: use true or false`);
}

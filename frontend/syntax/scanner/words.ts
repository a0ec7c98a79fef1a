// Finds the lexeme of an ASCII name or keyword straight from its bytes. A word that was seen lately makes no new
// string, and its string keeps its hash for the checker's maps. The cache changes no result.

import { keywords, Lexeme, Token } from "./tokens.ts";

const cacheSize = 1 << 14;
const cache: Lexeme[] = new Array<Lexeme>(cacheSize).fill(keywords[0]);
const keywordsByText = new Map(keywords.map((keyword) => [keyword.text, keyword]));

export function spells(bytes: Uint8Array, start: number, text: string): boolean {
  if (start + text.length > bytes.length) return false;
  for (let i = 0; i < text.length; i++) if (bytes[start + i] !== text.charCodeAt(i)) return false;
  return true;
}

export function nameLexeme(text: string): Lexeme {
  return new Lexeme(Token.Name, text, true);
}

/** `hash` may be any function of the word's bytes. */
export function asciiWord(bytes: Buffer, start: number, end: number, hash: number): Lexeme {
  const slot = hash & (cacheSize - 1);
  const cached = cache[slot];
  if (cached.text.length === end - start && spells(bytes, start, cached.text)) return cached;
  const text = bytes.toString("latin1", start, end);
  cache[slot] = keywordsByText.get(text) ?? nameLexeme(text);
  return cache[slot];
}

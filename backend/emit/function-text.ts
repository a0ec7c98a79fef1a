// A function as assembly. A file of assembly numbers the source files that it names, and which functions it holds is known
// only at link time. So the text has gaps, and the file puts a number in each as it copies the text.

import { hashName, hashWords } from "../../middle/metadata/name-hash.ts";
import { asmSymbol } from "./spelling.ts";

export interface FunctionText {
  /** UTF-8. */
  readonly bytes: Uint8Array;
  readonly sources: readonly string[];
  /** Two numbers for each gap: its offset in `bytes`, and an index of `sources`. */
  readonly gaps: readonly number[];
}

const hash = new Int32Array(hashWords);
const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/** What a function's local labels start with. It is 59 bits of the hash of its symbol, so it is unique in any file. */
export function labelPrefixOf(symbol: string): string {
  hashName(symbol, hash, 0);
  let prefix = ".L";
  for (let word = 0; word < 2; word++) {
    let rest = hash[word] >>> 2;
    for (let count = 0; count < 5; count++, rest = (rest / digits.length) | 0) prefix += digits[rest % digits.length];
  }
  return prefix;
}

export class FunctionWriter {
  private readonly sources: string[] = [];
  private readonly gaps: number[] = [];
  private text: string;

  constructor(
    private readonly symbol: string,
    private readonly prefix: string,
    /** The directives that align it. */
    heading: string,
    isHidden: boolean,
  ) {
    const name = asmSymbol(symbol);
    // In a shared section, the length that GNU as gives a jump can depend on the functions before it.
    this.text =
      `\t.section .text${prefix},"ax",%progbits\n${heading}\t.globl ${name}\n${isHidden ? `\t.hidden ${name}\n` : ""}` +
      `\t.type ${name},%function\n${name}:\n`;
  }

  add(text: string): void {
    this.text += text;
  }

  /** Says where the next instruction comes from. */
  locate(file: string, line: number, endsPrologue = false): void {
    const known = this.sources.lastIndexOf(file);
    this.gaps.push(this.text.length + "\t.loc ".length, known < 0 ? this.sources.push(file) - 1 : known);
    this.text += `\t.loc  ${line}${endsPrologue ? " prologue_end" : ""}\n`;
  }

  endCode(): void {
    const { prefix } = this;
    this.text += `${prefix}e:\n\t.size ${asmSymbol(this.symbol)},${prefix}e-${prefix}_0\n`;
  }

  finish(): FunctionText {
    const { text, sources, gaps } = this;
    const bytes = Buffer.from(text);
    // So far the offsets count characters.
    for (let at = 0, characters = 0, offset = 0; bytes.length !== text.length && at < gaps.length; at += 2) {
      offset += Buffer.byteLength(text.slice(characters, gaps[at]));
      [characters, gaps[at]] = [gaps[at], offset];
    }
    return { bytes, sources, gaps };
  }
}

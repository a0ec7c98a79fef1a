// Splits GScript source into tokens, all at once, since telling a declaration from a call takes unbounded lookahead.
// The text is read with one character for each byte, so an index is an offset and a string's value is its bytes.

import { checkEncoding, hasOnlyCarriageReturns, startsWithByteOrderMark } from "../syntax/scanner/encoding.ts";
import type { Pos, SourceFile } from "../syntax/source.ts";

export interface Token {
  /** A `symbol` is a keyword or punctuation. */
  readonly kind: "name" | "symbol" | "int" | "float" | "string" | "end";
  readonly pos: Pos;
  /** If it starts a line: just after the token before it. */
  readonly afterLastLine?: Pos;
  /** A number has lost its underscores and suffix. A string is decoded, with one character for each byte. */
  readonly text: string;
}

/** The first mistake in the syntax, which ends the reading of the file. */
export class SyntaxMistake extends Error {
  constructor(
    readonly pos: Pos,
    message: string,
  ) {
    super(message);
  }
}

const keywords = new Set(
  `any bool break byte class continue else false final float for func if int nil null return string true void
   extends implements super switch this throws`.split(/\s+/),
);
const blank = /[ \t\r\n\f]+|\/\/[^\n]*/y;
const word = /[A-Za-z_$\x80-\xff][\w$\x80-\xff]*/y;
const number = /(?:\d[\d_]*(?:\.[\d_]*)?|\.\d[\d_]*)(?:[eE][+-]?\d[\d_]*)?/y;
const punctuation = /\.\.\.|\+\+|--|&&|\|\||[-+*/<>=!]=|[-+*/%<>=!~(){}[\],;:.]/y;
const suffix = /[\w$\x80-\xff]+/y;
const plainText = /[^"\\\n]+/y;
const escapeSequence = /\\(?:[btnfr"'\\]|[0-3][0-7]{2}|[0-7]{1,2})|(?:\\u[\da-fA-F]{4}){1,2}/y;
const highSurrogate = /^\\ud[89ab]/i;
const controls: Readonly<Record<string, string>> = { b: "\b", t: "\t", n: "\n", f: "\f", r: "\r" };

/** The last token is the end of the file. Throws a `SyntaxMistake`. */
export function scan(file: SourceFile): Token[] {
  checkEncoding(file, (pos, message) => {
    throw new SyntaxMistake(pos, message);
  });
  // A comment would run to the end of the file.
  if (hasOnlyCarriageReturns(file))
    throw new SyntaxMistake(file.base, "the lines end in CR alone; save the file with LF or CRLF");
  const scanner = new Scanner(file);
  const tokens = [scanner.next()];
  while (tokens[tokens.length - 1].kind !== "end") tokens.push(scanner.next());
  return tokens;
}

class Scanner {
  private readonly text: string;
  private offset: number;

  constructor(private readonly file: SourceFile) {
    this.text = file.buffer.toString("latin1");
    this.offset = startsWithByteOrderMark(file.bytes, 0) ? 3 : 0;
  }

  private get pos(): Pos {
    return this.file.base + this.offset;
  }

  next(): Token {
    const [start, end] = [this.offset, this.pos];
    this.skipBlanks();
    const startsLine = this.text.slice(start, this.offset).includes("\n");
    return startsLine ? { ...this.token(), afterLastLine: end } : this.token();
  }

  private token(): Token {
    const { pos } = this;
    const first = this.text[this.offset];
    if (first === undefined) return { kind: "end", pos, text: "" };
    if (first === '"') return { kind: "string", pos, text: this.quoted() };
    if (first === "^") return { kind: "string", pos, text: this.enclosed("^", "^", "string").replaceAll("\r\n", "\n") };
    const name = this.take(word);
    if (keywords.has(name)) return { kind: "symbol", pos, text: name === "null" ? "nil" : name };
    if (name !== "") return { kind: "name", pos, text: Buffer.from(name, "latin1").toString() };
    const digits = this.take(number);
    if (digits !== "") return this.number(pos, digits.replaceAll("_", ""));
    const symbol = this.take(punctuation);
    if (symbol !== "") return { kind: "symbol", pos, text: symbol };
    throw new SyntaxMistake(pos, `invalid character ${JSON.stringify(first)}`);
  }

  /** Empty if the pattern does not match here. */
  private take(pattern: RegExp): string {
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.text)?.[0] ?? "";
    this.offset += found.length;
    return found;
  }

  private skipBlanks(): void {
    for (;;) {
      if (this.text.startsWith("/*", this.offset)) this.enclosed("/*", "*/", "comment");
      else if (this.take(blank) === "") return;
    }
  }

  private enclosed(open: string, close: string, what: string): string {
    const start = this.offset + open.length;
    const end = this.text.indexOf(close, start);
    if (end < 0) throw new SyntaxMistake(this.pos, `${what} not terminated`);
    this.offset = end + close.length;
    return this.text.slice(start, end);
  }

  private number(pos: Pos, text: string): Token {
    if (!/^[lLfFdD]?$/.test(this.take(suffix))) throw new SyntaxMistake(pos, "invalid number: numbers are decimal");
    if (/[.eE]/.test(text)) return { kind: "float", pos, text };
    if (/^0\d/.test(text)) throw new SyntaxMistake(pos, "invalid number: an integer has no leading zeros");
    return { kind: "int", pos, text };
  }

  private quoted(): string {
    const start = this.pos;
    this.offset++;
    let value = this.take(plainText);
    while (this.text[this.offset] === "\\") value += this.escape() + this.take(plainText);
    if (this.text[this.offset++] !== '"') throw new SyntaxMistake(start, "string not terminated");
    return value;
  }

  private escape(): string {
    let written = this.take(escapeSequence);
    if (written === "") throw new SyntaxMistake(this.pos, "unknown escape sequence");
    if (/\d/.test(written[1])) return String.fromCharCode(Number.parseInt(written.slice(1), 8));
    if (written[1] !== "u") return controls[written[1]] ?? written[1];
    // Two go together only as a surrogate pair.
    if (!highSurrogate.test(written)) {
      this.offset -= written.length - 6;
      written = written.slice(0, 6);
    }
    const units = written.split("\\u").slice(1);
    return Buffer.from(String.fromCharCode(...units.map((hex) => Number.parseInt(hex, 16)))).toString("latin1");
  }
}

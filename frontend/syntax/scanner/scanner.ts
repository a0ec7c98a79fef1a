// Turns bytes into tokens, one at a time, and inserts the semicolons that newlines stand for.
// Faults of encoding are left to `checkEncoding`; the scanner steps over such bytes in silence.

import type { BasicLit, Directive } from "../ast.ts";
import { classifyNumber, numberFault, quotedFault } from "../literals.ts";
import type { Pos, SourceFile } from "../source.ts";
import { type LineDirective, readDirective, readLineDirective } from "./comments.ts";
import { characterLength, startsWithByteOrderMark } from "./encoding.ts";
import {
  anyLiteral,
  endAsSemicolon,
  endOfFile,
  type Lexeme,
  marksByFirstByte,
  newlineAsSemicolon,
  Token,
} from "./tokens.ts";
import { asciiWord, nameLexeme, spells } from "./words.ts";

export type Report = (pos: Pos, message: string) => void;

const enum Char {
  Tab = 0x09,
  Newline = 0x0a,
  Return = 0x0d,
  Space = 0x20,
  DoubleQuote = 0x22,
  Quote = 0x27,
  Star = 0x2a,
  Plus = 0x2b,
  Minus = 0x2d,
  Dot = 0x2e,
  Slash = 0x2f,
  Zero = 0x30,
  Nine = 0x39,
  Backslash = 0x5c,
  Underscore = 0x5f,
  Backquote = 0x60,
  A = 0x61,
  B = 0x62,
  E = 0x65,
  F = 0x66,
  I = 0x69,
  O = 0x6f,
  P = 0x70,
  X = 0x78,
  FirstNonAscii = 0x80,
}

const isDigit = (byte: number) => byte >= Char.Zero && byte <= Char.Nine;
const isBlank = (byte: number) => byte === Char.Space || byte === Char.Tab || byte === Char.Return;
const lowerCase = (letter: number) => letter | 0x20;
const wordBytes = Uint8Array.from({ length: 256 }, (_, byte) => (/\w/.test(String.fromCharCode(byte)) ? 1 : 0));

export class Scanner {
  token = Token.End;
  lexeme: Lexeme = endOfFile;
  pos: Pos;
  /** Where the token before the current one ends. */
  previousEnd: Pos;
  /** The current Literal as written, and its kind, which is null if it was reported as malformed. */
  literalText = "";
  literalKind: BasicLit["literal"] | null = null;
  readonly directives: Directive[] = [];
  readonly lineDirectives: LineDirective[] = [];

  private readonly bytes: Buffer;
  private readonly base: Pos;
  private offset: number;

  /** The first call of `next` reads the token at `start`. */
  constructor(
    readonly file: SourceFile,
    start: Pos,
    readonly report: Report,
  ) {
    this.bytes = file.buffer;
    this.base = file.base;
    this.offset = start - file.base;
    this.pos = start;
    this.previousEnd = start;
  }

  next(): void {
    this.previousEnd = this.base + this.offset;
    const lexeme = this.scan(this.lexeme.endsStatement);
    this.lexeme = lexeme;
    this.token = lexeme.token;
  }

  private scan(endsStatement: boolean): Lexeme {
    const { bytes } = this;
    for (;;) {
      let start = this.offset;
      while (start < bytes.length && isBlank(bytes[start])) start++;
      this.offset = start;
      this.pos = this.base + start;
      if (start === bytes.length) return endsStatement ? endAsSemicolon : endOfFile;

      const byte = bytes[start];
      if (wordBytes[byte] === 1) return isDigit(byte) ? this.number(start) : this.word(start);
      switch (byte) {
        case Char.Newline:
          this.offset++;
          if (endsStatement) return newlineAsSemicolon;
          continue;
        case Char.DoubleQuote:
          return this.quoted(start, "string");
        case Char.Quote:
          return this.quoted(start, "rune");
        case Char.Backquote:
          return this.rawString(start);
        case Char.Dot:
          if (isDigit(this.byteAt(start + 1))) return this.number(start);
          break;
        case Char.Slash:
          if (this.byteAt(start + 1) === Char.Slash) {
            this.lineComment(start);
            if (endsStatement) return newlineAsSemicolon;
            continue;
          }
          if (this.byteAt(start + 1) === Char.Star) {
            this.generalComment(start);
            if (endsStatement && bytes.subarray(start, this.offset).includes(Char.Newline)) return newlineAsSemicolon;
            continue;
          }
          break;
      }
      const lexeme = byte < Char.FirstNonAscii ? this.mark(start) : this.unicodeName(start);
      if (lexeme !== null) return lexeme;
    }
  }

  /** 0 past the end. */
  private byteAt(offset: number): number {
    return offset < this.bytes.length ? this.bytes[offset] : 0;
  }

  /** An operator or punctuation; null after skipping a character that starts no token. */
  private mark(start: number): Lexeme | null {
    const byte = this.bytes[start];
    const candidates = marksByFirstByte[byte];
    for (let i = 0; i < candidates.length; i++) {
      const { text } = candidates[i];
      if (text.length === 1 || spells(this.bytes, start, text)) {
        this.offset = start + text.length;
        return candidates[i];
      }
    }
    if (byte !== 0) this.report(this.pos, `invalid character ${describeCharacter(String.fromCharCode(byte))}`);
    this.offset++;
    return null;
  }

  private word(start: number): Lexeme {
    const { bytes } = this;
    let end = start;
    let hash = 0;
    for (; end < bytes.length && wordBytes[bytes[end]] === 1; end++) hash = (Math.imul(hash, 31) + bytes[end]) | 0;
    if (this.byteAt(end) >= Char.FirstNonAscii) return this.restOfName(start, end);
    this.offset = end;
    return asciiWord(bytes, start, end, hash);
  }

  /** Null after skipping a byte order mark or a byte that is not UTF-8. */
  private unicodeName(start: number): Lexeme | null {
    if (startsWithByteOrderMark(this.bytes, start)) this.offset += 3;
    else if (characterLength(this.bytes, start) === 0) this.offset++;
    else return this.restOfName(start, start);
    return null;
  }

  /** Takes in every non-ASCII character, so that a wrong one costs a single error. */
  private restOfName(start: number, from: number): Lexeme {
    const { bytes } = this;
    let end = from;
    while (wordBytes[this.byteAt(end)] === 1 || this.byteAt(end) >= Char.FirstNonAscii) end++;
    this.offset = end;
    const text = bytes.toString("utf8", start, end);
    const wrong = /^\p{Nd}|[^\p{L}\p{Nd}_]/u.exec(text);
    if (wrong !== null) {
      const pos = this.pos + Buffer.byteLength(text.slice(0, wrong.index));
      const problem = /\p{Nd}/u.test(wrong[0]) ? "identifier cannot begin with digit" : "invalid character";
      this.report(pos, `${problem} ${describeCharacter(wrong[0])}`);
    }
    return nameLexeme(text);
  }

  /** Takes all that could belong to a number, and then judges it as a whole. */
  private number(start: number): Lexeme {
    const prefix = this.bytes[start] === Char.Zero ? lowerCase(this.byteAt(start + 1)) : 0;
    const hex = prefix === Char.X;
    let end = this.skipDigits(hex || prefix === Char.B || prefix === Char.O ? start + 2 : start, hex);
    if (this.byteAt(end) === Char.Dot) end = this.skipDigits(end + 1, hex);
    const marker = lowerCase(this.byteAt(end));
    if (marker === Char.E || marker === Char.P) {
      const sign = this.byteAt(end + 1);
      end = this.skipDigits(sign === Char.Plus || sign === Char.Minus ? end + 2 : end + 1, false);
    }
    if (this.byteAt(end) === Char.I) end++;
    const kind = classifyNumber(this.takeLiteral(start, end));
    return kind === null ? this.malformed(numberFault(this.literalText)) : this.literal(kind);
  }

  private skipDigits(from: number, hex: boolean): number {
    for (let end = from; ; end++) {
      const byte = this.byteAt(end);
      const isHexLetter = hex && lowerCase(byte) >= Char.A && lowerCase(byte) <= Char.F;
      if (!isDigit(byte) && byte !== Char.Underscore && !isHexLetter) return end;
    }
  }

  private quoted(start: number, kind: "string" | "rune"): Lexeme {
    const { bytes } = this;
    const quote = bytes[start];
    let escaped = false;
    let end = start + 1;
    for (; end < bytes.length && bytes[end] !== Char.Newline; end++) {
      if (bytes[end] === quote && !escaped) {
        const fault = quotedFault(this.takeLiteral(start, end + 1));
        return fault === null ? this.literal(kind) : this.malformed(fault);
      }
      escaped = !escaped && bytes[end] === Char.Backslash;
    }
    this.takeLiteral(start, end);
    return this.malformed(end < bytes.length ? `newline in ${kind} literal` : `${kind} literal not terminated`);
  }

  private rawString(start: number): Lexeme {
    const close = this.bytes.indexOf(Char.Backquote, start + 1);
    this.takeLiteral(start, close < 0 ? this.bytes.length : close + 1);
    return close < 0 ? this.malformed("string literal not terminated") : this.literal("string");
  }

  private takeLiteral(start: number, end: number): string {
    this.offset = end;
    this.literalText = this.bytes.toString("utf8", start, end);
    return this.literalText;
  }

  private literal(kind: BasicLit["literal"]): Lexeme {
    this.literalKind = kind;
    return anyLiteral;
  }

  private malformed(message: string): Lexeme {
    this.report(this.pos, message);
    this.literalKind = null;
    return anyLiteral;
  }

  /** Stops before the newline. */
  private lineComment(start: number): void {
    const { bytes } = this;
    const body = start + 2;
    let end = body;
    while (end < bytes.length && bytes[end] !== Char.Newline) end++;
    this.offset = end;
    if (this.byteAt(body) === Char.Space) return;
    // That one is for the inspection tools, and may follow code.
    if (spells(bytes, body, "go:") || (spells(bytes, body, "funcval:") && !spells(bytes, body, "funcval:allow"))) {
      if (!this.onlyBlanksBefore(start)) this.report(this.pos, "misplaced compiler directive");
      else this.directives.push(readDirective(this.file, this.pos, bytes.toString("utf8", body, end)));
    } else if (spells(bytes, body, "line ") && this.startsLine(start)) {
      this.lineDirective(bytes.toString("utf8", body, end).replace(/\r$/, ""), end + 1);
    }
  }

  private generalComment(start: number): void {
    const { bytes } = this;
    const body = start + 2;
    const close = bytes.indexOf("*/", body);
    this.offset = close < 0 ? bytes.length : close + 2;
    if (close < 0) this.report(this.pos, "comment not terminated");
    else if (spells(bytes, body, "line ")) this.lineDirective(bytes.toString("utf8", body, close), this.offset);
  }

  private lineDirective(comment: string, appliesFrom: number): void {
    const currentFile = this.lineDirectives.at(-1)?.file ?? this.file.name;
    const directive = readLineDirective(this.file, this.base + appliesFrom, comment.slice("line ".length), currentFile);
    if (typeof directive === "string") this.report(this.pos, directive);
    else if (directive !== null) this.lineDirectives.push(directive);
  }

  private startsLine(offset: number): boolean {
    if (offset === 0 || this.bytes[offset - 1] === Char.Newline) return true;
    return offset === 3 && startsWithByteOrderMark(this.bytes, 0);
  }

  private onlyBlanksBefore(offset: number): boolean {
    let first = offset;
    while (first > 0 && isBlank(this.bytes[first - 1])) first--;
    return this.startsLine(first);
  }
}

function describeCharacter(character: string): string {
  const code = `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
  return /[\p{C}\p{Z}]/u.test(character) ? code : `${code} '${character}'`;
}

export function scanLineDirectives(file: SourceFile): LineDirective[] {
  const scanner = new Scanner(file, file.base, () => {});
  do scanner.next();
  while (scanner.token !== Token.End);
  return scanner.lineDirectives;
}

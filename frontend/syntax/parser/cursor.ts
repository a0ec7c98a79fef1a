// The parser's place in the tokens: expecting, reporting, recovering and counting depth.
// The grammar itself is in plain functions that take a cursor.

import type { Directive, Ident } from "../ast.ts";
import { Scanner } from "../scanner/scanner.ts";
import { spelling, Token } from "../scanner/tokens.ts";
import type { Pos } from "../source.ts";
import * as node from "./nodes.ts";

/** The deepest tree that later stages must be able to recurse over. Chains of operators and `else if` are flat. */
export const maxNesting = 1000;

/** Abandons the file, after the error is reported. */
export class NestingTooDeep extends Error {}

/** Recovery inside a function never skips one of these. */
const statementKeywords: ReadonlySet<Token> = new Set([
  Token.Break,
  Token.Const,
  Token.Continue,
  Token.Defer,
  Token.Fallthrough,
  Token.For,
  Token.Go,
  Token.Goto,
  Token.If,
  Token.Return,
  Token.Select,
  Token.Switch,
  Token.Type,
  Token.Var,
]);

const noDirectives: readonly Directive[] = [];

export class Cursor extends Scanner {
  /** Directly in the header of an `if`, `for` or `switch`, where `T {` opens the body and not a literal. */
  inHeader = false;
  inFunction = false;
  depth = 0;
  /** Whether an error was reported, by the scanner or the parser. */
  failed = false;
  /** Whether one of them was a syntax error. */
  broken = false;
  private directivesTaken = 0;

  /** A method, because TypeScript would go on narrowing `token` across calls that change it. */
  at(token: Token): boolean {
    return this.token === token;
  }

  atOperator(op: string): boolean {
    return this.token === Token.Operator && this.lexeme.op === op;
  }

  accept(token: Token): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  /** Consumes one token, even a wrong one. */
  expect(token: Token): void {
    if (this.token !== token) this.expected(spelling(token));
    this.next();
  }

  name(): Ident {
    const { pos } = this;
    const found = this.token === Token.Name;
    const text = found ? this.lexeme.text : "_";
    if (!found) this.expected("name");
    this.next();
    return node.ident(pos, text);
  }

  syntaxError(pos: Pos, message: string): void {
    // After an error, running into the end of the file says nothing new.
    if (this.token !== Token.End || !this.failed) this.report(pos, `syntax error: ${message}`);
  }

  expected(what: string): void {
    this.syntaxError(this.pos, `unexpected ${this.describeToken()}, expected ${what}`);
  }

  /** `where` continues the sentence, as in "at end of statement". */
  unexpected(where: string): void {
    this.syntaxError(this.pos, `unexpected ${this.describeToken()} ${where}`);
  }

  private describeToken(): string {
    const { token, lexeme } = this;
    if (token === Token.Name) return `name ${lexeme.text}`;
    if (token === Token.Literal) return `literal ${this.literalText.replace(/(?<=^.{40}).+|\n.*/s, "...")}`;
    if (token === Token.Comma) return "comma";
    if (lexeme.text === ";") return "semicolon";
    return token >= Token.Break ? `keyword ${lexeme.text}` : lexeme.text;
  }

  /** Recovers from an error by skipping to a token that may follow the broken construct. */
  skipTo(...stops: Token[]): void {
    while (this.token !== Token.End && !stops.includes(this.token)) {
      if (this.inFunction && statementKeywords.has(this.token)) return;
      this.next();
    }
  }

  /** Whether a bracketed list has another item. */
  before(close: Token): boolean {
    return this.token !== close && this.token !== Token.End;
  }

  /** Reads what follows an item of a list. Returns false after an error from which the list cannot be closed. */
  separator(separator: Token, close: Token, list: string): boolean {
    if (this.accept(separator) || this.token === close) return true;
    const wanted = separator === Token.Comma ? "comma" : "semicolon or newline";
    this.unexpected(`in ${list}; possibly missing ${wanted} or ${spelling(close)}`);
    this.skipTo(Token.CloseParen, Token.CloseBracket, Token.CloseBrace);
    return this.token === close;
  }

  /** Reads items, with an optional last separator, and then `close`, whose position it returns. */
  list(separator: Token, close: Token, list: string, item: () => void): Pos {
    while (this.before(close)) {
      item();
      if (!this.separator(separator, close, list)) return this.pos;
    }
    const { pos } = this;
    this.expect(close);
    return pos;
  }

  /** Goes one level deeper, and returns the depth for the caller to restore. */
  descend(): number {
    if (this.depth === maxNesting) {
      this.report(this.pos, `nested too deeply: the limit is ${maxNesting} levels`);
      throw new NestingTooDeep();
    }
    return this.depth++;
  }

  /** Notes that a bracket was opened, and returns the `inHeader` for the caller to restore. */
  leaveHeader(): boolean {
    const { inHeader } = this;
    this.inHeader = false;
    return inHeader;
  }

  /** The directives between the previous token and the current one. */
  takeDirectives(): readonly Directive[] {
    if (this.directivesTaken === this.directives.length) return noDirectives;
    const fresh = this.directives.slice(this.directivesTaken);
    this.directivesTaken = this.directives.length;
    return fresh.filter((directive) => directive.pos >= this.previousEnd);
  }
}

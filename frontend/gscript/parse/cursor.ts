// The parser's place in the tokens: looking ahead, expecting and counting depth.

import { maxNesting } from "../../syntax/parser/cursor.ts";
import type { Pos } from "../../syntax/source.ts";
import { SyntaxMistake, type Token } from "../scanner.ts";
import { findHabit } from "./habits.ts";

export class Cursor {
  /** Whether the function being read has had a `return` with a value. */
  returnsValue = false;
  depth = 0;
  private index = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  get pos(): Pos {
    return this.peek().pos;
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)];
  }

  next(): Token {
    const token = this.peek();
    this.index++;
    return token;
  }

  /** The keyword or punctuation there, or the empty string. */
  symbol(ahead = 0): string {
    const { kind, text } = this.peek(ahead);
    return kind === "symbol" ? text : "";
  }

  accept(symbol: string): boolean {
    if (this.symbol() !== symbol) return false;
    this.index++;
    return true;
  }

  expect(symbol: string): Pos {
    const { afterLastLine } = this.peek();
    if (this.symbol() !== symbol && symbol === ";" && afterLastLine !== undefined)
      this.fail(afterLastLine, "missing ; at the end of the line");
    if (this.symbol() !== symbol) this.unexpected(symbol);
    return this.next().pos;
  }

  name(): Token {
    if (this.peek().kind !== "name") this.unexpected("name");
    return this.next();
  }

  /** Items with commas between them, after the opening bracket and up to and with the closing one. */
  list<T>(close: string, item: (p: Cursor) => T): T[] {
    const items: T[] = [];
    if (this.accept(close)) return items;
    do items.push(item(this));
    while (this.accept(",") && !(close === "}" && this.symbol() === close));
    if (!this.accept(close)) this.unexpected(`comma or ${close}`);
    return items;
  }

  unexpected(wanted: string): never {
    const { kind, text } = this.peek();
    const found = { end: "end of file", string: "string", name: `name ${text}`, int: text, float: text, symbol: text };
    return this.fail(this.pos, `unexpected ${found[kind]}, expected ${wanted}`);
  }

  fail(pos: Pos, message: string): never {
    const habit = findHabit(this.tokens, Math.min(this.index, this.tokens.length - 1));
    throw new SyntaxMistake(habit?.pos ?? pos, `syntax error: ${habit?.advice ?? message}`);
  }

  descend(): void {
    if (this.depth++ < maxNesting) return;
    throw new SyntaxMistake(this.pos, `nested too deeply: the limit is ${maxNesting} levels`);
  }

  /** Parses one level deeper, and undoes any `descend` of the parse. */
  nested<T>(parse: (p: Cursor) => T): T {
    const { depth } = this;
    this.descend();
    const result = parse(this);
    this.depth = depth;
    return result;
  }
}

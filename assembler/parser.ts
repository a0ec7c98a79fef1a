// Reads operands and constant expressions from the words of one statement. Integers have 64 bits and wrap.

import { utf8 } from "../middle/metadata/names.ts";
import { type Memory, type Operand, type Register, register, type SymbolName } from "./operands.ts";
import type { Line } from "./preprocessor.ts";
import { fail, isName } from "./tokens.ts";

/** Gives a register's usual name, or null if the word names none. */
export type RegisterNames = (word: string) => string | null;

const pseudoRegisters = new Set(["SB", "FP", "SP", "PC"]);
const shifts = new Set(["<<", ">>", "->", "@>"]);
const deepestExpression = 1000;

const wrap = (value: bigint): bigint => BigInt.asIntN(64, value);
const unsigned = (value: bigint): bigint => BigInt.asUintN(64, value);
const isFloat = (word: string): boolean => /^(\d[\d_]*[.eE]|\.\d)/.test(word);

type Operators = Readonly<Record<string, (a: bigint, b: bigint) => bigint>>;
const sums: Operators = { "+": (a, b) => a + b, "-": (a, b) => a - b, "|": (a, b) => a | b, "^": (a, b) => a ^ b };
const products: Operators = {
  "*": (a, b) => a * b,
  "/": (a, b) => unsigned(a) / unsigned(b),
  "%": (a, b) => unsigned(a) % unsigned(b),
  "&": (a, b) => a & b,
  "<<": (a, b) => (unsigned(b) < 64n ? a << b : 0n),
  ">>": (a, b) => (unsigned(b) < 64n ? unsigned(a) >> b : 0n),
};

const simpleEscapes: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** One character for each byte. */
function unquote(word: string): string {
  const text = utf8(word.slice(1, -1));
  if (word[0] === "`") return text;
  return text.replace(/\\(x[\da-fA-F]{2}|[0-7]{3}|u[\da-fA-F]{4}|U00[\da-fA-F]{6}|.)/g, (_, code: string) => {
    if (code.length === 1) return simpleEscapes[code] ?? code;
    if (/^\d/.test(code)) return String.fromCharCode(Number.parseInt(code, 8));
    const value = Number.parseInt(code.slice(1), 16);
    return code[0] === "x" ? String.fromCharCode(value) : utf8(String.fromCodePoint(Math.min(value, 0x10ffff)));
  });
}

export class Parser {
  private at = 0;
  private depth = 0;

  constructor(
    readonly place: Line,
    private readonly registerNamed: RegisterNames,
  ) {}

  peek(ahead = 0): string {
    return this.place.words[this.at + ahead] ?? "";
  }

  accept(word: string): boolean {
    const isThere = this.peek() === word;
    if (isThere) this.at++;
    return isThere;
  }

  expect(word: string): void {
    if (!this.accept(word)) this.unexpected(word || "the end of the statement");
  }

  name(): string {
    return isName(this.peek()) ? this.place.words[this.at++] : this.unexpected("a name");
  }

  operands(): Operand[] {
    const operands: Operand[] = [];
    while (this.peek() !== "") {
      const operand = this.operand();
      // In `SHLQ $4, DX:AX`, the second register comes first.
      if (this.accept(":")) operands.push(this.operand());
      operands.push(operand);
      if (!this.accept(",")) this.expect("");
    }
    return operands;
  }

  operand(): Operand {
    const isIndirect = this.accept("*");
    const isValue = this.accept("$");
    if (this.accept("[")) return this.list("]");
    if (this.peek() === "(" && this.isRegisterAt(1) && this.peek(2) === "," && this.accept("(")) return this.list(")");
    if (!isValue && this.isRegisterAt(0)) return this.register();
    if (isValue && /^["`]./s.test(this.peek())) return { kind: "string", value: unquote(this.place.words[this.at++]) };
    if (isValue && this.startsFloat()) return { kind: "float", value: this.float() };
    const symbol = isName(this.peek()) ? this.symbol() : null;
    if (symbol?.selector === null && !isValue && /^,?$/.test(this.peek())) return { kind: "name", name: symbol.name };
    if (symbol !== null && /^,?$/.test(this.peek())) fail(this.place, `undefined: ${symbol.name}`);
    const offset = this.peek() === "(" && this.isBaseAt(1) ? 0n : this.expression();
    if (isValue && symbol === null && this.peek() !== "(") return { kind: "integer", value: offset };
    const memory = { kind: isValue ? "address" : "memory", symbol, offset, isIndirect, ...this.registers() } as const;
    if (symbol !== null && !pseudoRegisters.has(memory.base ?? "")) fail(this.place, `undefined: ${symbol.name}`);
    if (symbol === null && memory.base === "FP") fail(this.place, "an argument needs its name, as in x+0(FP)");
    return memory;
  }

  expression(): bigint {
    return this.chain(sums, () => this.chain(products, () => this.factor()));
  }

  factor(): bigint {
    if (++this.depth > deepestExpression) fail(this.place, `an expression is nested over ${deepestExpression} deep`);
    const value = this.unary();
    this.depth--;
    return wrap(value);
  }

  private unary(): bigint {
    if (this.accept("+")) return this.factor();
    if (this.accept("-")) return -this.factor();
    if (this.accept("~")) return ~this.factor();
    if (this.accept("(")) {
      const value = this.expression();
      this.expect(")");
      return value;
    }
    const word = this.peek();
    const digits = word.replaceAll("_", "").replace(/^0(?=\d)/, "0o");
    if (isName(word)) fail(this.place, `undefined: ${word}`);
    if (!/^('.+'|\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i.test(word[0] === "'" ? word : digits))
      this.unexpected("an integer");
    this.at++;
    if (word[0] === "'") {
      const bytes = unquote(word);
      return BigInt((bytes.length === 1 ? bytes : Buffer.from(bytes, "latin1").toString()).codePointAt(0) ?? 0);
    }
    return BigInt(digits) >> 64n === 0n ? BigInt(digits) : fail(this.place, `${word} does not fit in 64 bits`);
  }

  private chain(operators: Operators, part: () => bigint): bigint {
    let value = part();
    for (let word = this.peek(); Object.hasOwn(operators, word); word = this.peek()) {
      this.at++;
      const other = part();
      if (other === 0n && (word === "/" || word === "%")) fail(this.place, "division by zero");
      value = wrap(operators[word](value, other));
    }
    return value;
  }

  private startsFloat(): boolean {
    let ahead = 0;
    while (/^[-+(]$/.test(this.peek(ahead))) ahead++;
    return ahead < deepestExpression && isFloat(this.peek(ahead));
  }

  private float(): number {
    if (this.accept("+")) return this.float();
    if (this.accept("-")) return -this.float();
    if (!this.accept("(")) return Number(this.place.words[this.at++].replaceAll("_", ""));
    const value = this.float();
    this.expect(")");
    return value;
  }

  private symbol(): SymbolName {
    const name = this.name().replaceAll("·", ".").replaceAll("∕", "/");
    if (!this.accept("<")) return { name, selector: null };
    const selector = this.peek() === ">" ? "" : this.name();
    this.expect(">");
    return { name, selector };
  }

  /** Also one that is written as `R(10)`. */
  private isRegisterAt(ahead: number): boolean {
    const word = this.peek(ahead);
    const isNumbered = /^[RFV]$/.test(word) && this.peek(ahead + 1) === "(";
    return this.registerNamed(isNumbered ? word + this.peek(ahead + 2) : word) !== null;
  }

  private isBaseAt(ahead: number): boolean {
    return this.isRegisterAt(ahead) || pseudoRegisters.has(this.peek(ahead));
  }

  private register(): Register {
    const word = this.name();
    const name =
      this.registerNamed(/^[RFV]$/.test(word) ? word + this.factor() : word) ??
      fail(this.place, `${word} is not a register`);
    const form = this.accept(".") ? this.name() : "";
    const lane = this.accept("[") ? Number(this.expression()) : null;
    if (lane !== null) this.expect("]");
    const operator = shifts.has(this.peek()) ? this.place.words[this.at++] : null;
    const shift = operator === null ? null : { operator, amount: Number(this.expression()) };
    return { ...register(name), form, lane, shift };
  }

  private registers(): Pick<Memory, "base" | "index" | "scale"> {
    let base: string | null = null;
    let index: Register | null = null;
    let scale = 1;
    while (index === null && this.accept("(")) {
      const found: Register = pseudoRegisters.has(this.peek()) ? register(this.name()) : this.register();
      const isScaled = this.accept("*");
      if (isScaled) scale = Number(this.factor());
      if (base === null && !isScaled) base = found.name;
      else index = found;
      this.expect(")");
    }
    return { base, index, scale };
  }

  private list(end: string): Operand {
    const registers = [this.register()];
    while (this.accept(",") || this.accept("-")) registers.push(this.register());
    this.expect(end);
    return { kind: "list", registers };
  }

  private unexpected(wanted: string): never {
    return fail(this.place, `expected ${wanted}, found ${this.peek() || "the end of the statement"}`);
  }
}

// The tokens of Go, and the tables of their spellings.

import type { BinaryOp } from "../ast.ts";

export const enum Token {
  End,
  Name,
  Literal,
  /** A binary operator, `*` among them. */
  Operator,
  /** `+=` and its like. */
  Update,
  /** `++` or `--`. */
  Step,
  Not,
  Tilde,
  Arrow,
  Assign,
  Define,
  OpenParen,
  OpenBracket,
  OpenBrace,
  CloseParen,
  CloseBracket,
  CloseBrace,
  Comma,
  Semicolon,
  Colon,
  Dot,
  Ellipsis,
  Break,
  Case,
  Chan,
  Const,
  Continue,
  Default,
  Defer,
  Else,
  Fallthrough,
  For,
  Func,
  Go,
  Goto,
  If,
  Import,
  Interface,
  Map,
  Package,
  Range,
  Return,
  Select,
  Struct,
  Switch,
  Type,
  Var,
}

/** A word or a mark, with all that the parser asks about it. */
export class Lexeme {
  constructor(
    readonly token: Token,
    readonly text: string,
    /** A newline after it stands for a semicolon. */
    readonly endsStatement = false,
    /** The operation of an Operator, Update or Step. */
    readonly op: BinaryOp = "+",
    /** From 1 to 5 for an Operator, else 0. */
    readonly precedence = 0,
  ) {}
}

export const keywords: readonly Lexeme[] = [
  new Lexeme(Token.Break, "break", true),
  new Lexeme(Token.Case, "case"),
  new Lexeme(Token.Chan, "chan"),
  new Lexeme(Token.Const, "const"),
  new Lexeme(Token.Continue, "continue", true),
  new Lexeme(Token.Default, "default"),
  new Lexeme(Token.Defer, "defer"),
  new Lexeme(Token.Else, "else"),
  new Lexeme(Token.Fallthrough, "fallthrough", true),
  new Lexeme(Token.For, "for"),
  new Lexeme(Token.Func, "func"),
  new Lexeme(Token.Go, "go"),
  new Lexeme(Token.Goto, "goto"),
  new Lexeme(Token.If, "if"),
  new Lexeme(Token.Import, "import"),
  new Lexeme(Token.Interface, "interface"),
  new Lexeme(Token.Map, "map"),
  new Lexeme(Token.Package, "package"),
  new Lexeme(Token.Range, "range"),
  new Lexeme(Token.Return, "return", true),
  new Lexeme(Token.Select, "select"),
  new Lexeme(Token.Struct, "struct"),
  new Lexeme(Token.Switch, "switch"),
  new Lexeme(Token.Type, "type"),
  new Lexeme(Token.Var, "var"),
];

/** From the loosest binding to the tightest. */
const operatorLevels: readonly (readonly BinaryOp[])[] = [
  ["||"],
  ["&&"],
  ["==", "!=", "<", "<=", ">", ">="],
  ["+", "-", "|", "^"],
  ["*", "/", "%", "<<", ">>", "&", "&^"],
];
const arithmeticOps = operatorLevels.slice(3).flat();

const marks: readonly Lexeme[] = [
  ...operatorLevels.flatMap((ops, level) => ops.map((op) => new Lexeme(Token.Operator, op, false, op, level + 1))),
  ...arithmeticOps.map((op) => new Lexeme(Token.Update, `${op}=`, false, op)),
  new Lexeme(Token.Step, "++", true, "+"),
  new Lexeme(Token.Step, "--", true, "-"),
  new Lexeme(Token.Not, "!"),
  new Lexeme(Token.Tilde, "~"),
  new Lexeme(Token.Arrow, "<-"),
  new Lexeme(Token.Assign, "="),
  new Lexeme(Token.Define, ":="),
  new Lexeme(Token.OpenParen, "("),
  new Lexeme(Token.OpenBracket, "["),
  new Lexeme(Token.OpenBrace, "{"),
  new Lexeme(Token.CloseParen, ")", true),
  new Lexeme(Token.CloseBracket, "]", true),
  new Lexeme(Token.CloseBrace, "}", true),
  new Lexeme(Token.Comma, ","),
  new Lexeme(Token.Semicolon, ";"),
  new Lexeme(Token.Colon, ":"),
  new Lexeme(Token.Dot, "."),
  new Lexeme(Token.Ellipsis, "..."),
];

/** For each ASCII character, the marks that start with it, longest first. */
export const marksByFirstByte: readonly (readonly Lexeme[])[] = Array.from({ length: 128 }, (_, byte) =>
  marks.filter((mark) => mark.text.charCodeAt(0) === byte).sort((a, b) => b.text.length - a.text.length),
);

export const anyLiteral = new Lexeme(Token.Literal, "literal", true);
export const endOfFile = new Lexeme(Token.End, "EOF");
export const newlineAsSemicolon = new Lexeme(Token.Semicolon, "newline");
export const endAsSemicolon = new Lexeme(Token.Semicolon, "EOF");

export function spelling(token: Token): string {
  return [...marks, ...keywords].find((lexeme) => lexeme.token === token)?.text ?? "name";
}

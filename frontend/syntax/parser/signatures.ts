// Signatures and lists of parameters. In `(a, b)` the words are types, but in `(a, b T)` they are names, so a list
// is first read as loose entries and then resolved as a whole.

import { type Expr, type Field, type FuncTypeExpr, type Ident, startOf } from "../ast.ts";
import { spelling, Token } from "../scanner/tokens.ts";
import type { Pos } from "../source.ts";
import type { Cursor } from "./cursor.ts";
import * as node from "./nodes.ts";
import {
  parseNameWithBracket,
  parseTerm,
  parseTypeIfAny,
  parseTypeName,
  parseTypeOr,
  parseUnionAfter,
} from "./types.ts";

/** What stands between two commas. A lone word is held as a type. */
export interface Entry {
  readonly name: Ident | null;
  readonly type: Expr;
  /** The position of the `...` before the type, or 0. */
  readonly dots: Pos;
}

// Signature = Parameters [ Result ] .  Result = Parameters | Type .
/** `owner` names the construct, for the error when it is given type parameters. */
export function parseSignature(p: Cursor, owner: string): FuncTypeExpr {
  const { pos } = p;
  if (p.accept(Token.OpenBracket)) {
    p.syntaxError(pos, `${owner} must have no type parameters`);
    parseEntries(p, Token.CloseBracket, []);
  }
  p.expect(Token.OpenParen);
  const entries = parseEntries(p, Token.CloseParen, []);
  const params = resolveParameters(p, entries, true);
  const variadic = entries.length > 0 && entries[entries.length - 1].dots !== 0;
  if (p.accept(Token.OpenParen)) return node.funcType(pos, params, parseFixedParameters(p), variadic);
  const start = p.pos;
  const result = parseTypeIfAny(p);
  return node.funcType(pos, params, result === null ? [] : [node.field(start, null, result, null)], variadic);
}

/** Results or a receiver, after the `(`. */
export function parseFixedParameters(p: Cursor): Field[] {
  return resolveParameters(p, parseEntries(p, Token.CloseParen, []), false);
}

// TypeParameters = "[" TypeParamDecl { "," TypeParamDecl } [ "," ] "]" .
/** After the `[`, and after the first entry if the caller had to read it. */
export function parseTypeParameters(p: Cursor, first: Entry | null): Field[] {
  if (first === null && p.at(Token.CloseBracket)) p.syntaxError(p.pos, "empty type parameter list");
  if (first !== null && !p.separator(Token.Comma, Token.CloseBracket, "parameter list")) return [];
  const entries = parseEntries(p, Token.CloseBracket, first === null ? [] : [first]);
  checkDots(p, entries, false);
  return resolveNames(p, entries, "type parameter name", "type constraint");
}

/** What follows `name[` in an interface: the arguments of an embedded type, or null for a method's type parameters. */
export function parseArgumentsOrParameters(p: Cursor): Expr[] | null {
  const entries = parseEntries(p, Token.CloseBracket, []);
  checkDots(p, entries, false);
  return entries.some(({ name }) => name !== null) ? null : entries.map(({ type }) => type);
}

function parseEntries(p: Cursor, close: Token, entries: Entry[]): Entry[] {
  p.list(Token.Comma, close, "parameter list", () => {
    const entry = parseEntry(p, p.at(Token.Name) ? p.name() : null, close);
    if (entry !== null) entries.push(entry);
  });
  return entries;
}

// ParameterDecl = [ IdentifierList ] [ "..." ] Type .  TypeParamDecl = IdentifierList TypeConstraint .
/** `word` is the entry's first token, already read, if that is a name. */
export function parseEntry(p: Cursor, word: Ident | null, close: Token): Entry | null {
  const inConstraint = close === Token.CloseBracket;
  const { pos } = p;
  if (p.accept(Token.Ellipsis)) return { name: word, type: parseTypeOr(p, "... is missing its type"), dots: pos };

  let name = word;
  let type: Expr | null;
  if (word !== null && p.at(Token.OpenBracket)) ({ name, type } = parseNameWithBracket(p, word));
  else if (word !== null && p.at(Token.Dot)) [name, type] = [null, parseTypeName(p, word)];
  else type = inConstraint && p.at(Token.Tilde) ? parseTerm(p) : parseTypeIfAny(p);
  if (type === null) [name, type] = [null, word];
  if (type !== null) return { name, type: inConstraint ? parseUnionAfter(p, type) : type, dots: 0 };

  p.expected(spelling(close));
  p.skipTo(Token.Comma, close);
  return null;
}

function resolveParameters(p: Cursor, entries: readonly Entry[], mayBeVariadic: boolean): Field[] {
  const named = entries.some((entry) => entry.name !== null);
  const fields = named
    ? resolveNames(p, entries, "parameter name", "parameter type")
    : entries.map(({ type, dots }) => node.field(dots || startOf(type), null, type, null));
  const lastTypeIsShared = named && entries.length > 1 && entries[entries.length - 2].name === null;
  checkDots(p, entries, mayBeVariadic && !lastTypeIsShared);
  return fields;
}

function checkDots(p: Cursor, entries: readonly Entry[], allowedOnLast: boolean): void {
  for (let i = 0; i < entries.length - (allowedOnLast ? 1 : 0); i++) {
    if (entries[i].dots !== 0) {
      p.report(entries[i].dots, "can only use ... with the final parameter of a function");
      return;
    }
  }
}

/** Gives each lone word the type of the next entry that has one. */
function resolveNames(p: Cursor, entries: readonly Entry[], nameNoun: string, typeNoun: string): Field[] {
  const fields: Field[] = [];
  const waiting: Ident[] = [];
  for (const { name, type, dots } of entries) {
    if (name !== null) {
      for (const word of waiting) fields.push(node.field(word.pos, word, type, null));
      waiting.length = 0;
      fields.push(node.field(name.pos, name, type, null));
    } else if (type.kind === "Ident" && dots === 0) {
      waiting.push(type);
    } else {
      p.syntaxError(dots || startOf(type), `missing ${nameNoun}`);
      return fields;
    }
  }
  if (waiting.length > 0) p.syntaxError(waiting[waiting.length - 1].pos, `missing ${typeNoun}`);
  return fields;
}

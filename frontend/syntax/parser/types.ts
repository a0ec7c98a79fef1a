// Types, and the fields of structs and interfaces.

import type { BasicLit, Expr, Field, Ident } from "../ast.ts";
import { Token } from "../scanner/tokens.ts";
import type { Pos } from "../source.ts";
import type { Cursor } from "./cursor.ts";
import { parseBasicLit, parseBracketed, parseTypeArgumentsAfter } from "./expressions.ts";
import * as node from "./nodes.ts";
import { parseArgumentsOrParameters, parseSignature } from "./signatures.ts";

export function parseType(p: Cursor): Expr {
  const type = parseTypeIfAny(p);
  if (type !== null) return type;
  const { pos } = p;
  p.expected("type");
  p.skipTo(Token.Comma, Token.Colon, Token.Semicolon, Token.CloseParen, Token.CloseBracket, Token.CloseBrace);
  return node.bad(pos);
}

/** Null, with nothing consumed, if no type starts here. */
export function parseTypeIfAny(p: Cursor): Expr | null {
  const depth = p.descend();
  const type = parseTypeByFirstToken(p);
  p.depth = depth;
  return type;
}

// Type = TypeName [ TypeArgs ] | TypeLit | "(" Type ")" .
function parseTypeByFirstToken(p: Cursor): Expr | null {
  const { pos } = p;
  if (p.at(Token.Name)) return parseTypeName(p, p.name());
  if (p.atOperator("*")) {
    p.next();
    return node.unary(pos, "*", parseType(p));
  }
  if (p.accept(Token.OpenBracket)) return parseArrayOrSlice(p, pos);
  if (p.accept(Token.Func)) return parseSignature(p, "function type");
  if (p.accept(Token.Struct)) return parseStruct(p, pos);
  if (p.accept(Token.Interface)) return parseInterface(p, pos);
  if (p.accept(Token.Map)) {
    p.expect(Token.OpenBracket);
    const key = parseType(p);
    p.expect(Token.CloseBracket);
    return node.mapType(pos, key, parseType(p));
  }
  if (p.accept(Token.Chan)) return node.chanType(pos, p.accept(Token.Arrow) ? "send" : "both", parseChannelElement(p));
  if (p.accept(Token.Arrow)) {
    p.expect(Token.Chan);
    return node.chanType(pos, "recv", parseChannelElement(p));
  }
  if (!p.accept(Token.OpenParen)) return null;
  const inner = parseType(p);
  p.expect(Token.CloseParen);
  return node.paren(pos, inner);
}

/** For places where the next token most likely belongs to what follows, so that nothing should be skipped. */
export function parseTypeOr(p: Cursor, complaint: string): Expr {
  const type = parseTypeIfAny(p);
  if (type === null) p.syntaxError(p.pos, complaint);
  return type ?? node.bad(p.pos);
}

function parseChannelElement(p: Cursor): Expr {
  return parseTypeOr(p, "missing channel element type");
}

// TypeName = identifier | QualifiedIdent .
export function parseTypeName(p: Cursor, first: Ident): Expr {
  const dot = p.pos;
  const name = p.accept(Token.Dot) ? node.selector(dot, first, p.name()) : first;
  const bracket = p.pos;
  if (!p.accept(Token.OpenBracket)) return name;
  if (!p.at(Token.CloseBracket)) return node.index(bracket, name, parseTypeArgumentsAfter(p, parseType(p)));
  p.expected("type argument list");
  p.next();
  return node.bad(bracket);
}

// ArrayType = "[" ( ArrayLength | "..." ) "]" ElementType .  SliceType = "[" "]" ElementType .
/** The `[` at `pos` is already read. */
export function parseArrayOrSlice(p: Cursor, pos: Pos): Expr {
  if (p.accept(Token.CloseBracket)) return node.sliceType(pos, parseType(p));
  return parseArrayAfterLength(p, pos, p.accept(Token.Ellipsis) ? null : parseBracketed(p));
}

export function parseArrayAfterLength(p: Cursor, pos: Pos, length: Expr | null): Expr {
  if (p.at(Token.Comma)) {
    p.expected("]");
    p.next();
  }
  p.expect(Token.CloseBracket);
  return node.arrayType(pos, length, parseType(p));
}

/** After a name, `[` starts either its type, as in `a [n]T`, or its type arguments, as in `List[T]`. */
export function parseNameWithBracket(p: Cursor, name: Ident): { name: Ident | null; type: Expr } {
  const { pos } = p;
  p.next();
  if (p.at(Token.CloseBracket) || p.at(Token.Ellipsis)) return { name, type: parseArrayOrSlice(p, pos) };
  const first = parseBracketed(p);
  const comma = p.at(Token.Comma) ? p.pos : 0;
  const args = parseTypeArgumentsAfter(p, first);
  const elem = args.length === 1 ? parseTypeIfAny(p) : null;
  if (elem === null) return { name: null, type: node.index(pos, name, args) };
  if (comma !== 0) p.syntaxError(comma, "unexpected comma, expected ]");
  return { name, type: node.arrayType(pos, first, elem) };
}

// IdentifierList = identifier { "," identifier } .
export function parseNamesAfter(p: Cursor, first: Ident): Ident[] {
  const names = [first];
  while (p.accept(Token.Comma)) names.push(p.name());
  return names;
}

// StructType = "struct" "{" { FieldDecl ";" } "}" .
function parseStruct(p: Cursor, pos: Pos): Expr {
  const fields: Field[] = [];
  p.expect(Token.OpenBrace);
  p.list(Token.Semicolon, Token.CloseBrace, "struct type", () => parseFieldDecl(p, fields));
  return node.structType(pos, fields);
}

// FieldDecl = ( IdentifierList Type | EmbeddedField ) [ Tag ] .
function parseFieldDecl(p: Cursor, fields: Field[]): void {
  const { pos } = p;
  if (p.atOperator("*") || p.at(Token.OpenParen)) {
    fields.push(node.field(pos, null, parseEmbeddedField(p), parseTag(p)));
    return;
  }
  if (!p.at(Token.Name)) {
    p.expected("field name or embedded type");
    p.skipTo(Token.Semicolon, Token.CloseBrace);
    return;
  }
  const first = p.name();
  if (p.at(Token.Dot) || p.at(Token.Literal) || p.at(Token.Semicolon) || p.at(Token.CloseBrace)) {
    fields.push(node.field(pos, null, parseTypeName(p, first), parseTag(p)));
  } else if (p.at(Token.OpenBracket)) {
    const { name, type } = parseNameWithBracket(p, first);
    fields.push(node.field(pos, name, type, parseTag(p)));
  } else {
    const names = parseNamesAfter(p, first);
    const type = parseType(p);
    const tag = parseTag(p);
    for (const name of names) fields.push(node.field(name.pos, name, type, tag));
  }
}

// EmbeddedField = [ "*" ] TypeName [ TypeArgs ] .
function parseEmbeddedField(p: Cursor): Expr {
  const { pos } = p;
  const isPointer = p.atOperator("*");
  if (isPointer) p.next();
  if (p.at(Token.OpenParen)) {
    p.syntaxError(p.pos, "cannot parenthesize embedded type");
    return parseType(p);
  }
  const name = parseTypeName(p, p.name());
  return isPointer ? node.unary(pos, "*", name) : name;
}

// Tag = string_lit .
function parseTag(p: Cursor): BasicLit | null {
  if (!p.at(Token.Literal)) return null;
  const tag = parseBasicLit(p);
  if (tag.kind === "BasicLit" && tag.literal === "string") return tag;
  p.syntaxError(tag.pos, "struct field tag must be a string");
  return null;
}

// InterfaceType = "interface" "{" { InterfaceElem ";" } "}" .
function parseInterface(p: Cursor, pos: Pos): Expr {
  const elements: Field[] = [];
  p.expect(Token.OpenBrace);
  p.list(Token.Semicolon, Token.CloseBrace, "interface type", () => elements.push(parseInterfaceElement(p)));
  return node.interfaceType(pos, elements);
}

// InterfaceElem = MethodName Signature | TypeElem .
function parseInterfaceElement(p: Cursor): Field {
  const { pos } = p;
  if (!p.at(Token.Name)) return node.field(pos, null, parseUnionAfter(p, parseTerm(p)), null);
  const name = p.name();
  if (p.at(Token.OpenParen)) return node.field(pos, name, parseSignature(p, "interface method"), null);
  const bracket = p.pos;
  if (!p.accept(Token.OpenBracket)) return node.field(pos, null, parseUnionAfter(p, parseTypeName(p, name)), null);
  if (p.at(Token.CloseBracket)) p.expected("type argument list");
  const first = p.pos;
  const args = parseArgumentsOrParameters(p);
  if (args !== null) {
    const type = args.length === 0 ? node.bad(bracket) : node.index(bracket, name, args);
    return node.field(pos, null, parseUnionAfter(p, type), null);
  }
  p.report(first, "interface method must have no type parameters");
  return node.field(pos, name, parseSignature(p, "interface method"), null);
}

// TypeElem = TypeTerm { "|" TypeTerm } .
export function parseUnionAfter(p: Cursor, first: Expr): Expr {
  let union = first;
  while (p.atOperator("|")) {
    const { pos } = p;
    p.next();
    union = node.binary(pos, "|", union, parseTerm(p));
  }
  return union;
}

// TypeTerm = Type | "~" Type .
export function parseTerm(p: Cursor): Expr {
  const { pos } = p;
  if (p.accept(Token.Tilde)) return node.unary(pos, "~", parseType(p));
  const type = parseTypeIfAny(p);
  if (type !== null) return type;
  p.expected("~ term or type");
  p.skipTo(Token.Operator, Token.Semicolon, Token.CloseParen, Token.CloseBracket, Token.CloseBrace);
  return node.bad(pos);
}

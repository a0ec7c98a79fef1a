// Declarations, at the top level and in functions.

import {
  type BinaryExpr,
  type ConstDecl,
  type Decl,
  type Expr,
  type Field,
  type FuncDecl,
  type Ident,
  type ImportDecl,
  type TypeDecl,
  unparen,
  type VarDecl,
} from "../ast.ts";
import { Token } from "../scanner/tokens.ts";
import type { Cursor } from "./cursor.ts";
import { continueExpression, parseBasicLit, parseExpressionList } from "./expressions.ts";
import type { DeclHead } from "./nodes.ts";
import * as node from "./nodes.ts";
import { type Entry, parseEntry, parseFixedParameters, parseSignature, parseTypeParameters } from "./signatures.ts";
import { parseFunctionBody } from "./statements.ts";
import { parseArrayAfterLength, parseArrayOrSlice, parseNamesAfter, parseType, parseTypeIfAny } from "./types.ts";

// TopLevelDecl = ImportDecl | ConstDecl | TypeDecl | VarDecl | FunctionDecl | MethodDecl .
/** Null, with nothing consumed, if no declaration starts here. */
export function parseTopLevelIfAny(p: Cursor, skipBody: boolean): Decl[] | null {
  switch (p.token) {
    case Token.Import:
      return parseGroup(p, parseImportSpec);
    case Token.Const:
    case Token.Var:
    case Token.Type:
      return parseConstVarOrType(p);
    case Token.Func:
      return [parseFunction(p, skipBody)];
    default:
      return null;
  }
}

export function parseConstVarOrType(p: Cursor): (ConstDecl | VarDecl | TypeDecl)[] {
  if (p.at(Token.Const)) return parseGroup(p, parseConstSpec);
  return p.at(Token.Var) ? parseGroup(p, parseVarSpec) : parseGroup(p, parseTypeSpec);
}

// Group = keyword ( Spec | "(" { Spec ";" } ")" ) .
function parseGroup<D extends Decl>(p: Cursor, parseSpec: (p: Cursor, head: DeclHead, index: number) => D | null): D[] {
  const start = p.pos;
  const directives = p.takeDirectives();
  const decls: D[] = [];
  const add = (head: DeclHead) => {
    const decl = parseSpec(p, head, decls.length);
    if (decl !== null) decls.push(decl);
  };
  p.next();
  if (p.accept(Token.OpenParen)) {
    p.list(Token.Semicolon, Token.CloseParen, "declaration group", () =>
      add({ start, directives: p.takeDirectives() }),
    );
  } else {
    add({ start, directives });
  }
  for (const decl of decls) node.setEnd(decl, p.previousEnd);
  return decls;
}

// ImportSpec = [ "." | PackageName ] ImportPath .
function parseImportSpec(p: Cursor, head: DeclHead): ImportDecl | null {
  const { pos } = p;
  const name = p.at(Token.Name) ? p.name() : p.accept(Token.Dot) ? node.ident(pos, ".") : null;
  if (!p.at(Token.Literal)) {
    p.report(p.pos, "missing import path; it must be a quoted string");
    p.skipTo(Token.Semicolon, Token.CloseParen);
    return null;
  }
  const path = parseBasicLit(p);
  if (path.kind === "BasicLit" && path.literal === "string") return node.importDecl(head, pos, name, path);
  p.report(path.pos, "import path must be a string");
  return null;
}

/** Also takes `:=`, the likely slip, so that it costs one error. */
function acceptInitializer(p: Cursor): boolean {
  if (p.at(Token.Define)) p.expected("=");
  return p.accept(Token.Assign) || p.accept(Token.Define);
}

// ConstSpec = IdentifierList [ [ Type ] "=" ExpressionList ] .
function parseConstSpec(p: Cursor, head: DeclHead, iota: number): ConstDecl {
  const names = parseNamesAfter(p, p.name());
  const type = parseTypeIfAny(p);
  return node.constDecl(head, names, type, acceptInitializer(p) ? parseExpressionList(p) : [], iota);
}

// VarSpec = IdentifierList ( Type [ "=" ExpressionList ] | "=" ExpressionList ) .
function parseVarSpec(p: Cursor, head: DeclHead): VarDecl {
  const names = parseNamesAfter(p, p.name());
  const type = p.at(Token.Assign) || p.at(Token.Define) ? null : parseType(p);
  return node.varDecl(head, names, type, acceptInitializer(p) ? parseExpressionList(p) : []);
}

// TypeSpec = identifier [ TypeParameters ] [ "=" ] Type .
function parseTypeSpec(p: Cursor, head: DeclHead): TypeDecl {
  const name = p.name();
  const bracket = p.pos;
  let typeParams: Field[] = [];
  if (p.accept(Token.OpenBracket)) {
    if (!p.at(Token.Name)) return node.typeDecl(head, name, [], false, parseArrayOrSlice(p, bracket));
    const word = p.name();
    // No constant length starts with `word[`, so that is a parameter and its constraint.
    const x = p.at(Token.OpenBracket) ? word : continueExpression(p, word);
    const first = asFirstTypeParameter(p, word, x);
    if (first === null) return node.typeDecl(head, name, [], false, parseArrayAfterLength(p, bracket, x));
    typeParams = parseTypeParameters(p, first);
  }
  const alias = acceptInitializer(p);
  const type = parseTypeIfAny(p);
  if (type === null) {
    p.unexpected("in type declaration");
    p.skipTo(Token.Semicolon, Token.CloseParen);
  }
  return node.typeDecl(head, name, typeParams, alias, type ?? node.bad(name.pos));
}

/**
 * Decides if `x`, which starts with `word` and follows `type T[`, is a type parameter or an array's length (null).
 * `P *C` and `P (C)` read both ways; they are lengths unless a comma follows or a part of C can only be a type.
 */
function asFirstTypeParameter(p: Cursor, word: Ident, x: Expr): Entry | null {
  if (x === word) return p.at(Token.CloseBracket) ? null : parseEntry(p, word, Token.CloseBracket);
  const unions: BinaryExpr[] = [];
  let left = x;
  for (; left.kind === "Binary" && left.op === "|"; left = left.x) unions.push(left);
  const term = termAfterWord(word, left);
  if (term === null) return null;
  const type = unions.reduceRight((union, { pos, y }) => node.binary(pos, "|", union, y), term);
  return p.at(Token.Comma) || containsTypeSyntax(type) ? { name: word, type, dots: 0 } : null;
}

function termAfterWord(word: Ident, x: Expr): Expr | null {
  if (x.kind === "Binary" && x.op === "*" && x.x === word) return node.unary(x.pos, "*", x.y);
  if (x.kind === "Call" && x.fun === word && x.args.length === 1 && !x.spread) return node.paren(x.pos, x.args[0]);
  return null;
}

function containsTypeSyntax(expr: Expr): boolean {
  const pending = [expr];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const x = unparen(next);
    if (x.kind.endsWith("Type") || (x.kind === "Unary" && x.op === "~")) return true;
    if (x.kind === "Unary") pending.push(x.x);
    if (x.kind === "Binary") pending.push(x.x, x.y);
  }
  return false;
}

// FunctionDecl = "func" FunctionName [ TypeParameters ] Signature [ FunctionBody ] .
// MethodDecl = "func" Receiver MethodName [ TypeParameters ] Signature [ FunctionBody ] .
function parseFunction(p: Cursor, skipBody: boolean): FuncDecl {
  const head = { start: p.pos, directives: p.takeDirectives() };
  p.next();
  const { pos } = p;
  const isMethod = p.accept(Token.OpenParen);
  const receiver = isMethod ? parseReceiver(p) : null;
  let name = node.ident(p.pos, "_");
  if (p.at(Token.Name)) {
    name = p.name();
  } else {
    p.expected("name");
    p.skipTo(Token.OpenBrace, Token.Semicolon);
  }
  const mayBeGeneric = !isMethod || p.file.release >= 27;
  const typeParams = mayBeGeneric && p.accept(Token.OpenBracket) ? parseTypeParameters(p, null) : [];
  const signature = parseSignature(p, isMethod ? "method" : "function");
  const body = !skipBody && p.at(Token.OpenBrace) ? parseFunctionBody(p) : null;
  const decl = node.funcDecl(head, pos, receiver, name, typeParams, signature, body);
  node.setEnd(decl, p.previousEnd);
  return decl;
}

function parseReceiver(p: Cursor): Field | null {
  const fields = parseFixedParameters(p);
  if (fields.length !== 1) p.report(p.pos, `method has ${fields.length === 0 ? "no receiver" : "multiple receivers"}`);
  return fields[0] ?? null;
}

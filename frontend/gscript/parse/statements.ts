// Parses statements, and a program, which is a list of them.

import type { Token } from "../scanner.ts";
import type { Block, Expr, For, Stmt } from "../syntax.ts";
import { Cursor } from "./cursor.ts";
import { parseClass, parseDeclaration, startsDeclaration } from "./declarations.ts";
import { parseExpression } from "./expressions.ts";

// Program = { Statement } .
/** Throws a `SyntaxMistake`. */
export function parseProgram(tokens: readonly Token[]): Block {
  const p = new Cursor(tokens);
  const { pos } = p;
  const stmts: Stmt[] = [];
  while (p.peek().kind !== "end") stmts.push(parseStatement(p));
  return { kind: "Block", pos, stmts, end: p.pos };
}

// Block = "{" { Statement } "}" .
export function parseBlock(p: Cursor): Block {
  const pos = p.expect("{");
  const stmts: Stmt[] = [];
  while (p.symbol() !== "}" && p.peek().kind !== "end") stmts.push(p.nested(parseStatement));
  return { kind: "Block", pos, stmts, end: p.expect("}") };
}

function parseStatement(p: Cursor): Stmt {
  const { pos } = p;
  const keyword = p.symbol();
  switch (keyword) {
    case "{":
      return parseBlock(p);
    case ";":
      return { kind: "Block", pos, stmts: [], end: p.next().pos };
    case "class":
      return parseClass(p);
    case "if":
      return parseIf(p);
    case "for":
      return parseFor(p);
    case "break":
    case "continue":
      p.next();
      return ended(p, { kind: "Branch", pos, keyword });
    case "return": {
      p.next();
      const value = p.symbol() === ";" ? null : parseExpression(p);
      p.returnsValue ||= value !== null;
      return ended(p, { kind: "Return", pos, value });
    }
    default:
      return startsDeclaration(p) ? parseDeclaration(p) : ended(p, { kind: "Expr", pos, x: parseExpression(p) });
  }
}

function ended(p: Cursor, stmt: Stmt): Stmt {
  p.expect(";");
  return stmt;
}

/** A body without braces is a block all the same. */
function parseBody(p: Cursor): Block {
  if (p.symbol() === "{") return parseBlock(p);
  const stmt = p.nested(parseStatement);
  return { kind: "Block", pos: stmt.pos, stmts: [stmt], end: stmt.pos };
}

// If = "if" "(" Expression ")" Statement [ "else" Statement ] .
function parseIf(p: Cursor): Stmt {
  const { pos } = p;
  const arms: { cond: Expr; body: Block }[] = [];
  while (p.accept("if")) {
    p.expect("(");
    const cond = parseExpression(p);
    p.expect(")");
    arms.push({ cond, body: parseBody(p) });
    if (!p.accept("else")) return { kind: "If", pos, arms, otherwise: null };
  }
  return { kind: "If", pos, arms, otherwise: parseBody(p) };
}

// For = "for" "(" ( Expression | [ Variables | Expressions ] ";" [ Expression ] ";" [ Expressions ] ) ")" Statement .
function parseFor(p: Cursor): For {
  const pos = p.expect("for");
  p.expect("(");
  let init: Stmt[] = [];
  if (startsDeclaration(p)) {
    init = [p.nested(parseDeclaration)];
    if (init[0].kind !== "Variables") p.fail(init[0].pos, "a function cannot be declared in the header of a loop");
  } else if (!p.accept(";")) {
    const first = parseExpression(p);
    if (p.accept(")")) return { kind: "For", pos, init, cond: first, update: [], body: parseBody(p) };
    const exprs = [first];
    while (p.accept(",")) exprs.push(parseExpression(p));
    p.expect(";");
    init = exprs.map((x) => ({ kind: "Expr", pos: x.pos, x }));
  }
  const cond = p.symbol() === ";" ? null : parseExpression(p);
  p.expect(";");
  const update = p.list(")", parseExpression);
  return { kind: "For", pos, init, cond, update, body: parseBody(p) };
}

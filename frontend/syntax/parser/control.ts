// `if`, `for`, `switch` and `select`. What a clause of a header means shows only from the token after it, so each
// is read as a simple statement and then taken apart.

import type { BlockStmt, Expr, Ident, IfStmt, Stmt } from "../ast.ts";
import { Token } from "../scanner/tokens.ts";
import type { Pos } from "../source.ts";
import type { Cursor } from "./cursor.ts";
import { parseExpression, parseExpressionList } from "./expressions.ts";
import * as node from "./nodes.ts";
import { parseBlock, parseSimple, parseSimpleAfter, parseStatementList } from "./statements.ts";

/** Steps over the keyword. Statements are never directly in a header, so `inHeader` needs no saving. */
function openHeader(p: Cursor): void {
  const keyword = p.lexeme.text;
  p.next();
  p.inHeader = true;
  if (p.accept(Token.Var)) p.syntaxError(p.pos, `var declaration not allowed in ${keyword} initializer`);
}

function parseClauseIfAny(p: Cursor): Stmt | null {
  return p.at(Token.Semicolon) || p.at(Token.OpenBrace) ? null : parseSimple(p);
}

/** Steps over a semicolon. Anything else ends the header. */
function hasNextClause(p: Cursor): boolean {
  if (p.accept(Token.Semicolon)) return true;
  if (!p.at(Token.OpenBrace)) p.expected("{");
  p.skipTo(Token.OpenBrace, Token.CloseBrace);
  return false;
}

/** `[ SimpleStmt ";" ] [ SimpleStmt ]`, for `if` and `switch`. */
function parseHeader(p: Cursor): { init: Stmt | null; subject: Stmt | null } {
  const required = p.at(Token.If);
  openHeader(p);
  let init: Stmt | null = null;
  let subject = parseClauseIfAny(p);
  const { pos, lexeme } = p;
  if (hasNextClause(p)) {
    init = subject;
    subject = p.at(Token.OpenBrace) ? null : parseSimple(p);
  }
  if (required && subject === null) {
    const brokenLine = lexeme.text === "newline";
    p.syntaxError(
      pos,
      brokenLine ? "unexpected newline, expected { after if clause" : "missing condition in if statement",
    );
  }
  p.inHeader = false;
  // A header that broke off may have been meant to go on, so its last clause says nothing.
  return { init, subject: p.at(Token.OpenBrace) ? subject : null };
}

function asExpression(p: Cursor, stmt: Stmt | null): Expr | null {
  if (stmt === null) return null;
  if (stmt.kind === "Expr") return stmt.x;
  const hint = stmt.kind === "Assign" && !stmt.define ? " (to compare, write ==)" : "";
  p.syntaxError(stmt.pos, `cannot use ${stmt.kind === "Send" ? "a send" : "an assignment"} as value${hint}`);
  return node.bad(stmt.pos);
}

// IfStmt = "if" [ SimpleStmt ";" ] Expression Block [ "else" ( IfStmt | Block ) ] .
/** Reads a chain of `else if` in a loop, and links it from its end. */
export function parseIf(p: Cursor): IfStmt {
  const arms: Omit<IfStmt, "kind" | "otherwise">[] = [];
  let hasElse: boolean;
  do {
    const { pos } = p;
    const { init, subject } = parseHeader(p);
    arms.push({ pos, init, cond: asExpression(p, subject) ?? node.bad(pos), body: parseBlock(p, "if clause") });
    hasElse = p.accept(Token.Else);
  } while (hasElse && p.at(Token.If));
  let chain = node.ifStmt(arms[arms.length - 1], hasElse ? parseElseBlock(p) : null);
  for (let i = arms.length - 2; i >= 0; i--) chain = node.ifStmt(arms[i], chain);
  return chain;
}

function parseElseBlock(p: Cursor): BlockStmt | null {
  if (p.at(Token.OpenBrace)) return parseBlock(p, "else");
  p.syntaxError(p.pos, "else must be followed by if or statement block");
  p.skipTo(Token.Name, Token.CloseBrace);
  return null;
}

// ForStmt = "for" [ Condition | ForClause | RangeClause ] Block .
export function parseFor(p: Cursor): Stmt {
  const { pos } = p;
  openHeader(p);
  if (p.at(Token.Range)) return parseRange(p, pos, [], false);
  let first: Stmt | null = null;
  if (!p.at(Token.Semicolon) && !p.at(Token.OpenBrace)) {
    const lhs = parseExpressionList(p);
    const operator = p.pos;
    const define = p.at(Token.Define);
    if (p.accept(Token.Define) || p.accept(Token.Assign)) {
      if (p.at(Token.Range)) return parseRange(p, pos, lhs, define);
      first = node.assignStmt(operator, lhs, parseExpressionList(p), define);
    } else {
      first = parseSimpleAfter(p, lhs);
    }
  }
  if (hasNextClause(p)) return parseForClause(p, pos, first);
  return node.forStmt(pos, null, asExpression(p, first), null, parseLoopBody(p));
}

// ForClause = [ InitStmt ] ";" [ Condition ] ";" [ PostStmt ] .
function parseForClause(p: Cursor, pos: Pos, init: Stmt | null): Stmt {
  if (p.at(Token.OpenBrace)) {
    p.expected("for loop condition");
    return node.forStmt(pos, init, null, null, parseLoopBody(p));
  }
  const cond = asExpression(p, parseClauseIfAny(p));
  p.expect(Token.Semicolon);
  const post = p.at(Token.OpenBrace) ? null : parseSimple(p);
  if (post?.kind === "Assign" && post.define) p.syntaxError(post.pos, "cannot declare in post statement of for loop");
  return node.forStmt(pos, init, cond, post, parseLoopBody(p));
}

// RangeClause = [ ExpressionList "=" | IdentifierList ":=" ] "range" Expression .
function parseRange(p: Cursor, pos: Pos, lhs: readonly Expr[], define: boolean): Stmt {
  p.next();
  return node.rangeStmt(pos, lhs, define, parseExpression(p), parseLoopBody(p));
}

function parseLoopBody(p: Cursor): BlockStmt {
  p.inHeader = false;
  return parseBlock(p, "for clause");
}

// SwitchStmt = "switch" [ SimpleStmt ";" ] [ Expression | TypeSwitchGuard ] "{" { CaseClause } "}" .
export function parseSwitch(p: Cursor): Stmt {
  const { pos } = p;
  const { init, subject } = parseHeader(p);
  const guard = asTypeSwitchGuard(subject);
  const tag = guard === null ? asExpression(p, subject) : null;
  const clauses = parseClauses(p, "switch", parseExpressionList, node.caseClause);
  if (guard === null) return node.switchStmt(pos, init, tag, clauses);
  return node.typeSwitchStmt(pos, init, guard.name, guard.x, clauses);
}

// TypeSwitchGuard = [ identifier ":=" ] PrimaryExpr "." "(" "type" ")" .
function asTypeSwitchGuard(stmt: Stmt | null): { name: Ident | null; x: Expr } | null {
  const guard = (name: Ident | null, x: Expr) => (x.kind === "Assert" && x.typeExpr === null ? { name, x: x.x } : null);
  if (stmt?.kind === "Expr") return guard(null, stmt.x);
  if (stmt?.kind !== "Assign" || !stmt.define || stmt.lhs.length > 1 || stmt.rhs.length > 1) return null;
  const name = stmt.lhs[0];
  return name.kind === "Ident" ? guard(name, stmt.rhs[0]) : null;
}

// SelectStmt = "select" "{" { CommClause } "}" .
export function parseSelect(p: Cursor): Stmt {
  const { pos } = p;
  p.next();
  return node.selectStmt(pos, parseClauses(p, "select", parseSimple, node.commClause));
}

// Clause = ( "case" Case | "default" ) ":" StatementList .
function parseClauses<Case, Clause>(
  p: Cursor,
  keyword: string,
  parseCase: (p: Cursor) => Case,
  makeClause: (pos: Pos, head: Case | null, body: Stmt[]) => Clause,
): Clause[] {
  if (!p.accept(Token.OpenBrace)) {
    p.expected(`{ after ${keyword} clause`);
    p.skipTo(Token.Case, Token.Default, Token.CloseBrace);
  }
  const clauses: Clause[] = [];
  while (p.before(Token.CloseBrace)) {
    const { pos } = p;
    let head: Case | null = null;
    if (p.accept(Token.Case)) {
      head = parseCase(p);
    } else if (!p.accept(Token.Default)) {
      p.expected("case or default or }");
      p.skipTo(Token.Colon, Token.Case, Token.Default, Token.CloseBrace);
    }
    p.expect(Token.Colon);
    clauses.push(makeClause(pos, head, parseStatementList(p)));
  }
  p.expect(Token.CloseBrace);
  return clauses;
}

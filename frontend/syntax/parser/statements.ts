// Blocks, and the statements that have no header.

import type { ArithmeticOp, BlockStmt, BranchStmt, Expr, Ident, Stmt } from "../ast.ts";
import { Token } from "../scanner/tokens.ts";
import { parseFor, parseIf, parseSelect, parseSwitch } from "./control.ts";
import type { Cursor } from "./cursor.ts";
import { parseConstVarOrType } from "./declarations.ts";
import { parseExpression, parseExpressionList } from "./expressions.ts";
import * as node from "./nodes.ts";

// FunctionBody = Block .
export function parseFunctionBody(p: Cursor): BlockStmt {
  const { inFunction } = p;
  const inHeader = p.leaveHeader();
  p.inFunction = true;
  const body = parseBlock(p, "function signature");
  p.inFunction = inFunction;
  p.inHeader = inHeader;
  return body;
}

// Block = "{" StatementList "}" .
/** `after` names what comes before the block, for the error when its brace is missing. */
export function parseBlock(p: Cursor, after: string): BlockStmt {
  const { pos } = p;
  if (!p.accept(Token.OpenBrace)) {
    p.expected(`{ after ${after}`);
    p.skipTo(Token.Name, Token.CloseBrace);
  }
  const stmts = parseStatementList(p);
  const end = p.pos;
  p.expect(Token.CloseBrace);
  return node.blockStmt(pos, stmts, end);
}

// StatementList = { Statement ";" } .
export function parseStatementList(p: Cursor): Stmt[] {
  const stmts: Stmt[] = [];
  for (let stmt = parseStatementIfAny(p); stmt !== null; stmt = parseStatementIfAny(p)) {
    stmts.push(stmt);
    if (p.accept(Token.Semicolon) || p.at(Token.CloseBrace)) continue;
    p.unexpected("at end of statement");
    p.skipTo(Token.Semicolon, Token.CloseBrace, Token.Case, Token.Default);
    p.accept(Token.Semicolon);
  }
  return stmts;
}

/** Null where a list of statements ends. */
function parseStatementIfAny(p: Cursor): Stmt | null {
  const depth = p.descend();
  const stmt = parseStatementByFirstToken(p);
  p.depth = depth;
  return stmt;
}

function parseStatementByFirstToken(p: Cursor): Stmt | null {
  const { pos } = p;
  switch (p.token) {
    case Token.Name: {
      const lhs = parseExpressionList(p);
      const first = lhs[0];
      if (p.at(Token.Colon) && lhs.length === 1 && first.kind === "Ident") return parseLabeled(p, first);
      return parseSimpleAfter(p, lhs);
    }
    case Token.Literal:
    case Token.Operator:
    case Token.Not:
    case Token.Arrow:
    case Token.OpenParen:
    case Token.OpenBracket:
    case Token.Func:
    case Token.Struct:
    case Token.Map:
    case Token.Chan:
    case Token.Interface:
      return parseSimple(p);
    case Token.Const:
    case Token.Var:
    case Token.Type:
      return node.declStmt(pos, parseConstVarOrType(p));
    case Token.OpenBrace:
      return parseBlock(p, "statement");
    case Token.If:
      return parseIf(p);
    case Token.For:
      return parseFor(p);
    case Token.Switch:
      return parseSwitch(p);
    case Token.Select:
      return parseSelect(p);
    case Token.Go:
      return parseCallStatement(p, "Go");
    case Token.Defer:
      return parseCallStatement(p, "Defer");
    case Token.Return:
      p.next();
      return node.returnStmt(pos, p.at(Token.Semicolon) || p.at(Token.CloseBrace) ? [] : parseExpressionList(p));
    case Token.Break:
      return parseBranch(p, "break");
    case Token.Continue:
      return parseBranch(p, "continue");
    case Token.Goto:
      return parseBranch(p, "goto");
    case Token.Fallthrough:
      return parseBranch(p, "fallthrough");
    case Token.Semicolon:
      return node.emptyStmt(pos);
    default:
      return null;
  }
}

// SimpleStmt = ExpressionStmt | SendStmt | IncDecStmt | Assignment | ShortVarDecl .
export function parseSimple(p: Cursor): Stmt {
  return parseSimpleAfter(p, parseExpressionList(p));
}

export function parseSimpleAfter(p: Cursor, lhs: readonly Expr[]): Stmt {
  const { pos, token } = p;
  if (token === Token.Assign || token === Token.Define) {
    p.next();
    return node.assignStmt(pos, lhs, parseExpressionList(p), token === Token.Define);
  }
  const x = lhs[0];
  if (lhs.length > 1) {
    p.expected(":= or = or comma");
    p.skipTo(Token.Semicolon, Token.CloseBrace);
  } else if (token === Token.Update || token === Token.Step) {
    const op = p.lexeme.op as ArithmeticOp; // These tokens exist for no other operators.
    p.next();
    return node.updateStmt(pos, op, x, token === Token.Update ? parseExpression(p) : null);
  } else if (p.accept(Token.Arrow)) {
    return node.sendStmt(pos, x, parseExpression(p));
  }
  return node.exprStmt(x);
}

// LabeledStmt = Label ":" Statement .
function parseLabeled(p: Cursor, label: Ident): Stmt | null {
  const { pos } = p;
  p.next();
  const stmt = parseStatementIfAny(p);
  if (stmt !== null || p.at(Token.CloseBrace)) return node.labeledStmt(pos, label, stmt ?? node.emptyStmt(p.pos));
  p.syntaxError(pos, "missing statement after label");
  return null;
}

// GoStmt = "go" Expression .  DeferStmt = "defer" Expression .
function parseCallStatement(p: Cursor, kind: "Go" | "Defer"): Stmt {
  const { pos, lexeme } = p;
  p.next();
  const call = parseExpression(p);
  if (call.kind === "Paren") p.report(call.pos, `expression in ${lexeme.text} must not be parenthesized`);
  return node.callStmt(kind, pos, call);
}

// BreakStmt = "break" [ Label ] .  ContinueStmt = "continue" [ Label ] .  GotoStmt = "goto" Label .
function parseBranch(p: Cursor, keyword: BranchStmt["keyword"]): Stmt {
  const { pos } = p;
  p.next();
  const hasLabel = keyword === "goto" || (keyword !== "fallthrough" && p.at(Token.Name));
  return node.branchStmt(pos, keyword, hasLabel ? p.name() : null);
}

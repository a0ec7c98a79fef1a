// One constructor for each kind of node, so that V8 gives all nodes of a kind the same shape.

import type * as ast from "../ast.ts";
import type { Expr, Field, Ident, Stmt } from "../ast.ts";
import type { Pos } from "../source.ts";

type Exprs = readonly Expr[];
type Stmts = readonly Stmt[];
type Fields = readonly Field[];

export function ident(pos: Pos, name: string): Ident {
  return {
    kind: "Ident",
    pos,
    type: null,
    value: null,
    isType: false,
    name,
    obj: null,
    declares: false,
    typeArgs: null,
  };
}
export function basicLit(pos: Pos, literal: ast.BasicLit["literal"], text: string): ast.BasicLit {
  return { kind: "BasicLit", pos, type: null, value: null, isType: false, literal, text };
}
export function element(key: Expr | null, value: Expr): ast.Element {
  return { key, value };
}
export function compositeLit(pos: Pos, typeExpr: Expr | null, elements: readonly ast.Element[], end: Pos): Expr {
  return { kind: "CompositeLit", pos, type: null, value: null, isType: false, typeExpr, elements, end };
}
export function funcLit(pos: Pos, signature: ast.FuncTypeExpr, body: ast.BlockStmt): Expr {
  return { kind: "FuncLit", pos, type: null, value: null, isType: false, signature, body };
}
export function paren(pos: Pos, x: Expr): Expr {
  return { kind: "Paren", pos, type: null, value: null, isType: false, x };
}
export function selector(pos: Pos, x: Expr, name: Ident): Expr {
  return { kind: "Selector", pos, type: null, value: null, isType: false, x, name, selection: null };
}
export function index(pos: Pos, x: Expr, indices: Exprs): Expr {
  return { kind: "Index", pos, type: null, value: null, isType: false, x, indices };
}
export function slice(pos: Pos, x: Expr, low: Expr | null, high: Expr | null, max: Expr | null): Expr {
  return { kind: "Slice", pos, type: null, value: null, isType: false, x, low, high, max };
}
export function assertion(pos: Pos, x: Expr, typeExpr: Expr | null): Expr {
  return { kind: "Assert", pos, type: null, value: null, isType: false, x, typeExpr };
}
export function call(pos: Pos, fun: Expr, args: Exprs, spread: boolean, end: Pos): Expr {
  return { kind: "Call", pos, type: null, value: null, isType: false, fun, args, spread, end };
}
export function unary(pos: Pos, op: ast.UnaryOp, x: Expr): Expr {
  return { kind: "Unary", pos, type: null, value: null, isType: false, op, x };
}
export function binary(pos: Pos, op: ast.BinaryOp, x: Expr, y: Expr): Expr {
  return { kind: "Binary", pos, type: null, value: null, isType: false, op, x, y };
}
export function arrayType(pos: Pos, length: Expr | null, elem: Expr): Expr {
  return { kind: "ArrayType", pos, type: null, value: null, isType: false, length, elem };
}
export function sliceType(pos: Pos, elem: Expr): Expr {
  return { kind: "SliceType", pos, type: null, value: null, isType: false, elem };
}
export function field(pos: Pos, name: Ident | null, typeExpr: Expr, tag: ast.BasicLit | null): Field {
  return { pos, name, typeExpr, tag };
}
export function structType(pos: Pos, fields: Fields): Expr {
  return { kind: "StructType", pos, type: null, value: null, isType: false, fields };
}
export function interfaceType(pos: Pos, elements: Fields): Expr {
  return { kind: "InterfaceType", pos, type: null, value: null, isType: false, elements };
}
export function funcType(pos: Pos, params: Fields, results: Fields, variadic: boolean): ast.FuncTypeExpr {
  return { kind: "FuncType", pos, type: null, value: null, isType: false, params, results, variadic };
}
export function mapType(pos: Pos, key: Expr, elem: Expr): Expr {
  return { kind: "MapType", pos, type: null, value: null, isType: false, key, elem };
}
export function chanType(pos: Pos, dir: ast.ChanDir, elem: Expr): Expr {
  return { kind: "ChanType", pos, type: null, value: null, isType: false, dir, elem };
}
export function bad(pos: Pos): Expr {
  return { kind: "Bad", pos, type: null, value: null, isType: false };
}

export function emptyStmt(pos: Pos): Stmt {
  return { kind: "Empty", pos };
}
export function declStmt(pos: Pos, decls: ast.DeclStmt["decls"]): Stmt {
  return { kind: "Decl", pos, decls };
}
export function labeledStmt(pos: Pos, label: Ident, stmt: Stmt): Stmt {
  return { kind: "Labeled", pos, label, stmt };
}
export function exprStmt(x: Expr): Stmt {
  return { kind: "Expr", pos: x.pos, x };
}
export function sendStmt(pos: Pos, chan: Expr, value: Expr): Stmt {
  return { kind: "Send", pos, chan, value };
}
export function assignStmt(pos: Pos, lhs: Exprs, rhs: Exprs, define: boolean): Stmt {
  return { kind: "Assign", pos, lhs, rhs, define };
}
export function updateStmt(pos: Pos, op: ast.ArithmeticOp, x: Expr, y: Expr | null): Stmt {
  return { kind: "Update", pos, op, x, y };
}
export function callStmt(kind: "Go" | "Defer", pos: Pos, call: Expr): Stmt {
  return { kind, pos, call };
}
export function returnStmt(pos: Pos, results: Exprs): Stmt {
  return { kind: "Return", pos, results };
}
export function branchStmt(pos: Pos, keyword: ast.BranchStmt["keyword"], label: Ident | null): Stmt {
  return { kind: "Branch", pos, keyword, label, target: null };
}
export function blockStmt(pos: Pos, stmts: Stmts, end: Pos): ast.BlockStmt {
  return { kind: "Block", pos, stmts, end };
}
export function ifStmt(arm: Omit<ast.IfStmt, "kind" | "otherwise">, otherwise: ast.IfStmt["otherwise"]): ast.IfStmt {
  return { kind: "If", pos: arm.pos, init: arm.init, cond: arm.cond, body: arm.body, otherwise };
}
export function caseClause(pos: Pos, cases: Exprs | null, body: Stmts): ast.CaseClause {
  return { pos, cases, body, variable: null };
}
export function switchStmt(pos: Pos, init: Stmt | null, tag: Expr | null, clauses: readonly ast.CaseClause[]): Stmt {
  return { kind: "Switch", pos, init, tag, clauses };
}
export function typeSwitchStmt(
  pos: Pos,
  init: Stmt | null,
  name: Ident | null,
  x: Expr,
  clauses: readonly ast.CaseClause[],
): Stmt {
  return { kind: "TypeSwitch", pos, init, name, x, clauses };
}
export function commClause(pos: Pos, comm: Stmt | null, body: Stmts): ast.CommClause {
  return { pos, comm, body };
}
export function selectStmt(pos: Pos, clauses: readonly ast.CommClause[]): Stmt {
  return { kind: "Select", pos, clauses };
}
export function forStmt(pos: Pos, init: Stmt | null, cond: Expr | null, post: Stmt | null, body: ast.BlockStmt): Stmt {
  return { kind: "For", pos, init, cond, post, body };
}
export function rangeStmt(pos: Pos, lhs: Exprs, define: boolean, x: Expr, body: ast.BlockStmt): Stmt {
  return { kind: "Range", pos, lhs, define, x, body };
}

/** What comes before a declaration: its keyword's position, and its directives. */
export interface DeclHead {
  readonly start: Pos;
  readonly directives: readonly ast.Directive[];
}

// A declaration is made with `end` 0, as the end of its group is not yet known; `setEnd` completes it.

export function importDecl(head: DeclHead, pos: Pos, name: Ident | null, path: ast.BasicLit): ast.ImportDecl {
  return { kind: "Import", pos, start: head.start, end: 0, directives: head.directives, name, path };
}
export function constDecl(
  { start, directives }: DeclHead,
  names: readonly Ident[],
  typeExpr: Expr | null,
  values: Exprs,
  iota: number,
): ast.ConstDecl {
  return { kind: "Const", pos: names[0].pos, start, end: 0, directives, names, typeExpr, values, iota };
}
export function varDecl(head: DeclHead, names: readonly Ident[], typeExpr: Expr | null, values: Exprs): ast.VarDecl {
  const { start, directives } = head;
  return { kind: "Var", pos: names[0].pos, start, end: 0, directives, names, typeExpr, values };
}
export function typeDecl(
  head: DeclHead,
  name: Ident,
  typeParams: Fields,
  alias: boolean,
  typeExpr: Expr,
): ast.TypeDecl {
  const { start, directives } = head;
  return { kind: "Type", pos: name.pos, start, end: 0, directives, name, typeParams, alias, typeExpr };
}
export function funcDecl(
  { start, directives }: DeclHead,
  pos: Pos,
  receiver: Field | null,
  name: Ident,
  typeParams: Fields,
  signature: ast.FuncTypeExpr,
  body: ast.BlockStmt | null,
): ast.FuncDecl {
  return { kind: "Func", pos, start, end: 0, directives, receiver, name, typeParams, signature, body, obj: null };
}
export function setEnd(decl: { end: Pos }, end: Pos): void {
  decl.end = end;
}

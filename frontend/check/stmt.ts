// Statements. Labels and jumps are checked apart from this, in branches.ts.

import {
  builtinName,
  type CallStmt,
  type Expr,
  type IfStmt,
  type ReturnStmt,
  type SelectStmt,
  type SendStmt,
  type Stmt,
  type UpdateStmt,
  unparen,
} from "../syntax/ast.ts";
import * as node from "../syntax/parser/nodes.ts";
import { Class, invalidType } from "../types/basic.ts";
import { allBasic, isInvalid } from "../types/predicates.ts";
import { assign, assignExpr, checkAssignment, checkShortDeclaration, requireAssignable, valuesFor } from "./assign.ts";
import { checkLocalDeclarations } from "./declare.ts";
import { anyExpr, useAll, value } from "./expr.ts";
import { Mode, type Operand } from "./operand.ts";
import { applyBinary, requireChannel } from "./operators.ts";
import { checkRange } from "./range.ts";
import { type Scope, say } from "./scope.ts";
import { checkSwitch, checkTypeSwitch } from "./switch.ts";

export function checkStatements(c: Scope, stmts: readonly Stmt[]): void {
  for (const stmt of stmts) checkStatement(c, stmt);
}

/** The scope of a statement's header, with its first clause checked. */
export function enterHeader(outer: Scope, init: Stmt | null): Scope {
  if (init === null) return outer;
  const c = outer.enter();
  checkStatement(c, init);
  return c;
}

function checkStatement(c: Scope, stmt: Stmt): void {
  switch (stmt.kind) {
    case "Expr":
      return checkDiscarded(c, anyExpr(c, stmt.x), null);
    case "Assign":
      return stmt.define ? checkShortDeclaration(c, stmt) : checkAssignment(c, stmt);
    case "If":
      return checkIf(c, stmt);
    case "Return":
      return checkReturn(c, stmt);
    case "Update":
      return checkUpdate(c, stmt);
    case "Decl":
      return checkLocalDeclarations(c, stmt);
    case "Block":
      return checkStatements(c.enter(), stmt.stmts);
    case "For": {
      const header = enterHeader(c, stmt.init);
      if (stmt.cond !== null) checkCondition(header, stmt.cond, "for");
      if (stmt.post !== null) checkStatement(header, stmt.post);
      return checkStatement(header, stmt.body);
    }
    case "Range":
      return checkRange(c, stmt);
    case "Switch":
      return checkSwitch(c, stmt);
    case "TypeSwitch":
      return checkTypeSwitch(c, stmt);
    case "Select":
      return checkSelect(c, stmt);
    case "Send":
      return checkSend(c, stmt);
    case "Go":
    case "Defer":
      return checkCallStatement(c, stmt);
    case "Labeled":
      return checkStatement(c, stmt.stmt);
    case "Branch":
    case "Empty":
      return;
  }
}

const statementBuiltins = new Set(["clear", "close", "copy", "delete", "panic", "print", "println", "recover"]);

const isReceive = (expr: Expr) => {
  const inner = unparen(expr);
  return inner.kind === "Unary" && inner.op === "<-";
};

function checkDiscarded(c: Scope, x: Operand, keyword: string | null): void {
  if (x.isInvalid || isReceive(x.expr)) return;
  const inner = unparen(x.expr);
  if (inner.kind === "Call" && !inner.fun.isType) {
    const builtin = builtinName(inner);
    if (builtin === null || statementBuiltins.has(builtin)) return;
  }
  if (keyword !== null) c.error(x, say`${keyword} discards result of ${x}`);
  else if (x.mode === Mode.Builtin) c.error(x, say`${x} must be called`);
  else c.error(x, say`${x} is not ${x.mode === Mode.Type ? "an expression" : "used"}`);
}

function checkCallStatement(c: Scope, { kind, call }: CallStmt): void {
  const keyword = kind.toLowerCase();
  const x = anyExpr(c, call);
  if (unparen(call).kind !== "Call") c.error(call, `expression in ${keyword} must be function call`);
  else if (call.kind === "Paren") c.error(call, `expression in ${keyword} must not be parenthesized`);
  else checkDiscarded(c, x, keyword);
}

function checkCondition(c: Scope, expr: Expr, keyword: string): void {
  const x = value(c, expr);
  if (allBasic(x.type, Class.Boolean)) assign(c, x, null, "condition");
  else if (!isInvalid(x.type)) c.error(x, `non-boolean condition in ${keyword} statement`);
}

function checkIf(outer: Scope, first: IfStmt): void {
  let c = outer;
  let arm: IfStmt["otherwise"] = first;
  for (; arm?.kind === "If"; arm = arm.otherwise) {
    c = enterHeader(c, arm.init);
    checkCondition(c, arm.cond, "if");
    checkStatement(c, arm.body);
  }
  if (arm !== null) checkStatement(c, arm);
}

function checkUpdate(c: Scope, stmt: UpdateStmt): void {
  const x = value(c, stmt.x);
  if (stmt.y === null) {
    if (isInvalid(x.type) || allBasic(x.type, Class.Numeric)) requireAssignable(c, x);
    else c.error(x, say`invalid operation: ${x.expr}${stmt.op}${stmt.op} (non-numeric type ${x.type})`);
    return;
  }
  const result = applyBinary(c, node.binary(stmt.pos, stmt.op, stmt.x, stmt.y), stmt.op, x, value(c, stmt.y));
  if (!result.isInvalid) requireAssignable(c, x);
}

function checkSend(c: Scope, stmt: SendStmt): void {
  const chan = requireChannel(c, value(c, stmt.chan), "send to", "recv");
  if (chan === null) useAll(c, [stmt.value]);
  else assignExpr(c, stmt.value, chan.elem, "send");
}

function checkReturn(c: Scope, stmt: ReturnStmt): void {
  const results = c.fn?.type.results ?? [];
  const exprs = stmt.results;
  if (exprs.length === 0) {
    if (results[0]?.name === "") c.error(stmt.pos, "not enough return values");
    for (const result of results) {
      if (result.name === "" || result.name === "_" || c.lookup(result.name) === result) continue;
      c.error(stmt.pos, `result parameter ${result.name} not in scope at return`);
    }
    return;
  }
  if (results.length === 0) {
    useAll(c, exprs);
    c.error(exprs[0], "too many return values");
    return;
  }
  const types = results.map((result) => result.type);
  const mismatch = (count: number) => {
    const at = exprs[Math.min(types.length, exprs.length - 1)];
    const want = c.format(say`${{ kind: "tuple", types }}`).replaceAll(invalidType.name, "unknown type");
    c.error(at, `${count < types.length ? "not enough" : "too many"} return values\n\twant ${want}`);
  };
  for (const [i, x] of valuesFor(c, types, exprs, false, mismatch).entries())
    assign(c, x, types[i], "return statement");
}

function checkSelect(outer: Scope, { clauses }: SelectStmt): void {
  checkDefaults(
    outer,
    clauses.filter((clause) => clause.comm === null),
    "select",
  );
  for (const { comm, body } of clauses) {
    const received =
      comm?.kind === "Expr" ? comm.x : comm?.kind === "Assign" && comm.rhs.length === 1 ? comm.rhs[0] : null;
    if (comm !== null && comm.kind !== "Send" && (received === null || !isReceive(received))) {
      outer.error(comm.pos, "select case must be receive, send or assign recv");
      continue;
    }
    const c = outer.enter();
    if (comm !== null) checkStatement(c, comm);
    checkStatements(c, body);
  }
}

export function checkDefaults(c: Scope, defaults: readonly { readonly pos: number }[], keyword: string): void {
  for (const { pos } of defaults.slice(1))
    c.error(pos, `multiple defaults in ${keyword}; first at ${c.place(defaults[0].pos)}`);
}

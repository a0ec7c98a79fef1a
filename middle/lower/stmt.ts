// Statements.

import type { BranchStmt, DeclStmt, IfStmt, Stmt } from "../../frontend/syntax/ast.ts";
import { knownCondition } from "../../frontend/syntax/operands.ts";
import { declaredBy } from "../closures/captures.ts";
import type { Block } from "../ssa/ir.ts";
import { isBlank, lowerAssignment, lowerUpdate } from "./assign.ts";
import { lowerSelect, lowerSend } from "./channels.ts";
import { lowerDefer, lowerGo } from "./defer.ts";
import { branchOn, readValues } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { lowerReturn } from "./function.ts";
import { lowerFor, lowerRange } from "./loops.ts";
import { leaveRangeBody } from "./range-func.ts";
import { lowerSwitch } from "./switch.ts";
import { lowerTypeSwitch } from "./type-switch.ts";

export function lowerStatements(f: Frame, stmts: readonly Stmt[]): void {
  f.scoped(() => {
    for (const stmt of stmts) lowerStatement(f, stmt);
  });
}

export function lowerStatement(f: Frame, stmt: Stmt | null): void {
  if (stmt === null) return;
  const { b } = f;
  b.at(stmt.pos);
  switch (stmt.kind) {
    case "Expr":
      return void readValues(f, stmt.x);
    case "Assign":
      return lowerAssignment(f, stmt.lhs, stmt.rhs);
    case "Update":
      return lowerUpdate(f, stmt);
    case "Decl":
      return lowerDeclarations(f, stmt);
    case "Block":
      return lowerStatements(f, stmt.stmts);
    case "If":
      return f.scoped(() => lowerIf(f, stmt));
    case "For":
      return f.scoped(() => lowerFor(f, stmt));
    case "Range":
      return f.scoped(() => lowerRange(f, stmt));
    case "Switch":
      return f.scoped(() => lowerSwitch(f, stmt));
    case "TypeSwitch":
      return f.scoped(() => lowerTypeSwitch(f, stmt));
    case "Select":
      return lowerSelect(f, stmt);
    case "Send":
      return lowerSend(f, stmt);
    case "Go":
      return lowerGo(f, stmt);
    case "Defer":
      return lowerDefer(f, stmt);
    case "Return":
      lowerReturn(f, stmt.results, stmt.pos);
      return b.abandon();
    case "Branch":
      // A switch sees for itself that a clause falls through.
      if (stmt.keyword === "fallthrough") return;
      jumpTo(f, stmt);
      return b.abandon();
    case "Labeled":
      b.continueAt(labelBlock(f, stmt));
      return lowerStatement(f, stmt.stmt);
    case "Empty":
      return;
  }
}

function lowerDeclarations(f: Frame, { decls }: DeclStmt): void {
  for (const decl of decls) {
    if (decl.kind !== "Var") continue;
    if (decl.values.length > 0) lowerAssignment(f, decl.names, decl.values);
    for (const name of decl.values.length > 0 ? [] : decl.names) {
      const declared = declaredBy(name);
      if (declared !== null && !isBlank(name)) f.declare(f.variableOf(declared), null);
    }
  }
}

function labelBlock(f: Frame, stmt: Stmt): Block {
  const block = f.labels.get(stmt) ?? f.b.newBlock();
  f.labels.set(stmt, block);
  return block;
}

function jumpTo(f: Frame, stmt: BranchStmt): void {
  const { target, keyword } = stmt;
  const { body } = f.scope;
  if (target === null || body === null) throw new Error(`${keyword} has no target`);
  const isOwnLabel =
    keyword === "goto" && (f.scope.home === f.scope || (target.pos > body.pos && target.pos < body.end));
  const block = isOwnLabel
    ? labelBlock(f, target)
    : keyword === "break" || keyword === "continue"
      ? f.targets.get(target)?.[keyword]
      : null;
  if (block) f.b.jump(block);
  else leaveRangeBody(f, (outer) => jumpTo(outer, stmt));
}

function lowerIf(f: Frame, first: IfStmt): void {
  const { b } = f;
  const done = b.newBlock();
  let next: Stmt | null = first;
  while (next?.kind === "If") {
    lowerStatement(f, next.init);
    const known = knownCondition(next.cond);
    if (known === null) {
      const [yes, no] = [b.newBlock(), b.newBlock()];
      branchOn(f, next.cond, yes, no);
      b.enter(yes);
      lowerStatements(f, next.body.stmts);
      b.jump(done);
      b.enter(no);
    }
    next = known === true ? next.body : next.otherwise;
  }
  lowerStatement(f, next);
  b.continueAt(done);
}

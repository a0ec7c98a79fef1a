// The specification's terminating statements. Calls and branches have been resolved.

import { builtinName, type Stmt, unparen } from "../syntax/ast.ts";
import { lastStatement } from "./branches.ts";

export function endsInTerminator(stmts: readonly Stmt[]): boolean {
  const last = lastStatement(stmts);
  switch (last?.kind) {
    case "Return":
      return true;
    case "Branch":
      return last.keyword === "goto" || last.keyword === "fallthrough";
    case "Expr": {
      const call = unparen(last.x);
      return call.kind === "Call" && builtinName(call) === "panic";
    }
    case "Block":
      return endsInTerminator(last.stmts);
    case "If":
      return last.otherwise !== null && endsInTerminator(last.body.stmts) && endsInTerminator([last.otherwise]);
    case "For":
      return last.cond === null && !breaksOutOf(last, last);
    case "Switch":
    case "TypeSwitch":
    case "Select": {
      const isTotal = last.kind === "Select" || last.clauses.some((clause) => clause.cases === null);
      return isTotal && last.clauses.every((clause) => endsInTerminator(clause.body)) && !breaksOutOf(last, last);
    }
    default:
      return false;
  }
}

function breaksOutOf(target: Stmt, stmt: Stmt | null): boolean {
  const any = (stmts: readonly Stmt[]) => stmts.some((inner) => breaksOutOf(target, inner));
  switch (stmt?.kind) {
    case "Branch":
      return stmt.keyword === "break" && stmt.target === target;
    case "Labeled":
      return breaksOutOf(target, stmt.stmt);
    case "Block":
      return any(stmt.stmts);
    case "If":
      return any(stmt.body.stmts) || breaksOutOf(target, stmt.otherwise);
    case "For":
    case "Range":
      return any(stmt.body.stmts);
    case "Switch":
    case "TypeSwitch":
    case "Select":
      return stmt.clauses.some((clause) => any(clause.body));
    default:
      return false;
  }
}

// Finds the loops that `goto` makes, which capture analysis must treat like any other loop.

import type { Stmt } from "../../frontend/syntax/ast.ts";

/** The labeled statements that a `goto` at or after them jumps to. */
export function findBackwardTargets(body: readonly Stmt[]): Set<Stmt> {
  const targets = new Set<Stmt>();
  const pending = [...body];
  for (let stmt = pending.pop(); stmt !== undefined; stmt = pending.pop()) {
    switch (stmt.kind) {
      case "Branch":
        if (stmt.keyword === "goto" && stmt.target !== null && stmt.target.pos < stmt.pos) targets.add(stmt.target);
        break;
      case "Labeled":
        pending.push(stmt.stmt);
        break;
      case "Block":
        for (const inner of stmt.stmts) pending.push(inner);
        break;
      case "If":
        pending.push(stmt.body);
        if (stmt.otherwise !== null) pending.push(stmt.otherwise);
        break;
      case "For":
      case "Range":
        pending.push(stmt.body);
        break;
      case "Switch":
      case "TypeSwitch":
      case "Select":
        for (const clause of stmt.clauses) for (const inner of clause.body) pending.push(inner);
        break;
      default:
    }
  }
  return targets;
}

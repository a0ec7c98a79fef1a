// Labels, and the targets of `break`, `continue`, `goto` and `fallthrough`, within one function.

import type { BlockStmt, BranchStmt, LabeledStmt, Stmt } from "../syntax/ast.ts";
import type { Scope } from "./scope.ts";

/** A place in a list of statements, with the places of the statements around that list. */
interface Place {
  readonly stmts: readonly Stmt[];
  readonly index: number;
  readonly outer: Place | null;
}

/** A statement that `break` can leave. */
interface Enclosing {
  readonly stmt: Stmt;
  readonly label: string | null;
  readonly outer: Enclosing | null;
}

const isLoop = (stmt: Stmt) => stmt.kind === "For" || stmt.kind === "Range";

export function unlabel(stmt: Stmt): Stmt {
  return stmt.kind === "Labeled" ? unlabel(stmt.stmt) : stmt;
}

export function lastStatement(stmts: readonly Stmt[]): Stmt | null {
  const last = stmts.findLast((stmt) => stmt.kind !== "Empty");
  return last === undefined ? null : unlabel(last);
}

class Branches {
  private readonly labels = new Map<string, { stmt: LabeledStmt; place: Place; used: boolean }>();
  private readonly labelled: { stmt: BranchStmt; place: Place; enclosing: Enclosing | null }[] = [];
  /** Each well-placed `fallthrough`, or what is wrong with it. */
  private readonly fallthroughs = new Map<Stmt | null, string | null>();

  constructor(private readonly c: Scope) {}

  list(stmts: readonly Stmt[], outer: Place | null, enclosing: Enclosing | null): void {
    for (let index = 0; index < stmts.length; index++)
      this.visit(stmts[index], { stmts, index, outer }, enclosing, null);
  }

  private visit(stmt: Stmt, place: Place, enclosing: Enclosing | null, label: string | null): void {
    switch (stmt.kind) {
      case "Labeled": {
        const { name, pos } = stmt.label;
        const earlier = this.labels.get(name);
        if (earlier !== undefined)
          this.c.error(pos, `label ${name} already defined at ${this.c.place(earlier.stmt.label.pos)}`);
        else if (name !== "_") this.labels.set(name, { stmt, place, used: false });
        return this.visit(stmt.stmt, place, enclosing, name);
      }
      case "Branch":
        if (stmt.label !== null) this.labelled.push({ stmt, place, enclosing });
        else this.resolveBare(stmt, enclosing);
        return;
      case "Block":
        return this.list(stmt.stmts, place, enclosing);
      case "If":
        this.list(stmt.body.stmts, place, enclosing);
        if (stmt.otherwise !== null) this.visit(stmt.otherwise, place, enclosing, null);
        return;
      case "For":
      case "Range":
        return this.list(stmt.body.stmts, place, { stmt, label, outer: enclosing });
      case "Switch":
      case "TypeSwitch":
      case "Select":
        stmt.clauses.forEach(({ body }, i) => {
          const final = i === stmt.clauses.length - 1 ? "cannot fallthrough final case in switch" : null;
          if (stmt.kind !== "Select")
            this.fallthroughs.set(
              lastStatement(body),
              stmt.kind === "Switch" ? final : "cannot fallthrough in type switch",
            );
          this.list(body, place, { stmt, label, outer: enclosing });
        });
    }
  }

  private resolveBare(stmt: BranchStmt, enclosing: Enclosing | null): void {
    if (stmt.keyword === "fallthrough") {
      const problem = this.fallthroughs.has(stmt) ? this.fallthroughs.get(stmt) : "fallthrough statement out of place";
      if (problem) this.c.error(stmt.pos, problem);
      return;
    }
    let target = enclosing;
    while (target !== null && stmt.keyword === "continue" && !isLoop(target.stmt)) target = target.outer;
    stmt.target = target?.stmt ?? null;
    if (target === null)
      this.c.error(
        stmt.pos,
        `${stmt.keyword} is not in a loop${stmt.keyword === "break" ? ", switch, or select" : ""}`,
      );
  }

  finish(): void {
    for (const { stmt, place, enclosing } of this.labelled) {
      const { name = "", pos = 0 } = stmt.label ?? {};
      const label = this.labels.get(name);
      if (label === undefined) {
        this.c.error(pos, `label ${name} not defined`);
        continue;
      }
      label.used = true;
      if (stmt.keyword === "goto") {
        stmt.target = label.stmt;
        const problem = this.jumpProblem(place, label.place);
        if (problem !== null) this.c.error(pos, `goto ${name} jumps ${problem}`);
        continue;
      }
      let target = enclosing;
      while (target !== null && target.label !== name) target = target.outer;
      if (target !== null && (stmt.keyword === "break" || isLoop(target.stmt))) stmt.target = target.stmt;
      else this.c.error(pos, `invalid ${stmt.keyword} label ${name}`);
    }
    for (const [name, { stmt, used }] of this.labels) {
      if (!used) this.c.error(stmt.label.pos, `label ${name} defined and not used`);
    }
  }

  private jumpProblem(from: Place, to: Place): string | null {
    let start: Place | null = from;
    while (start !== null && start.stmts !== to.stmts) start = start.outer;
    if (start === null) return "into block";
    for (let i = start.index + 1; i < to.index; i++) {
      const stmt = unlabel(to.stmts[i]);
      if (
        stmt.kind === "Assign" ? stmt.define : stmt.kind === "Decl" && stmt.decls.some((decl) => decl.kind === "Var")
      ) {
        return `over variable declaration at line ${this.c.pkg.fileSet.position(stmt.pos).line}`;
      }
    }
    return null;
  }
}

export function checkBranches(c: Scope, body: BlockStmt): void {
  const branches = new Branches(c);
  branches.list(body.stmts, null, null);
  branches.finish();
}

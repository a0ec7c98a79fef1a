// The size of a function's source as gc's inliner measures it, which is about one for each name, constant, operator and
// statement. `-gcflags=-m=2` prints gc's figures. What the calls add is left to middle/fusing/calls.ts.

import { builtinName, type CallExpr, type Expr, type Stmt, unparen } from "../../frontend/syntax/ast.ts";
import { identical, under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import type { FuncObj } from "../../frontend/types/objects.ts";
import { declaredBy } from "../closures/captures.ts";
import { forEachOperand, knownCondition, leftChain } from "../closures/operands.ts";
import { isComplex, isFloat, isInteger, isInterface, isPointer, isString } from "../metadata/kinds.ts";
import { shapeOf } from "../metadata/shape.ts";
import type { Frame } from "./frame.ts";

const declarationWeight = 2;
const literalWeight = 16;
/** gc hopes that inlining will show which function a parameter is. */
const callbackDiscount = 40;
/** Enough to rule inlining out. */
const goWeight = 1000;

class Scales {
  total = 0;

  constructor(private readonly f: Frame) {}

  private readonly expr = (expr: Expr): void => {
    if (expr.isType) return;
    this.total += expr.value === null ? this.ownWeight(expr) : 1;
    if (expr.kind === "CompositeLit") for (const { value } of expr.elements) this.expr(value);
    else if (expr.kind !== "Selector" || expr.selection !== null) forEachOperand(expr, this.expr);
  };

  /** Without the operands. */
  private ownWeight(expr: Expr): number {
    switch (expr.kind) {
      case "Paren":
        return 0;
      case "FuncLit":
        return literalWeight;
      case "Binary":
        return leftChain(
          expr,
          (link) => (link.op === "&&" || link.op === "||") === (expr.op === "&&" || expr.op === "||"),
        ).length;
      case "Selector": {
        const { selection, x } = expr;
        if (selection === null) return 1;
        if (selection.obj.kind !== "func") return selection.path.length;
        const receiver = x.isType ? undefined : (selection.obj as FuncObj).type.receiver?.type;
        const isAdapted =
          receiver !== undefined && (isInterface(receiver) || isPointer(receiver) !== isPointer(this.f.typeOf(x)));
        return selection.path.length + (isAdapted ? 1 : 0);
      }
      case "Index":
        if (expr.indices[0].isType) return 0;
        return isPointer(this.f.typeOf(expr.x)) ? 2 : 1;
      case "CompositeLit": {
        const { kind } = under(this.f.typeOf(expr));
        const isKeyed = kind !== "slice" && kind !== "array";
        return (kind === "slice" || kind === "pointer" ? 2 : 1) + (isKeyed ? expr.elements.length : 0);
      }
      case "Ident":
        return expr.typeArgs === null ? 1 : 3;
      case "Call":
        return this.callWeight(expr);
      default:
        return 1;
    }
  }

  private callWeight(call: CallExpr): number {
    const { f } = this;
    if (call.fun.isType) return isFree(f.typeOf(call.args[0]), f.typeOf(call)) ? 0 : 1;
    // The name of a builtin is counted as an operand.
    if (builtinName(call) !== null) return builtinName(call) === "panic" ? 1 : 0;
    const fun = unparen(call.fun);
    const variable =
      fun.kind === "Ident" && fun.obj?.kind === "var" ? f.declaration.captures.variables.get(fun.obj) : undefined;
    const isGiven = variable !== undefined && (f.scope.params.includes(variable) || f.scope.captures.has(variable));
    return isGiven ? 1 - callbackDiscount : 1;
  }

  private targets(targets: readonly Expr[]): void {
    for (const target of targets) {
      if (declaredBy(target) === null) this.expr(target);
      else this.total += declarationWeight + 1;
    }
  }

  stmts(stmts: readonly (Stmt | null)[]): void {
    for (const stmt of stmts) if (stmt !== null) this.stmt(stmt);
  }

  private exprs(exprs: readonly (Expr | null)[]): void {
    for (const expr of exprs) if (expr !== null) this.expr(expr);
  }

  private stmt(stmt: Stmt): void {
    if (!["Empty", "Expr", "Block", "Decl", "If"].includes(stmt.kind)) this.total++;
    switch (stmt.kind) {
      case "Decl":
        for (const decl of stmt.decls) {
          if (decl.kind !== "Var") continue;
          this.total += decl.values.length === 0 ? decl.names.length : 1;
          this.targets(decl.names);
          this.exprs(decl.values);
        }
        return;
      case "Assign":
        this.targets(stmt.lhs);
        return this.exprs(stmt.rhs);
      case "Update":
        if (stmt.y === null) this.total++;
        return this.exprs([stmt.x, stmt.y]);
      case "Expr":
        return this.expr(stmt.x);
      case "Send":
        return this.exprs([stmt.chan, stmt.value]);
      case "Return":
        return this.exprs(stmt.results);
      case "Go":
      case "Defer":
        this.total += goWeight;
        return;
      case "Labeled":
        return this.stmt(stmt.stmt);
      case "Block":
        return this.stmts(stmt.stmts);
      case "If":
        return this.ifChain(stmt);
      case "For":
        this.exprs([stmt.cond]);
        return this.stmts([stmt.init, stmt.post, stmt.body]);
      case "Range":
        this.targets(stmt.lhs);
        this.expr(stmt.x);
        return this.stmt(stmt.body);
      case "Switch":
      case "TypeSwitch":
        this.stmts([stmt.init]);
        this.exprs([stmt.kind === "Switch" ? stmt.tag : stmt.x]);
        for (const { cases, body } of stmt.clauses) {
          this.total++;
          this.exprs(cases ?? []);
          this.stmts(body);
        }
        return;
      case "Select":
        this.total += stmt.clauses.length;
        for (const { comm, body } of stmt.clauses) this.stmts([comm, ...body]);
        return;
      default:
    }
  }

  private ifChain(first: Stmt): void {
    let next: Stmt | null = first;
    while (next?.kind === "If") {
      const known = knownCondition(next.cond);
      this.stmts([next.init, known === false ? null : next.body]);
      if (known === null) {
        this.total++;
        this.expr(next.cond);
      }
      next = known === true ? null : next.otherwise;
    }
    this.stmts([next]);
  }
}

/** A conversion that changes no bits costs nothing, unless it rounds. */
function isFree(from: Type, to: Type): boolean {
  if (isFloat(to) || isComplex(to) || isInterface(to) || isString(from) !== isString(to)) return false;
  if (isInteger(from) && isInteger(to)) return identical(under(from), under(to));
  return !isFloat(from) && shapeOf(from).size === shapeOf(to).size;
}

export function weighSource(f: Frame): number {
  const scales = new Scales(f);
  scales.stmts(f.scope.body?.stmts ?? []);
  return scales.total;
}

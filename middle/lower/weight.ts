// The size of a function's source as gc's inliner measures it, which is about one for each name, constant, operator and
// statement. `-gcflags=-m=2` prints gc's figures. What the calls add is left to middle/fusing/calls.ts.

import {
  builtinName,
  type CallExpr,
  type Expr,
  type SelectorExpr,
  type Stmt,
  unparen,
} from "../../frontend/syntax/ast.ts";
import { forEachOperand, knownCondition, leftChain } from "../../frontend/syntax/operands.ts";
import { under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { declaredBy } from "../closures/captures.ts";
import { isComplex, isFloat, isInteger, isInterface, isPointer, isSigned, isString } from "../metadata/kinds.ts";
import { shapeOf } from "../metadata/shape.ts";
import type { Frame } from "./frame.ts";

const declarationWeight = 2;
const literalWeight = 16;
/** gc hopes that inlining will show which function a parameter is. */
const callbackDiscount = 40;
/** Enough to rule inlining out. */
const goWeight = 1000;

/** What gc adds for the functions of package math that lowering expands, beyond the calls that those leave. */
const intrinsicWeights: Readonly<Record<string, number>> = {
  ...{ Float32bits: 3, Float32frombits: 3, Float64bits: 3, Float64frombits: 3 },
  ...{ Min: 5, Max: 5, mod: 57 },
};

/** gc drops what follows. */
const surelyReturns = (stmt: Stmt): boolean =>
  stmt.kind === "If" && knownCondition(stmt.cond) === true && stmt.body.stmts.at(-1)?.kind === "Return";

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
      case "Selector":
        return this.selectorWeight(expr);
      case "Unary":
        return expr.op === "&" && this.isFirstField(unparen(expr.x)) ? -1 : 1;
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

  /** The address of one is free. */
  private isFirstField(expr: Expr): boolean {
    return expr.kind === "Selector" && expr.x.kind === "Ident" && expr.selection?.path.join() === "0";
  }

  private selectorWeight({ selection, x }: SelectorExpr): number {
    if (selection === null) return 1;
    const { obj, path } = selection;
    if (obj.kind !== "func" || x.isType) return path.length;
    const receiver = obj.type.receiver?.type;
    if (receiver === undefined || isInterface(receiver)) return path.length + 1;
    if (isPointer(receiver) === isPointer(this.f.typeOf(x))) return path.length;
    return isPointer(receiver) && this.isFirstField(x) ? -1 : path.length + 1;
  }

  private callWeight(call: CallExpr): number {
    const { f } = this;
    if (call.fun.isType) return isFree(f.typeOf(call.args[0]), f.typeOf(call)) ? 0 : 1;
    // The name of a builtin is counted as an operand.
    if (builtinName(call) !== null) return builtinName(call) === "panic" ? 1 : 0;
    const fun = unparen(call.fun);
    const { obj } = fun.kind === "Selector" ? fun.name : fun.kind === "Ident" ? fun : { obj: null };
    if (obj?.kind === "func" && obj.pkg?.path === "math" && obj.name in intrinsicWeights)
      return 1 + intrinsicWeights[obj.name];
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
    for (const stmt of stmts) {
      if (stmt === null) continue;
      this.stmt(stmt);
      if (surelyReturns(stmt)) return;
    }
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
  if (isInteger(from) && isInteger(to))
    return shapeOf(from).size === shapeOf(to).size && isSigned(from) === isSigned(to);
  return !isFloat(from) && shapeOf(from).size === shapeOf(to).size;
}

export function weighSource(f: Frame): number {
  const scales = new Scales(f);
  scales.stmts(f.scope.body?.stmts ?? []);
  return scales.total;
}

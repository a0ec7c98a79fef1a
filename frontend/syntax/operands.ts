// The operands of an expression, in source order, for the walks that treat most kinds alike.

import type { BinaryExpr, Expr } from "./ast.ts";

/** Types and constants run no code, and a function literal's body is not an operand. */
export function forEachOperand(expr: Expr, visit: (operand: Expr) => void): void {
  if (expr.isType || expr.value !== null) return;
  switch (expr.kind) {
    case "Paren":
    case "Unary":
    case "Assert":
    case "Selector":
      visit(expr.x);
      break;
    case "Binary": {
      const chain = leftChain(expr, (link) => isLogical(link) === isLogical(expr));
      visit(chain[0].x);
      for (const link of chain) visit(link.y);
      break;
    }
    case "Index":
      visit(expr.x);
      for (const index of expr.indices) visit(index);
      break;
    case "Slice":
      for (const operand of [expr.x, expr.low, expr.high, expr.max]) if (operand !== null) visit(operand);
      break;
    case "Call":
      visit(expr.fun);
      for (const arg of expr.args) visit(arg);
      break;
    case "CompositeLit":
      for (const { key, value } of expr.elements) {
        if (key !== null) visit(key);
        visit(value);
      }
      break;
    default:
  }
}

export const isLogical = (expr: BinaryExpr): boolean => expr.op === "&&" || expr.op === "||";

/** The links of `a + b + c` that pass the test, innermost first. Generated code makes chains too long to recurse on. */
export function leftChain(expr: BinaryExpr, continues: (link: BinaryExpr) => boolean): BinaryExpr[] {
  const chain = [expr];
  for (let link = expr.x; link.kind === "Binary" && link.value === null && continues(link); link = link.x) {
    chain.push(link);
  }
  return chain.reverse();
}

/** The value of a condition that is known without running anything, so that one branch is never compiled. */
export function knownCondition(expr: Expr): boolean | null {
  if (expr.value?.kind === "bool") return expr.value.value;
  if (expr.kind === "Paren") return knownCondition(expr.x);
  if (expr.kind !== "Binary" || !isLogical(expr)) return null;
  const decisive = expr.op === "||";
  const [first] = leftChain(expr, (link) => link.op === expr.op);
  return knownCondition(first.x) === decisive ? decisive : null;
}

/** Whether the expression has a call or a receive in it. */
export function makesCall(expr: Expr): boolean {
  let found =
    expr.kind === "Call" ? !expr.fun.isType && expr.value === null : expr.kind === "Unary" && expr.op === "<-";
  forEachOperand(expr, (operand) => {
    found ||= makesCall(operand);
  });
  return found;
}

// Expressions as messages show them: bodies and long operands are left out.

import type { Expr, Field } from "../syntax/ast.ts";

const deepestShown = 12;

export function exprString(expr: Expr, depth = 0): string {
  if (depth > deepestShown) return "…";
  const show = (x: Expr | null) => (x === null ? "" : exprString(x, depth + 1));
  const list = (xs: readonly Expr[]) => xs.map(show).join(", ");
  const fields = (all: readonly Field[], separator: string) =>
    all.map(({ name, typeExpr }) => (name === null ? "" : `${name.name} `) + show(typeExpr)).join(separator);
  switch (expr.kind) {
    case "Ident":
      return expr.name;
    case "BasicLit":
      return expr.text.includes("\n") ? `${expr.text.slice(0, expr.text.indexOf("\n"))}…` : expr.text;
    case "CompositeLit":
      return `${show(expr.typeExpr)}{${expr.elements.length > 0 ? "…" : ""}}`;
    case "FuncLit":
      return `${show(expr.signature)} {${expr.body.stmts.length > 0 ? "…" : ""}}`;
    case "Paren":
      return `(${show(expr.x)})`;
    case "Selector":
      return `${show(expr.x)}.${expr.name.name}`;
    case "Index":
      return `${show(expr.x)}[${list(expr.indices)}]`;
    case "Slice":
      return `${show(expr.x)}[${show(expr.low)}:${show(expr.high)}${expr.max === null ? "" : `:${show(expr.max)}`}]`;
    case "Assert":
      return `${show(expr.x)}.(${show(expr.typeExpr) || "type"})`;
    case "Call":
      return `${show(expr.fun)}(${list(expr.args)}${expr.spread ? "..." : ""})`;
    case "Unary":
      return expr.op + show(expr.x);
    case "Binary":
      return `${show(expr.x)} ${expr.op} ${show(expr.y)}`;
    case "ArrayType":
      return `[${show(expr.length) || "..."}]${show(expr.elem)}`;
    case "SliceType":
      return `[]${show(expr.elem)}`;
    case "StructType":
      return `struct{${fields(expr.fields, "; ")}}`;
    case "InterfaceType":
      return `interface{${fields(expr.elements, "; ")}}`;
    case "FuncType": {
      const results = fields(expr.results, ", ");
      const bare = expr.results.length === 1 && expr.results[0].name === null;
      return `func(${fields(expr.params, ", ")})${results === "" ? "" : bare ? ` ${results}` : ` (${results})`}`;
    }
    case "MapType":
      return `map[${show(expr.key)}]${show(expr.elem)}`;
    case "ChanType":
      return `${{ both: "chan", send: "chan<-", recv: "<-chan" }[expr.dir]} ${show(expr.elem)}`;
    case "Bad":
      return "<bad expression>";
  }
}

// Names the expressions that make objects as gc's -m does.

import { exprString } from "../../frontend/check/expr-text.ts";
import { constantString } from "../../frontend/constant/index.ts";
import type { CheckedPackage } from "../../frontend/session.ts";
import { type Expr, unparen } from "../../frontend/syntax/ast.ts";
import type { FileSet } from "../../frontend/syntax/source.ts";
import { walkSyntax } from "../../frontend/syntax/walk.ts";
import { typeString } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import type { Package } from "../../frontend/types/objects.ts";
import type { Place } from "./facts.ts";

const deepestShown = 30;

function gcText(expr: Expr, pkg: Package, depth = 0): string {
  const show = (x: Expr | null) => (x === null ? "" : gcText(x, pkg, depth + 1));
  const typeText = (type: Type) => typeString(type, pkg).replace(/\b(struct|interface)\{(.+)\}/, "$1 { $2 }");
  if (depth > deepestShown) return "...";
  if (expr.isType && expr.type !== null) return typeText(expr.type);
  if (expr.value !== null) return constantString(expr.value);
  switch (expr.kind) {
    case "CompositeLit": {
      const isElidedAddress = expr.typeExpr === null && expr.type?.kind === "pointer";
      const type = expr.type === null ? "" : typeText(expr.type);
      return `${isElidedAddress ? `&${type.slice(1)}` : type}{${expr.elements.length > 0 ? "..." : ""}}`;
    }
    case "FuncLit":
      return "func literal";
    case "Paren":
      return unparen(expr).kind === "Binary" && depth > 0 ? `(${show(unparen(expr))})` : show(expr.x);
    case "Selector":
      return `${show(expr.x)}.${expr.name.name}`;
    case "Index":
      return `${show(expr.x)}[${expr.indices.map(show).join(", ")}]`;
    case "Slice":
      return `${show(expr.x)}[${show(expr.low)}:${show(expr.high)}${expr.max === null ? "" : `:${show(expr.max)}`}]`;
    case "Unary":
      return expr.op + show(expr.x);
    case "Binary":
      return `${show(expr.x)} ${expr.op} ${show(expr.y)}`;
    case "Call": {
      const { fun } = expr;
      const args = expr.args.map(show);
      const method = fun.kind === "Selector" && fun.selection?.obj.kind === "func" ? fun.selection.obj : null;
      const receiver = method?.type.receiver?.type;
      let callee = show(fun);
      if (fun.kind === "Selector" && receiver !== undefined) {
        callee = `${receiver.kind === "pointer" ? `(${typeText(receiver)})` : typeText(receiver)}.${fun.name.name}`;
        args.unshift(show(fun.x));
      } else if (fun.isType && !/^[\w.]+$/.test(callee)) callee = `(${callee})`;
      const isVariadic = !expr.spread && fun.type?.kind === "func" && fun.type.variadic && !fun.isType;
      if (isVariadic && fun.type?.kind === "func") {
        const rest = args.splice(fun.type.params.length - (receiver === undefined ? 1 : 0));
        args.push(rest.length > 0 ? "... argument" : "nil");
      }
      return `${callee}(${args.join(", ")}${expr.spread || isVariadic ? "..." : ""})`;
    }
    default:
      return exprString(expr);
  }
}

/** Gives the name of the package's expression that is at a place, if there is one. */
export function expressionNamer({ files, pkg }: CheckedPackage, fileSet: FileSet): (place: Place) => string | null {
  const keyOf = ({ file, line, column }: Place) => `${file}:${line}:${column}`;
  const found = new Map<string, Expr>();
  for (const file of files) {
    walkSyntax(file, (node) => {
      const key = "isType" in node && !node.isType && node.kind !== "Paren" ? keyOf(fileSet.position(node.pos)) : null;
      if (key !== null && "isType" in node && !found.has(key)) found.set(key, node);
      return true;
    });
  }
  return (place) => {
    const expr = found.get(keyOf(place));
    return expr === undefined ? null : gcText(expr, pkg);
  };
}

// Visits the statements and expressions of a syntax tree, for a reader that cares about only a few kinds.

import type { Decl, Expr, Stmt } from "./ast.ts";

export type Syntax = Expr | Stmt | Decl;

/** The fields that the checker fills, which lead out of the tree or back up it. */
const checkedFields = new Set(["type", "obj", "selection", "target", "variable", "typeArgs", "directives"]);

/** `visit` says whether to go on into the node. Clauses and elements are passed through. */
export function walkSyntax(root: object, visit: (node: Syntax, parent: Syntax | null) => boolean): void {
  const pending: [unknown, Syntax | null][] = [[root, null]];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [part, parent] = next;
    if (typeof part !== "object" || part === null) continue;
    const node = "kind" in part ? (part as Syntax) : null;
    // The value of an expression is a constant, where that of an element or a send is syntax.
    if (node !== null && (!("pos" in node) || !visit(node, parent))) continue;
    for (const [field, child] of Object.entries(part).reverse()) {
      if (!checkedFields.has(field)) pending.push([child, node ?? parent]);
    }
  }
}

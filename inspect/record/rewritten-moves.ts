// Shows in Go which of a function's variables moved to the heap. Where Go can say so, the variable becomes a pointer
// to a `new` object. A result, a loop variable or one of several declared together gets a comment instead.

import { type Expr, type Stmt, startOf } from "../../frontend/syntax/ast.ts";
import type { Pos, SourceFile } from "../../frontend/syntax/source.ts";
import { walkSyntax } from "../../frontend/syntax/walk.ts";
import type { Obj } from "../../frontend/types/objects.ts";
import type { FunctionScope, Variable } from "../../middle/closures/captures.ts";
import { indentAt, type Splice, sourceText } from "./splices.ts";

export interface Moves {
  readonly splices: readonly Splice[];
  /** The variables whose names now stand for pointers. */
  readonly pointers: readonly Variable[];
}

const note = "moved to the heap";
const objectOf = (expr: Expr): Obj | null => (expr.kind === "Ident" ? expr.obj : null);
const endOfName = ({ pos, name }: Variable): Pos => pos + Buffer.byteLength(name);

/** Its own, and those of the range bodies in it, which stay where they are. */
function variablesOf(scope: FunctionScope): Variable[] {
  return [...scope.locals, ...scope.children.filter(({ home }) => home === scope.home).flatMap(variablesOf)];
}

/** The statements in blocks that declare just one variable, by that variable. */
function loneDeclarations(scope: FunctionScope): { declarations: Map<Obj | null, Stmt>; redeclared: Set<Obj | null> } {
  const declarations = new Map<Obj | null, Stmt>();
  const redeclared = new Set<Obj | null>();
  walkSyntax(scope.body ?? {}, (node, parent) => {
    if (node.kind === "Assign" && node.define) {
      for (const target of node.lhs) if (target.kind === "Ident" && !target.declares) redeclared.add(target.obj);
      if (node.lhs.length === 1 && parent?.kind === "Block") declarations.set(objectOf(node.lhs[0]), node);
    } else if (node.kind === "Decl" && node.decls.length === 1) {
      const [decl] = node.decls;
      if (decl.kind === "Var" && decl.names.length === 1) declarations.set(decl.names[0].obj, node);
    }
    return node.kind !== "FuncLit";
  });
  return { declarations, redeclared };
}

/** Null where the declaration cannot be turned into a `new`. */
function allocate(file: SourceFile, variable: Variable, stmt: Stmt, type: string): Splice | null {
  const { name } = variable;
  const decl = stmt.kind === "Decl" ? stmt.decls[0] : null;
  const start = stmt.kind === "Assign" ? variable.pos : stmt.pos;
  const [value] = stmt.kind === "Assign" ? stmt.rhs : decl?.kind === "Var" ? decl.values : [];
  if (value === undefined) {
    // The type's end is not in the tree, so only one that plainly ends its line is replaced.
    const line = /^var\s+[^\s(]+\s+[^\n;/{(]+(\(\))?[^\n;/{(]*(?=\n|\/\/)/.exec(sourceText(file, start, start + 200));
    return line && { start, end: start + Buffer.byteLength(line[0]), text: `${name} := new(${type}) // ${note}` };
  }
  // In `x := x + 1` the value means an outer x, which the new one would hide.
  let mentionsName = false;
  walkSyntax(value, (node) => {
    mentionsName ||= node.kind === "Ident" && node.name === name;
    return true;
  });
  if (mentionsName || sourceText(file, start, variable.pos).includes("(")) return null;
  return {
    start,
    end: startOf(value),
    text: `${name} := new(${type}) // ${note}\n${indentAt(file, start)}*${name} = `,
  };
}

export function moveToHeap(
  file: SourceFile,
  scope: FunctionScope,
  isOnHeap: (variable: Variable) => boolean,
  typeOf: (variable: Variable) => string,
): Moves {
  const moved = variablesOf(scope).filter((variable) => variable.name !== "" && isOnHeap(variable));
  const splices = new Map<Pos, Splice[]>();
  const pointers: Variable[] = [];
  if (moved.length === 0 || scope.body === null) return { splices: [], pointers };
  const { declarations, redeclared } = loneDeclarations(scope);
  const entry = scope.body.pos + 1;
  for (const variable of moved) {
    const { name, pos, obj } = variable;
    const end = endOfName(variable);
    const stmt = redeclared.has(obj) ? undefined : declarations.get(obj);
    const allocation = stmt === undefined ? null : allocate(file, variable, stmt, typeOf(variable));
    const isParameter = scope.params.includes(variable) && !redeclared.has(obj);
    if (allocation !== null || isParameter) pointers.push(variable);
    if (allocation !== null) splices.set(pos, [allocation]);
    else if (!isParameter) splices.set(pos, [{ start: end, end, text: ` /* ${note} */` }]);
    else {
      const copy = `\n${indentAt(file, entry - 1)}\t${name} := new(${name}_in) /* ${note} */`;
      const isLineEnd = /^\s*?(\n|\/\/)/.test(sourceText(file, entry, scope.body.end));
      splices.set(pos, [
        { start: end, end, text: "_in" },
        { start: entry, end: entry, text: isLineEnd ? copy : `${copy};` },
      ]);
    }
  }
  return { splices: [...splices.values()].flat(), pointers };
}

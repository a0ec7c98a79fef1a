// Lowers a program to package main. Top-level variables and functions become the package's, and the statements,
// with the variables' initialisers in their places, become `main`.

import type * as go from "../../syntax/ast.ts";
import * as node from "../../syntax/parser/nodes.ts";
import type { Pos, SourceFile } from "../../syntax/source.ts";
import { libraryPrefix } from "../library.ts";
import type { ClassDef, FunctionDef, Program } from "../typed.ts";
import { byteType, type Type } from "../types.ts";
import { assign, call, Emitter, head, stringLiteral } from "./emitter.ts";
import { lowerExpr } from "./expressions.ts";
import { NilNames } from "./nil-names.ts";
import { lowerFunction, lowerStatement } from "./statements.ts";

export function lowerProgram({ body, classes, names }: Program, file: SourceFile): go.File {
  const e = new Emitter(names, new NilNames((at) => file.position(at).line));
  const { pos } = body;
  const decls: go.Decl[] = classes.flatMap((def) => lowerClass(e, def));
  const [stmts] = e.collect(() => {
    e.emit(node.callStmt("Defer", pos, call(pos, e.library(pos, "core", "ExitOnError"), [])));
    for (const stmt of body.stmts) {
      if (stmt.kind === "Function") decls.push(functionDecl(e, stmt, null));
      else if (stmt.kind !== "Variable") lowerStatement(e, stmt);
      else {
        decls.push(e.variable(stmt.entity));
        if (stmt.value !== null) e.emit(assign(stmt.pos, e.name(stmt.pos, stmt.entity), lowerExpr(e, stmt.value)));
      }
    }
  });
  const signature = node.funcType(pos, [], [], false);
  const facts = Object.entries({
    ScriptName: file.name.slice(file.name.lastIndexOf("/") + 1),
    NilNames: e.nilNames.table,
  });
  const settings = facts.map(([name, text]) =>
    assign(pos, e.library(pos, "core", name), stringLiteral(pos, Buffer.from(text).toString("latin1"))),
  );
  const block = node.blockStmt(pos, [...settings, ...stmts], body.end);
  decls.push(node.funcDecl(head(pos), pos, null, node.ident(pos, "main"), [], signature, block));
  const imports = [...e.imports].map((library) =>
    node.importDecl(head(pos), pos, node.ident(pos, `#${library}`), stringLiteral(pos, libraryPrefix + library)),
  );
  return { packageName: node.ident(pos, "main"), decls: [...imports, ...decls], directives: [] };
}

function functionDecl(e: Emitter, fn: FunctionDef, receiver: go.Field | null): go.Decl {
  const { pos, entity } = fn;
  return node.funcDecl(head(pos), pos, receiver, node.ident(pos, entity.goName), [], ...lowerFunction(e, fn));
}

function lowerClass(e: Emitter, { type, receiver, methods }: ClassDef): go.Decl[] {
  const { pos } = type;
  const field = (at: Pos, name: string, of: Type) => node.field(at, node.ident(at, name), e.type(at, of), null);
  const stored = type.members.filter(({ kind }) => kind === "field" || methods === null);
  const fields = stored.map((member) => field(member.pos, member.goName, member.type));
  // Objects without a size could all have one address, and so be equal.
  if (fields.length === 0) fields.push(field(pos, "#identity", byteType));
  return [
    node.typeDecl(head(pos), node.ident(pos, type.goName), [], false, node.structType(pos, fields)),
    ...(methods ?? []).map((fn) => functionDecl(e, fn, field(fn.pos, receiver.goName, type))),
  ];
}

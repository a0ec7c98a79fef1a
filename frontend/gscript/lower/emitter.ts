// Where the lowering puts Go statements, and the Go spelling of GScript's types, names and literals.
// The checker annotates nodes, so none is used twice. Made-up names start with `#`, as none in the source can.

import type * as go from "../../syntax/ast.ts";
import * as node from "../../syntax/parser/nodes.ts";
import type { Pos } from "../../syntax/source.ts";
import type { Expr, Literal } from "../typed.ts";
import { type Entity, type FuncType, type LibraryPackage, type Names, nilType, type Type, voidType } from "../types.ts";
import type { NilNames } from "./nil-names.ts";

export const call = (pos: Pos, fun: go.Expr, args: readonly go.Expr[]): go.Expr =>
  node.call(pos, fun, args, false, pos);
export const assign = (pos: Pos, target: go.Expr, value: go.Expr): go.Stmt =>
  node.assignStmt(pos, [target], [value], false);
export const define = (pos: Pos, name: string, value: go.Expr): go.Stmt =>
  node.assignStmt(pos, [node.ident(pos, name)], [value], true);
export const discard = (value: go.Expr): go.Stmt => assign(value.pos, node.ident(value.pos, "_"), value);
export const select = (pos: Pos, x: go.Expr, name: string): go.Expr => node.selector(pos, x, node.ident(pos, name));
export const head = (start: Pos): node.DeclHead => ({ start, directives: [] });

export function ifStmt(cond: go.Expr, stmts: readonly go.Stmt[]): go.Stmt {
  const { pos } = cond;
  return node.ifStmt({ pos, init: null, cond, body: node.blockStmt(pos, stmts, pos) }, null);
}

/** The bytes are given one to a character. */
export function stringLiteral(pos: Pos, bytes: string): go.BasicLit {
  const escaped = bytes.replace(/[^ -~]|["\\]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return node.basicLit(pos, "string", `"${escaped}"`);
}

export class Emitter {
  readonly imports = new Set<LibraryPackage>();
  /** For the target of each update being lowered, how to read its old value. */
  readonly targets = new Map<Expr, () => go.Expr>();
  private stmts: go.Stmt[] = [];

  constructor(
    readonly names: Names,
    readonly nilNames: NilNames,
  ) {}

  emit(stmt: go.Stmt): void {
    this.stmts.push(stmt);
  }

  emitAll(stmts: readonly go.Stmt[]): void {
    for (const stmt of stmts) this.stmts.push(stmt);
  }

  /** Gives the statements that `lower` emits, with its result, instead of emitting them. */
  collect<T>(lower: () => T): [go.Stmt[], T] {
    const outer = this.stmts;
    const inner: go.Stmt[] = [];
    this.stmts = inner;
    const result = lower();
    this.stmts = outer;
    return [inner, result];
  }

  /** Evaluates the expression now, into a variable whose name it gives. */
  temporary(value: go.Expr): string {
    const name = this.names.fresh("");
    this.emit(define(value.pos, name, value));
    return name;
  }

  library(pos: Pos, library: LibraryPackage, name: string): go.Expr {
    this.imports.add(library);
    return select(pos, node.ident(pos, `#${library}`), name);
  }

  name(pos: Pos, { library, goName }: Pick<Entity, "library" | "goName">): go.Expr {
    return library === null ? node.ident(pos, goName) : this.library(pos, library, goName);
  }

  type(pos: Pos, type: Type): go.Expr {
    switch (type.kind) {
      case "array":
        return node.sliceType(pos, this.type(pos, type.elem));
      case "class":
        return node.unary(pos, "*", this.name(pos, type));
      case "func":
        return this.signature(pos, type, []);
      default:
        return node.ident(pos, type.kind === "float" ? "float64" : type.kind);
    }
  }

  signature(pos: Pos, { params, result }: FuncType, names: readonly Entity[]): go.FuncTypeExpr {
    const fields = params.map((type, i) => {
      const name = i < names.length ? node.ident(names[i].pos, names[i].goName) : null;
      return node.field(name?.pos ?? pos, name, this.type(pos, type), null);
    });
    return node.funcType(
      pos,
      fields,
      result === voidType ? [] : [node.field(pos, null, this.type(pos, result), null)],
      false,
    );
  }

  conversion(pos: Pos, type: Type, x: go.Expr): go.Expr {
    return call(pos, this.type(pos, type), [x]);
  }

  variable({ pos, goName, type }: Entity): go.VarDecl {
    return node.varDecl(head(pos), [node.ident(pos, goName)], this.type(pos, type), []);
  }

  /** It has the literal's type even where nothing else gives it one. */
  literal({ pos, type, value }: Literal): go.Expr {
    if (typeof value === "string") return stringLiteral(pos, value);
    if (typeof value === "boolean") return node.ident(pos, String(value));
    if (type === nilType) return node.ident(pos, "nil");
    if (value === null) return this.conversion(pos, type, node.ident(pos, "nil"));
    const digits = node.basicLit(pos, typeof value === "bigint" ? "int" : "float", String(value < 0 ? -value : value));
    const signed = value < 0 ? node.unary(pos, "-", digits) : digits;
    return type.kind === "int" ? signed : this.conversion(pos, type, signed);
  }
}

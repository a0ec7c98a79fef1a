// The syntax tree. The parser builds it; the checker fills the fields marked "Checked" and changes nothing else.
// Types are expressions, as the grammar cannot tell them apart.

import type { Constant } from "../constant/index.ts";
import type { Type } from "../types/model.ts";
import type { FuncObj, Obj, Selection, VarObj } from "../types/objects.ts";
import type { Pos } from "./source.ts";

export type UnaryOp = "+" | "-" | "!" | "^" | "&" | "*" | "<-" | "~";
export type ArithmeticOp = "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "&^" | "<<" | ">>";
export type ComparisonOp = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type BinaryOp = ArithmeticOp | ComparisonOp | "&&" | "||";
export type ChanDir = "both" | "send" | "recv";

interface Node {
  /**
   * Where gc places the node: the operator of a binary expression, assignment or send; the `.`, `[`, `(` or `{` that
   * follows the operand of a selector, assertion, index, call or composite literal; the colon of a label; the token
   * after the keyword of a declaration or function type; else the first token. `startOf` finds an expression's start.
   */
  readonly pos: Pos;
}

interface ExprNode extends Node {
  /**
   * Checked: the expression's type, or the type that it denotes. An untyped expression has the type that its context
   * gave it (the default type when that is an interface); only `nil`, the operands of constant expressions and
   * constant shift counts may stay untyped. A call has a tuple unless it has one result. A comma-ok expression has the
   * type of its first value. Null for package names, builtins and the blank identifier.
   */
  type: Type | null;
  /** Checked: the value of a constant expression. Also set for a constant converted implicitly to a type parameter. */
  value: Constant | null;
  /** Checked: the expression denotes a type. */
  isType: boolean;
}

export interface Ident extends ExprNode {
  readonly kind: "Ident";
  readonly name: string;
  /** Checked: what the name declares or refers to, field names in struct literals too. May be null for `_`. */
  obj: Obj | null;
  /** Checked: the name is declared here. `:=` may also assign to names that exist. */
  declares: boolean;
  /** Checked: all type arguments, written or inferred, where this names a generic function or method. */
  typeArgs: readonly Type[] | null;
}
export interface BasicLit extends ExprNode {
  readonly kind: "BasicLit";
  readonly literal: "int" | "float" | "imaginary" | "rune" | "string";
  /** The token as written. */
  readonly text: string;
}
export interface Element {
  readonly key: Expr | null;
  readonly value: Expr;
}
/** An elided `&T` has the pointer as its checked type. */
export interface CompositeLit extends ExprNode {
  readonly kind: "CompositeLit";
  readonly typeExpr: Expr | null;
  readonly elements: readonly Element[];
  readonly end: Pos;
}
export interface FuncLit extends ExprNode {
  readonly kind: "FuncLit";
  readonly signature: FuncTypeExpr;
  readonly body: BlockStmt;
}
export interface ParenExpr extends ExprNode {
  readonly kind: "Paren";
  readonly x: Expr;
}
export interface SelectorExpr extends ExprNode {
  readonly kind: "Selector";
  readonly x: Expr;
  readonly name: Ident;
  /** Checked: null for a qualified identifier, whose object and type arguments are on `name`. */
  selection: Selection | null;
}
/** Indexing, or the instantiation of a generic function, method or type. */
export interface IndexExpr extends ExprNode {
  readonly kind: "Index";
  readonly x: Expr;
  readonly indices: readonly Expr[];
}
export interface SliceExpr extends ExprNode {
  readonly kind: "Slice";
  readonly x: Expr;
  readonly low: Expr | null;
  readonly high: Expr | null;
  readonly max: Expr | null;
}
export interface AssertExpr extends ExprNode {
  readonly kind: "Assert";
  readonly x: Expr;
  /** Null for a `.(type)` outside a type switch's guard, which is an error. */
  readonly typeExpr: Expr | null;
}
/** A call, a conversion (`fun.isType`) or a use of a builtin. The checked type of `fun` is instantiated. */
export interface CallExpr extends ExprNode {
  readonly kind: "Call";
  readonly fun: Expr;
  readonly args: readonly Expr[];
  readonly spread: boolean;
  readonly end: Pos;
}
/** `*x` is both an indirection and a pointer type. */
export interface UnaryExpr extends ExprNode {
  readonly kind: "Unary";
  readonly op: UnaryOp;
  readonly x: Expr;
}
/** `a | b` is also a union in a constraint. */
export interface BinaryExpr extends ExprNode {
  readonly kind: "Binary";
  readonly op: BinaryOp;
  readonly x: Expr;
  readonly y: Expr;
}
export interface ArrayTypeExpr extends ExprNode {
  readonly kind: "ArrayType";
  /** Null for `[...]T`. */
  readonly length: Expr | null;
  readonly elem: Expr;
}
export interface SliceTypeExpr extends ExprNode {
  readonly kind: "SliceType";
  readonly elem: Expr;
}
/** One field, parameter, method or embedded element. The names of `a, b T` give two that share `typeExpr`. */
export interface Field extends Node {
  readonly name: Ident | null;
  readonly typeExpr: Expr;
  readonly tag: BasicLit | null;
}
export interface StructTypeExpr extends ExprNode {
  readonly kind: "StructType";
  readonly fields: readonly Field[];
}
export interface InterfaceTypeExpr extends ExprNode {
  readonly kind: "InterfaceType";
  readonly elements: readonly Field[];
}
export interface FuncTypeExpr extends ExprNode {
  readonly kind: "FuncType";
  readonly params: readonly Field[];
  readonly results: readonly Field[];
  /** The last parameter is `...T`, and its `typeExpr` is T. */
  readonly variadic: boolean;
}
export interface MapTypeExpr extends ExprNode {
  readonly kind: "MapType";
  readonly key: Expr;
  readonly elem: Expr;
}
export interface ChanTypeExpr extends ExprNode {
  readonly kind: "ChanType";
  readonly dir: ChanDir;
  readonly elem: Expr;
}
/** Stands where the parser reported an error. */
export interface BadExpr extends ExprNode {
  readonly kind: "Bad";
}

export type Expr =
  | Ident
  | BasicLit
  | CompositeLit
  | FuncLit
  | ParenExpr
  | SelectorExpr
  | IndexExpr
  | SliceExpr
  | AssertExpr
  | CallExpr
  | UnaryExpr
  | BinaryExpr
  | ArrayTypeExpr
  | SliceTypeExpr
  | StructTypeExpr
  | InterfaceTypeExpr
  | FuncTypeExpr
  | MapTypeExpr
  | ChanTypeExpr
  | BadExpr;

export interface EmptyStmt extends Node {
  readonly kind: "Empty";
}
export interface DeclStmt extends Node {
  readonly kind: "Decl";
  readonly decls: readonly (ConstDecl | TypeDecl | VarDecl)[];
}
export interface LabeledStmt extends Node {
  readonly kind: "Labeled";
  readonly label: Ident;
  readonly stmt: Stmt;
}
export interface ExprStmt extends Node {
  readonly kind: "Expr";
  readonly x: Expr;
}
export interface SendStmt extends Node {
  readonly kind: "Send";
  readonly chan: Expr;
  readonly value: Expr;
}
/** `=` or `:=`. */
export interface AssignStmt extends Node {
  readonly kind: "Assign";
  readonly lhs: readonly Expr[];
  readonly rhs: readonly Expr[];
  readonly define: boolean;
}
/** `x op= y`, or `x++` and `x--` when `y` is null. */
export interface UpdateStmt extends Node {
  readonly kind: "Update";
  readonly op: ArithmeticOp;
  readonly x: Expr;
  readonly y: Expr | null;
}
export interface CallStmt extends Node {
  readonly kind: "Go" | "Defer";
  /** The checker requires a call. */
  readonly call: Expr;
}
export interface ReturnStmt extends Node {
  readonly kind: "Return";
  readonly results: readonly Expr[];
}
export interface BranchStmt extends Node {
  readonly kind: "Branch";
  readonly keyword: "break" | "continue" | "goto" | "fallthrough";
  readonly label: Ident | null;
  /** Checked: the loop, switch or select that is left or continued, or the labeled statement of a `goto`. */
  target: Stmt | null;
}
export interface BlockStmt extends Node {
  readonly kind: "Block";
  readonly stmts: readonly Stmt[];
  readonly end: Pos;
}
export interface IfStmt extends Node {
  readonly kind: "If";
  readonly init: Stmt | null;
  readonly cond: Expr;
  readonly body: BlockStmt;
  readonly otherwise: IfStmt | BlockStmt | null;
}
export interface CaseClause extends Node {
  /** Null for `default`. */
  readonly cases: readonly Expr[] | null;
  readonly body: readonly Stmt[];
  /** Checked: this clause's own variable, in a type switch that declares one. */
  variable: VarObj | null;
}
export interface SwitchStmt extends Node {
  readonly kind: "Switch";
  readonly init: Stmt | null;
  readonly tag: Expr | null;
  readonly clauses: readonly CaseClause[];
}
/** `switch init; name := x.(type)`. */
export interface TypeSwitchStmt extends Node {
  readonly kind: "TypeSwitch";
  readonly init: Stmt | null;
  readonly name: Ident | null;
  readonly x: Expr;
  readonly clauses: readonly CaseClause[];
}
export interface CommClause extends Node {
  /** Null for `default`. The checker requires a send, a receive, or an assignment from a receive. */
  readonly comm: Stmt | null;
  readonly body: readonly Stmt[];
}
export interface SelectStmt extends Node {
  readonly kind: "Select";
  readonly clauses: readonly CommClause[];
}
export interface ForStmt extends Node {
  readonly kind: "For";
  readonly init: Stmt | null;
  readonly cond: Expr | null;
  readonly post: Stmt | null;
  readonly body: BlockStmt;
}
export interface RangeStmt extends Node {
  readonly kind: "Range";
  /** The iteration variables; the checker allows at most two. */
  readonly lhs: readonly Expr[];
  readonly define: boolean;
  readonly x: Expr;
  readonly body: BlockStmt;
}

export type Stmt =
  | EmptyStmt
  | DeclStmt
  | LabeledStmt
  | ExprStmt
  | SendStmt
  | AssignStmt
  | UpdateStmt
  | CallStmt
  | ReturnStmt
  | BranchStmt
  | BlockStmt
  | IfStmt
  | SwitchStmt
  | TypeSwitchStmt
  | SelectStmt
  | ForStmt
  | RangeStmt;

/** A `//go:name args` or `//funcval:name args` comment at the start of a line. */
export interface Directive extends Node {
  /** With its prefix, as in `go:noinline`. */
  readonly name: string;
  /** The rest of the line, trimmed. */
  readonly text: string;
}

interface DeclNode extends Node {
  /** The bytes of a top-level declaration that `parseDeclaration` reads again: its keyword to its end, the whole group for a member of one. */
  readonly start: Pos;
  readonly end: Pos;
  /** The directives between the previous declaration and this one. */
  readonly directives: readonly Directive[];
}
export interface ImportDecl extends DeclNode {
  readonly kind: "Import";
  readonly name: Ident | null;
  readonly path: BasicLit;
}
export interface ConstDecl extends DeclNode {
  readonly kind: "Const";
  readonly names: readonly Ident[];
  /** As written: null and empty where the previous specification repeats. */
  readonly typeExpr: Expr | null;
  readonly values: readonly Expr[];
  /** The index in its group; 0 starts a new group. */
  readonly iota: number;
}
export interface VarDecl extends DeclNode {
  readonly kind: "Var";
  readonly names: readonly Ident[];
  readonly typeExpr: Expr | null;
  readonly values: readonly Expr[];
}
export interface TypeDecl extends DeclNode {
  readonly kind: "Type";
  readonly name: Ident;
  readonly typeParams: readonly Field[];
  readonly alias: boolean;
  readonly typeExpr: Expr;
}
export interface FuncDecl extends DeclNode {
  readonly kind: "Func";
  readonly receiver: Field | null;
  readonly name: Ident;
  readonly typeParams: readonly Field[];
  readonly signature: FuncTypeExpr;
  readonly body: BlockStmt | null;
  /** Checked: set for `init` and `_` too. */
  obj: FuncObj | null;
}

export type Decl = ImportDecl | ConstDecl | VarDecl | TypeDecl | FuncDecl;

export interface File {
  readonly packageName: Ident;
  readonly decls: readonly Decl[];
  /** Every directive of the file, `go:build` and `go:linkname` among them. */
  readonly directives: readonly Directive[];
}

export function unparen(expr: Expr): Expr {
  let inner = expr;
  while (inner.kind === "Paren") inner = inner.x;
  return inner;
}

/** A checked expression without the parentheses and the type arguments around the function or method that it names. */
export function withoutTypeArgs(expr: Expr): Expr {
  const inner = unparen(expr);
  return inner.kind === "Index" && inner.indices[0].isType ? unparen(inner.x) : inner;
}

/** The position of the expression's first token. */
export function startOf(expr: Expr): Pos {
  for (let x = expr; ; ) {
    switch (x.kind) {
      case "Binary":
      case "Selector":
      case "Index":
      case "Slice":
      case "Assert":
        x = x.x;
        break;
      case "Call":
        x = x.fun;
        break;
      case "CompositeLit":
        if (x.typeExpr === null) return x.pos;
        x = x.typeExpr;
        break;
      default:
        return x.pos;
    }
  }
}

/** The name of the builtin that a checked call uses, or null. */
export function builtinName(call: CallExpr): string | null {
  const fun = unparen(call.fun);
  const name = fun.kind === "Selector" ? fun.name : fun;
  return name.kind === "Ident" && name.obj?.kind === "builtin" ? name.obj.name : null;
}

// GScript's syntax tree, as written. Runs of operators and of `else if` are lists, so that only nesting adds depth.

import type { Pos } from "../syntax/source.ts";

type Node<Kind extends string, Parts = unknown> = Readonly<{ kind: Kind; pos: Pos } & Parts>;

export type ArithmeticOp = "+" | "-" | "*" | "/" | "%";
export type ComparisonOp = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type BinaryOp = ArithmeticOp | ComparisonOp | "&&" | "||";
export type UnaryOp = "-" | "+" | "!" | "~";

/** A null result stands for `void`. */
export type TypeExpr =
  | Node<"Named", { name: string }>
  | Node<"Array", { elem: TypeExpr }>
  | Node<"Func", { params: readonly TypeExpr[]; result: TypeExpr | null }>;

export interface Link {
  readonly pos: Pos;
  readonly op: BinaryOp;
  readonly y: Expr;
}

export type Name = Node<"Name", { name: string }>;
export type Member = Node<"Member", { x: Expr; name: string }>;
export type Call = Node<"Call", { callee: Expr; args: readonly Expr[] }>;

export type Expr =
  | Node<"Literal", { literal: "int" | "float" | "string" | "bool" | "nil"; text: string }>
  | Name
  | Member
  | Call
  | Node<"Index", { x: Expr; index: Expr }>
  | Node<"Slice", { x: Expr; low: Expr; high: Expr }>
  | Node<"Step", { op: "+" | "-"; x: Expr }>
  | Node<"Unary", { op: UnaryOp; x: Expr }>
  | Node<"Chain", { first: Expr; links: readonly Link[] }>
  | Node<"Assign", { op: ArithmeticOp | null; target: Expr; value: Expr }>;

export type Initialiser =
  Expr | Node<"Elements", { length: Expr | null; capacity: Expr | null; elements: readonly Initialiser[] }>;

export interface Declarator {
  readonly pos: Pos;
  readonly name: string;
  readonly type: TypeExpr;
  readonly value: Initialiser | null;
}

export type Variables = Node<"Variables", { declarators: readonly Declarator[] }>;
export type Block = Node<"Block", { stmts: readonly Stmt[]; end: Pos }>;
export type FunctionDecl = Node<
  "Function",
  {
    /** An operator's is the operator. */
    name: string;
    /** The last of a variadic function has its array type. */
    params: readonly Declarator[];
    variadic: boolean;
    result: TypeExpr | null;
    /** Whether a `return` of its own has a value, which tells the handler form from a function. */
    returnsValue: boolean;
    body: Block;
  }
>;
export type ClassDecl = Node<"Class", { name: string; fields: readonly Declarator[]; functions: FunctionDecl[] }>;
export type For = Node<"For", { init: readonly Stmt[]; cond: Expr | null; update: readonly Expr[]; body: Block }>;

export type Stmt =
  | Variables
  | FunctionDecl
  | ClassDecl
  | Block
  | For
  | Node<"Expr", { x: Expr }>
  | Node<"If", { arms: readonly { readonly cond: Expr; readonly body: Block }[]; otherwise: Block | null }>
  | Node<"Branch", { keyword: "break" | "continue" }>
  | Node<"Return", { value: Expr | null }>;

/** The operators that a class may have, each with the word for it in a symbol's name. */
export const overloadable: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "div",
    "==": "eq",
    "!=": "ne",
    "<": "lt",
    "<=": "le",
    ">": "gt",
    ">=": "ge",
  }),
);

export const isComparison = (op: string): op is ComparisonOp => /^[=!<>]/.test(op);

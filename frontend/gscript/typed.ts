// The program as the checker leaves it: names are resolved, overloads chosen, conversions and varargs spelled out.
// An operation lists its operands in the order of evaluation, so one rule in the lowering keeps that order.

import type { Pos } from "../syntax/source.ts";
import type { ArithmeticOp, ComparisonOp } from "./syntax.ts";
import type { ClassType, Entity, Names, Type } from "./types.ts";

export type Operator =
  | { readonly op: "binary"; readonly symbol: ArithmeticOp | ComparisonOp }
  | { readonly op: "unary"; readonly symbol: "-" | "!" | "^" }
  | { readonly op: "logical"; readonly symbol: "&&" | "||" }
  /** A field, a method bound to its object, or a call of a method with the object as first operand. */
  | { readonly op: "member" | "callMethod"; readonly member: Entity }
  | { readonly op: "builtin"; readonly name: "len" | "cap" | "copy" | "append" | "appendAll" }
  /** A function of the core library that changes nothing. A generic one is instantiated with the result's type. */
  | { readonly op: "helper"; readonly name: string; readonly generic?: true }
  /** `call` has the function first, `array` its elements, and `make` a length and perhaps a capacity. */
  | { readonly op: "call" | "index" | "slice" | "convert" | "array" | "make" };

type Typed<Kind extends string, Parts> = Readonly<{ kind: Kind; pos: Pos; type: Type } & Parts>;

/** A string has one character for each byte. */
export type Literal = Typed<"Literal", { value: bigint | number | string | boolean | null }>;
export type Reference = Typed<"Reference", { entity: Entity }>;
export type Operation = Typed<"Operation", { operator: Operator; operands: readonly Expr[] }>;
/** If it `updates`, the very node `target` occurs in `value`, and stands there for the old value. */
export type Assignment = Typed<"Assignment", { target: Reference | Operation; value: Expr; updates: boolean }>;
export type Expr = Literal | Reference | Operation | Assignment;

export const literal = (pos: Pos, type: Type, value: Literal["value"]): Literal => ({
  kind: "Literal",
  pos,
  type,
  value,
});
export const reference = (pos: Pos, entity: Entity): Reference => ({
  kind: "Reference",
  pos,
  type: entity.type,
  entity,
});
export function operation(pos: Pos, type: Type, operator: Operator, operands: readonly Expr[]): Operation {
  return { kind: "Operation", pos, type, operator, operands };
}
export const helper = (pos: Pos, type: Type, name: string, operands: readonly Expr[]): Operation =>
  operation(pos, type, { op: "helper", name }, operands);

type Node<Kind extends string, Parts> = Readonly<{ kind: Kind; pos: Pos } & Parts>;

export type Block = Node<
  "Block",
  {
    stmts: readonly Stmt[];
    /** For each statement, which of this block's own variables and functions it names, at any depth. */
    mentions: readonly ReadonlySet<Entity>[];
    end: Pos;
  }
>;
export type Variable = Node<"Variable", { entity: Entity; value: Expr | null }>;
export type FunctionDef = Node<"Function", { entity: Entity; params: readonly Entity[]; body: Block }>;
export type For = Node<"For", { init: readonly Stmt[]; cond: Expr | null; update: readonly Expr[]; body: Block }>;
export type If = Node<"If", { arms: readonly { cond: Expr; body: Block }[]; otherwise: Block | null }>;

export type Stmt =
  | Block
  | Variable
  | FunctionDef
  | For
  | If
  /** Declares the receiver as a new object. A local class's methods are closures, which the object then holds. */
  | Node<"Allocate", { receiver: Entity; closures: readonly FunctionDef[] }>
  | Node<"Expr", { x: Expr }>
  | Node<"Branch", { keyword: "break" | "continue" }>
  | Node<"Return", { value: Expr | null }>;

export interface ClassDef {
  readonly type: ClassType;
  readonly receiver: Entity;
  /** Null for a local class. */
  readonly methods: readonly FunctionDef[] | null;
}

export interface Program {
  /** Its variables and functions are the globals. */
  readonly body: Block;
  /** Those of every block. */
  readonly classes: readonly ClassDef[];
  readonly names: Names;
}

// GScript's types, and the things that its names stand for.

import type { Pos } from "../syntax/source.ts";

/** The packages of runtime-gscript/. */
export type LibraryPackage = "core" | "json" | "system" | "clock" | "web";

/** `invalid` follows a reported mistake and fits everywhere. `void` is a procedure's result. */
export interface BasicType {
  readonly kind: "int" | "float" | "byte" | "bool" | "string" | "any" | "nil" | "void" | "invalid";
}
export interface ArrayType {
  readonly kind: "array";
  readonly elem: Type;
}
export interface FuncType {
  readonly kind: "func";
  readonly params: readonly Type[];
  readonly result: Type;
}
export interface ClassType {
  readonly kind: "class";
  readonly name: string;
  readonly pos: Pos;
  /** The name of the struct. */
  readonly goName: string;
  readonly library: LibraryPackage | null;
  /** Fields and methods. */
  readonly members: Entity[];
  readonly constructors: Entity[];
}
export type Type = BasicType | ArrayType | FuncType | ClassType;

/** A variable, function, field or method. */
export class Entity {
  /** Its name in the Go tree. It changes where Go's scopes, which have no overloading, would find the wrong thing. */
  goName: string;
  /** The last parameter, an array, takes the remaining arguments. */
  variadic = false;
  library: LibraryPackage | null = null;
  /** It hides something of the same name further out. */
  shadows = false;

  constructor(
    readonly kind: "variable" | "function" | "field" | "method" | "receiver",
    readonly name: string,
    readonly pos: Pos,
    readonly type: Type,
  ) {
    this.goName = name;
  }
}

/** Makes up the names that the Go tree needs besides the program's own. `#` is in no name of the source. */
export class Names {
  private readonly counts = new Map<string, number>();

  /** `f#1`, then `f#2`. */
  fresh(name: string): string {
    const count = (this.counts.get(name) ?? 0) + 1;
    this.counts.set(name, count);
    return `${name}#${count}`;
  }

  /** Gives the entity a name that nothing else has. */
  distinguish(entity: Entity): void {
    if (entity.library === null && !entity.goName.includes("#")) entity.goName = this.fresh(entity.goName);
  }
}

export const intType: Type = { kind: "int" };
export const floatType: Type = { kind: "float" };
export const byteType: Type = { kind: "byte" };
export const boolType: Type = { kind: "bool" };
export const stringType: Type = { kind: "string" };
export const anyType: Type = { kind: "any" };
export const nilType: Type = { kind: "nil" };
export const voidType: Type = { kind: "void" };
export const invalidType: Type = { kind: "invalid" };

export const arrayOf = (elem: Type): ArrayType => ({ kind: "array", elem });
export const funcOf = (params: readonly Type[], result: Type): FuncType => ({ kind: "func", params, result });

export const isInteger = (type: Type): boolean => type === intType || type === byteType;
export const isNumeric = (type: Type): boolean => isInteger(type) || type === floatType;
export const isReference = ({ kind }: Type): boolean => kind === "class" || kind === "array" || kind === "func";

export function identical(a: Type, b: Type): boolean {
  if (a.kind === "array" && b.kind === "array") return identical(a.elem, b.elem);
  if (a.kind === "func" && b.kind === "func") return sameParams(a, b) && identical(a.result, b.result);
  return a === b || a === invalidType || b === invalidType;
}

export const sameParams = (a: FuncType, b: FuncType): boolean =>
  a.params.length === b.params.length && a.params.every((param, i) => identical(param, b.params[i]));

export function typeText(type: Type): string {
  switch (type.kind) {
    case "array":
      return `${typeText(type.elem)}[]`;
    case "func":
      return `func ${type.result === voidType ? "" : typeText(type.result)}(${type.params.map(typeText).join(", ")})`;
    case "class":
      return type.name;
    default:
      return type.kind;
  }
}

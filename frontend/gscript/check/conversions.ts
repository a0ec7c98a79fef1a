// The implicit conversions: which exist, how overloading ranks them, and the operations that carry them out.

import type { Pos } from "../../syntax/source.ts";
import { type Expr, helper, literal, operation } from "../typed.ts";
import {
  anyType,
  byteType,
  floatType,
  identical,
  intType,
  invalidType,
  isReference,
  nilType,
  stringType,
  type Type,
  typeText,
} from "../types.ts";
import type { Scope } from "./scope.ts";

/** The name of an overloaded function, which becomes a value once a function type picks one of them. */
export interface Overloads {
  readonly kind: "Overloads";
  readonly pos: Pos;
  readonly name: string;
  readonly choices: readonly Expr[];
}

export type Operand = Expr | Overloads;

export const impossible = Number.POSITIVE_INFINITY;

/** 0 for an exact match. Conversions that lose nothing cost less than those that may lose something or fail. */
export function conversionCost(x: Operand, to: Type): number {
  if (x.kind === "Overloads") return x.choices.some(({ type }) => identical(type, to)) ? 0 : impossible;
  const from = x.type;
  if (identical(from, to)) return 0;
  if ((from === intType && to === floatType) || (from === byteType && to === intType)) return 2;
  if (from === nilType && isReference(to)) return 2;
  if (from === intType && to === byteType) return 4;
  return to === anyType || from === anyType ? 6 : impossible;
}

export const describe = (x: Operand): string => (x.kind === "Overloads" ? `overloaded ${x.name}` : typeText(x.type));

/** `context` completes the message, as in "in assignment". */
export function convert(c: Scope, x: Operand, to: Type, context: string): Expr {
  const mismatch = () => c.error(x.pos, `cannot use ${describe(x)} as ${typeText(to)} ${context}`);
  if (x.kind === "Overloads") return x.choices.find(({ type }) => identical(type, to)) ?? mismatch();
  return conversionCost(x, to) === impossible ? mismatch() : coerce(x, to);
}

const fromAny: Readonly<Partial<Record<Type["kind"], string>>> = { int: "ToInt", float: "ToFloat", byte: "ToByte" };

/** For a conversion that is known to exist. */
export function coerce(x: Expr, to: Type): Expr {
  if (identical(x.type, to)) return x;
  if (x.type === nilType) return literal(x.pos, to, null);
  if (x.type === anyType) {
    const name = fromAny[to.kind];
    if (name !== undefined) return helper(x.pos, to, name, [x]);
    return operation(x.pos, to, { op: "helper", name: isReference(to) ? "ToReference" : "To", generic: true }, [x]);
  }
  if (x.kind === "Literal" && typeof x.value === "bigint" && to !== anyType) {
    return literal(x.pos, to, to === floatType ? Number(x.value) : BigInt.asUintN(8, x.value));
  }
  return operation(x.pos, to, { op: "convert" }, [x]);
}

/** The printed text of a value. */
export function textOf(x: Expr): Expr {
  if (x.type === stringType || x.type === invalidType) return x;
  if (x.type === intType) return helper(x.pos, stringType, "IntText", [x]);
  return helper(x.pos, stringType, "Text", [coerce(x, anyType)]);
}

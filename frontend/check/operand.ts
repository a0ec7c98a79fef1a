// What checking an expression yields, and how messages describe it.

import { type Constant, constantString } from "../constant/index.ts";
import type { Expr } from "../syntax/ast.ts";
import { invalidType, isUntyped, untypedNil } from "../types/basic.ts";
import type { Type } from "../types/model.ts";
import type { Package } from "../types/objects.ts";
import { typeString } from "../types/print.ts";
import { exprString } from "./expr-text.ts";

export const enum Mode {
  /** An error has been reported. */
  Invalid,
  NoValue,
  Builtin,
  Type,
  Constant,
  /** Addressable. */
  Variable,
  MapIndex,
  /** A receive or an assertion, which may yield a second value. */
  CommaOk,
  Value,
}

export class Operand {
  /** The type arguments written for a generic function that is not yet instantiated. */
  typeArgs: readonly Type[] | null = null;

  constructor(
    readonly mode: Mode,
    readonly expr: Expr,
    readonly type: Type,
    readonly value: Constant | null = null,
  ) {}

  get isInvalid(): boolean {
    return this.mode === Mode.Invalid;
  }

  get isNil(): boolean {
    return this.type === untypedNil;
  }

  get isGenericFunction(): boolean {
    return this.mode === Mode.Value && this.type.kind === "func" && this.type.typeParams.length > 0;
  }

  describe(from: Package): string {
    const text = exprString(this.expr);
    const type = typeString(this.type, from);
    if (this.mode === Mode.NoValue) return `${text} (no value)`;
    if (this.mode === Mode.Builtin) return `${text} (built-in)`;
    if (this.mode === Mode.Type) return `${text} (type)`;
    if (this.isNil) return "nil";
    if (this.value !== null) {
      const value = constantString(this.value);
      const shown = value === text ? "" : ` ${value}`;
      return isUntyped(this.type) ? `${text} (${type} constant${shown})` : `${text} (constant${shown} of type ${type})`;
    }
    if (isUntyped(this.type)) return `${text} (${type} value)`;
    return `${text} (${this.mode === Mode.Variable ? "variable" : "value"} of type ${type})`;
  }
}

export function invalid(expr: Expr): Operand {
  return new Operand(Mode.Invalid, expr, invalidType);
}

export function plainValue(expr: Expr, type: Type): Operand {
  return new Operand(type === invalidType ? Mode.Invalid : Mode.Value, expr, type);
}

export function constant(expr: Expr, type: Type, value: Constant): Operand {
  return new Operand(Mode.Constant, expr, type, value);
}

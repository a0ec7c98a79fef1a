// The entry points for checking an expression. They dispatch on its kind and record the result in the tree.

import { fromLiteral, makeInt } from "../constant/index.ts";
import type { AssertExpr, BasicLit, Expr, Ident } from "../syntax/ast.ts";
import { basicType, invalidType, untypedNil } from "../types/basic.ts";
import { plainSignature } from "../types/construct.ts";
import { type Entity, resolve } from "../types/entities.ts";
import { explainMissingMethod, hasInvalidEmbedding, missingMethod } from "../types/implements.ts";
import { BasicKind, type Type } from "../types/model.ts";
import { asInterface, isInvalid, under } from "../types/predicates.ts";
import { checkCall } from "./call.ts";
import { checkCompositeLit } from "./composite.ts";
import { checkFuncLit } from "./function.ts";
import { checkIndex, checkSlice } from "./index.ts";
import { instantiateValue } from "./infer.ts";
import { constant, invalid, Mode, Operand, plainValue } from "./operand.ts";
import { checkBinary, checkUnary } from "./operators.ts";
import { type Scope, say } from "./scope.ts";
import { checkSelector } from "./selector.ts";
import { genericName, typeLiteral, valueType } from "./type-expr.ts";
import { iotaConstant } from "./universe.ts";
import { foldedConstant } from "./untyped.ts";

/** Any expression: perhaps a type, a builtin, several values or something generic. `elided` types a bare `{...}`. */
export function anyExpr(c: Scope, expr: Expr, elided: Type | null = null): Operand {
  return record(expr, dispatch(c, expr, elided));
}

const noValues: Type = { kind: "tuple", types: [] };

export function record(expr: Expr, x: Operand): Operand {
  expr.type = x.mode === Mode.Builtin ? null : x.mode === Mode.NoValue ? noValues : x.type;
  expr.value = x.value;
  expr.isType = x.mode === Mode.Type;
  if (x.expr === expr) return x;
  const moved = new Operand(x.mode, expr, x.type, x.value);
  moved.typeArgs = x.typeArgs;
  return moved;
}

function dispatch(c: Scope, expr: Expr, elided: Type | null): Operand {
  switch (expr.kind) {
    case "Ident":
      return checkIdent(c, expr);
    case "BasicLit":
      return checkBasicLit(c, expr);
    case "Selector":
      return checkSelector(c, expr);
    case "Call":
      return checkCall(c, expr);
    case "Binary":
      return checkBinary(c, expr);
    case "Unary":
      return checkUnary(c, expr);
    case "Index":
      return checkIndex(c, expr);
    case "CompositeLit":
      return checkCompositeLit(c, expr, elided);
    case "FuncLit":
      return checkFuncLit(c, expr);
    case "Paren":
      return anyExpr(c, expr.x);
    case "Slice":
      return checkSlice(c, expr);
    case "Assert":
      return checkAssertion(c, expr);
    case "Bad":
      return invalid(expr);
    default:
      return typeOperand(expr, typeLiteral(c, expr));
  }
}

export function typeOperand(expr: Expr, type: Type): Operand {
  return type === invalidType ? invalid(expr) : new Operand(Mode.Type, expr, type);
}

/** A single value. */
export function value(c: Scope, expr: Expr): Operand {
  return asValue(c, anyExpr(c, expr), null);
}

export const isBareLiteral = (expr: Expr): boolean => expr.kind === "CompositeLit" && expr.typeExpr === null;

/** Any expression in a place that is known to take the type. From Go 1.28 that types a bare `{...}`. */
export function exprFor(c: Scope, expr: Expr, target: Type | null): Operand {
  if (target !== null && isBareLiteral(expr)) c.requireVersion(28, expr, "missing type in composite literal");
  return anyExpr(c, expr, target);
}

/** A single value for a variable of the type, from which a generic function may infer its type arguments. */
export function valueFor(c: Scope, expr: Expr, target: Type | null): Operand {
  return asValue(c, exprFor(c, expr, target), target);
}

/** A single value that is compared with `other`, from which only a bare `{...}` takes its type. */
export function valueBeside(c: Scope, expr: Expr, other: Operand): Operand {
  return asValue(c, exprFor(c, expr, other.type), null);
}

export function asValue(c: Scope, x: Operand, target: Type | null): Operand {
  switch (x.mode) {
    case Mode.NoValue:
      return c.fail(x, say`${x} used as value`);
    case Mode.Builtin:
      return c.fail(x, say`${x} must be called`);
    case Mode.Type:
      return c.fail(x, say`${x} is not an expression`);
    case Mode.Value:
      if (x.type.kind === "tuple") return c.fail(x, say`multiple-value ${x} in single-value context`);
      return x.isGenericFunction ? instantiateValue(c, x, target) : x;
    default:
      return x;
  }
}

/** A value, or a type that is not generic. */
export function valueOrType(c: Scope, expr: Expr): Operand {
  const x = anyExpr(c, expr);
  return x.mode === Mode.Type ? requireInstance(c, x) : asValue(c, x, null);
}

export function requireInstance(c: Scope, x: Operand): Operand {
  return genericName(x.expr) === null ? x : c.fail(x, say`cannot use generic type ${x.expr} without instantiation`);
}

/** Checks expressions that an error left without a purpose, so that their variables count as used. */
export function useAll(c: Scope, exprs: readonly (Expr | null)[]): boolean {
  let valid = true;
  for (const expr of exprs) {
    if (expr === null || (expr.kind === "Ident" && expr.name === "_")) continue;
    if (anyExpr(c, expr, invalidType).isInvalid) valid = false;
  }
  return valid;
}

const versionOfName: Readonly<Record<string, number | undefined>> = { any: 18, comparable: 18 };

function checkIdent(c: Scope, ident: Ident): Operand {
  if (ident.name === "_") return c.fail(ident, "cannot use _ as value or type");
  const entity = c.lookup(ident.name);
  if (entity === null) return c.fail(ident, `undefined: ${ident.name}`);
  if (entity.pkg === null && entity.kind === "typeName") {
    if (!c.requireVersion(versionOfName[entity.name] ?? 0, ident, `predeclared ${entity.name}`)) return invalid(ident);
  }
  return entityOperand(c, ident, entity);
}

export function entityOperand(c: Scope, ident: Ident, entity: Entity): Operand {
  ident.obj = entity;
  c.pkg.noteMention(entity);
  resolve(entity);
  switch (entity.kind) {
    case "var":
      entity.used = true;
      if (entity.role === "global" && entity.pkg === c.pkg) c.references?.entities.add(entity);
      return entity.type === invalidType ? invalid(ident) : new Operand(Mode.Variable, ident, entity.type);
    case "func":
      c.references?.entities.add(entity);
      return plainValue(ident, entity.type.typeParams.length > 0 ? entity.type : plainSignature(entity.type));
    case "const":
      if (c.pkg.references.has(entity)) c.references?.entities.add(entity);
      if (entity.type === invalidType || entity.value.kind === "unknown")
        return new Operand(Mode.Invalid, ident, entity.type);
      if (entity !== iotaConstant) return constant(ident, entity.type, entity.value);
      if (c.iota === null) return c.fail(ident, "cannot use iota outside constant declaration");
      return constant(ident, entity.type, makeInt(BigInt(c.iota)));
    case "typeName":
      return typeOperand(ident, entity.type);
    case "builtin":
      return new Operand(Mode.Builtin, ident, invalidType);
    case "nil":
      return plainValue(ident, untypedNil);
    case "packageName":
      return c.fail(ident, `use of package ${ident.name} without selector`);
  }
}

const literalKinds = {
  int: BasicKind.UntypedInt,
  float: BasicKind.UntypedFloat,
  imaginary: BasicKind.UntypedComplex,
  rune: BasicKind.UntypedRune,
  string: BasicKind.UntypedString,
} as const;

/** Underscores, and the prefixes and hexadecimal floats of Go 1.13. */
const newerNumber = /_|^0[bo]|^0x.*[pi]/i;

function checkBasicLit(c: Scope, lit: BasicLit): Operand {
  const literal = fromLiteral(lit.literal, lit.text);
  const type = basicType(literalKinds[lit.literal]);
  if (lit.literal === "string" || lit.literal === "rune") return constant(lit, type, literal);
  if (literal.kind === "unknown") return c.fail(lit, `excessively large constant: ${lit.text.slice(0, 20)}`);
  if (c.file.minor < 13 && newerNumber.test(lit.text)) c.requireVersion(13, lit, `the literal ${lit.text}`);
  return lit.text.length < 100 ? constant(lit, type, literal) : foldedConstant(c, lit, type, literal);
}

function checkAssertion(c: Scope, expr: AssertExpr): Operand {
  const x = value(c, expr.x);
  if (expr.typeExpr === null) return c.fail(expr, "invalid syntax tree: use of .(type) outside type switch");
  if (!requireInterface(c, x)) {
    useAll(c, [expr.typeExpr]);
    return invalid(expr);
  }
  const type = valueType(c, expr.typeExpr);
  if (type === invalidType) return invalid(expr);
  checkPossible(c, expr, x, type, "type assertion");
  return new Operand(Mode.CommaOk, expr, type);
}

export function requireInterface(c: Scope, x: Operand): boolean {
  if (x.isInvalid || isInvalid(x.type)) return false;
  if (asInterface(x.type) !== null) return true;
  if (x.type.kind === "typeParam")
    c.error(x, say`invalid operation: cannot use type assertion on type parameter value ${x}`);
  else c.error(x, say`invalid operation: ${x} is not an interface`);
  return false;
}

/** Reports a concrete type that the interface value `x` can never hold. */
export function checkPossible(c: Scope, at: Expr, x: Operand, type: Type, context: string): void {
  const iface = asInterface(x.type);
  if (iface === null || under(type).kind === "interface" || isInvalid(type)) return;
  const missing = missingMethod(type, iface);
  if (missing === null || hasInvalidEmbedding(type)) return;
  const why = explainMissingMethod(type, missing, c.pkg);
  c.error(at, say`impossible ${context}: ${at}\n\t${type} does not implement ${x.type} ${why}`);
}

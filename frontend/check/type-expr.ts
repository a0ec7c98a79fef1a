// Expressions that denote types. Nothing here reads the underlying type of a defined type, which may be the one
// being declared: checks that need it are put off with `later`.

import { fromLiteral, toInt } from "../constant/index.ts";
import { type ArrayTypeExpr, type Expr, type Field, type FuncTypeExpr, type Ident, unparen } from "../syntax/ast.ts";
import { Class, invalidType, isUntyped } from "../types/basic.ts";
import { arrayOf, pointerTo, signatureOf, sliceOf } from "../types/construct.ts";
import { none, TypeName, Variable } from "../types/entities.ts";
import { isMethodSet } from "../types/interface.ts";
import { BasicKind, type FuncType, type Type, type TypeParam } from "../types/model.ts";
import type { VarObj } from "../types/objects.ts";
import { asInterface, hasBasicKind, isBasic, isComparable, under } from "../types/predicates.ts";
import { anyExpr, record, requireInstance, typeOperand, value } from "./expr.ts";
import { interfaceType } from "./interface-expr.ts";
import { Mode } from "./operand.ts";
import { type Scope, say } from "./scope.ts";
import { checkChannelElement, checkTypeSize } from "./type-validity.ts";

export function typeExpr(c: Scope, expr: Expr): Type {
  if (expr.kind === "Unary" && expr.op === "*") {
    return record(expr, typeOperand(expr, pointerTo(valueType(c, expr.x)))).type;
  }
  const named = unparen(expr);
  // Resolving a variable or function only to refuse it could report a cycle that is not the real mistake.
  const entity = named.kind === "Ident" ? c.lookup(named.name) : null;
  if (entity?.kind === "var" || entity?.kind === "func" || entity?.kind === "const") {
    if (entity.kind === "var") entity.used = true;
    return c.fail(expr, say`${expr} is not a type`).type;
  }
  const x = anyExpr(c, expr);
  if (x.mode === Mode.Type) return requireInstance(c, x).type;
  return x.isInvalid ? invalidType : c.fail(expr, say`${expr} is not a type`).type;
}

/** A type that values can have, and so not a constraint. */
export function valueType(c: Scope, expr: Expr): Type {
  return requireValueType(c, expr, typeExpr(c, expr));
}

export function requireValueType(c: Scope, expr: Expr, type: Type): Type {
  if (type.kind !== "named" && type.kind !== "interface") return type;
  c.later(() => {
    const iface = asInterface(type);
    if (iface === null || isMethodSet(iface)) return;
    const why = iface.comparable ? "is (or embeds) comparable" : "contains type constraints";
    c.error(expr, say`cannot use type ${type} outside a type constraint: interface ${why}`);
  });
  return type;
}

/** The generic type or alias that a checked expression names. */
export function genericName(expr: Expr): TypeName | null {
  const inner = unparen(expr);
  const name = inner.kind === "Selector" ? inner.name : inner;
  return name.kind === "Ident" && name.obj instanceof TypeName && name.obj.typeParams.length > 0 ? name.obj : null;
}

export function typeLiteral(c: Scope, expr: Extract<Expr, { kind: `${string}Type` }>): Type {
  switch (expr.kind) {
    case "SliceType":
      return sliceOf(valueType(c, expr.elem));
    case "ArrayType":
      return arrayType(c, expr);
    case "StructType": {
      const type: Type = { kind: "struct", fields: structFields(c, expr.fields) };
      checkTypeSize(c, expr, type);
      return type;
    }
    case "InterfaceType":
      return interfaceType(c, expr);
    case "FuncType":
      return signature(c, expr, null, none);
    case "MapType": {
      const key = valueType(c, expr.key);
      c.later(() => {
        const hint = key.kind === "typeParam" ? " (missing comparable constraint)" : "";
        if (!isComparable(key)) c.error(expr.key, say`invalid map key type ${key}${hint}`);
      });
      return { kind: "map", key, elem: valueType(c, expr.elem) };
    }
    case "ChanType": {
      const elem = valueType(c, expr.elem);
      checkChannelElement(c, expr, elem);
      return { kind: "chan", dir: expr.dir, elem };
    }
  }
}

function arrayType(c: Scope, expr: ArrayTypeExpr): Type {
  const x =
    expr.length === null
      ? c.fail(expr, "invalid use of [...] array (outside a composite literal)")
      : value(c, expr.length);
  const elem = valueType(c, expr.elem);
  if (x.isInvalid) return invalidType;
  if (x.value === null) return c.fail(x, say`array length ${x} must be constant`).type;
  const length = isUntyped(x.type) || isBasic(x.type, Class.Integer) ? toInt(x.value) : null;
  if (length === null || length < 0n || length >= 1n << 63n) return c.fail(x, say`invalid array length ${x}`).type;
  const type = arrayOf(elem, Number(length));
  checkTypeSize(c, expr, type);
  return type;
}

/** The type of each field. Those written as `a, b T` share one. */
function fieldTypes(c: Scope, fields: readonly Field[]): Type[] {
  let type: Type = invalidType;
  return fields.map(({ typeExpr }, i) => {
    if (i === 0 || fields[i - 1].typeExpr !== typeExpr) type = valueType(c, typeExpr);
    return type;
  });
}

function embeddedName(expr: Expr): Ident | null {
  if (expr.kind === "Unary" || expr.kind === "Index" || expr.kind === "Paren") return embeddedName(expr.x);
  return expr.kind === "Selector" ? expr.name : expr.kind === "Ident" ? expr : null;
}

function structFields(c: Scope, fields: readonly Field[]): VarObj[] {
  const seen = new Map<string, Variable>();
  return fieldTypes(c, fields).map((type, i) => {
    const { tag, typeExpr: written } = fields[i];
    const name = fields[i].name ?? embeddedName(written);
    const field = new Variable(name?.name ?? "_", c.pkg, name?.pos ?? written.pos, "field", type);
    const tagValue = tag === null ? null : fromLiteral(tag.literal, tag.text);
    if (tagValue?.kind === "string") field.tag = tagValue.value;
    field.embedded = fields[i].name === null;
    if (field.embedded) c.later(() => checkEmbedded(c, written, type));
    const earlier = seen.get(field.name);
    if (earlier !== undefined) c.redeclared(field, earlier.pos);
    else if (field.name !== "_") seen.set(field.name, field);
    return field;
  });
}

function checkEmbedded(c: Scope, at: Expr, type: Type): void {
  const base = type.kind === "pointer" ? type.elem : type;
  const refuse = (what: string) => c.error(at, `embedded field type cannot be ${what}`);
  if (base.kind === "typeParam") refuse("a (pointer to a) type parameter");
  else if (hasBasicKind(base, BasicKind.UnsafePointer)) refuse("unsafe.Pointer");
  else if (under(base).kind === "pointer") refuse("a pointer");
  else if (base !== type && asInterface(base) !== null) refuse("a pointer to an interface");
}

/** `c` holds the type parameters, whose names no parameter may have. */
export function signature(
  c: Scope,
  expr: FuncTypeExpr,
  receiver: Variable | null,
  typeParams: readonly TypeParam[],
): FuncType {
  const variables = (fields: readonly Field[], role: "param" | "result") =>
    fieldTypes(c, fields).map((type, i) => {
      const { name, pos } = fields[i];
      const variadic = role === "param" && expr.variadic && i === fields.length - 1;
      const variable = new Variable(name?.name ?? "", c.pkg, pos, role, variadic ? sliceOf(type) : type);
      if (name !== null) name.obj = variable;
      return variable;
    });
  const type = signatureOf(
    receiver,
    typeParams,
    variables(expr.params, "param"),
    variables(expr.results, "result"),
    expr.variadic,
  );
  if (c.pkg.isImported) return type;
  const seen = new Map(typeParams.map(({ obj }) => [obj.name, obj.pos]));
  for (const variable of [...(receiver === null ? [] : [receiver]), ...type.params, ...type.results]) {
    const earlier = seen.get(variable.name);
    if (earlier === undefined) seen.set(variable.name, variable.pos);
    else if (variable.name !== "" && variable.name !== "_") c.redeclared(variable, earlier);
  }
  return type;
}

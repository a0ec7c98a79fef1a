// Instantiation of generic types and functions with type arguments, written or inferred.

import type { Expr, IndexExpr } from "../syntax/ast.ts";
import { invalidType } from "../types/basic.ts";
import { none } from "../types/entities.ts";
import { whyUnsatisfied } from "../types/implements.ts";
import type { FuncType, Type, TypeParam } from "../types/model.ts";
import { DeclaredType, instantiate, TypeParameter } from "../types/named.ts";
import { forEachComponent } from "../types/predicates.ts";
import { Substitution } from "../types/substitute.ts";
import { useAll } from "./expr.ts";
import { invalid, type Operand, plainValue } from "./operand.ts";
import { type Scope, say } from "./scope.ts";
import { genericName, valueType } from "./type-expr.ts";
import { checkFinite } from "./type-validity.ts";

function typeArguments(c: Scope, expr: IndexExpr, params: readonly TypeParam[], partial: boolean): Type[] | null {
  c.requireVersion(18, expr.pos, "instantiation");
  const args = expr.indices.map((index) => valueType(c, index));
  if (args.includes(invalidType)) return null;
  if (args.length === params.length || (partial && args.length < params.length)) return args;
  const what = args.length < params.length ? "not enough" : "too many";
  const at = expr.indices[params.length] ?? expr.x;
  c.error(at, say`${what} type arguments for ${expr.x}: have ${args.length}, want ${params.length}`);
  return null;
}

/** The operand of `expr` has been checked, and is a type. */
export function instantiateType(c: Scope, expr: IndexExpr): Type {
  const generic = genericName(expr.x);
  if (generic === null) {
    useAll(c, expr.indices);
    return c.fail(expr, say`${expr.x} is not a generic type`).type;
  }
  const args = typeArguments(c, expr, generic.typeParams, false);
  if (args === null) {
    // As with gc, too few arguments give a type of its own, to which nothing is assignable.
    if (expr.indices.length >= generic.typeParams.length) return invalidType;
    return new DeclaredType(
      generic,
      none,
      none,
      () => invalidType,
      () => none,
    );
  }
  verify(c, generic.typeParams, args, (i) => expr.indices[i]);
  const { type } = generic;
  if (type.kind !== "named" || type.obj !== generic) return new Substitution(generic.typeParams, args).apply(type);
  const instance = instantiate(type, args, type.outerTypeArgs);
  if (!c.pkg.isImported && !c.pkg.instancePlaces.has(instance)) c.pkg.instancePlaces.set(instance, expr.x.pos);
  c.later(() => checkFinite(c, instance));
  return instance;
}

/** With too few arguments the operand stays generic, for inference to complete. */
export function instantiateFunction(c: Scope, expr: IndexExpr, x: Operand): Operand {
  if (x.type.kind !== "func") return x;
  const args = typeArguments(c, expr, x.type.typeParams, true);
  if (args === null) return invalid(expr);
  if (args.length === x.type.typeParams.length) return plainValue(expr, finishInstance(c, expr, x.type, args));
  const partial = plainValue(expr, x.type);
  partial.typeArgs = args;
  return partial;
}

/** Records the instance in the expression that names the function. */
export function finishInstance(c: Scope, expr: Expr, generic: FuncType, args: readonly Type[]): FuncType {
  const type = new Substitution(generic.typeParams, args).applySignature(generic);
  verify(c, generic.typeParams, args, (i) => (expr.kind === "Index" ? expr.indices[i] : null) ?? expr);
  let inner = expr;
  for (; inner.kind === "Paren" || inner.kind === "Index" || inner.kind === "Selector"; ) {
    inner.type = type;
    inner = inner.kind === "Selector" ? inner.name : inner.x;
  }
  inner.type = type;
  if (inner.kind === "Ident") inner.typeArgs = args;
  return type;
}

function verify(c: Scope, params: readonly TypeParam[], args: readonly Type[], at: (index: number) => Expr): void {
  for (const arg of args) c.references?.conversions.push([arg, null]);
  c.later(() => {
    const substitution = new Substitution(params, args);
    for (const [i, arg] of args.entries()) {
      const constraint = substitution.apply(params[i].constraint);
      const why = whyUnsatisfied(arg, constraint, c.pkg, c.file.minor < 20);
      if (why !== null) return c.error(at(i), say`${arg} does not satisfy ${constraint}${why}`);
      const param = params[i];
      recordFlows(c, (param instanceof TypeParameter && param.origin) || param, arg, arg, at(i));
    }
  });
}

function recordFlows(c: Scope, to: TypeParam, arg: Type, part: Type, at: Expr): void {
  if (part.kind === "typeParam") c.pkg.typeFlows.push({ from: part, to, grows: part !== arg, pos: at.pos });
  else forEachComponent(part, (component) => recordFlows(c, to, arg, component, at));
}

// Assignments, in every form: statements, initialisers, arguments and results.

import { type AssignStmt, type Expr, type Ident, unparen } from "../syntax/ast.ts";
import { isAssignable } from "../types/assignable.ts";
import { defaultType, invalidType, isUntyped, untypedBool } from "../types/basic.ts";
import { Variable } from "../types/entities.ts";
import { explainMissingMethod, missingMethod } from "../types/implements.ts";
import type { Type } from "../types/model.ts";
import { asInterface } from "../types/predicates.ts";
import { anyExpr, asValue, useAll, value, valueFor } from "./expr.ts";
import { invalid, Mode, Operand, plainValue } from "./operand.ts";
import { type Scope, say } from "./scope.ts";
import { adopt, misfit } from "./untyped.ts";

/** Null for a target without a type, which takes the operand's default type. */
export function assign(c: Scope, x: Operand, target: Type | null, context: string | (() => string)): Operand {
  const where = () => (typeof context === "string" ? context : context());
  if (x.isInvalid) return x;
  if (target === null && x.isNil) return c.fail(x, `use of untyped nil in ${where()}`);
  const type = target ?? defaultType(x.type);
  const typed = adopt(c, x, type);
  if (typed === null) {
    const shown = asInterface(type) === null ? type : defaultType(x.type);
    return c.fail(x, say`cannot use ${x} as ${shown} value in ${where()}${misfit(x, shown)}`);
  }
  if (typed.isNil) return typed;
  noteConversion(c, typed.type, type);
  if (isAssignable(typed.type, type)) return typed;
  return c.fail(x, say`cannot use ${typed} as ${type} value in ${where()}${whyUnassignable(c, typed.type, type)}`);
}

export function noteConversion(c: Scope, from: Type, to: Type): void {
  if (from !== to && asInterface(to) !== null && asInterface(from) === null) c.references?.conversions.push([from, to]);
}

export function whyUnassignable(c: Scope, from: Type, to: Type): string {
  const iface = asInterface(to);
  const missing = iface === null ? null : missingMethod(from, iface);
  if (missing !== null)
    return c.format(say`: ${from} does not implement ${to} ${explainMissingMethod(from, missing, c.pkg)}`);
  return asInterface(from) !== null && isAssignable(to, from) ? ": need type assertion" : "";
}

/** Checks `expr` as a value for `target`. */
export function assignExpr(c: Scope, expr: Expr, target: Type | null, context: string): Operand {
  return assign(c, valueFor(c, expr, target), target, context);
}

/** The results of a call, each as an operand. */
export function spreadResults(x: Operand): Operand[] | null {
  if (x.mode !== Mode.Value || x.type.kind !== "tuple") return null;
  return x.type.types.map((type) => plainValue(x.expr, type));
}

const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/**
 * One operand for each target. If the counts differ, `mismatch` is told how many values there are, and all operands
 * are invalid.
 */
export function valuesFor(
  c: Scope,
  targets: readonly (Type | null)[],
  exprs: readonly Expr[],
  allowsCommaOk: boolean,
  mismatch: (values: number) => void,
): Operand[] {
  const failed = () => targets.map(() => invalid(exprs[0]));
  const isCall = exprs.length === 1 && unparen(exprs[0]).kind === "Call";
  if (exprs.length === targets.length && !isCall) return exprs.map((expr, i) => valueFor(c, expr, targets[i]));
  if (exprs.length !== 1) {
    if (useAll(c, exprs)) mismatch(exprs.length);
    return failed();
  }
  const raw = anyExpr(c, exprs[0]);
  const values = spreadResults(raw) ?? [asValue(c, raw, targets[0])];
  if (values.length === 1 && values[0].isInvalid) return failed();
  if (allowsCommaOk && targets.length === 2 && (raw.mode === Mode.CommaOk || raw.mode === Mode.MapIndex)) {
    return [plainValue(raw.expr, raw.type), new Operand(Mode.Value, raw.expr, untypedBool)];
  }
  if (values.length === targets.length) return values;
  mismatch(values.length);
  return failed();
}

function assignedValues(c: Scope, at: Expr, targets: readonly (Type | null)[], exprs: readonly Expr[]): Operand[] {
  return valuesFor(c, targets, exprs, true, (values) => {
    const call = exprs.length === 1 ? unparen(exprs[0]) : null;
    const source = call?.kind === "Call" ? c.format(say`${call.fun} returns `) : "";
    c.error(at, `assignment mismatch: ${count(targets.length, "variable")} but ${source}${count(values, "value")}`);
  });
}

/** Gives a variable that has no `declared` type that of its value. */
export function initialiseOne(c: Scope, variable: Variable, declared: Type | null, x: Operand, context: string): void {
  const assigned = assign(c, x, declared, context);
  variable.type = declared ?? (assigned.isInvalid || isUntyped(assigned.type) ? invalidType : assigned.type);
  if (x.isInvalid || assigned.isInvalid) variable.used = true;
}

export function initialise(
  c: Scope,
  at: Ident,
  variables: readonly Variable[],
  declared: Type | null,
  exprs: readonly Expr[],
): void {
  const targets = variables.map(() => declared);
  assignedValues(c, at, targets, exprs).forEach((x, i) => {
    initialiseOne(c, variables[i], declared, x, "variable declaration");
  });
}

export const isBlank = (expr: Expr): boolean => expr.kind === "Ident" && expr.name === "_";

/** The type that the left side of an assignment takes, or null for the blank identifier. */
export function targetType(c: Scope, expr: Expr): Type | null {
  const inner = unparen(expr);
  if (isBlank(inner)) return null;
  // Assigning to a variable is no use of it.
  const variable = inner.kind === "Ident" ? c.lookup(inner.name) : null;
  const wasUsed = variable?.kind === "var" && variable.used;
  const x = value(c, expr);
  if (variable?.kind === "var") variable.used = wasUsed;
  return requireAssignable(c, x);
}

export function requireAssignable(c: Scope, x: Operand): Type {
  if (x.isInvalid || x.mode === Mode.Variable || x.mode === Mode.MapIndex) return x.type;
  return c.fail(x, say`cannot assign to ${x.expr} (neither addressable nor a map index expression)`).type;
}

export function checkAssignment(c: Scope, { lhs, rhs }: AssignStmt): void {
  const targets = lhs.map((expr) => targetType(c, expr));
  assignedValues(c, lhs[0], targets, rhs).forEach((x, i) => {
    if (x.isInvalid && lhs[i].kind === "Ident") markUsed(lhs[i]);
    assign(c, x, targets[i], "assignment");
  });
}

function markUsed({ obj }: Ident): void {
  if (obj instanceof Variable) obj.used = true;
}

export function newLocal(c: Scope, name: Ident): Variable {
  const variable = new Variable(name.name, c.pkg, name.pos, "local", invalidType);
  if (name.name !== "_") c.fn?.locals.push(variable);
  return variable;
}

export function checkShortDeclaration(c: Scope, { lhs, rhs, pos }: AssignStmt): void {
  const fresh = new Map<Expr, Variable>();
  const seen = new Set<string>();
  let malformed = false;
  const targets = lhs.map((expr) => {
    if (expr.kind !== "Ident" || seen.has(expr.name)) {
      if (expr.kind === "Ident") c.error(expr, `${expr.name} repeated on left side of :=`);
      else if (useAll(c, [expr])) c.error(expr, say`non-name ${expr} on left side of :=`);
      malformed = true;
      return invalidType;
    }
    if (expr.name === "_") return null;
    seen.add(expr.name);
    if (c.own(expr.name) !== null) return targetType(c, expr);
    fresh.set(expr, newLocal(c, expr));
    return null;
  });
  assignedValues(c, lhs[0], targets, rhs).forEach((x, i) => {
    const variable = fresh.get(lhs[i]);
    if (variable === undefined) assign(c, x, targets[i], "assignment");
    else initialiseOne(c, variable, null, x, "assignment");
  });
  if (fresh.size === 0 && !malformed) c.error(pos, "no new variables on left side of :=");
  for (const [name, variable] of fresh) {
    name.type = variable.type;
    if (name.kind === "Ident") c.declare(name, variable);
  }
}

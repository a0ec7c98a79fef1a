// Interface types, unions and the constraints of type parameters.

import type { Expr, Field, InterfaceTypeExpr } from "../syntax/ast.ts";
import { invalidType } from "../types/basic.ts";
import { Func, none } from "../types/entities.ts";
import { identical } from "../types/identical.ts";
import { Interface, isMethodSet } from "../types/interface.ts";
import type { Term, Type } from "../types/model.ts";
import { TypeParameter } from "../types/named.ts";
import { nameKey } from "../types/names.ts";
import type { FuncObj } from "../types/objects.ts";
import { emptyInterface } from "../types/predeclared.ts";
import { asInterface, isInvalid, under } from "../types/predicates.ts";
import { termIncludes } from "../types/terms.ts";
import { type Scope, say } from "./scope.ts";
import { signature, typeExpr } from "./type-expr.ts";

export function interfaceType(c: Scope, expr: InterfaceTypeExpr): Type {
  if (expr.elements.length === 0) return emptyInterface;
  const methods: FuncObj[] = [];
  const embedded: { readonly at: Expr; readonly terms: Term[] }[] = [];
  for (const { name, typeExpr: written } of expr.elements) {
    if (name === null || written.kind !== "FuncType") {
      embedded.push({ at: written, terms: union(c, written) });
      continue;
    }
    const type = signature(c, written, null, none);
    if (name.name === "_") c.error(name, "methods must have a unique non-blank name");
    else methods.push(new Func(name.name, c.pkg, name.pos, () => type));
  }
  c.later(() => checkMethodNames(c, methods, embedded));
  return new Interface(
    methods,
    embedded.map(({ terms }) => terms),
    false,
  );
}

function checkMethodNames(
  c: Scope,
  declared: readonly FuncObj[],
  embedded: readonly { at: Expr; terms: Term[] }[],
): void {
  const seen = new Map<string, FuncObj>();
  for (const method of declared) {
    if (seen.has(nameKey(method))) c.error(method.pos, `duplicate method ${method.name}`);
    else seen.set(nameKey(method), method);
  }
  for (const { at, terms } of embedded) {
    const iface = terms.length === 1 ? asInterface(terms[0].type) : null;
    // One that this package declares has been reported there.
    const isOwn = iface !== null && terms[0].type.kind === "named" && terms[0].type.obj.pkg === c.pkg;
    if (!isInvalid(terms[0].type) && !isOwn && (iface === null || !isMethodSet(iface)))
      c.requireVersion(18, at, "a type constraint");
    for (const method of iface?.methods ?? none) {
      const earlier = seen.get(nameKey(method));
      if (earlier === undefined) seen.set(nameKey(method), method);
      else if (c.file.minor < 14 || !identical(earlier.type, method.type))
        c.error(at, `duplicate method ${method.name}`);
    }
  }
}

/** gc's limit. */
const mostTerms = 100;

function union(c: Scope, expr: Expr): Term[] {
  const written: Expr[] = [];
  let rest = expr;
  for (; rest.kind === "Binary" && rest.op === "|"; rest = rest.x) written.push(rest.y);
  written.push(rest);
  written.reverse();
  const terms = written.map((term): Term => {
    const tilde = term.kind === "Unary" && term.op === "~";
    const type = typeExpr(c, tilde ? term.x : term);
    if (type.kind !== "typeParam") return { tilde, type };
    return { tilde, type: c.fail(term, "cannot use a type parameter as a constraint or a term of one").type };
  });
  c.later(() => {
    const isTooLong =
      terms.length > 1 &&
      (terms.length > mostTerms || (new Interface(none, [terms], true).terms?.length ?? 0) > mostTerms);
    if (isTooLong) {
      c.error(
        written[mostTerms] ?? expr,
        `cannot handle more than ${mostTerms} union terms (implementation limitation)`,
      );
    } else for (const [i, at] of written.entries()) checkTerm(c, at, terms, i);
  });
  return terms;
}

function checkTerm(c: Scope, at: Expr, terms: readonly Term[], index: number): void {
  const term = terms[index];
  const { type } = term;
  const iface = asInterface(type);
  if (isInvalid(type)) return;
  if (term.tilde && iface !== null) c.error(at, say`invalid use of ~ (${type} is an interface)`);
  else if (term.tilde && !identical(type, under(type))) {
    c.error(at, say`invalid use of ~ (underlying type of ${type} is ${under(type)})`);
  } else if (iface === null) {
    const overlaps = (other: Term) =>
      asInterface(other.type) === null && (termIncludes(other, term) || termIncludes(term, other));
    if (terms.slice(0, index).some(overlaps)) c.error(at, say`overlapping terms in union: ${at}`);
  } else if (terms.length > 1 && (iface.methods.length > 0 || iface.comparable)) {
    c.error(
      at,
      say`cannot use ${type} in union (it ${iface.comparable ? "is or embeds comparable" : "contains methods"})`,
    );
  }
}

function constraint(c: Scope, expr: Expr): Type {
  const terms = union(c, expr);
  const [{ tilde, type }] = terms;
  if (type === invalidType && terms.length === 1) return emptyInterface;
  return terms.length === 1 && !tilde && asInterface(type) !== null ? type : new Interface(none, [terms], true);
}

/** Declares the parameters in `c`. Their constraints are worked out when first read. */
export function declareTypeParams(
  c: Scope,
  fields: readonly Field[],
  [minor, feature]: readonly [number, string] = [18, "a type parameter"],
): TypeParameter[] {
  if (fields.length > 0) c.requireVersion(minor, fields[0].pos, feature);
  const known = new Map<Expr, Type>();
  return fields.map(({ name, pos, typeExpr: written }) => {
    const param = new TypeParameter(name?.name ?? "_", c.pkg, pos, () => {
      if (!known.has(written)) {
        // A constraint that needs itself, through the length of an array say, sees no restriction.
        known.set(written, emptyInterface);
        known.set(written, constraint(c, written));
      }
      return known.get(written) ?? emptyInterface;
    });
    if (name !== null) c.declare(name, param.obj);
    c.later(() => param.constraint);
    return param;
  });
}

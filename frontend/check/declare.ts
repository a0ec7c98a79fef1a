// Makes the objects of constant, variable and type declarations. Each is resolved when first needed: at package
// level that allows any order, and in a function the caller resolves it at once.

import type { ConstDecl, DeclStmt, Expr, TypeDecl, VarDecl } from "../syntax/ast.ts";
import { Class, invalidType } from "../types/basic.ts";
import { Const, type Entity, none, resolve, TypeName, Variable } from "../types/entities.ts";
import type { Type, UnderlyingType } from "../types/model.ts";
import { DeclaredType } from "../types/named.ts";
import { isBasic, isInvalid, under } from "../types/predicates.ts";
import { assign, initialise, newLocal } from "./assign.ts";
import { value } from "./expr.ts";
import { declareTypeParams } from "./interface-expr.ts";
import { type Scope, say } from "./scope.ts";
import { References } from "./state.ts";
import { typeExpr, valueType } from "./type-expr.ts";
import { checkFinite, containsOwnLiteral, reportCycle } from "./type-validity.ts";

/** Runs `work` for the declaration of `entity`, unless that is already under way, which is a cycle. */
export function guardCycle(c: Scope, entity: Entity, work: () => void): void {
  const { resolving } = c.pkg;
  const start = resolving.indexOf(entity);
  if (start >= 0) {
    // A type's size may need itself by way of declarations that were complete enough to be mentioned.
    const isIndirect = start === resolving.length - 1 && entity.kind === "typeName";
    const cycle = isIndirect ? c.pkg.cycleOfMentions(entity) : resolving.slice(start);
    if (entity.kind === "typeName" && entity.pending !== null)
      for (const member of cycle) c.pkg.aliasCycles.add(member);
    const ofValues = cycle.every(({ kind }) => kind === "var" || kind === "const");
    const first = cycle.reduce((a, b) => (b.pos < a.pos ? b : a));
    const other = first.kind === "typeName" ? "invalid recursive type" : "invalid cycle in declaration of";
    reportCycle(c, cycle, ofValues ? "initialization cycle for" : other);
    return;
  }
  resolving.push(entity);
  work();
  resolving.pop();
}

/** `earlier` is the last specification of the group that has values. */
export function makeConstants(outer: Scope, decl: ConstDecl, earlier: ConstDecl | null): Const[] {
  const source = decl.values.length > 0 || decl.typeExpr !== null ? decl : (earlier ?? decl);
  const { names } = decl;
  if (source.values.length < names.length)
    outer.error(names[source.values.length], "missing init expr for const declaration");
  if (source.values.length > names.length)
    outer.error(source === decl ? decl.values[names.length] : decl.pos, "extra init expr");
  return names.map((name, i) => {
    const obj = new Const(name.name, outer.pkg, name.pos);
    if (i >= source.values.length) return obj;
    obj.pending = () =>
      guardCycle(outer, obj, () => {
        const c = outer.enter();
        c.iota = decl.iota;
        if (source !== decl) c.errorPos = name.pos;
        const [references, delayed] = [new References(), c.pkg.delayed.length];
        c.references ??= references;
        resolveConstant(c, obj, source.typeExpr, source.values[i]);
        // Through len or Sizeof, even a constant may refer to a variable, or have a function literal that does.
        if (c.references === references && (references.entities.size > 0 || c.pkg.delayed.length > delayed))
          c.pkg.references.set(obj, references);
        obj.pending = null;
      });
    return obj;
  });
}

function resolveConstant(c: Scope, obj: Const, written: Expr | null, init: Expr): void {
  const type = written === null ? null : typeExpr(c, written);
  if (written !== null && type !== null && !isBasic(type, Class.Constant)) {
    if (!isInvalid(type)) c.error(written, say`invalid constant type ${type}`);
    return;
  }
  obj.type = type ?? invalidType;
  const x = value(c, init);
  if (x.value === null && !x.isInvalid) c.error(x, say`${x} is not constant`);
  const typed = type === null || x.value === null ? x : assign(c, x, type, "constant declaration");
  if (typed.value === null) return;
  obj.type = typed.type;
  obj.value = typed.value;
}

export function makeGlobals(outer: Scope, decl: VarDecl): Variable[] {
  const { pkg } = outer;
  const variables = decl.names.map(({ name, pos }) => new Variable(name, pkg, pos, "global", invalidType));
  const paired = decl.values.length === variables.length;
  const groups = paired ? variables.map((variable) => [variable]) : [variables];
  groups.forEach((lhs, i) => {
    const c = outer.enter();
    c.references = new References();
    const values = paired ? [decl.values[i]] : decl.values;
    const resolveGroup = () =>
      guardCycle(c, lhs[0], () => {
        const declared = decl.typeExpr === null ? null : valueType(c, decl.typeExpr);
        const finish = () => {
          for (const variable of lhs) variable.pending = null;
        };
        const check = () => initialise(c, decl.names[i], lhs, declared, values);
        if (declared === null) check();
        else for (const variable of lhs) variable.type = declared;
        finish();
        if (declared !== null && values.length > 0) c.later(check);
      });
    for (const variable of lhs) {
      variable.pending = resolveGroup;
      variable.linkname = pkg.linknames.get(variable.name) ?? null;
      pkg.references.set(variable, c.references);
      if (values.length > 0) pkg.initialisers.set(variable, { lhs, rhs: values[0] });
    }
  });
  return variables;
}

export function makeType(outer: Scope, decl: TypeDecl): TypeName {
  const { pkg } = outer;
  const obj = new TypeName(decl.name.name, pkg, decl.name.pos);
  const c = outer.enter();
  obj.typeParams = declareTypeParams(c, decl.typeParams);
  const written = (): Type => {
    const type = typeExpr(c, decl.typeExpr);
    const isOwnParam = type.kind === "typeParam" && (!decl.alias || obj.typeParams.includes(type));
    return isOwnParam ? c.fail(decl.typeExpr, "cannot use a type parameter as RHS in type declaration").type : type;
  };
  if (decl.alias) {
    const genericSince = c.release < 28 ? 23 : 24;
    c.requireVersion(obj.typeParams.length > 0 ? genericSince : 9, decl.pos, "this type alias");
    obj.pending = () =>
      guardCycle(c, obj, () => {
        obj.type = written();
        obj.pending = null;
      });
    return obj;
  }
  let underlying: UnderlyingType | null = null;
  const resolveUnderlying = () => {
    guardCycle(c, obj, () => {
      type.definition = written();
      underlying = under(type.definition);
    });
    return underlying ?? invalidType;
  };
  const methods = () => (outer.fn === null ? pkg.methodsOf(obj.name) : none);
  const type: DeclaredType = new DeclaredType(
    obj,
    obj.typeParams,
    outer.fn?.typeParams ?? none,
    resolveUnderlying,
    methods,
  );
  obj.type = type;
  return obj;
}

/** Resolves a type's declaration completely. */
export function checkType(c: Scope, obj: TypeName): void {
  resolve(obj);
  for (const param of obj.typeParams) void param.constraint;
  if (!checkFinite(c, obj.type)) return;
  c.finally(() => {
    const underlying = under(obj.type);
    if (underlying.kind !== "interface" || !containsOwnLiteral(underlying)) return;
    c.error(obj.pos, "invalid recursive type: anonymous interface refers to itself");
  });
}

export function checkLocalDeclarations(c: Scope, { decls }: DeclStmt): void {
  let earlier: ConstDecl | null = null;
  for (const decl of decls) {
    if (decl.kind === "Type") {
      const obj = makeType(c, decl);
      if (!decl.alias) c.pkg.declareLocalType(obj);
      c.declare(decl.name, obj);
      // What is put off until the type is complete must not see the names that are declared after it.
      const waiting = c.pkg.delayed.length;
      checkType(c, obj);
      for (const check of c.pkg.delayed.splice(waiting)) check();
      continue;
    }
    const objects = decl.kind === "Const" ? makeConstants(c, decl, earlier) : makeLocals(c, decl);
    if (decl.kind === "Const" && decl.values.length > 0) earlier = decl;
    for (const obj of objects) resolve(obj);
    for (const [i, name] of decl.names.entries()) c.declare(name, objects[i]);
  }
}

function makeLocals(c: Scope, decl: VarDecl): Variable[] {
  const declared = decl.typeExpr === null ? null : valueType(c, decl.typeExpr);
  const variables = decl.names.map((name) => newLocal(c, name));
  for (const variable of variables) variable.type = declared ?? invalidType;
  if (decl.values.length > 0) initialise(c, decl.names[0], variables, declared, decl.values);
  return variables;
}

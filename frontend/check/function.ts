// Function declarations, methods and literals: their signatures, and the scope of their bodies.

import { type BlockStmt, type Expr, type Field, type FuncDecl, type FuncLit, unparen } from "../syntax/ast.ts";
import { invalidType } from "../types/basic.ts";
import { funcOf, pointerTo, signatureOf } from "../types/construct.ts";
import { Func, none, TypeName, Variable } from "../types/entities.ts";
import { BasicKind, type FuncType, type Type, type TypeParam } from "../types/model.ts";
import { instantiate, renameTypeParams } from "../types/named.ts";
import { hasBasicKind, isInvalid } from "../types/predicates.ts";
import { checkBranches } from "./branches.ts";
import { guardCycle } from "./declare.ts";
import { anyExpr } from "./expr.ts";
import { declareTypeParams } from "./interface-expr.ts";
import { type Operand, plainValue } from "./operand.ts";
import { type Scope, say } from "./scope.ts";
import { checkStatements } from "./stmt.ts";
import { endsInTerminator } from "./terminating.ts";
import { genericName, signature, valueType } from "./type-expr.ts";

export function makeFunction(outer: Scope, decl: FuncDecl): Func {
  const { pkg } = outer;
  let own: readonly TypeParam[] = none;
  const obj: Func = new Func(decl.name.name, pkg, decl.name.pos, () => {
    // In its own signature a function can only be an operand of the likes of unsafe.Sizeof, for which any will do.
    if (pkg.resolving.at(-1) === obj && decl.receiver === null) return signatureOf(null, own, none, none, false);
    let type = funcOf(none, [invalidType], false);
    guardCycle(outer, obj, () => {
      const c = outer.enter();
      const head = decl.receiver === null ? null : receiverOf(c, decl.receiver);
      own = declareTypeParams(c, decl.typeParams, head === null ? undefined : [27, "generic method"]);
      type = signature(c, decl.signature, head?.receiver ?? null, head === null ? own : [...head.typeParams, ...own]);
    });
    return type;
  });
  obj.directives = pkg.directivesOf(decl);
  obj.hasBody = decl.body !== null;
  if (decl.receiver === null) obj.linkname = pkg.linknames.get(obj.name) ?? null;
  else obj.ownTypeParams = decl.typeParams.length;
  decl.obj = obj;
  pkg.functions.set(obj, { decl, scope: outer });
  return obj;
}

/** Takes `*T[P, Q]` apart. */
export function splitReceiver(written: Expr): { isPointer: boolean; base: Expr; params: readonly Expr[] } {
  const outer = unparen(written);
  const isPointer = outer.kind === "Unary" && outer.op === "*";
  const inner = isPointer ? unparen(outer.x) : outer;
  return inner.kind === "Index"
    ? { isPointer, base: inner.x, params: inner.indices }
    : { isPointer, base: inner, params: none };
}

function receiverOf(c: Scope, field: Field): { receiver: Variable; typeParams: readonly TypeParam[] } {
  const { isPointer, base, params } = splitReceiver(field.typeExpr);
  const instance = params.length === 0 ? null : genericReceiver(c, base, params);
  const type = instance === null ? valueType(c, field.typeExpr) : isPointer ? pointerTo(instance.type) : instance.type;
  c.later(() => checkReceiverType(c, base, type));
  const receiver = new Variable(field.name?.name ?? "", c.pkg, field.pos, "param", type);
  if (field.name !== null) field.name.obj = receiver;
  return { receiver, typeParams: instance?.typeParams ?? none };
}

function genericReceiver(
  c: Scope,
  base: Expr,
  written: readonly Expr[],
): { type: Type; typeParams: readonly TypeParam[] } {
  c.requireVersion(18, base, "type instantiation");
  const x = anyExpr(c, base);
  const generic = genericName(base);
  const names = written.filter((name) => name.kind === "Ident");
  const refuse = (at: Expr, message: string) => {
    if (!isInvalid(x.type.kind === "pointer" ? x.type.elem : x.type)) c.error(at, message);
    for (const name of names) c.declare(name, new TypeName(name.name, c.pkg, name.pos));
    return { type: invalidType, typeParams: none };
  };
  if (generic === null) return refuse(base, c.format(say`${base} is not a generic type`));
  if (generic.type.kind !== "named" || generic.type.obj !== generic) {
    return refuse(base, `cannot define new methods on generic alias type ${generic.name}`);
  }
  if (names.length < written.length) return refuse(base, "receiver type parameter must be an identifier");
  const wanted = generic.typeParams.length;
  if (names.length !== wanted) {
    return refuse(base, `receiver declares ${names.length} type parameters, but receiver base type declares ${wanted}`);
  }
  const { params } = renameTypeParams(generic.typeParams, (i) => names[i]);
  params.forEach((param, i) => {
    c.declare(names[i], param.obj);
    const declared = generic.typeParams[i];
    c.pkg.typeFlows.push({ from: declared, to: param, grows: false, pos: names[i].pos });
  });
  return { type: instantiate(generic.type, params, none), typeParams: params };
}

function checkReceiverType(c: Scope, at: Expr, type: Type): void {
  const base = type.kind === "pointer" ? type.elem : type;
  if (isInvalid(base)) return;
  if (base.kind === "basic" || (base.kind === "named" && base.obj.pkg !== c.pkg)) {
    c.error(at, say`cannot define new methods on non-local type ${base}`);
  } else if (base.kind !== "named") {
    c.error(at, say`invalid receiver type ${type}`);
  } else if (base.typeArgs.some((arg) => arg.kind !== "typeParam")) {
    c.error(at, say`cannot define new methods on instantiated type ${base}`);
  } else if (["pointer", "interface"].includes(base.underlying.kind) || hasBasicKind(base, BasicKind.UnsafePointer)) {
    c.error(at, say`invalid receiver type ${base} (pointer or interface type)`);
  }
}

export function checkBody(outer: Scope, type: FuncType, body: BlockStmt): void {
  const c = outer.enter();
  const locals = outer.fn?.locals ?? [];
  c.fn = { type, typeParams: outer.fn?.typeParams ?? type.typeParams, locals };
  for (const { obj } of type.typeParams) if (obj instanceof TypeName) c.insert(obj);
  for (const variable of [type.receiver, ...type.params, ...type.results])
    if (variable instanceof Variable) c.insert(variable);
  checkStatements(c, body.stmts);
  checkBranches(c, body);
  if (type.results.length > 0 && !endsInTerminator(body.stmts)) c.error(body.end, "missing return");
  if (outer.fn !== null) return;
  c.later(() => {
    for (const { used, name, pos } of locals) if (!used) c.error(pos, `declared and not used: ${name}`);
  });
}

export function checkFuncLit(c: Scope, lit: FuncLit): Operand {
  const type = signature(c, lit.signature, null, none);
  lit.signature.type = type;
  const { effects } = c.pkg;
  // The body may refer to the very variable or type that is being declared.
  if (c.fn === null || c.pkg.resolving.at(-1)?.kind === "typeName") c.later(() => checkBody(c, type, lit.body));
  else checkBody(c, type, lit.body);
  c.pkg.effects = effects;
  return plainValue(lit, type);
}

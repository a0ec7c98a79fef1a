// `x.f`: qualified identifiers, fields, method values and method expressions.

import type { SelectorExpr } from "../syntax/ast.ts";
import { plainSignature, signatureOf } from "../types/construct.ts";
import { Func, none, type PackageName, Variable } from "../types/entities.ts";
import { hasInvalidEmbedding } from "../types/implements.ts";
import { lookupMember, needsAddress, reachableMembers } from "../types/lookup.ts";
import type { Type } from "../types/model.ts";
import { isExported } from "../types/names.ts";
import { isInvalid, under } from "../types/predicates.ts";
import { entityOperand, record, valueOrType } from "./expr.ts";
import { invalid, Mode, Operand, plainValue } from "./operand.ts";
import { type Scope, say } from "./scope.ts";

export function checkSelector(c: Scope, expr: SelectorExpr): Operand {
  const qualifier = expr.x.kind === "Ident" ? c.lookup(expr.x.name) : null;
  if (qualifier?.kind === "packageName") return checkQualified(c, expr, qualifier);
  const x = valueOrType(c, expr.x);
  if (x.isInvalid || isInvalid(x.type)) return invalid(expr);
  const { name } = expr;
  const member = lookupMember(x.type, c.pkg, name.name);
  if (member === "ambiguous") return c.fail(name, say`ambiguous selector ${expr}`);
  if (member === null) {
    if (hasInvalidEmbedding(x.type) || (x.type.kind === "pointer" && isInvalid(x.type.elem))) return invalid(expr);
    return c.fail(name, say`${expr} undefined (${whyMissing(c, x.type, name.name)})`);
  }
  const { obj } = member;
  if (c.pkg.clashing.has(obj)) return invalid(expr);
  expr.selection = member;
  name.obj = obj;
  if (obj.kind === "var") {
    if (x.mode === Mode.Type) return c.fail(name, say`${expr} undefined (type ${x.type} has no method ${name})`);
    if (isInvalid(obj.type)) return invalid(expr);
    return new Operand(x.mode === Mode.Variable || member.indirect ? Mode.Variable : Mode.Value, expr, obj.type);
  }
  const declared = obj.origin ?? obj;
  if (declared instanceof Func) c.references?.entities.add(declared);
  if (needsAddress(member) && x.mode !== Mode.Variable) {
    if (x.mode !== Mode.Type) return c.fail(name, say`cannot call pointer method ${name} on ${x.type}`);
    return c.fail(name, say`invalid method expression ${expr} (needs pointer receiver (*${x.type}).${name})`);
  }
  if (x.mode !== Mode.Type && obj.ownTypeParams === 0) return plainValue(expr, plainSignature(obj.type));
  const { typeParams, params, results, variadic } = obj.type;
  const own = obj.ownTypeParams === 0 ? none : typeParams;
  const receiver = x.mode === Mode.Type ? [new Variable("", c.pkg, expr.pos, "param", x.type)] : none;
  return plainValue(expr, signatureOf(null, own, [...receiver, ...params], results, variadic));
}

function whyMissing(c: Scope, type: Type, name: string): string {
  if (type.kind === "pointer" && under(type.elem).kind === "interface") {
    const what = type.elem.kind === "typeParam" ? "type parameter" : "interface";
    return c.format(say`type ${type} is pointer to ${what}, not ${what}`);
  }
  const similar = reachableMembers(type).find((member) => member.name.toLowerCase() === name.toLowerCase());
  const noun = similar?.kind === "var" ? "field" : "method";
  if (similar?.name === name && similar.pkg !== c.pkg) return `cannot refer to unexported ${noun} ${name}`;
  const hint = similar === undefined || similar.name === name ? "" : `, but does have ${noun} ${similar.name}`;
  return c.format(say`type ${type} has no field or method ${name}${hint}`);
}

function checkQualified(c: Scope, expr: SelectorExpr, qualifier: PackageName): Operand {
  qualifier.used = true;
  if (expr.x.kind === "Ident") expr.x.obj = qualifier;
  const imported = qualifier.load();
  if (imported === null) return invalid(expr);
  const { name } = expr;
  const entity = imported.lookup(name.name);
  if (entity === null) return c.fail(name, say`undefined: ${expr}`);
  if (!isExported(name.name)) return c.fail(name, `name ${name.name} not exported by package ${imported.name}`);
  return record(name, entityOperand(c, name, entity));
}

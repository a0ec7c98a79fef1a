// Types as written, and functions: their signatures, which a block declares on entry, and their bodies.

import * as syntax from "../syntax.ts";
import { type Block, type FunctionDef, reference, type Stmt } from "../typed.ts";
import {
  anyType,
  arrayOf,
  boolType,
  byteType,
  Entity,
  floatType,
  funcOf,
  intType,
  invalidType,
  stringType,
  type Type,
  voidType,
} from "../types.ts";
import type { Scope } from "./scope.ts";
import { checkStatements } from "./statements.ts";
import { suggestion } from "./suggestions.ts";

const basicTypes = new Map<string, Type>(
  [anyType, boolType, byteType, floatType, intType, stringType].map((type) => [type.kind, type]),
);

export function resolveType(c: Scope, written: syntax.TypeExpr | null): Type {
  if (written === null) return voidType;
  if (written.kind === "Array") return arrayOf(resolveType(c, written.elem));
  if (written.kind === "Func") {
    const params = written.params.map((param) => resolveType(c, param));
    return funcOf(params, resolveType(c, written.result));
  }
  const { pos, name } = written;
  return (
    basicTypes.get(name) ??
    c.findClass(name) ??
    c.error(pos, `undefined type: ${name}${suggestion(name, [...c.visibleNames(true), ...basicTypes.keys()])}`).type
  );
}

/** A constructor passes its class as `result`. */
export function functionEntity(c: Scope, kind: "function" | "method", decl: syntax.FunctionDecl, result?: Type) {
  const written = resolveType(c, decl.result);
  const isHandlerForm = written.kind === "func" && !decl.returnsValue;
  const params = decl.params.map(({ type }) => resolveType(c, type));
  const entity = new Entity(kind, decl.name, decl.pos, funcOf(params, result ?? (isHandlerForm ? voidType : written)));
  entity.variadic = decl.variadic;
  return entity;
}

export function declareFunction(c: Scope, decl: syntax.FunctionDecl): Entity {
  const entity = functionEntity(c, "function", decl);
  const word = syntax.overloadable.get(decl.name);
  if (word !== undefined) {
    entity.goName = c.findings.names.fresh(`operator#${word}`);
    checkOperatorSignature(c, entity);
  }
  c.declare(entity);
  return entity;
}

function checkOperatorSignature(c: Scope, { name, pos, type }: Entity): void {
  if (type.kind !== "func" || [type.result, ...type.params].includes(invalidType)) return;
  const [left, right] = type.params;
  if (type.params.length !== 2 || left.kind !== "class" || left !== right) {
    c.error(pos, `operator ${name} must take two objects of one class`);
  } else if (syntax.isComparison(name) ? type.result !== boolType : type.result === voidType) {
    c.error(pos, `operator ${name} must return ${syntax.isComparison(name) ? "bool" : "a value"}`);
  }
}

/** A constructor's body is given the object that it is to return. */
export function checkFunction(
  outer: Scope,
  decl: syntax.FunctionDecl,
  entity: Entity,
  constructed: Entity | null = null,
): FunctionDef {
  const { type } = entity;
  if (type.kind !== "func") throw new Error(`${entity.name} is no function`);
  const c = outer.enter();
  const result = constructed === null ? type.result : voidType;
  c.fn = { result, constructed };
  c.loop = null;
  const params = decl.params.map(({ name, pos }, i) => new Entity("variable", name, pos, type.params[i]));
  for (const param of params) c.declare(param);
  const { block, terminates } = checkStatements(c, decl.body);
  if (!terminates && result !== voidType && result !== invalidType) c.error(block.end, "missing return");
  return { kind: "Function", pos: decl.pos, entity, params, body: block };
}

/** The body of a function that the checker makes up, which ends by returning `object`. */
export function bodyReturning(object: Entity, stmts: readonly Stmt[]): Block {
  const { pos } = object;
  const all: Stmt[] = [...stmts, { kind: "Return", pos, value: reference(pos, object) }];
  return { kind: "Block", pos, stmts: all, mentions: all.map(() => new Set()), end: pos };
}

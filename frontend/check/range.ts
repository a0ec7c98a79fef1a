// `for ... range`.

import type { RangeStmt } from "../syntax/ast.ts";
import { Class, defaultType, intType, invalidType, isUntyped, runeType } from "../types/basic.ts";
import type { FuncType, Type } from "../types/model.ts";
import { coreType, isBasic, isInvalid, under } from "../types/predicates.ts";
import { assign, isBlank, newLocal, targetType } from "./assign.ts";
import { value } from "./expr.ts";
import { type Operand, plainValue } from "./operand.ts";
import { type Scope, say } from "./scope.ts";
import { checkStatements } from "./stmt.ts";

/** The types of the iteration values, or why there are none. */
function iterationTypes(c: Scope, x: Operand): readonly Type[] | string {
  const core = coreType(x.type);
  if (core === null) return ": no core type";
  const array = core.kind === "pointer" ? under(core.elem) : core;
  if (array.kind === "array") return [intType, array.elem];
  if (core.kind === "slice") return [intType, core.elem];
  if (core.kind === "map") return [core.key, core.elem];
  if (core.kind === "chan") return core.dir === "send" ? ": receive from send-only channel" : [core.elem];
  if (isBasic(core, Class.String)) return [intType, runeType];
  if (core.kind === "func") return c.file.minor < 23 ? ": requires go1.23 or later" : yieldedTypes(c, core);
  if (!isBasic(core, Class.Integer)) return "";
  return c.file.minor < 22 ? ": requires go1.22 or later" : [x.type];
}

function yieldedTypes(c: Scope, iterator: FuncType): readonly Type[] | string {
  const step = iterator.params.length === 1 && iterator.results.length === 0 ? coreType(iterator.params[0].type) : null;
  const result = step?.kind === "func" && step.results.length === 1 ? step.results[0].type : null;
  if (step?.kind !== "func" || step.params.length > 2 || result?.kind !== "basic" || !isBasic(result, Class.Boolean)) {
    return ": func must be func(yield func(...) bool)";
  }
  if (step.variadic && c.release >= 27) return c.format(say`: yield func of type ${step} cannot be variadic`);
  return step.params.map((param) => param.type);
}

export function checkRange(outer: Scope, stmt: RangeStmt): void {
  const x = value(outer, stmt.x);
  const found = isInvalid(x.type) ? null : iterationTypes(outer, x);
  if (typeof found === "string") outer.error(x, say`cannot range over ${x}${found}`);
  const types = typeof found === "string" ? null : found;
  const { lhs } = stmt;
  const most = types?.length ?? 2;
  if (lhs.length > most)
    outer.error(
      lhs[most],
      say`range over ${x.expr} permits at most ${most} iteration variable${most === 1 ? "" : "s"}`,
    );
  const targets = stmt.define ? [] : lhs.map((expr) => targetType(outer, expr));
  const countsUp = types?.length === 1 && isUntyped(types[0]);
  const counter = countsUp && isBasic(targets[0] ?? invalidType, Class.Numeric) ? targets[0] : null;
  const operand = types === null ? x : assign(outer, x, counter, "range clause");
  if (counter !== null && !operand.isInvalid && !isBasic(counter, Class.Integer)) {
    outer.error(lhs[0], say`cannot use iteration variable of type ${counter}`);
  }
  const typeAt = (i: number) => (countsUp && i === 0 ? defaultType(operand.type) : (types?.[i] ?? invalidType));
  const c = outer.enter();
  if (stmt.define && lhs.every(isBlank)) c.error(stmt.pos, "no new variables on left side of :=");
  for (const [i, expr] of lhs.entries()) {
    if (!stmt.define) assign(c, plainValue(expr, typeAt(i)), targets[i], "range clause");
    else if (expr.kind !== "Ident") c.error(expr, say`non-name ${expr} on left side of :=`);
    else if (!isBlank(expr)) {
      const variable = newLocal(c, expr);
      variable.type = typeAt(i);
      variable.used = variable.type === invalidType;
      expr.type = variable.type;
      c.declare(expr, variable);
    }
  }
  checkStatements(c.enter(), stmt.body.stmts);
}

// Expression switches and type switches.

import { type Expr, type SwitchStmt, type TypeSwitchStmt, unparen } from "../syntax/ast.ts";
import * as node from "../syntax/parser/nodes.ts";
import { boolType, invalidType } from "../types/basic.ts";
import { Variable } from "../types/entities.ts";
import { identical } from "../types/identical.ts";
import type { Type } from "../types/model.ts";
import { hasNil, isComparable } from "../types/predicates.ts";
import { assign } from "./assign.ts";
import { ConstantSet } from "./composite.ts";
import { checkPossible, requireInterface, value, valueBeside } from "./expr.ts";
import { type Operand, plainValue } from "./operand.ts";
import { applyComparison, matchTypes } from "./operators.ts";
import { type Scope, say } from "./scope.ts";
import { checkDefaults, checkStatements, enterHeader } from "./stmt.ts";
import { valueType } from "./type-expr.ts";

function checkTag(c: Scope, { tag, pos }: SwitchStmt): Operand {
  if (tag === null) return plainValue(node.ident(pos, "true"), boolType);
  const x = assign(c, value(c, tag), null, "switch expression");
  if (x.isInvalid || isComparable(x.type) || hasNil(x.type)) return plainValue(tag, x.type);
  return c.fail(x, say`cannot switch on ${x}`);
}

export function checkSwitch(outer: Scope, stmt: SwitchStmt): void {
  const c = enterHeader(outer, stmt.init);
  const tag = checkTag(c, stmt);
  checkDefaults(
    c,
    stmt.clauses.filter((clause) => clause.cases === null),
    "switch",
  );
  const seen = new ConstantSet();
  for (const { cases, body } of stmt.clauses) {
    for (const expr of cases ?? []) {
      const given = valueBeside(c, expr, tag);
      if (given.isInvalid || tag.isInvalid) continue;
      const comparison = node.binary(expr.pos, "==", expr, tag.expr);
      const [x] = matchTypes(c, comparison, given, tag);
      if (x.isInvalid || applyComparison(c, comparison, "==", x, tag).isInvalid) continue;
      const earlier = x.value?.kind === "bool" || x.value?.kind === "complex" ? null : seen.add(x);
      if (earlier === null) continue;
      c.error(x, say`duplicate case ${expr} in expression switch\n\t${c.place(earlier.expr.pos)}: previous case`);
    }
    checkStatements(c.enter(), body);
  }
}

/** Null for `nil`. */
function caseType(c: Scope, expr: Expr): Type | null {
  const inner = unparen(expr);
  if (inner.kind !== "Ident" || c.lookup(inner.name)?.kind !== "nil") return valueType(c, expr);
  value(c, expr);
  return null;
}

export function checkTypeSwitch(outer: Scope, stmt: TypeSwitchStmt): void {
  const c = enterHeader(outer, stmt.init);
  const x = value(c, stmt.x);
  const valid = requireInterface(c, x);
  const { name } = stmt;
  if (name?.name === "_") c.error(name, "no new variable on left side of :=");
  checkDefaults(
    c,
    stmt.clauses.filter((clause) => clause.cases === null),
    "switch",
  );
  const seen: (Type | null)[] = [];
  const variables: Variable[] = [];
  for (const clause of stmt.clauses) {
    const types = (clause.cases ?? []).map((expr) => {
      const type = caseType(c, expr);
      if (type === invalidType) return type;
      if (seen.some((other) => (other === null || type === null ? other === type : identical(other, type)))) {
        c.error(expr, say`duplicate case ${expr} in type switch`);
      } else if (type !== null && valid) {
        checkPossible(c, expr, x, type, "type switch case");
      }
      seen.push(type);
      return type;
    });
    const inner = c.enter();
    if (name !== null) {
      // As with gc, each clause declares its own, at the end of its last type.
      const last = clause.cases?.at(-1);
      const type = (types.length === 1 ? types[0] : null) ?? (valid ? x.type : invalidType);
      const variable = new Variable(
        name.name,
        c.pkg,
        last === undefined ? clause.pos : innermostType(last).pos,
        "local",
        type,
      );
      variables.push(variable);
      inner.insert(variable);
      clause.variable = variable;
    }
    checkStatements(inner, clause.body);
  }
  if (name !== null && name.name !== "_" && !variables.some((variable) => variable.used)) {
    c.error(name, `declared and not used: ${name.name}`);
  }
}

function innermostType(written: Expr): Expr {
  switch (written.kind) {
    case "Paren":
    case "Unary":
      return innermostType(written.x);
    case "ArrayType":
    case "SliceType":
    case "ChanType":
    case "MapType":
      return innermostType(written.elem);
    case "Index":
      return innermostType(written.indices[written.indices.length - 1]);
    case "FuncType": {
      const last = written.results.at(-1) ?? written.params.at(-1);
      return last === undefined ? written : innermostType(last.typeExpr);
    }
    default:
      return written;
  }
}

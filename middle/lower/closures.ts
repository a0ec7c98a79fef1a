// Function literals, following the plans that closure rewriting made.

import type { Expr, FuncLit, RangeStmt } from "../../frontend/syntax/ast.ts";
import type { Type } from "../../frontend/types/model.ts";
import type { FunctionScope } from "../closures/captures.ts";
import { type ClosurePlan, layOutFuncval } from "../closures/rewrite.ts";
import { FuncFlag, type Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { Builder, type FuncShape, type Operand, operandOf, placeAt } from "./builder.ts";
import { type Declaration, Frame } from "./frame.ts";
import { lowerBody } from "./function.ts";
import { inMemory, valueAt } from "./places.ts";

export interface Literal {
  readonly scope: FunctionScope;
  readonly plan: ClosurePlan;
}

export function literalOf(declaration: Declaration, node: FuncLit | RangeStmt): Literal {
  const scope = declaration.captures.scopes.get(node);
  const plan = scope === undefined ? undefined : declaration.plans.get(scope);
  if (scope === undefined || plan === undefined) throw new Error("a literal was not analysed");
  return { scope, plan };
}

/** The literal that a variable is known to hold, unless it is nil. */
export function soleLiteralOf({ declaration }: Frame, expr: Expr): Literal | null {
  const variable =
    expr.kind === "Ident" && expr.obj?.kind === "var" ? declaration.captures.variables.get(expr.obj) : undefined;
  const node = variable?.soleLiteral ?? null;
  return node === null ? null : literalOf(declaration, node);
}

/** Starts the literal's function with its prologue. Gives its own parameters. */
export function openLiteral(declaration: Declaration, { scope, plan }: Literal, own: FuncShape): [Frame, Operand[]] {
  const { symbols } = declaration;
  const types = plan.captures.map((capture) => capture.type);
  const leading = plan.form === "direct" ? types : [];
  const shape = { params: [...leading, ...own.params], results: own.results };
  const b = new Builder(symbols, plan.symbol, shape, declaration.flags | FuncFlag.Literal, symbols.position(scope.pos));
  const f = new Frame(b, declaration, scope);
  const params = b.parameters();
  const context = plan.form === "object" ? b.emit(Op.Context, Ty.Ptr, []) : null;
  f.context = context;
  const { offsets } = layOutFuncval(types);
  for (const [i, { variable, access, type }] of plan.captures.entries()) {
    const stored = context === null ? params[i] : placeAt(context, type, offsets[i]);
    if (access === "in place") f.bind(variable, inMemory(b, stored));
    else if (access === "pointer") f.bind(variable, placeAt(valueAt(b, stored).parts[0], variable.type));
    else f.declare(variable, valueAt(b, stored));
  }
  return [f, params.slice(leading.length)];
}

export function defineLiteral(declaration: Declaration, lit: FuncLit): ClosurePlan {
  const literal = literalOf(declaration, lit);
  const { params, results } = literal.scope;
  lowerBody(
    ...openLiteral(declaration, literal, {
      params: params.map(({ type }) => type),
      results: results.map(({ type }) => type),
    }),
  );
  return literal.plan;
}

/** What the literal captures, as it is now. */
export function capturedValues(f: Frame, plan: ClosurePlan): Operand[] {
  return plan.captures.map(({ variable, access, type }) => {
    const place = f.placeOf(variable);
    return access === "pointer" ? operandOf(type, f.b.addressOf(place)) : f.b.load(place);
  });
}

export function buildFuncval(b: Builder, code: string, captures: readonly Operand[]): Value {
  if (captures.length === 0) return b.symbol(b.symbols.funcval(code));
  const { layout, offsets } = layOutFuncval(captures.map((capture) => capture.type));
  const object = b.allocate(layout, "closure", code, false);
  b.write(object, 0, b.symbol(code));
  for (const [i, capture] of captures.entries()) b.store(placeAt(object, capture.type, offsets[i]), capture);
  return object;
}

export function closureValue(f: Frame, plan: ClosurePlan, type: Type): Operand {
  return operandOf(type, buildFuncval(f.b, plan.symbol, capturedValues(f, plan)));
}

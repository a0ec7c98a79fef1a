// Expressions. `evaluate` is for one that stands alone; the other entry points assume that order.ts has already run
// what must run early in the whole statement.

import { type Expr, type Ident, type SelectorExpr, type UnaryExpr, unparen } from "../../frontend/syntax/ast.ts";
import { isLogical, leftChain } from "../../frontend/syntax/operands.ts";
import { instantiateMethod } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import type { FuncObj, Selection } from "../../frontend/types/objects.ts";
import { findMethod } from "../metadata/descriptors.ts";
import { boolType, elemOf, isError, isFloat, isInterface } from "../metadata/kinds.ts";
import type { Block, Value } from "../ssa/ir.ts";
import { Op, Part } from "../ssa/ops.ts";
import { lowerBinary, unaryOperation } from "./arithmetic.ts";
import { type Operand, operandOf } from "./builder.ts";
import { lowerCall } from "./calls.ts";
import { receiveValue } from "./channels.ts";
import { closureValue, defineLiteral } from "./closures.ts";
import { compositeValue, newComposite } from "./composite.ts";
import { constantOperand } from "./constants.ts";
import type { Frame } from "./frame.ts";
import { functionSymbol } from "./function.ts";
import { locateElement, lowerSlice } from "./indexing.ts";
import { assertType, coerce } from "./interfaces.ts";
import { isMapIndex } from "./maps.ts";
import { methodCode, methodValue, receiverFor } from "./methods.ts";
import { hoist } from "./order.ts";
import { followPath, inMemory, type Location, valueAt } from "./places.ts";

export function evaluate(f: Frame, expr: Expr): Operand {
  hoist(f, expr);
  return readValue(f, expr);
}

/** One value for each type, from as many expressions or from a single call. */
export function evaluateAs(f: Frame, exprs: readonly Expr[], types: readonly Type[]): Operand[] {
  for (const [i, expr] of exprs.entries()) hoist(f, expr, types[i]);
  return exprs.flatMap((expr) => readValues(f, expr)).map((value, i) => coerce(f.b, value, types[i]));
}

export function valueAs(f: Frame, expr: Expr, type: Type): Operand {
  const value = readValue(f, expr);
  if (!isInterface(type) || isInterface(value.type)) return coerce(f.b, value, type);
  // A copy for an interface is reported at its expression.
  const { pos } = f.b;
  f.b.at(unparen(expr).pos);
  const converted = coerce(f.b, value, type);
  f.b.pos = pos;
  return converted;
}

export function readValues(f: Frame, expr: Expr): readonly Operand[] {
  const inner = unparen(expr);
  const isCall = inner.kind === "Call" && expr.value === null;
  return f.hoisted.get(expr) ?? (isCall ? (f.hoisted.get(inner) ?? lowerCall(f, inner)) : [readValue(f, expr)]);
}

export function readValue(f: Frame, expr: Expr): Operand {
  const location = locate(f, expr);
  const value = valueAt(f.b, location);
  const field = expr.kind === "Selector" ? expr.selection?.path.at(-1) : undefined;
  if (f.b.fuses && field !== undefined && isFloat(value.type) && !f.hoisted.has(expr)) {
    const [part] = value.parts;
    return operandOf(value.type, f.b.emit(Op.FPart, part.type, [part, part], Part.Field + field));
  }
  // The next operation on the map may move its entries.
  return isMapIndex(f, expr) ? f.b.snapshot(value) : value;
}

/** A place if the expression is addressable, so that only the part that is wanted gets read. */
export function locate(f: Frame, expr: Expr): Location {
  const { b } = f;
  if (expr.value !== null) return constantOperand(b, expr.value, f.typeOf(expr));
  const known = f.hoisted.get(expr);
  if (known !== undefined) return known[0];
  switch (expr.kind) {
    case "Ident":
      return locateName(f, expr);
    case "Selector":
      return locateSelector(f, expr);
    case "Paren":
      return locate(f, expr.x);
    case "Index":
      return expr.indices[0].isType ? locate(f, expr.x) : locateElement(f, expr);
    case "Unary":
      return locateUnary(f, expr);
    case "Binary":
      if (!isLogical(expr)) return lowerBinary(f, expr);
      return operandOf(
        f.typeOf(expr),
        b.materialise((yes, no) => branchOn(f, expr, yes, no)),
      );
    case "Call":
      return lowerCall(f, expr)[0];
    case "CompositeLit":
      return compositeValue(f, expr);
    case "FuncLit":
      b.at(expr.pos);
      return closureValue(f, defineLiteral(f.declaration, expr), f.typeOf(expr));
    case "Slice":
      return lowerSlice(f, expr);
    case "Assert": {
      const x = evaluate(f, expr.x);
      b.at(expr.pos);
      return assertType(b, x, f.typeOf(expr));
    }
    default:
      throw new Error(`a ${expr.kind} has no value`);
  }
}

function locateName(f: Frame, name: Ident): Location {
  if (name.obj?.kind === "var") return f.locateVariable(name.obj);
  const code = staticFunction(f, name);
  return operandOf(f.typeOf(name), code === null ? f.b.nil() : f.b.symbol(f.b.symbols.funcval(code.symbol)));
}

/** The declared function or method expression that `expr` names, if it does. */
export function staticFunction(f: Frame, expr: Expr): { readonly fn: FuncObj; readonly symbol: string } | null {
  const { symbols } = f.b;
  if (expr.kind === "Paren" || expr.kind === "Index") return staticFunction(f, expr.x);
  if (expr.kind === "Selector" && expr.selection === null) return staticFunction(f, expr.name);
  if (expr.kind === "Selector" && expr.x.isType) {
    const selection = methodOf(f, expr);
    return { fn: selection.obj as FuncObj, symbol: methodCode(symbols, f.typeOf(expr.x), selection) };
  }
  if (expr.kind !== "Ident" || expr.obj?.kind !== "func") return null;
  const typeArgs = (expr.typeArgs ?? []).map((type) => f.declaration.concrete(type));
  const { width } = f.declaration;
  const fn = width?.implementationOf(expr.obj) ?? expr.obj;
  return { fn, symbol: functionSymbol(symbols, fn, typeArgs, width) };
}

/** In an instance the method is that of the type argument. A generic method comes instantiated. */
export function methodOf(f: Frame, expr: SelectorExpr): Selection {
  if (expr.selection?.obj.kind !== "func") throw new Error(`${expr.name.name} is not a method`);
  const { obj, path } =
    f.declaration.substitution === null ? expr.selection : findMethod(f.typeOf(expr.x), expr.selection.obj);
  const typeArgs = expr.name.typeArgs?.map((type) => f.declaration.concrete(type));
  return { obj: typeArgs === undefined ? obj : instantiateMethod(obj as FuncObj, typeArgs), path };
}

function locateSelector(f: Frame, expr: SelectorExpr): Location {
  const { b } = f;
  if (expr.selection === null) return locate(f, expr.name);
  const code = staticFunction(f, expr);
  if (code !== null) return operandOf(f.typeOf(expr), b.symbol(b.symbols.funcval(code.symbol)));
  const x = locate(f, expr.x);
  b.at(expr.pos);
  if (expr.selection.obj.kind === "var") return followPath(b, x, expr.selection.path);
  const selection = methodOf(f, expr);
  return methodValue(b, selection.obj as FuncObj, receiverFor(b, x, selection), f.typeOf(expr));
}

function locateUnary(f: Frame, expr: UnaryExpr): Location {
  const { b } = f;
  const type = f.typeOf(expr);
  if (expr.op === "&") {
    const inner = unparen(expr.x);
    if (inner.kind === "CompositeLit") return newComposite(f, inner, type, expr.pos);
    return operandOf(type, b.addressOf(inMemory(b, locate(f, inner))));
  }
  const x = expr.op === "<-" ? evaluate(f, expr.x) : readValue(f, expr.x);
  b.at(expr.pos);
  if (expr.op === "<-") return receiveValue(b, x);
  return expr.op === "*" ? b.deref(x.parts[0], elemOf(x.type)) : unaryOperation(b, expr.op, x);
}

export const boolOperand = (value: Value): Operand => operandOf(boolType, value);

/** An error is seldom there. */
function likelihoodOf(f: Frame, expr: Expr): number {
  if (expr.kind !== "Binary" || (expr.op !== "==" && expr.op !== "!=")) return 0;
  const other = unparen(expr.y);
  const testsError = other.kind === "Ident" && other.obj?.kind === "nil" && isError(f.typeOf(expr.x));
  return testsError ? (expr.op === "==" ? 1 : -1) : 0;
}

/** Evaluates a condition for where it leads. */
export function branchOn(f: Frame, condition: Expr, yes: Block, no: Block): void {
  const { b } = f;
  const expr = unparen(condition);
  if (expr.value === null && expr.kind === "Unary" && expr.op === "!") return branchOn(f, expr.x, no, yes);
  if (expr.value?.kind === "bool") return b.jump(expr.value.value ? yes : no);
  if (expr.kind !== "Binary" || !isLogical(expr))
    return b.branch(evaluate(f, expr).parts[0], yes, no, likelihoodOf(f, expr));
  const chain = leftChain(expr, (link) => link.op === expr.op);
  let operand = chain[0].x;
  for (const link of chain) {
    const next = b.newBlock();
    if (expr.op === "&&") branchOn(f, operand, next, no);
    else branchOn(f, operand, yes, next);
    b.enter(next);
    operand = link.y;
  }
  branchOn(f, operand, yes, no);
}

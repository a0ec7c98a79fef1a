// gc's order of evaluation, which real programs depend on where the specification is silent. A statement is evaluated
// in two walks from left to right. The first, `hoist`, runs calls, receives and a few other operations, and reads the
// operands that gc needs in a variable of their own. The second reads all that is left, through `readValue`.
// docs/evaluation-order.md lists the rule for each kind of operand.

import {
  type BinaryExpr,
  builtinName,
  type CallExpr,
  type CompositeLit,
  type Expr,
  type IndexExpr,
  unparen,
} from "../../frontend/syntax/ast.ts";
import { forEachOperand, isLogical } from "../../frontend/syntax/operands.ts";
import { identical, under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import type { Variable } from "../closures/captures.ts";
import { elemOf, isArray, isInterface, isNil, isPointer, isString, underAs } from "../metadata/kinds.ts";
import { isBoxedByValue, keyPassing } from "../metadata/passing.ts";
import { shapeOf } from "../metadata/shape.ts";
import { isComparison } from "./arithmetic.ts";
import { borrowArgument, borrowKey } from "./borrowing.ts";
import { membersOf } from "./composite.ts";
import { readValue, readValues } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { isMapIndex } from "./maps.ts";

/** These functions of package unsafe are operators in all but their spelling. */
const lateBuiltins: ReadonlySet<string | null> = new Set(["Add", "Slice", "SliceData", "String", "StringData"]);

function runsEarly(f: Frame, expr: Expr): boolean {
  switch (expr.kind) {
    case "Call":
      if (!expr.fun.isType) return !lateBuiltins.has(builtinName(expr));
      return isString(f.typeOf(expr.args[0])) && under(f.typeOf(expr)).kind === "slice";
    case "Unary":
      return expr.op === "<-";
    case "Binary":
      return isLogical(expr);
    case "CompositeLit":
      return under(literalType(f, expr)).kind === "map";
    case "Index":
      // The bytes that a key borrows must not change before the lookup.
      return isMapIndex(f, expr) && borrowKey(f, expr);
    case "Assert": {
      const type = f.typeOf(expr);
      const isGeneric = type !== expr.type && f.declaration.substitution !== null;
      return !isGeneric && !shapeOf(type).isDirect;
    }
    default:
      return expr.kind === "Slice";
  }
}

/** `target` is the type that the value will be converted to, if any. */
export function hoist(f: Frame, expr: Expr, target: Type | null = null): void {
  if (expr.isType || expr.value !== null || expr.kind === "Ident" || f.hoisted.has(expr)) return;
  if (runsEarly(f, expr)) {
    f.hoisted.set(expr, readValues(f, expr));
    return;
  }
  hoistOperands(f, expr);
  if (target === null || !isInterface(target) || f.hoisted.has(unparen(expr))) return;
  const type = f.typeOf(expr);
  if (!isNil(type) && !isInterface(type) && !isBoxedByValue(type)) pinUnlessAddressable(f, expr);
}

/** For the left side of an assignment. */
export function hoistTarget(f: Frame, expr: Expr): void {
  if (isMapIndex(f, expr)) hoistOperands(f, unparen(expr));
  else hoist(f, expr);
}

export function hoistOperands(f: Frame, expr: Expr): void {
  switch (expr.kind) {
    case "Call":
      return hoistArguments(f, expr);
    case "CompositeLit":
      for (const { value, type } of membersOf(expr, literalType(f, expr))) hoist(f, value, type);
      return;
    case "Slice":
      hoist(f, expr.x);
      for (const bound of [expr.low, expr.high, expr.max]) {
        if (bound === null) continue;
        hoist(f, bound);
        pinUnlessName(f, bound);
      }
      return;
    case "Index":
      if (isMapIndex(f, expr)) return hoistEntry(f, expr);
      break;
    case "Binary":
      if (isComparison(expr)) return hoistComparison(f, expr);
      break;
    default:
  }
  forEachOperand(expr, (operand) => hoist(f, operand));
}

/** An element may leave out the `&` of `&T{...}`. */
function literalType(f: Frame, lit: CompositeLit): Type {
  const type = f.typeOf(lit);
  return isPointer(type) ? elemOf(type) : type;
}

export function hoistArguments(f: Frame, call: CallExpr, isPutOff = false): void {
  hoist(f, call.fun);
  borrowArgument(f, call);
  if (!isPutOff) pinKnownReceiver(f, unparen(call.fun));
  for (const [index, arg] of call.args.entries())
    hoist(f, arg, arg.kind === "Ident" ? null : parameterType(f, call, index));
}

/** Adds the types that an interface may hold, as far as its function's own assignments tell. Gives false if they do not. */
function findDynamicTypes(f: Frame, outer: Expr, types: Type[], seen: Set<Variable>): boolean {
  const expr = unparen(outer);
  const type = f.typeOf(expr);
  if (isNil(type)) return true;
  if (!isInterface(type)) {
    if (types.length === 0) types.push(type);
    return identical(types[0], type);
  }
  if (expr.kind === "Assert") return findDynamicTypes(f, expr.x, types, seen);
  if (expr.kind === "Call") return expr.fun.isType && findDynamicTypes(f, expr.args[0], types, seen);
  const variable =
    expr.kind === "Ident" && expr.obj?.kind === "var" ? f.declaration.captures.variables.get(expr.obj) : undefined;
  if (variable === undefined || variable.sources === null || variable.addressTaken !== 0) return false;
  if (seen.has(variable)) return true;
  seen.add(variable);
  return variable.sources.every((source) => findDynamicTypes(f, source, types, seen));
}

/** Where x can hold only a T, gc turns `x.M()` into `x.(T).M()`, and so reads x as it would assert. */
function pinKnownReceiver(f: Frame, method: Expr): void {
  const receiver = method.kind === "Selector" && method.selection?.obj.kind === "func" ? unparen(method.x) : null;
  if (receiver === null || receiver.isType || f.hoisted.has(receiver) || !isInterface(f.typeOf(receiver))) return;
  const types: Type[] = [];
  if (findDynamicTypes(f, receiver, types, new Set()) && types.length > 0 && !shapeOf(types[0]).isDirect)
    pin(f, receiver);
}

/** Null for the builtins whose arguments no call can follow once converted. */
function parameterType(f: Frame, call: CallExpr, index: number): Type | null {
  if (call.fun.isType) return f.typeOf(call);
  const builtin = builtinName(call);
  if (builtin !== null) return builtin === "append" && index > 0 && !call.spread ? elemOf(f.typeOf(call)) : null;
  const { params, variadic } = underAs(f.typeOf(call.fun), "func");
  const last = params.length - 1;
  return variadic && !call.spread && index >= last ? elemOf(params[last].type) : params[index].type;
}

function hoistComparison(f: Frame, { x, y }: BinaryExpr): void {
  const [left, right] = [f.typeOf(x), f.typeOf(y)];
  hoist(f, x, right);
  hoist(f, y, left);
  if (isInterface(right) || (under(left).kind !== "struct" && !isArray(left))) return;
  pinUnlessAddressable(f, x);
  pinUnlessAddressable(f, y);
}

function hoistEntry(f: Frame, { x, indices: [key] }: IndexExpr): void {
  hoist(f, x);
  hoistKey(f, key, f.typeOf(x));
}

export function hoistKey(f: Frame, key: Expr, map: Type): void {
  const types = underAs(map, "map");
  hoist(f, key, types.key);
  const passing = keyPassing(types);
  if (passing === "bytes" || (passing === "address" && !isVariableOf(f, key, types.key))) pin(f, key);
}

/** `m[k] = append(m[k], ...)` finds its entry once, and so reads the map and the key before the other operands. */
export function pinEntry(f: Frame, { x, indices: [key] }: IndexExpr): void {
  pinUnlessName(f, x);
  if (keyPassing(underAs(f.typeOf(x), "map")) === "converted") pin(f, key);
  else pinUnlessName(f, key);
}

/** Reads the expression now, for every later use. */
export function pin(f: Frame, expr: Expr): void {
  if (expr.value === null) f.hoisted.set(expr, [f.b.snapshot(readValue(f, expr))]);
}

function pinUnlessName(f: Frame, expr: Expr): void {
  if (!isName(unparen(expr))) pin(f, expr);
}

function pinUnlessAddressable(f: Frame, expr: Expr): void {
  if (!isAddressable(f, expr) && !readsNothing(expr)) pin(f, expr);
}

const isName = (expr: Expr): boolean => expr.kind === "Ident" || (expr.kind === "Selector" && expr.selection === null);

const isVariableOf = (f: Frame, expr: Expr, type: Type): boolean =>
  isInterface(f.typeOf(expr)) === isInterface(type) && isAddressable(f, expr);

/** What has been hoisted counts too: gc has it in a variable. */
function isAddressable(f: Frame, outer: Expr): boolean {
  for (let expr = outer; ; expr = expr.x) {
    if (isName(expr) || f.hoisted.has(expr)) return true;
    if (expr.kind === "Selector") {
      if (expr.selection?.obj.kind !== "var") return false;
      let type = f.typeOf(expr.x);
      for (const index of expr.selection.path) {
        if (isPointer(type)) return true;
        type = underAs(type, "struct").fields[index].type;
      }
    } else if (expr.kind === "Index") {
      const { kind } = under(f.typeOf(expr.x));
      if (kind !== "array") return kind === "slice" || kind === "pointer";
    } else if (expr.kind !== "Paren") return expr.kind === "Unary" && expr.op === "*";
  }
}

/** Such a value is the same whenever it is read, and left alone it can become part of a table. */
function readsNothing(expr: Expr): boolean {
  if (expr.value !== null || expr.kind === "FuncLit") return true;
  switch (expr.kind) {
    case "Paren":
      return readsNothing(expr.x);
    case "Ident":
      return expr.obj?.kind !== "var";
    case "Selector":
      return expr.selection === null && readsNothing(expr.name);
    case "Unary":
      return expr.op === "&" && (isName(expr.x) || readsNothing(expr.x));
    case "CompositeLit":
      return expr.elements.every(({ value }) => readsNothing(value));
    default:
      return false;
  }
}

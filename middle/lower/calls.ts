// Calls. A call is first prepared, which evaluates its operands, and then made: at once, or for `go` and `defer`
// in a wrapper.

import { entersSystemCall } from "../../abi/runtime.ts";
import { builtinName, type CallExpr, withoutTypeArgs } from "../../frontend/syntax/ast.ts";
import { arrayOf } from "../../frontend/types/index.ts";
import type { FuncType, Type } from "../../frontend/types/model.ts";
import type { FuncObj } from "../../frontend/types/objects.ts";
import { elemOf, isInterface, rawPointerType, underAs } from "../metadata/kinds.ts";
import { globalSymbol } from "../metadata/names.ts";
import { shapeOf } from "../metadata/shape.ts";
import { FuncFlag } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { keepInLoop } from "./benchmark-loops.ts";
import { markReaches } from "./borders.ts";
import { type Builder, type Operand, operandOf, placeAt } from "./builder.ts";
import { lowerBuiltin, prepareBuiltin } from "./builtins.ts";
import { capturedValues, defineLiteral, literalOf, soleLiteralOf } from "./closures.ts";
import { lowerConversion } from "./convert.ts";
import { locate, methodOf, readValue, readValues, staticFunction } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { hasDirective } from "./function.ts";
import { coerce } from "./interfaces.ts";
import { intrinsicFor } from "./intrinsics.ts";
import { callMethod, paramTypes, receiverFor, resultTypes } from "./methods.ts";
import { hoistArguments } from "./order.ts";

export interface PreparedCall {
  readonly operands: readonly Operand[];
  invoke(b: Builder, operands: readonly Operand[]): readonly Operand[];
}

export function lowerCall(f: Frame, call: CallExpr): readonly Operand[] {
  const { b } = f;
  if (call.fun.isType) return [lowerConversion(f, call)];
  const builtin = lowerBuiltin(f, call);
  if (builtin !== null) return [builtin];
  const { operands, invoke } = prepareCall(f, call, false);
  b.at(call.pos);
  keepInLoop(f, operands);
  const results = invoke(b, operands);
  keepInLoop(f, results);
  return results;
}

/** `isPutOff` for `go` and `defer`. */
export function prepareCall(f: Frame, call: CallExpr, isPutOff: boolean): PreparedCall {
  if (builtinName(call) !== null) return prepareBuiltin(f, call);
  const fun = withoutTypeArgs(call.fun);
  const type = underAs(f.typeOf(fun), "func");
  const results = resultTypes(type);
  const code = staticFunction(f, fun);
  const isMethod = code === null && fun.kind === "Selector" && fun.selection?.obj.kind === "func";
  hoistArguments(f, call, isPutOff);
  if (code !== null) return prepareStatic(f, code.fn, code.symbol, argumentsOf(f, call, type), results);
  if (isMethod) {
    const selection = methodOf(f, fun);
    const x = locate(f, fun.x);
    f.b.at(fun.pos);
    const receiver = receiverFor(f.b, x, selection);
    if (isPutOff && isInterface(receiver.type)) f.b.nilCheck(receiver.parts[0]);
    const method = selection.obj as FuncObj;
    const args = argumentsOf(f, call, type);
    return keepingPointers(method, [receiver, ...args], (b, [self, ...rest]) => callMethod(b, method, self, rest));
  }
  if (fun.kind === "FuncLit" && literalOf(f.declaration, fun).plan.form === "direct") {
    const plan = defineLiteral(f.declaration, fun);
    const operands = [...capturedValues(f, plan), ...argumentsOf(f, call, type)];
    return { operands, invoke: (b, args) => b.call(Op.Call, plan.symbol, args, results) };
  }
  const known = isPutOff ? null : soleLiteralOf(f, fun);
  if (known !== null) {
    // Inside the literal, the variable can only hold the closure that is running.
    const funcval = known.scope === f.scope ? f.context : null;
    const callee = funcval === null ? readValue(f, fun) : operandOf(type, funcval);
    const operands = [callee, ...argumentsOf(f, call, type)];
    return { operands, invoke: (b, [{ parts }, ...args]) => b.callLiteral(known.plan.symbol, parts[0], args, results) };
  }
  const operands = [readValue(f, fun), ...argumentsOf(f, call, type)];
  return { operands, invoke: (b, [callee, ...args]) => b.call(Op.CallClosure, callee.parts[0], args, results) };
}

function prepareStatic(
  f: Frame,
  fn: FuncObj,
  symbol: string,
  operands: readonly Operand[],
  results: readonly Type[],
): PreparedCall {
  const intrinsic = intrinsicFor(fn, symbol);
  if (intrinsic !== null) return { operands, invoke: (b, args) => intrinsic(b, args, results) };
  // The collector scans the frame while it runs, so that must hold no more than the call's own words.
  if (entersSystemCall(symbol)) f.b.fn.flags |= FuncFlag.NoInline;
  const isKnown =
    fn.hasBody || symbol !== globalSymbol(fn) || f.b.symbols.dependencies.declarer(symbol, fn.pkg?.path ?? "") !== null;
  // The runtime has the bodies for bytealg, which can be inlined, and only read.
  const isOpaque = !fn.hasBody && !(isKnown && fn.pkg?.path === "internal/bytealg");
  const leaks = isOpaque && hasDirective(fn, "go:noescape") ? "writes" : isKnown ? "summary" : "all";
  return keepingPointers(fn, operands, (b, args) => b.call(Op.Call, symbol, args, results, leaks));
}

/** For `uintptr(unsafe.Pointer(p))` as an argument of a system call or the like: p's object outlives the call. */
function keepingPointers(fn: FuncObj, args: readonly Operand[], make: PreparedCall["invoke"]): PreparedCall {
  const escapes = hasDirective(fn, "go:uintptrescapes");
  const keeps = escapes || hasDirective(fn, "go:uintptrkeepalive") || (!fn.hasBody && fn.type.receiver === null);
  const converted = keeps
    ? args.flatMap((arg) => packed.get(arg) ?? [arg]).filter(({ parts }) => parts[0]?.op === Op.PtrToInt)
    : [];
  return {
    operands: [...args, ...converted.map(({ parts }) => operandOf(rawPointerType, parts[0].args[0]))],
    invoke(b, operands) {
      const results = make(b, operands.slice(0, args.length));
      if (escapes || hasDirective(fn, "go:cgo_unsafe_args"))
        markReaches(b, escapes ? operands.slice(args.length) : operands);
      for (const pointer of operands.slice(args.length)) {
        if (escapes) b.leak(pointer);
        b.emit(Op.KeepAlive, Ty.Void, [pointer.parts[0]]);
      }
      return results;
    },
  };
}

/** The elements of each variadic argument. */
const packed = new WeakMap<Operand, readonly Operand[]>();

function argumentsOf(f: Frame, call: CallExpr, type: FuncType): Operand[] {
  const { b } = f;
  const params = paramTypes(type);
  const rest = type.variadic && !call.spread ? params.pop() : undefined;
  const elem = rest === undefined ? null : elemOf(rest);
  const args: Operand[] = [];
  for (const expr of call.args) {
    for (const value of readValues(f, expr)) {
      b.at(expr.pos);
      args.push(coerce(b, value, params[args.length] ?? elem));
    }
  }
  if (rest === undefined || elem === null) return args;
  const extra = args.splice(params.length);
  if (extra.length === 0) return [...args, b.zero(rest)];
  b.at(call.pos);
  const base = b.allocate(shapeOf(arrayOf(elem, extra.length)).layout, "variadic", "... argument", false);
  for (const [i, value] of extra.entries()) b.store(placeAt(base, elem, i * shapeOf(elem).size), value);
  const slice = operandOf(rest, base, b.int(extra.length), b.int(extra.length));
  packed.set(slice, extra);
  return [...args, slice];
}

// The built-in functions. Those that can be statements work on operands alone, so that `go` and `defer` can wrap them.

import { runtimeStructs } from "../../abi/runtime.ts";
import { builtinName, type CallExpr, type Expr, unparen } from "../../frontend/syntax/ast.ts";
import { emptyInterface, fieldOffsets, under } from "../../frontend/types/index.ts";
import { BasicKind, type Type } from "../../frontend/types/model.ts";
import {
  basicKindOf,
  elemOf,
  intType,
  isByteSlice,
  isFloat,
  isInteger,
  isInterface,
  isPointer,
  isSigned,
  isString,
  underAs,
} from "../metadata/kinds.ts";
import { displayName } from "../metadata/names.ts";
import { shapeOf } from "../metadata/shape.ts";
import { FuncFlag, type Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { lowerAppend } from "./append.ts";
import { floatExtreme, less } from "./arithmetic.ts";
import { viewAsSlice } from "./borders.ts";
import { type Builder, type Operand, operandOf, placeAt } from "./builder.ts";
import type { PreparedCall } from "./calls.ts";
import { toInt64 } from "./convert.ts";
import { evaluate, readValues } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { coerce } from "./interfaces.ts";
import { clearMap, makeMap, mapLength, remove } from "./maps.ts";
import { hoistOperands } from "./order.ts";
import { clearSlice, copySlice, layoutAddress, makeSlice } from "./slices.ts";

function operandsOf(f: Frame, call: CallExpr): Operand[] {
  hoistOperands(f, call);
  const operands = call.args.flatMap((arg) => (arg.isType ? [] : readValues(f, arg)));
  f.b.at(call.pos);
  return operands;
}

type Statement = (b: Builder, args: readonly Operand[]) => Operand | undefined;

const statements: Readonly<Record<string, Statement | undefined>> = {
  clear: (b, [x]) => void (under(x.type).kind === "map" ? clearMap(b, x) : clearSlice(b, x)),
  close: (b, [chan]) => void b.runtime("closechan", chan.parts),
  copy: (b, [to, from]) => operandOf(intType, copySlice(b, to, from)),
  delete: (b, [map, key]) => void remove(b, map, coerce(b, key, underAs(map.type, "map").key)),
  panic(b, [x]) {
    const value = coerce(b, x, emptyInterface);
    b.leak(value);
    b.runtime("gopanic", value.parts);
    b.abandon();
    return undefined;
  },
  print: (b, args) => void print(b, args, false),
  println: (b, args) => void print(b, args, true),
  recover(b) {
    b.fn.flags |= FuncFlag.NoInline;
    const panic = b.read(Ty.I64, b.emit(Op.GetG, Ty.Ptr, []), runtimeStructs.g.panic);
    const ask = () => b.runtime("gorecover", [], [Ty.Ptr, Ty.Ptr]);
    return { type: emptyInterface, parts: b.choose(b.test(Op.Ne, panic, b.int(0)), ask, () => [b.nil(), b.nil()], -1) };
  },
};

export function prepareBuiltin(f: Frame, call: CallExpr): PreparedCall {
  const statement = statements[builtinName(call) ?? ""];
  return {
    operands: operandsOf(f, call),
    invoke(b, args) {
      const { recoverable } = f.scope.home;
      // A deferred call is made by a wrapper, which has a builder of its own.
      if (statement === statements.recover && recoverable !== null && b === f.b) {
        const { parts } = b.load(f.placeOf(recoverable));
        return [{ type: emptyInterface, parts: b.runtime("recoverIfCurrent", parts, [Ty.Ptr, Ty.Ptr]) }];
      }
      const result = statement?.(b, args);
      return result === undefined ? [] : [result];
    },
  };
}

/** Null unless the call is of a builtin that cannot be a statement. */
export function lowerBuiltin(f: Frame, call: CallExpr): Operand | null {
  const { b } = f;
  const name = builtinName(call);
  if (name === null || statements[name] !== undefined) return null;
  const type = f.typeOf(call);
  const result = (...parts: Value[]) => ({ type, parts });
  // These are constants, except in generic code.
  if (name === "Sizeof") return result(b.int(shapeOf(f.typeOf(call.args[0])).size));
  if (name === "Alignof") return result(b.int(shapeOf(f.typeOf(call.args[0])).align));
  if (name === "Offsetof") return result(b.int(offsetOf(f, call)));
  if (name === "append") return lowerAppend(f, call);
  const text = name === "len" ? convertedString(f, call.args[0]) : null;
  if (text !== null) return result(b.runtime("countrunes", evaluate(f, text).parts, [Ty.I64])[0]);
  const args = operandsOf(f, call);
  const [x, y] = args;
  switch (name) {
    case "len":
    case "cap":
      return result(lengthOf(b, x, name));
    case "make":
      return make(
        b,
        type,
        args.map((size) => toInt64(b, size)),
      );
    case "new": {
      const elem = elemOf(type);
      const object = b.allocate(shapeOf(elem).layout, "new", `new(${displayName(elem)})`, x === undefined);
      if (x !== undefined) b.store(placeAt(object, elem), x);
      return result(object);
    }
    case "min":
    case "max":
      return args.reduce((best, next) => extreme(b, name, best, next));
    case "complex":
      return b.number(type, [x.parts[0], y.parts[0]]);
    case "imag":
      return result(b.numberPart(x, 1));
    case "real":
      return result(b.numberPart(x, 0));
    case "SliceData":
    case "StringData":
      return result(x.parts[0]);
    case "Add":
      return result(b.op(Op.AddPtr, x.parts[0], toInt64(b, y)));
    case "Slice": {
      const length = toInt64(b, y);
      checkExtent(b, type, x.parts[0], length);
      return result(viewAsSlice(f, call, x.parts[0], length), length, length);
    }
    case "String": {
      const length = toInt64(b, y);
      checkExtent(b, type, x.parts[0], length);
      return result(x.parts[0], length);
    }
    default:
      throw new Error(`unknown builtin ${name}`);
  }
}

/** The s of `[]rune(s)`. */
function convertedString(f: Frame, expr: Expr): Expr | null {
  const call = unparen(expr);
  if (call.kind !== "Call" || !call.fun.isType || !isString(f.typeOf(call.args[0]))) return null;
  return under(f.typeOf(call)).kind === "slice" && !isByteSlice(f.typeOf(call)) ? call.args[0] : null;
}

function offsetOf(f: Frame, call: CallExpr): number {
  const selector = unparen(call.args[0]);
  if (selector.kind !== "Selector") throw new Error("Offsetof without a selector");
  const outer = f.typeOf(selector.x);
  let type = isPointer(outer) ? elemOf(outer) : outer;
  let offset = 0;
  for (const index of selector.selection?.path ?? []) {
    const struct = underAs(type, "struct");
    offset += fieldOffsets(struct)[index];
    type = struct.fields[index].type;
  }
  return offset;
}

function lengthOf(b: Builder, x: Operand, name: "len" | "cap"): Value {
  const type = under(isPointer(x.type) ? elemOf(x.type) : x.type);
  if (type.kind === "array") return b.int(type.length);
  if (type.kind === "map") return mapLength(b, x.parts[0]);
  if (type.kind === "chan") return b.runtime(`chan${name}`, x.parts, [Ty.I64])[0];
  return x.parts[name === "len" ? 1 : 2];
}

function make(b: Builder, type: Type, sizes: readonly Value[]): Operand {
  const { kind } = under(type);
  const size = sizes[0] ?? b.int(0);
  if (kind === "slice") return makeSlice(b, type, size, sizes[1] ?? size);
  if (kind === "map") return makeMap(b, type, size);
  return { type, parts: b.runtime("makechan", [layoutAddress(b, elemOf(type)), size], [Ty.Ptr]) };
}

function extreme(b: Builder, name: "min" | "max", x: Operand, y: Operand): Operand {
  if (isFloat(x.type)) return { type: x.type, parts: [floatExtreme(b, name, x.parts[0], y.parts[0])] };
  const takesSecond = name === "min" ? less(b, y, x, false) : less(b, x, y, false);
  return { type: x.type, parts: x.parts.map((part, i) => b.select(takesSecond, y.parts[i], part)) };
}

/** For `unsafe.Slice` and `unsafe.String`. The runtime decides the cases that a quick test cannot accept. */
function checkExtent(b: Builder, type: Type, pointer: Value, length: Value): void {
  const size = isString(type) ? 1 : shapeOf(elemOf(type)).size;
  const [doubtful, fine] = [b.newBlock(), b.newBlock()];
  b.require(b.test(Op.LtU, length, b.int(Math.floor(2 ** 40 / Math.max(size, 1)))), doubtful, 1);
  b.branch(b.test(Op.LtS, b.nil(), pointer), fine, doubtful, 1);
  b.enter(doubtful);
  if (isString(type)) b.runtime("unsafestring", [pointer, length]);
  else b.runtime("unsafeslice", [b.int(size), pointer, length]);
  b.continueAt(fine);
}

function print(b: Builder, args: readonly Operand[], line: boolean): void {
  b.runtime("printlock", []);
  args.forEach((x, i) => {
    if (line && i > 0) b.runtime("printsp", []);
    const kind = basicKindOf(x.type);
    if (isInteger(x.type)) b.runtime(isSigned(x.type) ? "printint" : "printuint", [toInt64(b, x)]);
    else if (kind !== BasicKind.Invalid && kind !== BasicKind.UnsafePointer)
      b.runtime(`print${BasicKind[kind].toLowerCase()}`, x.parts);
    else
      b.runtime(
        isInterface(x.type) ? "printiface" : under(x.type).kind === "slice" ? "printslice" : "printpointer",
        x.parts,
      );
  });
  if (line) b.runtime("printnl", []);
  b.runtime("printunlock", []);
}

// Explicit conversions.

import { type Expr, unparen } from "../../frontend/ast.ts";
import { under } from "../../frontend/type-ops.ts";
import type { Type } from "../../frontend/types.ts";
import type { Value } from "../ssa/ir.ts";
import { Bound, isFloatTy, Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import {
  elemOf,
  isComplex,
  isFloat,
  isInteger,
  isInterface,
  isNil,
  isRawPointer,
  isSigned,
  isString,
  underAs,
} from "../types/kinds.ts";
import { shapeOf } from "../types/shape.ts";
import { type Builder, type Operand, operandOf, placeAt } from "./builder.ts";
import { readValue } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { coerce } from "./interfaces.ts";

const isByteSlice = (type: Type) => under(type).kind === "slice" && shapeOf(elemOf(type)).size === 1;

export function resizeFloat(b: Builder, value: Value, type: Ty): Value {
  return value.type === type ? value : b.emit(Op.FloatToFloat, type, [value]);
}

export function toInt64(b: Builder, x: Operand): Value {
  return b.resize(x.parts[0], Ty.I64, isSigned(x.type));
}

/** A value that is used at once and not kept, so that `string(bytes)` needs no copy. */
export function transientValue(f: Frame, expr: Expr): Operand {
  const call = unparen(expr);
  const converts = call.kind === "Call" && call.fun.isType && call.value === null && !f.hoisted.has(expr);
  if (!converts || !isString(f.typeOf(call)) || !isByteSlice(f.typeOf(call.args[0]))) return readValue(f, expr);
  return { type: f.typeOf(call), parts: readValue(f, call.args[0]).parts.slice(0, 2) };
}

export function convert(b: Builder, x: Operand, type: Type): Operand {
  const from = x.type;
  if (isNil(from) || isInterface(type)) return coerce(b, x, type);
  if (isString(type) !== isString(from)) return { type, parts: convertString(b, x, type) };
  if (under(from).kind === "slice" && under(type).kind !== "slice") return sliceToArray(b, x, type);
  if (isRawPointer(type) && isInteger(from)) return operandOf(type, integerToPointer(b, x.parts[0]));
  if (isRawPointer(from) && isInteger(type)) return operandOf(type, b.emit(Op.PtrToInt, Ty.I64, [x.parts[0]]));
  if (!isInteger(type) && !isFloat(type) && !isComplex(type)) return { type, parts: x.parts };
  const target = shapeOf(type).scalars?.[0].type ?? Ty.Void;
  return { type, parts: x.parts.map((part) => convertNumber(b, part, isSigned(from), target, isSigned(type))) };
}

function convertNumber(b: Builder, x: Value, signed: boolean, target: Ty, targetSigned: boolean): Value {
  if (isFloatTy(x.type) && isFloatTy(target)) return resizeFloat(b, x, target);
  if (isFloatTy(target)) {
    return b.emit(!signed && x.type === Ty.I64 ? Op.UintToFloat : Op.IntToFloat, target, [b.resize(x, Ty.I64, signed)]);
  }
  if (!isFloatTy(x.type)) return b.resize(x, target, signed);
  if (target === Ty.I64 && !targetSigned) return b.emit(Op.FloatToUint, target, [x]);
  const through = sizeOfTy(target) < 4 || (target === Ty.I32 && targetSigned) ? Ty.I32 : Ty.I64;
  return b.resize(b.emit(Op.FloatToInt, through, [x]), target, true);
}

function convertString(b: Builder, x: Operand, type: Type): Value[] {
  const results = isString(type) ? [Ty.Ptr, Ty.I64] : [Ty.Ptr, Ty.I64, Ty.I64];
  const call = (name: string, args: readonly Value[]) => b.runtime(name, [b.buffer(), ...args], results, "first");
  if (isString(x.type)) return call(isByteSlice(type) ? "stringtoslicebyte" : "stringtoslicerune", x.parts);
  if (isInteger(x.type)) return call("intstring", [toInt64(b, x)]);
  return call(isByteSlice(x.type) ? "slicebytetostring" : "slicerunetostring", x.parts.slice(0, 2));
}

function sliceToArray(b: Builder, x: Operand, type: Type): Operand {
  const isPointer = under(type).kind === "pointer";
  const { length } = underAs(isPointer ? elemOf(type) : type, "array");
  b.emit(Op.BoundsCheck, Ty.Void, [b.int(length), x.parts[1]], Bound.Convert);
  return isPointer ? operandOf(type, x.parts[0]) : b.load(placeAt(x.parts[0], type));
}

/** Arithmetic on a pointer within one expression still points into the same object. */
function integerToPointer(b: Builder, value: Value): Value {
  const origin = (x: Value): Value | null => {
    if (x.op === Op.PtrToInt) return x;
    if (x.op === Op.Add) return origin(x.args[0]) ?? origin(x.args[1]);
    return x.op === Op.Sub || x.op === Op.And || x.op === Op.Or ? origin(x.args[0]) : null;
  };
  const base = origin(value);
  if (base === null) return b.emit(Op.IntToPtr, Ty.Ptr, [value]);
  const offset = value.op === Op.Add && value.args[0] === base ? value.args[1] : b.op(Op.Sub, value, base);
  return b.op(Op.AddPtr, base.args[0], offset);
}

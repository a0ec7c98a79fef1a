// Explicit conversions.

import { type CallExpr, unparen } from "../../frontend/syntax/ast.ts";
import { under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import {
  elemOf,
  isByteSlice,
  isComplex,
  isFloat,
  isInteger,
  isInterface,
  isNil,
  isPointer,
  isRawPointer,
  isSigned,
  isString,
  underAs,
} from "../metadata/kinds.ts";
import { plainLayout, shapeOf } from "../metadata/shape.ts";
import type { Value } from "../ssa/ir.ts";
import { Bound, isFloatTy, Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { integerToPointer } from "./addresses.ts";
import { viewAs } from "./borders.ts";
import { type Builder, type Operand, operandOf, placeAt } from "./builder.ts";
import { concatenateBytes } from "./concatenation.ts";
import { readValue } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { coerce } from "./interfaces.ts";
import { hoistOperands } from "./order.ts";

export function resizeFloat(b: Builder, value: Value, type: Ty): Value {
  return value.type === type ? value : b.emit(Op.FloatToFloat, type, [value]);
}

export function toInt64(b: Builder, x: Operand): Value {
  return b.resize(x.parts[0], Ty.I64, isSigned(x.type));
}

/** A buffer for the bytes of a constant can have their size, up to this. */
const largestKnownBytes = 64 * 1024;

export function lowerConversion(f: Frame, call: CallExpr): Operand {
  const { b } = f;
  const type = f.typeOf(call);
  const arg = unparen(call.args[0]);
  const toBytes = isByteSlice(type) && isString(f.typeOf(arg));
  hoistOperands(f, call);
  if (toBytes && arg.kind === "Binary" && arg.value === null) return concatenateBytes(f, arg, type);
  const x = readValue(f, call.args[0]);
  b.at(call.pos);
  if (isPointer(type) && isRawPointer(x.type)) return operandOf(type, viewAs(f, call, x.parts[0]));
  if (f.borrowers.has(call)) return { type, parts: x.parts.slice(0, 2) };
  const size = toBytes && arg.value?.kind === "string" ? arg.value.value.length : 0;
  if (size === 0 || size > largestKnownBytes) return convert(b, x, type);
  const room = b.allocate(plainLayout(size, 8), "buffer", "", false);
  return { type, parts: b.runtime("stringtoslicebyteExact", [room, ...x.parts], [Ty.Ptr, Ty.I64, Ty.I64]) };
}

function convert(b: Builder, x: Operand, type: Type): Operand {
  const from = x.type;
  if (isNil(from) || isInterface(type)) return coerce(b, x, type);
  if (isString(type) !== isString(from)) return { type, parts: convertString(b, x, type) };
  if (under(from).kind === "slice" && under(type).kind !== "slice") return sliceToArray(b, x, type);
  if (isRawPointer(type) && isInteger(from)) return operandOf(type, integerToPointer(b, x.parts[0]));
  if (isRawPointer(from) && isInteger(type)) return operandOf(type, b.emit(Op.PtrToInt, Ty.I64, [x.parts[0]]));
  if (!isInteger(type) && !isFloat(type) && !isComplex(type)) return { type, parts: x.parts };
  const target = shapeOf(type).scalars?.[0].type ?? Ty.Void;
  return b.number(
    type,
    x.parts.map((_, i) => convertNumber(b, b.numberPart(x, i), isSigned(from), target, isSigned(type))),
  );
}

function convertNumber(b: Builder, x: Value, signed: boolean, target: Ty, targetSigned: boolean): Value {
  if (isFloatTy(x.type) && isFloatTy(target)) return x.type === target ? b.rounded(x) : resizeFloat(b, x, target);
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
  const call = (name: string, args: readonly Value[]) => b.runtime(name, [b.buffer(), ...args], results);
  if (isString(x.type)) return call(isByteSlice(type) ? "stringtoslicebyte" : "stringtoslicerune", x.parts);
  if (isInteger(x.type)) return call("intstring", [toInt64(b, x)]);
  return call(isByteSlice(x.type) ? "slicebytetostring" : "slicerunetostring", x.parts.slice(0, 2));
}

function sliceToArray(b: Builder, x: Operand, type: Type): Operand {
  const { length } = underAs(isPointer(type) ? elemOf(type) : type, "array");
  b.emit(Op.BoundsCheck, Ty.Void, [b.int(length), x.parts[1]], Bound.Convert);
  return isPointer(type) ? operandOf(type, x.parts[0]) : b.load(placeAt(x.parts[0], type));
}

// Index and slice expressions, with their bounds checks.

import type { Expr, IndexExpr, SliceExpr } from "../../frontend/syntax/ast.ts";
import { under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { byteType, elemOf, isSigned, isString, underAs } from "../metadata/kinds.ts";
import { shapeOf } from "../metadata/shape.ts";
import type { Value } from "../ssa/ir.ts";
import { Bound, Op, sliceOffset, Ty, unsignedBound } from "../ssa/ops.ts";
import { type Builder, type Operand, type Place, within } from "./builder.ts";
import { toInt64 } from "./convert.ts";
import { locate, readValue } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { lookUp } from "./maps.ts";
import { hoistOperands } from "./order.ts";
import { inMemory, type Location, throughPointer, valueAt } from "./places.ts";

/** The elements of a string, a slice, an array or a pointer to one. */
export interface Elements {
  readonly type: Type;
  readonly base: Value;
  readonly length: Value;
  /** Null unless it is a slice. */
  readonly capacity: Value | null;
}

export function elementsOf(b: Builder, x: Location): Elements {
  if (isString(x.type) || under(x.type).kind === "slice") {
    const [base, length, capacity = null] = valueAt(b, x).parts;
    return { type: capacity === null ? byteType : elemOf(x.type), base, length, capacity };
  }
  const array = inMemory(b, throughPointer(b, x));
  const { elem, length } = underAs(array.type, "array");
  return { type: elem, base: b.addressOf(array), length: b.int(length), capacity: null };
}

function checkBound(b: Builder, x: Operand, limit: Value, kind: Bound): Value {
  const index = toInt64(b, x);
  b.emit(Op.BoundsCheck, Ty.Void, [index, limit], kind + (isSigned(x.type) ? 0 : unsignedBound));
  return index;
}

export function locateElement(f: Frame, expr: IndexExpr): Place {
  const { b } = f;
  if (under(f.typeOf(expr.x)).kind === "map") return lookUp(f, expr, false)[0];
  const x = locate(f, expr.x);
  const index = readValue(f, expr.indices[0]);
  b.at(expr.pos);
  const array = under(x.type);
  if (array.kind === "array" && index.parts[0].op === Op.Const) {
    const known = Number(BigInt.asUintN(8 * shapeOf(index.type).size, index.parts[0].bits));
    if (known < array.length && index.parts[0].bits >= 0n)
      return within(inMemory(b, x), known * shapeOf(array.elem).size, array.elem);
  }
  const { base, length, type } = elementsOf(b, x);
  return b.element(base, checkBound(b, index, length, Bound.Index), type);
}

export function lowerSlice(f: Frame, expr: SliceExpr): Operand {
  const { b } = f;
  hoistOperands(f, expr);
  const x = locate(f, expr.x);
  const read = (bound: Expr | null) => (bound === null ? null : readValue(f, bound));
  const [low, high, max] = [read(expr.low), read(expr.high), read(expr.max)];
  b.at(expr.pos);
  const { base, length, capacity, type } = elementsOf(b, x);
  const room = capacity ?? length;
  const limit =
    max === null ? room : checkBound(b, max, room, capacity === null ? Bound.Slice3MaxLen : Bound.Slice3MaxCap);
  const highKind = max !== null ? Bound.Slice3High : capacity === null ? Bound.SliceHighLen : Bound.SliceHighCap;
  const end = high === null ? length : checkBound(b, high, limit, highKind);
  const result = (...parts: Value[]) => ({ type: f.typeOf(expr), parts: isString(x.type) ? parts.slice(0, 2) : parts });
  if (low === null) return result(base, end, limit);
  const start = checkBound(b, low, end, max === null ? Bound.SliceLow : Bound.Slice3Low);
  const newLength = b.op(Op.Sub, end, start);
  const newCapacity = isString(x.type) ? newLength : b.op(Op.Sub, limit, start);
  // An empty tail must not point past its object.
  const choice = [b.test(Op.Ne, newCapacity, b.int(0)), b.scale(start, shapeOf(type).size), b.int(0)];
  return result(b.op(Op.AddPtr, base, b.emit(Op.Select, Ty.I64, choice, sliceOffset)), newLength, newCapacity);
}

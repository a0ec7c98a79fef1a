// `make`, `append`, `copy` and `clear` for slices.

import type { Type } from "../../frontend/types/model.ts";
import { elemOf } from "../metadata/kinds.ts";
import { displayName } from "../metadata/names.ts";
import { arrayLayout, shapeOf } from "../metadata/shape.ts";
import type { Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { type Builder, bufferSize, type Operand, operandOf, type Place, within } from "./builder.ts";

/** A constant capacity up to this many bytes gives an object that may stay in the frame. */
const largestKnownArray = 64 * 1024;

export const layoutAddress = (b: Builder, type: Type): Value => b.symbol(b.symbols.layout(shapeOf(type).layout));

export function makeSlice(b: Builder, type: Type, length: Value, capacity: Value): Operand {
  const elem = elemOf(type);
  const { layout } = shapeOf(elem);
  const allocate = () => b.runtime("makesliceIn", [b.buffer(), layoutAddress(b, elem), length, capacity], [Ty.Ptr])[0];
  const known = capacity.op === Op.Const ? Number(capacity.bits) : -1;
  if (known < 0 || known * Math.max(layout.size, 1) > largestKnownArray)
    return operandOf(type, allocate(), length, capacity);
  if (length !== capacity) b.panicUnless(b.test(Op.LeU, length, capacity), allocate);
  return operandOf(
    type,
    b.allocate(arrayLayout(layout, known), "make", `make(${displayName(type)}, ${known})`),
    length,
    capacity,
  );
}

export interface Growth {
  /** For `x = append(x, ...)`, x. Its pointer and capacity are then written only when they change. */
  readonly home?: Place;
  /** Gives a buffer that an empty slice may move to. */
  readonly room?: () => Value;
}

/** The slice with `extra` more elements, in a larger array if need be. */
function extend(b: Builder, slice: Operand, extra: Value, { home, room }: Growth = {}): Operand {
  const [base, length, capacity] = slice.parts;
  const elem = elemOf(slice.type);
  const newLength = b.op(Op.Add, length, extra);
  const grow = () => {
    b.leakElements(base, elem);
    const args = [base, length, capacity, newLength, layoutAddress(b, elem)];
    const grown =
      room === undefined
        ? b.runtime("growsliceTo", args, [Ty.Ptr, Ty.I64])
        : b.runtime("growsliceIn", [room(), ...args], [Ty.Ptr, Ty.I64]);
    if (home !== undefined) for (const [i, word] of grown.entries()) b.write(home.base, home.offset + 16 * i, word);
    return grown;
  };
  const [newBase, newCapacity] = b.choose(b.test(Op.LeU, newLength, capacity), () => [base, capacity], grow, 1);
  if (home !== undefined) b.write(home.base, home.offset + 8, newLength);
  return operandOf(slice.type, newBase, newLength, newCapacity);
}

export function appendValues(b: Builder, slice: Operand, values: readonly Operand[], growth: Growth): Operand {
  if (values.length === 0) return slice;
  const elem = elemOf(slice.type);
  const { size } = shapeOf(elem);
  const settled = values.length > 1 ? values.map((value) => b.snapshot(value)) : values;
  const fitsBuffer = size > 0 && size * values.length <= bufferSize;
  const result = extend(b, slice, b.int(values.length), fitsBuffer ? growth : { home: growth.home });
  const first = b.element(result.parts[0], slice.parts[1], elem);
  for (const [i, value] of settled.entries()) b.store(within(first, i * size, elem), value);
  return result;
}

export function appendZeros(b: Builder, slice: Operand, count: Value): Operand {
  b.emit(Op.Check, Ty.Void, [b.test(Op.LeS, b.int(0), count)], 0, "runtime.panicmakeslicelen");
  const result = extend(b, slice, count);
  clearSlice(b, operandOf(slice.type, b.element(result.parts[0], slice.parts[1], elemOf(slice.type)).base, count));
  return result;
}

function moveElements(b: Builder, to: Value, from: Value, count: Value, elem: Type): void {
  b.leakElements(from, elem);
  const { size, layout } = shapeOf(elem);
  const copy = layout.pointers.length > 0 ? "fv_copy_pointers" : "fv_copy";
  b.callScalars(Op.CallC, copy, [to, from, b.scale(count, size)], []);
}

/** `tail` may be a string. */
export function appendSlice(b: Builder, slice: Operand, tail: Operand): Operand {
  const elem = elemOf(slice.type);
  const result = extend(b, slice, tail.parts[1]);
  moveElements(b, b.element(result.parts[0], slice.parts[1], elem).base, tail.parts[0], tail.parts[1], elem);
  return result;
}

export function copySlice(b: Builder, to: Operand, from: Operand): Value {
  const count = b.select(b.test(Op.LtS, from.parts[1], to.parts[1]), from.parts[1], to.parts[1]);
  moveElements(b, to.parts[0], from.parts[0], count, elemOf(to.type));
  return count;
}

export function clearSlice(b: Builder, { type, parts: [base, length] }: Operand): void {
  b.callScalars(Op.CallC, "fv_fill", [base, b.int(0, Ty.I32), b.scale(length, shapeOf(elemOf(type)).size)], []);
}

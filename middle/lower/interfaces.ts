// Interface values: a type word (a descriptor, or an itab if the interface has methods) and a data word. The data word
// is the value itself if that is one pointer, and otherwise points at a copy that never changes.

import { runtimeConstants, runtimeStructs } from "../../abi/runtime.ts";
import { identical, under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { smallValues } from "../metadata/data.ts";
import { DataWriter } from "../metadata/data-writer.ts";
import { descriptor, itab, itabTypeOffset } from "../metadata/descriptors.ts";
import { isEmptyInterface, isInterface, isNil } from "../metadata/kinds.ts";
import { displayName } from "../metadata/names.ts";
import { shapeOf } from "../metadata/shape.ts";
import { type Block, FuncFlag, type Value } from "../ssa/ir.ts";
import { Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { type Builder, isBlock, type Operand, operandOf, placeAt } from "./builder.ts";
import { noteDynamicType } from "./debugging.ts";
import type { Symbols } from "./symbols.ts";

export const typeWord = (symbols: Symbols, type: Type, iface: Type): string =>
  isEmptyInterface(iface) ? descriptor(symbols, type) : itab(symbols, type, iface);

export const descriptorAddress = (b: Builder, type: Type): Value => b.symbol(descriptor(b.symbols, type));

/** The implicit conversion of an assignment. */
export function coerce(b: Builder, x: Operand, target: Type): Operand {
  if (x.type === target) return x;
  if (isNil(x.type)) return b.zero(target);
  if (!isInterface(target)) return { type: target, parts: x.parts };
  if (!isInterface(x.type)) {
    noteDynamicType(b, x.type);
    return operandOf(target, b.symbol(typeWord(b.symbols, x.type, target)), box(b, x));
  }
  if (identical(under(x.type), under(target))) return { type: target, parts: x.parts };
  return operandOf(target, findTypeWord(b, dynamicType(b, x), target, true), x.parts[1]);
}

/** The descriptor of what the interface holds, or nil. */
export function dynamicType(b: Builder, { type, parts: [word] }: Operand): Value {
  if (isEmptyInterface(type)) return word;
  return b.choose(
    b.test(Op.Ne, word, b.nil()),
    () => [b.read(Ty.Ptr, word, itabTypeOffset)],
    () => [b.nil()],
    1,
  )[0];
}

function findTypeWord(b: Builder, dynamic: Value, iface: Type, canFail: boolean): Value {
  if (isEmptyInterface(iface)) return dynamic;
  const ask = () => b.runtime("getitab", [descriptorAddress(b, iface), dynamic, b.bool(canFail)], [Ty.Ptr])[0];
  // The race detector must not see the runtime's table being read.
  if ((b.fn.flags & (FuncFlag.Watched | FuncFlag.Unoptimised)) !== 0) return ask();
  const [missed, done] = [b.newBlock(), b.newBlock()];
  const found = findInFirstEntry(b, descriptorAddress(b, iface), dynamic, missed);
  if (!canFail) b.require(b.test(Op.Ne, found, b.nil()), missed, 1);
  b.jump(done);
  b.enter(missed);
  const answer = ask();
  b.continueAt(done);
  return b.emit(Op.Phi, Ty.Ptr, [found, answer]);
}

/** Follows runtime-go/values/iface.go. An entry never changes, and its address orders the loads of its fields. */
function findInFirstEntry(b: Builder, wanted: Value, dynamic: Value, missed: Block): Value {
  const { inter, typ, tab } = runtimeStructs.itabEntry;
  const [a, c] = [dynamic, wanted].map((pointer) => b.emit(Op.PtrToInt, Ty.I64, [pointer]));
  const offset = b.op(Op.And, b.op(Op.Add, a, b.scale(c, 8)), b.int(8 * (runtimeConstants.itabBucketCount - 1)));
  const entry = b.read(Ty.Ptr, b.op(Op.AddPtr, b.symbol("runtime.itabBuckets"), offset));
  b.require(b.test(Op.Ne, entry, b.nil()), missed, 1);
  b.require(b.test(Op.Eq, b.read(Ty.Ptr, entry, typ), dynamic), missed, 1);
  b.require(b.test(Op.Eq, b.read(Ty.Ptr, entry, inter), wanted), missed, 1);
  return b.read(Ty.Ptr, entry, tab);
}

function box(b: Builder, x: Operand): Value {
  const { size, scalars, layout, isDirect } = shapeOf(x.type);
  if (isDirect) return scalars === null ? b.read(Ty.Ptr, x.parts[0]) : x.parts[0];
  if (size === 0) return b.symbol("runtime.zerobase");
  if (scalars?.every((_, index) => x.parts[index].op === Op.Const || x.parts[index].op === Op.Addr)) {
    const out = new DataWriter();
    for (const [index, { type, offset }] of scalars.entries()) {
      const part = x.parts[index];
      if (part.op === Op.Addr) out.address(offset, part.symbol, part.aux);
      else out.integer(offset, sizeOfTy(type), part.bits);
    }
    return b.symbol(b.symbols.object(null, layout, out, "readOnly"));
  }
  if (size === 1 && scalars !== null) {
    return b.op(Op.AddPtr, b.symbol(smallValues), b.scale(b.resize(x.parts[0], Ty.I64, false), 8));
  }
  const copy = b.allocate(layout, "box", displayName(x.type), false);
  b.store(placeAt(copy, x.type), x);
  return copy;
}

/** The value of a concrete type that a data word stands for. */
export function unbox(b: Builder, data: Value, type: Type): Operand {
  if (!shapeOf(type).isDirect) return b.load(placeAt(data, type));
  if (!isBlock(type)) return operandOf(type, data);
  const place = b.temporary(type, false);
  b.write(place.base, 0, data);
  return b.load(place);
}

export interface TypeTest {
  readonly holds: Value;
  /** The value as the tested type, to be called only where the test held. */
  value(): Operand;
}

export function testType(b: Builder, x: Operand, dynamic: Value, target: Type): TypeTest {
  const data = x.parts[1];
  if (!isInterface(target)) {
    return { holds: b.test(Op.Eq, dynamic, descriptorAddress(b, target)), value: () => unbox(b, data, target) };
  }
  const word = findTypeWord(b, dynamic, target, true);
  return { holds: b.test(Op.Ne, word, b.nil()), value: () => operandOf(target, word, data) };
}

/** As `dynamicType`, but for a nil interface it leaves for `otherwise`, or else gives nil. */
export function dynamicTypeOr(b: Builder, { type, parts: [word] }: Operand, otherwise: Block): Value {
  if (isEmptyInterface(type)) return word;
  b.require(b.test(Op.Ne, word, b.nil()), otherwise, 1);
  return b.read(Ty.Ptr, word, itabTypeOffset);
}

/** `x.(T)`. */
export function assertType(b: Builder, x: Operand, target: Type): Operand {
  if (isInterface(target) && !isEmptyInterface(target)) {
    return operandOf(target, findTypeWord(b, dynamicType(b, x), target, false), x.parts[1]);
  }
  const failed = b.newBlock();
  const test = testType(b, x, dynamicTypeOr(b, x, failed), target);
  b.require(test.holds, failed, 1);
  const next = b.block;
  b.enter(failed);
  b.runtime("panicdottype", [dynamicType(b, x), descriptorAddress(b, target), descriptorAddress(b, x.type)]);
  b.enter(next);
  return test.value();
}

/** `v, ok := x.(T)`. */
export function tryAssertType(b: Builder, x: Operand, target: Type): [Operand, Value] {
  const [failed, done] = [b.newBlock(), b.newBlock()];
  const test = testType(b, x, dynamicTypeOr(b, x, failed), target);
  b.require(test.holds, failed);
  const found = [b.bool(true), ...test.value().parts];
  b.jump(done);
  b.enter(failed);
  const missing = [b.bool(false), ...b.zero(target).parts];
  b.continueAt(done);
  const [holds, ...parts] = found.map((value, at) => b.emit(Op.Phi, value.type, [value, missing[at]]));
  return [{ type: target, parts }, holds];
}

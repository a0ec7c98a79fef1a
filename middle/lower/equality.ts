// `==` for every comparable type, and the equality and hash functions that descriptors point at. Fields and elements
// are compared in order, stopping at the first difference, since comparing interfaces can panic.

import { under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { descriptor } from "../metadata/descriptors.ts";
import {
  boolType,
  contains,
  isComplex,
  isEmptyInterface,
  isFloat,
  isInterface,
  isPlainMemory,
  isString,
  rawPointerType,
  uintptrType,
} from "../metadata/kinds.ts";
import { linkName } from "../metadata/names.ts";
import { integerTy, shapeOf } from "../metadata/shape.ts";
import type { Block, Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
import { type Builder, generateFunc, isBlock, type Operand, operandOf, type Place, placeAt } from "./builder.ts";
import { dynamicType } from "./interfaces.ts";
import { fieldOf, inMemory, valueAt } from "./places.ts";
import type { Symbols } from "./symbols.ts";

/** Up to this many bytes are compared by loads, and more by a call if their first words agree. */
const maxInlineBytes = 32;

/** Both operands have the same type. */
export function equal(b: Builder, x: Operand, y: Operand): Value {
  const type = under(x.type);
  if (isBlock(type)) {
    if (isPlainMemory(type)) return bytesEqual(b, x.parts[0], y.parts[0], shapeOf(type).size);
    return b.callScalars(Op.Call, equalFunc(b.symbols, type), [x.parts[0], y.parts[0]], [Ty.I8])[0];
  }
  if (x.parts.length === 0) return b.bool(true);
  if (type.kind === "array") return equal(b, { ...x, type: type.elem }, { ...y, type: type.elem });
  if (type.kind === "struct") return fieldsEqual(b, x, y);
  if (type.kind === "interface") return interfacesEqual(b, x, y);
  if (isString(type)) {
    const [p, length] = x.parts;
    return both(b, b.test(Op.Eq, length, y.parts[1]), () => memoryEqual(b, p, y.parts[0], length));
  }
  const first = b.test(isFloat(type) || isComplex(type) ? Op.FEq : Op.Eq, x.parts[0], y.parts[0]);
  return isComplex(type) ? b.op(Op.And, first, b.test(Op.FEq, x.parts[1], y.parts[1])) : first;
}

export function equalsConstantString(b: Builder, x: Operand, bytes: string): Value {
  const [pointer, length] = x.parts;
  const sameLength = b.test(Op.Eq, length, b.int(bytes.length));
  if (bytes === "") return sameLength;
  return both(b, sameLength, () => bytesEqual(b, pointer, b.symbol(b.symbols.bytes(bytes)), bytes.length));
}

export function both(b: Builder, first: Value, second: () => Value): Value {
  return b.choose(
    first,
    () => [second()],
    () => [b.bool(false)],
  )[0];
}

/** True if `tests` gets to its end without leaving for the block that it is given. */
function allHold(b: Builder, tests: (differ: Block) => void): Value {
  return b.materialise((yes, no) => {
    tests(no);
    b.jump(yes);
  });
}

/** The contents of strings wait until the cheaper fields are done, but not past one that could panic. */
function fieldsEqual(b: Builder, x: Operand | Place, y: Operand | Place): Value {
  const type = under(x.type);
  return allHold(b, (differ) => {
    const strings: Operand[][] = [];
    const compareStrings = () => {
      for (const [p, q] of strings.splice(0)) b.require(memoryEqual(b, p.parts[0], q.parts[0], p.parts[1]), differ);
    };
    if (type.kind === "struct") {
      for (const [index, field] of type.fields.entries()) {
        if (field.name === "_") continue;
        if (contains(field.type, isInterface)) compareStrings();
        const [p, q] = [x, y].map((side) => valueAt(b, fieldOf(b, side, index)));
        if (isString(field.type)) strings.push([p, q]);
        b.require(isString(field.type) ? b.test(Op.Eq, p.parts[1], q.parts[1]) : equal(b, p, q), differ);
      }
    }
    compareStrings();
  });
}

function interfacesEqual(b: Builder, x: Operand, y: Operand): Value {
  const type = dynamicType(b, x);
  const sameType = b.test(Op.Eq, type, dynamicType(b, y));
  return both(b, sameType, () => b.runtime("efaceeq", [type, x.parts[1], y.parts[1]], [Ty.I8])[0]);
}

function memoryEqual(b: Builder, p: Value, q: Value, size: Value): Value {
  return b.resize(b.callScalars(Op.CallC, "fv_memequal", [p, q, size], [Ty.I64])[0], Ty.I8, false);
}

function bytesEqual(b: Builder, p: Value, q: Value, size: number): Value {
  if (size > maxInlineBytes) return both(b, bytesEqual(b, p, q, 8), () => memoryEqual(b, p, q, b.int(size)));
  return allHold(b, (differ) => {
    for (let offset = 0, width = 8; offset < size; offset += width) {
      while (width > size - offset) width /= 2;
      b.require(b.test(Op.Eq, b.read(integerTy(width), p, offset), b.read(integerTy(width), q, offset)), differ);
    }
  });
}

/** `func(p, q unsafe.Pointer) bool`. Types that compare alike share one. */
export function equalFunc(symbols: Symbols, named: Type): string {
  const type = under(named);
  const { size } = shapeOf(type);
  const plain = isPlainMemory(type);
  const hasItab = type.kind === "interface" && !isEmptyInterface(type);
  const name = `type:.eq.${plain ? `${size}bytes` : hasItab ? "interface" : linkName(type.kind === "struct" ? named : type)}`;
  const shape = () => ({ params: [rawPointerType, rawPointerType], results: [boolType] });
  return generateFunc(symbols, name, shape, (b, params) => {
    const [x, y] = params.map(({ parts }) => placeAt(parts[0], type));
    return [operandOf(boolType, plain ? bytesEqual(b, x.base, y.base, size) : placesEqual(b, x, y))];
  });
}

function placesEqual(b: Builder, x: Place, y: Place): Value {
  const type = under(x.type);
  if (type.kind === "struct") return fieldsEqual(b, x, y);
  if (type.kind !== "array") return equal(b, b.load(x), b.load(y));
  return allHold(b, (differ) =>
    b.repeat(type.length, (index) => {
      const [first, second] = [x, y].map(({ base }) => b.load(b.element(base, index, type.elem)));
      b.require(equal(b, first, second), differ);
    }),
  );
}

/** Agrees with `runtime.typehash`, which the maps that reflect makes use. */
function hashOf(b: Builder, place: Place, seed: Value): Value {
  const type = under(place.type);
  const { size } = shapeOf(type);
  const call = (name: string, ...args: Value[]) => b.runtime(name, args, [Ty.I64])[0];
  const pointer = b.addressOf(place);
  const simple = simpleHashOf(type);
  if (simple !== null) return call(simple, pointer, seed);
  if (isPlainMemory(type)) return call("memhash", pointer, seed, b.int(size));
  if (type.kind !== "struct")
    return call(
      type.kind === "interface" ? "hashInterface" : "typehash",
      b.symbol(descriptor(b.symbols, place.type)),
      pointer,
      seed,
    );
  return type.fields.reduce(
    (hash, { name }, index) => (name === "_" ? hash : hashField(b, inMemory(b, fieldOf(b, place, index)), hash)),
    seed,
  );
}

/** A struct within has a function of its own, so that the code does not grow with the nesting. */
function hashField(b: Builder, field: Place, seed: Value): Value {
  if (under(field.type).kind !== "struct" || isPlainMemory(field.type)) return hashOf(b, field, seed);
  return b.callScalars(Op.Call, hashFunc(b.symbols, field.type), [b.addressOf(field), seed], [Ty.I64])[0];
}

/** The runtime's function that needs to know nothing more of the type, if there is one. */
function simpleHashOf(type: Type): string | null {
  const { size } = shapeOf(type);
  if (isString(type)) return "strhash";
  return isPlainMemory(type) && (size === 4 || size === 8) ? `memhash${8 * size}` : null;
}

/** `func(p unsafe.Pointer, seed uintptr) uintptr`. A map's fast paths and reflect use the same hash for each type. */
export function hashFunc(symbols: Symbols, type: Type): string {
  const simple = simpleHashOf(type);
  if (simple !== null) return `runtime.${simple}`;
  const shape = () => ({ params: [rawPointerType, uintptrType], results: [uintptrType] });
  const name = `type:.hash.${isPlainMemory(type) ? `${shapeOf(type).size}bytes` : linkName(type)}`;
  return generateFunc(symbols, name, shape, (b, [pointer, seed]) => [
    operandOf(uintptrType, hashOf(b, placeAt(pointer.parts[0], type), seed.parts[0])),
  ]);
}

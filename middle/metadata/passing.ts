// How gc hands values to its runtime. It matters to us where it shows in a program: gc reads an operand early if it
// has to put it in memory first.

import { under } from "../../frontend/types/index.ts";
import { BasicKind, type MapType, type Type } from "../../frontend/types/model.ts";
import { basicKindOf, isInteger, isPlainMemory, isString } from "./kinds.ts";
import { shapeOf } from "./shape.ts";

/** A map keeps larger keys and elements behind pointers. */
const largestInlineEntry = 128;

/** The type within any number of structs of one field and arrays of one element. */
function solePart(outer: Type): Type {
  const type = under(outer);
  if (type.kind === "struct" && type.fields.length === 1) return solePart(type.fields[0].type);
  return type.kind === "array" && type.length === 1 ? solePart(type.elem) : type;
}

/** Whether a conversion to an interface takes the value in registers, and not by its address. */
export function isBoxedByValue(type: Type): boolean {
  const { size, align, hasPointers } = shapeOf(type);
  if (size === align && size > 1 && !hasPointers) return true;
  const part = solePart(type);
  return isString(part) || part.kind === "slice";
}

/**
 * `value`: as it is, in registers. `converted`: the same, after a conversion to the type that the runtime takes.
 * `bytes`: copied to memory, to be read as that type. `address`: by the address of a variable.
 */
export type KeyPassing = "value" | "converted" | "bytes" | "address";

const runtimeKeys = new Set([BasicKind.Uint32, BasicKind.Uint64, BasicKind.UnsafePointer, BasicKind.String]);

export function keyPassing({ key, elem }: MapType): KeyPassing {
  const { size, isDirect } = shapeOf(key);
  const isWord = (size === 4 || size === 8) && isPlainMemory(key);
  if (shapeOf(elem).size > largestInlineEntry || !(isWord || isString(solePart(key)))) return "address";
  if (key.kind === "basic" && runtimeKeys.has(basicKindOf(key))) return "value";
  const isScalar = isInteger(key) || isString(key) || (isDirect && solePart(key) === under(key));
  return isScalar ? "converted" : "bytes";
}

/** Whether gc can keep a variable of the type in registers. */
export function fitsGcRegisters(type: Type): boolean {
  const most = 4;
  const { size } = shapeOf(type);
  const inner = under(type);
  if (size === 0 || size > 8 * most) return size === 0;
  if (inner.kind === "array") return inner.length === 1 && fitsGcRegisters(inner.elem);
  return (
    inner.kind !== "struct" ||
    (inner.fields.length <= most && inner.fields.every((field) => fitsGcRegisters(field.type)))
  );
}

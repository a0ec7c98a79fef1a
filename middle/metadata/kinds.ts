// The questions that lowering asks of concrete types. The checker has accepted the program, so asking for the wrong
// kind is a fault of ours.

import { basicType, pointerTo, typeString, under } from "../../frontend/types/index.ts";
import { BasicKind, type Type, type UnderlyingType } from "../../frontend/types/model.ts";
import { shapeOf } from "./shape.ts";

export const boolType = basicType(BasicKind.Bool);
export const intType = basicType(BasicKind.Int);
export const uintptrType = basicType(BasicKind.Uintptr);
export const byteType = basicType(BasicKind.Uint8);
export const runeType = basicType(BasicKind.Int32);
export const uint32Type = basicType(BasicKind.Uint32);
export const stringType = basicType(BasicKind.String);
export const rawPointerType = basicType(BasicKind.UnsafePointer);

export function underAs<K extends UnderlyingType["kind"]>(type: Type, kind: K): Extract<UnderlyingType, { kind: K }> {
  const underlying = under(type);
  if (underlying.kind !== kind) throw new Error(`${typeString(type)} is not of kind ${kind}`);
  return underlying as Extract<UnderlyingType, { kind: K }>;
}

/** `Invalid` for a type that is not basic. */
export function basicKindOf(type: Type): BasicKind {
  const underlying = under(type);
  return underlying.kind === "basic" ? underlying.basic : BasicKind.Invalid;
}

function isBetween(type: Type, first: BasicKind, last: BasicKind): boolean {
  const kind = basicKindOf(type);
  return kind >= first && kind <= last;
}

export const isInteger = (type: Type): boolean => isBetween(type, BasicKind.Int, BasicKind.Uintptr);
export const isSigned = (type: Type): boolean => isBetween(type, BasicKind.Int, BasicKind.Int64);
export const isFloat = (type: Type): boolean => isBetween(type, BasicKind.Float32, BasicKind.Float64);
export const isComplex = (type: Type): boolean => isBetween(type, BasicKind.Complex64, BasicKind.Complex128);
export const isString = (type: Type): boolean => basicKindOf(type) === BasicKind.String;
export const isRawPointer = (type: Type): boolean => basicKindOf(type) === BasicKind.UnsafePointer;
export const isNil = (type: Type): boolean => type.kind === "basic" && type.basic === BasicKind.UntypedNil;
export const isInterface = (type: Type): boolean => under(type).kind === "interface";
export const isPointer = (type: Type): boolean => under(type).kind === "pointer";
export const isArray = (type: Type): boolean => under(type).kind === "array";
export const isByteSlice = (type: Type): boolean => under(type).kind === "slice" && shapeOf(elemOf(type)).size === 1;
export const isPlainSlice = (type: Type): boolean => under(type).kind === "slice" && !shapeOf(elemOf(type)).hasPointers;
export const isEmptyInterface = (type: Type): boolean => underAs(type, "interface").methods.length === 0;

export function elemOf(type: Type): Type {
  const underlying = under(type);
  if (!("elem" in underlying)) throw new Error(`${typeString(type)} has no element type`);
  return underlying.elem;
}

/** What a method of the type receives when it is called through an interface. */
export const interfaceReceiver = (type: Type): Type => (shapeOf(type).isDirect ? type : pointerTo(type));

/** Two values are equal exactly when their bytes are. */
export function isPlainMemory(named: Type): boolean {
  const type = under(named);
  switch (type.kind) {
    case "basic":
      return !isFloat(type) && !isComplex(type) && !isString(type);
    case "pointer":
    case "chan":
      return true;
    case "array":
      return isPlainMemory(type.elem);
    case "struct":
      return (
        type.fields.every((field) => field.name !== "_" && isPlainMemory(field.type)) &&
        type.fields.reduce((size, field) => size + shapeOf(field.type).size, 0) === shapeOf(type).size
      );
    default:
      return false;
  }
}

/** Whether the type, or any field or element within it, passes the test. */
export function contains(named: Type, test: (type: Type) => boolean): boolean {
  const type = under(named);
  if (type.kind === "array") return contains(type.elem, test);
  if (type.kind === "struct") return type.fields.some((field) => contains(field.type, test));
  return test(type);
}

export const isError = (type: Type): boolean => type.kind === "named" && type.obj.pkg === null;

// The basic types, in one table with their classes and sizes.

import { BasicKind, type BasicType, type Type } from "./model.ts";

/** The classes of basic types that operators are defined on, as bits. */
export const enum Class {
  None = 0,
  Boolean = 1,
  Signed = 2,
  Unsigned = 4,
  Float = 8,
  Complex = 16,
  String = 32,
  Integer = Signed | Unsigned,
  Numeric = Integer | Float | Complex,
  Ordered = Integer | Float | String,
  Constant = Boolean | Numeric | String,
}

const rows: readonly (readonly [kind: BasicKind, name: string, classes: Class, size: number])[] = [
  [BasicKind.Invalid, "invalid type", Class.None, 1],
  [BasicKind.Bool, "bool", Class.Boolean, 1],
  [BasicKind.Int, "int", Class.Signed, 8],
  [BasicKind.Int8, "int8", Class.Signed, 1],
  [BasicKind.Int16, "int16", Class.Signed, 2],
  [BasicKind.Int32, "int32", Class.Signed, 4],
  [BasicKind.Int64, "int64", Class.Signed, 8],
  [BasicKind.Uint, "uint", Class.Unsigned, 8],
  [BasicKind.Uint8, "uint8", Class.Unsigned, 1],
  [BasicKind.Uint16, "uint16", Class.Unsigned, 2],
  [BasicKind.Uint32, "uint32", Class.Unsigned, 4],
  [BasicKind.Uint64, "uint64", Class.Unsigned, 8],
  [BasicKind.Uintptr, "uintptr", Class.Unsigned, 8],
  [BasicKind.Float32, "float32", Class.Float, 4],
  [BasicKind.Float64, "float64", Class.Float, 8],
  [BasicKind.Complex64, "complex64", Class.Complex, 8],
  [BasicKind.Complex128, "complex128", Class.Complex, 16],
  [BasicKind.String, "string", Class.String, 16],
  [BasicKind.UnsafePointer, "unsafe.Pointer", Class.None, 8],
  [BasicKind.UntypedBool, "untyped bool", Class.Boolean, 1],
  [BasicKind.UntypedInt, "untyped int", Class.Signed, 8],
  [BasicKind.UntypedRune, "untyped rune", Class.Signed, 4],
  [BasicKind.UntypedFloat, "untyped float", Class.Float, 8],
  [BasicKind.UntypedComplex, "untyped complex", Class.Complex, 16],
  [BasicKind.UntypedString, "untyped string", Class.String, 16],
  [BasicKind.UntypedNil, "untyped nil", Class.None, 8],
];

const types: BasicType[] = [];
const classes = new Uint8Array(BasicKind.UntypedNil + 1);
const sizes = new Uint8Array(BasicKind.UntypedNil + 1);
for (const [basic, name, bits, size] of rows) {
  types[basic] = { kind: "basic", basic, name };
  classes[basic] = bits;
  sizes[basic] = size;
}

export function basicType(kind: BasicKind): BasicType {
  return types[kind];
}

/** The type of whatever has been reported as an error. It fits every use, so that one mistake causes no more. */
export const invalidType = types[BasicKind.Invalid];
export const boolType = types[BasicKind.Bool];
export const intType = types[BasicKind.Int];
export const uintptrType = types[BasicKind.Uintptr];
export const stringType = types[BasicKind.String];
export const untypedBool = types[BasicKind.UntypedBool];
export const untypedInt = types[BasicKind.UntypedInt];
export const untypedFloat = types[BasicKind.UntypedFloat];
export const untypedNil = types[BasicKind.UntypedNil];
export const byteType: BasicType = { kind: "basic", basic: BasicKind.Uint8, name: "byte" };
export const runeType: BasicType = { kind: "basic", basic: BasicKind.Int32, name: "rune" };

export function basicHas(type: BasicType, wanted: Class): boolean {
  return (classes[type.basic] & wanted) !== 0;
}

export function basicSize(type: BasicType): number {
  return sizes[type.basic];
}

export function isUntyped(type: Type): boolean {
  return type.kind === "basic" && type.basic >= BasicKind.UntypedBool;
}

/** The type that an untyped value takes where nothing asks for another. Other types, and nil's, are unchanged. */
export function defaultType(type: Type): Type {
  if (type.kind !== "basic") return type;
  switch (type.basic) {
    case BasicKind.UntypedBool:
      return boolType;
    case BasicKind.UntypedInt:
      return intType;
    case BasicKind.UntypedRune:
      return runeType;
    case BasicKind.UntypedFloat:
      return types[BasicKind.Float64];
    case BasicKind.UntypedComplex:
      return types[BasicKind.Complex128];
    case BasicKind.UntypedString:
      return stringType;
    default:
      return type;
  }
}

/** The type in which two untyped values meet: the later of integer, rune, float and complex. Null if there is none. */
export function joinUntyped(a: Type, b: Type): Type | null {
  if (a === b) return a;
  if (a.kind !== "basic" || b.kind !== "basic") return null;
  if (!basicHas(a, Class.Numeric) || !basicHas(b, Class.Numeric)) return null;
  return a.basic > b.basic ? a : b;
}

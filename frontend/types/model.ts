// Go's types as the checker hands them on. Aliases are resolved away. Types are not interned: compare them with
// `identical`. The parts of named and imported types may be worked out when first read.

import type { ChanDir } from "../syntax/ast.ts";
import type { FuncObj, TypeNameObj, VarObj } from "./objects.ts";
import type { Width } from "./widths.ts";

/** Kinds that exist at run time have the numbers of `reflect.Kind`. */
export enum BasicKind {
  Invalid = 0,
  Bool,
  Int,
  Int8,
  Int16,
  Int32,
  Int64,
  Uint,
  Uint8,
  Uint16,
  Uint32,
  Uint64,
  Uintptr,
  Float32,
  Float64,
  Complex64,
  Complex128,
  String = 24,
  UnsafePointer = 26,
  UntypedBool,
  UntypedInt,
  UntypedRune,
  UntypedFloat,
  UntypedComplex,
  UntypedString,
  UntypedNil,
}

export interface BasicType {
  readonly kind: "basic";
  readonly basic: BasicKind;
  /** `byte` and `rune` keep their spelling, for messages. */
  readonly name: string;
}
export interface PointerType {
  readonly kind: "pointer";
  readonly elem: Type;
}
export interface SliceType {
  readonly kind: "slice";
  readonly elem: Type;
}
export interface ArrayType {
  readonly kind: "array";
  readonly elem: Type;
  readonly length: number;
}
export interface MapType {
  readonly kind: "map";
  readonly key: Type;
  readonly elem: Type;
}
export interface ChanType {
  readonly kind: "chan";
  readonly dir: ChanDir;
  readonly elem: Type;
}
export interface StructType {
  readonly kind: "struct";
  readonly fields: readonly VarObj[];
}
/** In the type of a declaration or literal, the variables are the objects that its body refers to. */
export interface FuncType {
  readonly kind: "func";
  readonly receiver: VarObj | null;
  /** The function's own, after any that its receiver declares. Each is dropped once it has an argument. */
  readonly typeParams: readonly TypeParam[];
  /** A variadic last parameter has its slice type. */
  readonly params: readonly VarObj[];
  readonly results: readonly VarObj[];
  readonly variadic: boolean;
}
export interface InterfaceType {
  readonly kind: "interface";
  /** All methods, embedded ones too, in descriptor order: exported first, then by name, then by package path. */
  readonly methods: readonly FuncObj[];
  /** The types that a constraint allows, as disjoint terms. Null if it allows every type that has the methods. */
  readonly terms: readonly Term[] | null;
  /** It embeds `comparable` and has no terms. */
  readonly comparable: boolean;
  /** The methods as written. */
  readonly declaredMethods: readonly FuncObj[];
  /** The embedded elements as written, each a union. */
  readonly embedded: readonly (readonly Term[])[];
  /** It stands for a constraint written without `interface{...}`. */
  readonly implicit: boolean;
}
/** `T` or `~T` in a constraint. */
export interface Term {
  readonly tilde: boolean;
  readonly type: Type;
}
export interface TupleType {
  readonly kind: "tuple";
  readonly types: readonly Type[];
}
export interface NamedType {
  readonly kind: "named";
  readonly obj: TypeNameObj;
  /** The type as declared: this one, unless it is an instance. */
  readonly origin: NamedType;
  /** Those of the declaration. */
  readonly typeParams: readonly TypeParam[];
  /** Empty unless this is an instance. */
  readonly typeArgs: readonly Type[];
  /**
   * For a type declared inside a generic function: that function's type parameters, which `substitute` replaces
   * with arguments, giving each instance of the function a distinct type.
   */
  readonly outerTypeArgs: readonly Type[];
  /** Set for the copy that a type has for one width of package simd's vectors. The checker meets none. */
  readonly width: Width | null;
  readonly underlying: UnderlyingType;
  /** The declared methods. Those of an instance have substituted signatures and an `origin`. */
  readonly methods: readonly FuncObj[];
}
export interface TypeParam {
  readonly kind: "typeParam";
  readonly obj: TypeNameObj;
  /** An interface, perhaps a named one. */
  readonly constraint: Type;
}

export type UnderlyingType =
  BasicType | PointerType | SliceType | ArrayType | MapType | ChanType | StructType | FuncType | InterfaceType;

export type Type = UnderlyingType | NamedType | TypeParam | TupleType;

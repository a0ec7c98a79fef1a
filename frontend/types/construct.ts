// Constructors of composite types. Going through them gives each kind of type one shape.

import { none, Variable } from "./entities.ts";
import type { ArrayType, FuncType, PointerType, SliceType, StructType, Type, TypeParam } from "./model.ts";
import type { VarObj } from "./objects.ts";

export function pointerTo(elem: Type): PointerType {
  return { kind: "pointer", elem };
}

export function sliceOf(elem: Type): SliceType {
  return { kind: "slice", elem };
}

export function arrayOf(elem: Type, length: number): ArrayType {
  return { kind: "array", elem, length };
}

export function structOf(fields: readonly { readonly name: string; readonly type: Type }[]): StructType {
  return { kind: "struct", fields: fields.map(({ name, type }) => new Variable(name, null, 0, "field", type)) };
}

export function signatureOf(
  receiver: VarObj | null,
  typeParams: readonly TypeParam[],
  params: readonly VarObj[],
  results: readonly VarObj[],
  variadic: boolean,
): FuncType {
  return { kind: "func", receiver, typeParams, params, results, variadic };
}

export function funcOf(params: readonly Type[], results: readonly Type[], variadic: boolean): FuncType {
  return signatureOf(
    null,
    none,
    params.map((type) => new Variable("", null, 0, "param", type)),
    results.map((type) => new Variable("", null, 0, "result", type)),
    variadic,
  );
}

/** The signature without its receiver and type parameters. */
export function plainSignature(type: FuncType): FuncType {
  if (type.receiver === null && type.typeParams.length === 0) return type;
  return signatureOf(null, none, type.params, type.results, type.variadic);
}

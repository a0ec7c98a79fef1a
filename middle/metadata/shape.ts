// How a Go type looks to the machine: its size, the scalars that it splits into, and where its pointers are.
// Every type here is concrete: lowering substitutes type arguments first.

import { alignOf, fieldOffsets, sizeOf, under } from "../../frontend/types/index.ts";
import { BasicKind, type StructType, type Type } from "../../frontend/types/model.ts";
import type { Layout } from "../ssa/ir.ts";
import { Ty, vectorTy } from "../ssa/ops.ts";
import type { Passable, Scalar } from "../ssa/signature.ts";

/** No target has more argument registers, so a type with more scalars never needs to be split. */
const maxScalars = 32;

const words = (...types: Ty[]): Scalar[] => types.map((type, index) => ({ type, offset: 8 * index }));
const integerTys: Record<number, Ty> = { 1: Ty.I8, 2: Ty.I16, 4: Ty.I32, 8: Ty.I64 };

export const integerTy = (size: number): Ty => integerTys[size];

export class Shape implements Passable {
  readonly size: number;
  readonly align: number;
  readonly scalars: readonly Scalar[] | null;
  /** False if it holds an array of several elements, even an empty one: the convention passes those on the stack. */
  readonly splits: boolean;
  private knownLayout: Layout | null = null;

  constructor(private readonly type: Type) {
    this.size = sizeOf(type);
    this.align = alignOf(type);
    const scalars = split(type, this.size);
    this.splits = scalars !== null;
    this.scalars = this.size === 0 ? [] : scalars;
  }

  get layout(): Layout {
    this.knownLayout ??= this.findLayout();
    return this.knownLayout;
  }

  get hasPointers(): boolean {
    return this.layout.pointers.length > 0;
  }

  /** The value is one pointer, which an interface holds as it is. */
  get isDirect(): boolean {
    return this.size === 8 && this.hasPointers;
  }

  private findLayout(): Layout {
    const { size, align, scalars } = this;
    const type = under(this.type);
    if (scalars !== null) {
      const pointers = scalars.filter((scalar) => scalar.type === Ty.Ptr).map((scalar) => scalar.offset / 8);
      return { size, align, pointers, stride: size };
    }
    if (type.kind === "array") return arrayLayout(shapeOf(type.elem).layout, type.length);
    const { fields } = type as StructType;
    const offsets = fieldOffsets(type as StructType);
    const pointers = fields.flatMap((field, index) => pointerWords(shapeOf(field.type).layout, offsets[index]));
    return { size, align, pointers, stride: size };
  }
}

const shapes = new WeakMap<Type, Shape>();

export function shapeOf(type: Type): Shape {
  let shape = shapes.get(type);
  if (shape === undefined) {
    shape = new Shape(type);
    shapes.set(type, shape);
  }
  return shape;
}

export const arrayLayout = (elem: Layout, length: number): Layout => ({ ...elem, size: elem.size * length });

export const plainLayout = (size: number, align: number): Layout => ({ size, align, pointers: [], stride: size });

/** The index of every pointer word of an object that starts `offset` bytes into another. */
export function pointerWords(layout: Layout, offset: number): number[] {
  const result: number[] = [];
  if (layout.pointers.length === 0) return result;
  for (let start = 0; start < layout.size; start += layout.stride) {
    for (const word of layout.pointers) result.push((offset + start) / 8 + word);
  }
  return result;
}

/** Package simd/archsimd marks its vectors and masks by their first field. */
export function isVector(named: Type): boolean {
  const type = under(named);
  if (type.kind !== "struct" || type.fields.length !== 2) return false;
  const mark = type.fields[0].type;
  return mark.kind === "named" && mark.obj.pkg?.path === "simd/archsimd" && /^v\d+$/.test(mark.obj.name);
}

function split(named: Type, size: number): readonly Scalar[] | null {
  const type = under(named);
  switch (type.kind) {
    case "basic":
      return splitBasic(type.basic, size);
    case "slice":
      return words(Ty.Ptr, Ty.I64, Ty.I64);
    case "interface":
      return words(Ty.Ptr, Ty.Ptr);
    case "array":
      if (type.length === 0) return [];
      return type.length === 1 && shapeOf(type.elem).splits ? shapeOf(type.elem).scalars : null;
    case "struct":
      return isVector(type) ? words(vectorTy(size)) : splitStruct(type);
    default:
      return words(Ty.Ptr);
  }
}

function splitBasic(kind: BasicKind, size: number): Scalar[] {
  switch (kind) {
    case BasicKind.Float32:
      return words(Ty.F32);
    case BasicKind.Float64:
      return words(Ty.F64);
    case BasicKind.Complex64:
      return [0, 4].map((offset) => ({ type: Ty.F32, offset }));
    case BasicKind.Complex128:
      return words(Ty.F64, Ty.F64);
    case BasicKind.String:
      return words(Ty.Ptr, Ty.I64);
    case BasicKind.UnsafePointer:
      return words(Ty.Ptr);
    default:
      return words(integerTy(size));
  }
}

function splitStruct(type: StructType): Scalar[] | null {
  const offsets = fieldOffsets(type);
  const scalars: Scalar[] = [];
  for (const [index, field] of type.fields.entries()) {
    const shape = shapeOf(field.type);
    if (shape.scalars === null || !shape.splits) return null;
    for (const scalar of shape.scalars) scalars.push({ type: scalar.type, offset: offsets[index] + scalar.offset });
    if (scalars.length > maxScalars) return null;
  }
  return scalars;
}

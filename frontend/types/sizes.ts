// Sizes, alignments and field offsets as gc lays them out. They are the same on both targets.

import { basicSize, invalidType } from "./basic.ts";
import { BasicKind, type StructType, type Type } from "./model.ts";
import { under } from "./predicates.ts";
import { isVectorMark } from "./widths.ts";

const wordSize = 8;

interface StructLayout {
  readonly offsets: readonly number[];
  readonly size: number;
  readonly align: number;
}

const layouts = new WeakMap<StructType, StructLayout>();

function roundUp(size: number, align: number): number {
  return Math.ceil(size / align) * align;
}

function layoutOf(struct: StructType): StructLayout {
  const known = layouts.get(struct);
  if (known !== undefined) return known;
  const offsets: number[] = [];
  let end = 0;
  let align = 1;
  for (const { type } of struct.fields) {
    const fieldAlign = alignOf(type);
    const offset = roundUp(end, fieldAlign);
    offsets.push(offset);
    end = offset + sizeOf(type);
    align = Math.max(align, fieldAlign);
  }
  // The address of a trailing empty field must not point past the object.
  if (end > 0 && offsets.at(-1) === end) end++;
  const layout = { offsets, size: roundUp(end, align), align };
  layouts.set(struct, layout);
  return layout;
}

export function sizeOf(type: Type): number {
  const underlying = under(type);
  switch (underlying.kind) {
    case "basic":
      return basicSize(underlying);
    case "array":
      return underlying.length * sizeOf(underlying.elem);
    case "struct":
      return layoutOf(underlying).size;
    case "slice":
      return 3 * wordSize;
    case "interface":
      return 2 * wordSize;
    default:
      return wordSize;
  }
}

/** The empty struct by which the atomic packages ask for 8-byte alignment. */
function isAlign64(type: Type): boolean {
  if (type.kind !== "named" || type.obj.name !== "align64") return false;
  return type.obj.pkg?.path === "sync/atomic" || type.obj.pkg?.path === "internal/runtime/atomic";
}

export function alignOf(type: Type): number {
  const underlying = under(type);
  switch (underlying.kind) {
    case "basic":
      return underlying.basic === BasicKind.Complex64 ? 4 : Math.min(basicSize(underlying), wordSize);
    case "array":
      return alignOf(underlying.elem);
    case "struct":
      return isAlign64(type) ? 8 : layoutOf(underlying).align;
    default:
      return wordSize;
  }
}

export function fieldOffsets(struct: StructType): readonly number[] {
  return layoutOf(struct).offsets;
}

/** Whether the size depends on a type argument, or on the width of package simd's vectors. */
export function hasVariableSize(type: Type): boolean {
  if (type.kind === "typeParam" || isVectorMark(type)) return true;
  const isPlain = type.kind === "named" && type.typeArgs.length === 0 && type.outerTypeArgs.length === 0;
  if (isPlain && !type.obj.pkg?.importsSimd) return false;
  const underlying = under(type);
  // An instance of a type that had an error has no size.
  if (underlying === invalidType) return type.kind === "named";
  if (underlying.kind === "array") return hasVariableSize(underlying.elem);
  return underlying.kind === "struct" && underlying.fields.some((field) => hasVariableSize(field.type));
}

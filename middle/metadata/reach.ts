// Which words of an argument let C or assembly, which have no barrier, store a pointer where the collector looks.

import { fieldOffsets, under } from "../../frontend/types/index.ts";
import { BasicKind, type Type } from "../../frontend/types/model.ts";
import { basicKindOf, contains, isString } from "./kinds.ts";
import { shapeOf } from "./shape.ts";

/** The arguments of `fv_mark_reach`: a word of the value, and how many bytes at that address may lead further. */
export interface Reach {
  readonly offset: number;
  readonly bytes: number;
}

/** For an address of unknown type, or that of an array. */
export const widestReach = 512;
/** Of an array that is passed by value. */
const mostElements = 64;

function leadsToPointers(named: Type): boolean {
  const type = under(named);
  if (type.kind === "pointer" || type.kind === "slice") return shapeOf(type.elem).hasPointers;
  return shapeOf(type).hasPointers && !isString(type);
}

/** `countsIntegers` takes each uintptr for an address. */
export function reachesOf(named: Type, countsIntegers: boolean, offset = 0): Reach[] {
  const type = under(named);
  switch (type.kind) {
    case "struct": {
      const offsets = fieldOffsets(type);
      return type.fields.flatMap((field, i) => reachesOf(field.type, countsIntegers, offset + offsets[i]));
    }
    case "array":
      return Array.from({ length: Math.min(type.length, mostElements) }, (_, i) =>
        reachesOf(type.elem, countsIntegers, offset + i * shapeOf(type.elem).size),
      ).flat();
    case "pointer":
    case "slice": {
      const { hasPointers, size } = shapeOf(type.elem);
      const extent = type.kind === "pointer" ? Math.min(size, widestReach) : widestReach;
      return hasPointers ? [{ offset, bytes: contains(type.elem, leadsToPointers) ? extent : 0 }] : [];
    }
    case "interface":
      return [{ offset: offset + 8, bytes: widestReach }];
    default: {
      const kind = basicKindOf(type);
      const isAddress = kind === BasicKind.UnsafePointer || (countsIntegers && kind === BasicKind.Uintptr);
      return isAddress ? [{ offset, bytes: widestReach }] : [];
    }
  }
}

// Parts of values. An addressable expression is a place; anything else is an operand, and both have fields.

import { fieldOffsets } from "../../frontend/types/index.ts";
import { elemOf, isPointer, underAs } from "../metadata/kinds.ts";
import { isVector, shapeOf } from "../metadata/shape.ts";
import { isReflectHeader } from "./addresses.ts";
import { type Builder, isBlock, type Operand, type Place, placeAt, within } from "./builder.ts";

export type Location = Place | Operand;

export const isPlace = (location: Location): location is Place => "base" in location;

export const valueAt = (b: Builder, location: Location): Operand => (isPlace(location) ? b.load(location) : location);

export const inMemory = (b: Builder, location: Location): Place => (isPlace(location) ? location : b.spill(location));

export function fieldOf(b: Builder, whole: Location, index: number): Location {
  const location = isVector(whole.type) ? inMemory(b, whole) : whole;
  const struct = underAs(location.type, "struct");
  const { type } = struct.fields[index];
  const offset = fieldOffsets(struct)[index];
  if (isPlace(location) && index === 0 && isReflectHeader(location.type))
    return { ...within(location, offset, type), holdsAddress: true };
  if (isPlace(location)) return within(location, offset, type);
  if (isBlock(location.type)) return placeAt(location.parts[0], type, offset);
  let first = 0;
  for (let i = 0; i < index; i++) first += shapeOf(struct.fields[i].type).scalars?.length ?? 0;
  return { type, parts: location.parts.slice(first, first + (shapeOf(type).scalars?.length ?? 0)) };
}

/** What a pointer points at, or the location itself if it is no pointer. */
export function throughPointer(b: Builder, location: Location): Location {
  return isPointer(location.type) ? b.deref(valueAt(b, location).parts[0], elemOf(location.type)) : location;
}

/** Follows a selection's fields. */
export function followPath(b: Builder, start: Location, path: readonly number[]): Location {
  return path.reduce((location, index) => fieldOf(b, throughPointer(b, location), index), start);
}

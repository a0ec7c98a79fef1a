// Tells which of the objects that gc's `-m` puts on the heap a call of the allocator makes. The listing has no columns, so
// the kind of call and the type decide. Where they cannot, all that fit are given.

import type { Place } from "../record/facts.ts";
import type { GcObject } from "./gc-remarks.ts";

export interface Allocator {
  readonly kind: string;
  /** The descriptor's name, unless it comes from a dictionary. */
  readonly type: string | undefined;
  /** The code that a closure is given. */
  readonly code: string | undefined;
  /** In the function's own source. Only an inlined call has a column. */
  readonly origin: Place;
}

const [misfit, byAlias, possible, certain] = [0, 1, 2, 3];

const aliases: Readonly<Record<string, string>> = { byte: "uint8", rune: "int32", any: "interface{}" };
/** As both the listing and the remarks would have it. */
const plainType = (type: string): string =>
  type.replace(/[\w./%~-]+\.(?=[\w*[])|·\d+| /g, "").replace(/\b(byte|rune|any)\b/g, (alias) => aliases[alias]);

/** gc keeps these in read-only memory, or they have no size. */
const isConstant = (text: string): boolean => /^("|`|'|-?\d|true$|false$)|\{\}$/.test(text);
const isMake = (text: string): boolean => text.startsWith("make([]");
const isMap = (text: string): boolean => /^(make\()?map\[/.test(text);
const makesItself = /^(&[^&]*\}$|new\(|make\(|func literal$|append($|\()|\.\.\. argument$|\[\].*\}$|map\[.*\}$)/;

function fitAsObject({ text, isVariable }: GcObject, { type, code }: Allocator): number {
  if (code !== undefined) {
    if (code.endsWith("-fm")) return text.endsWith(code.slice(code.lastIndexOf("."), -"-fm".length)) ? certain : misfit;
    return text === "func literal" && !/\.(go|defer)wrap\d+$/.test(code) ? certain : misfit;
  }
  if (isVariable) return possible;
  const [, pointee, literal] = /^new\((.*)\)$|^&(.*?)\{(?:\.\.\.)?\}$/.exec(text) ?? [];
  const element = /^(?:make\()?\[\](.*?)(?:\{\.\.\.\}|, .*\))$/.exec(text)?.[1];
  const isList = element !== undefined || text === "... argument";
  const written = pointee ?? literal;
  if (written === undefined && !isList) return type?.startsWith("[") && text.endsWith("{...}") ? byAlias : misfit;
  if (type === undefined) return possible;
  if (written !== undefined) return plainType(written) === plainType(type) ? certain : byAlias;
  if (!type.startsWith("[")) return misfit;
  if (element === undefined) return possible;
  return plainType(element) === plainType(type.replace(/^\[\d+\]/, "")) ? certain : byAlias;
}

function fitOf(object: GcObject, allocator: Allocator): number {
  const { text, isVariable } = object;
  if (allocator.kind === "object") return fitAsObject(object, allocator);
  const fits =
    allocator.kind === "interface"
      ? !isVariable && !makesItself.test(text) && !isConstant(text)
      : allocator.kind === "make"
        ? isMake(text)
        : allocator.kind === "map" && isMap(text);
  return fits ? possible : misfit;
}

/**
 * `objectsAt` gives those of a line, and `inlinedAt` the columns of the calls inlined there. Where several calls have the
 * same choices, each call's start at another of them.
 */
export function matchObjects(
  allocators: readonly Allocator[],
  objectsAt: (line: Place) => readonly GcObject[],
  inlinedAt: (line: Place) => readonly number[],
): GcObject[][] {
  const fits = allocators.map((allocator) => {
    const { origin, kind } = allocator;
    // The result of an inlined call is put in an interface outside it.
    const isHere = ({ pos, text }: GcObject) =>
      origin.column > 0
        ? pos.column === origin.column
        : !inlinedAt(origin).includes(pos.column) || (kind === "interface" && text.startsWith("~r"));
    return objectsAt(origin)
      .filter(isHere)
      .map((object) => ({ object, fit: fitOf(object, allocator) }));
  });
  const claimed = new Set(fits.flat().flatMap(({ object, fit }) => (fit === certain ? object : [])));
  const turns = new Map<GcObject, number>();
  return fits.map((all) => {
    const open = all.filter(({ object, fit }) => fit === certain || (fit > misfit && !claimed.has(object)));
    // A variable has no type in the remarks, so it may be what a literal of the same type seems to be.
    const isRivalled = open.some(({ object }) => object.isVariable);
    const least = Math.min(Math.max(...open.map(({ fit }) => fit)), isRivalled ? possible : certain);
    const sure = open.filter(({ fit }) => fit === certain).map(({ object }) => object);
    const isAlone = fits.filter((other) => other.some(({ object, fit }) => fit === certain && sure.includes(object)));
    const chosen =
      sure.length > 0 && isAlone.length <= sure.length
        ? sure
        : open.filter(({ fit }) => fit >= least).map(({ object }) => object);
    const turn = (turns.get(chosen[0]) ?? -1) + 1;
    turns.set(chosen[0], turn);
    return chosen.map((_, at) => chosen[(at + turn) % chosen.length]);
  });
}

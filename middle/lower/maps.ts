// Maps, through the entry points of upstream's internal/runtime/maps.

import { type Expr, type IndexExpr, unparen } from "../../frontend/syntax/ast.ts";
import { under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { mapGroup, maxInlineMapEntry } from "../metadata/descriptors.ts";
import { isPlainMemory, isString, underAs } from "../metadata/kinds.ts";
import { integerTy, plainLayout, shapeOf } from "../metadata/shape.ts";
import type { Value } from "../ssa/ir.ts";
import { Op, sizeOfTy, Ty } from "../ssa/ops.ts";
import { type Builder, type Operand, type Place, placeAt } from "./builder.ts";
import { readValue, valueAs } from "./expr.ts";
import type { Frame } from "./frame.ts";
import { descriptorAddress } from "./interfaces.ts";
import { hoistOperands } from "./order.ts";

/** The size of runtime.zeroVal, which a lookup gives for a missing key. */
const largestZeroValue = 1024;

/** Of a `maps.Map`. */
const headerSize = 48;
const largestGroupInFrame = 520;

/** The kinds of key for which runtime-go/values/map_fast.go has faster code. */
type QuickKey = "Half" | "Word" | "Pair" | "String";

/** The library's own deletion for those that it passes in registers. */
const deletionSuffixes: Partial<Record<QuickKey, string>> = { Half: "_fast32", Word: "_fast64", String: "_faststr" };

export function isMapIndex(f: Frame, expr: Expr): boolean {
  const inner = unparen(expr);
  return inner.kind === "Index" && under(f.typeOf(inner.x)).kind === "map";
}

const mapDescriptor = (b: Builder, type: Type): Value => descriptorAddress(b, under(type));

function quickKeyOf(map: Operand): QuickKey | null {
  const { key, elem } = underAs(map.type, "map");
  const { size } = shapeOf(key);
  if (shapeOf(elem).size > maxInlineMapEntry) return null;
  if (isString(key)) return "String";
  if (!isPlainMemory(key) || size === 0 || size > 16) return null;
  return size === 4 ? "Half" : size === 8 ? "Word" : "Pair";
}

/** Integers or pointers that hold each byte of a plain key once, with their offsets. None crosses a word. */
function piecesOf(b: Builder, key: Operand): [piece: Value, offset: number][] {
  const { size, scalars } = shapeOf(key.type);
  if (scalars?.every(({ type }) => sizeOfTy(type) <= 8))
    return scalars.map(({ offset }, index) => [key.parts[index], offset]);
  const address = b.addressOf(b.spill(key));
  const pieces: [Value, number][] = [];
  for (let offset = 0, width = 8; offset < size; offset += width) {
    while (offset + width > size) width /= 2;
    pieces.push([b.read(integerTy(width), address, offset), offset]);
  }
  return pieces;
}

/** The bytes of a plain key as so many words, padded with zeros. */
function keyWords(b: Builder, key: Operand, count: number, type: Ty): Value[] {
  const words = Array.from({ length: count }, (): Value | null => null);
  for (const [piece, offset] of piecesOf(b, key)) {
    const wide = piece.type === Ty.Ptr ? piece : b.resize(piece, type, false);
    const lower = words[offset >> 3];
    words[offset >> 3] = lower === null ? wide : b.op(Op.Or, lower, b.op(Op.Shl, wide, b.int(8 * (offset % 8), type)));
  }
  return words.map((word) => word ?? b.int(0));
}

function keyArguments(b: Builder, key: Operand, kind: QuickKey | null): readonly Value[] {
  if (kind === null) return [b.addressOf(b.spill(key))];
  return kind === "String" ? key.parts : keyWords(b, key, kind === "Pair" ? 2 : 1, kind === "Half" ? Ty.I32 : Ty.I64);
}

const argumentsFor = (b: Builder, map: Operand, key: Operand, kind: QuickKey | null): Value[] => [
  mapDescriptor(b, map.type),
  map.parts[0],
  ...keyArguments(b, key, kind),
];

/** Where the element is, or a zero value, and whether it was found. */
export function lookUp(f: Frame, expr: IndexExpr, wantsFound: boolean): [Place, Value] {
  const { b } = f;
  hoistOperands(f, expr);
  const map = readValue(f, expr.x);
  const types = underAs(map.type, "map");
  const key = valueAs(f, expr.indices[0], types.key);
  b.at(expr.pos);
  const kind = quickKeyOf(map);
  const isLarge = shapeOf(types.elem).size > largestZeroValue;
  const asks = wantsFound || isLarge || kind !== null;
  const name = kind === null ? `mapaccess${asks ? 2 : 1}` : `mapFind${kind}`;
  const [address, found] = b.runtime(name, argumentsFor(b, map, key, kind), asks ? [Ty.Ptr, Ty.I8] : [Ty.Ptr]);
  const [element] = isLarge
    ? b.choose(
        found,
        () => [address],
        () => b.zero(types.elem).parts,
      )
    : [address];
  return [placeAt(element, types.elem), found];
}

/** Adds the key if it is new, and gives the place of its element. */
export function insert(b: Builder, map: Operand, key: Operand): Place {
  b.leak(key);
  const kind = quickKeyOf(map);
  return placeAt(
    b.runtime(kind === null ? "mapassign" : `mapPlace${kind}`, argumentsFor(b, map, key, kind), [Ty.Ptr])[0],
    underAs(map.type, "map").elem,
  );
}

export function remove(b: Builder, map: Operand, key: Operand): void {
  const kind = quickKeyOf(map);
  const suffix = (kind && deletionSuffixes[kind]) ?? "";
  b.runtime(`mapdelete${suffix}`, argumentsFor(b, map, key, suffix === "" ? null : kind));
}

/** A map that does not escape has its header in the frame, and its first eight entries if they are small. */
export function makeMap(b: Builder, type: Type, hint: Value): Operand {
  const group = shapeOf(mapGroup(b.symbols, underAs(type, "map"))).size;
  const size = headerSize + (group <= largestGroupInFrame ? group : 0);
  const room = b.allocate(plainLayout(size, 8), "buffer", "", false);
  return { type, parts: b.runtime("makemapIn", [room, b.int(size), mapDescriptor(b, type), hint], [Ty.Ptr]) };
}

export function clearMap(b: Builder, map: Operand): void {
  b.runtime("mapclear", [mapDescriptor(b, map.type), map.parts[0]]);
}

export function mapLength(b: Builder, map: Value): Value {
  return b.choose(
    b.test(Op.Ne, map, b.nil()),
    () => [b.read(Ty.I64, map)],
    () => [b.int(0)],
    1,
  )[0];
}

/** Gives a `maps.Iter`, whose first two words point at the key and the element. */
export function startIteration(b: Builder, map: Operand): Value {
  const size = 96;
  const iterator = b.allocate({ size, align: 8, pointers: [0, 1, 2, 3, 9, 10], stride: size }, "temporary", "");
  b.runtime("mapIterStart", [mapDescriptor(b, map.type), map.parts[0], iterator]);
  return iterator;
}

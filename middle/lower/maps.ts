// Maps, through the entry points of upstream's internal/runtime/maps.

import { type Expr, type IndexExpr, unparen } from "../../frontend/syntax/ast.ts";
import { under } from "../../frontend/types/index.ts";
import type { Type } from "../../frontend/types/model.ts";
import { mapGroup, maxInlineMapEntry } from "../metadata/descriptors.ts";
import { isPlainMemory, isString, underAs } from "../metadata/kinds.ts";
import { plainLayout, shapeOf } from "../metadata/shape.ts";
import type { Value } from "../ssa/ir.ts";
import { Op, Ty } from "../ssa/ops.ts";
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
const ownEntryPoints: Readonly<Record<string, string | undefined>> = {
  _fast32: "Half",
  _fast64: "Word",
  _faststr: "String",
};

export function isMapIndex(f: Frame, expr: Expr): boolean {
  const inner = unparen(expr);
  return inner.kind === "Index" && under(f.typeOf(inner.x)).kind === "map";
}

const mapDescriptor = (b: Builder, type: Type): Value => descriptorAddress(b, under(type));

/** The suffix of the entry point for this kind of key, and the arguments that it takes. */
function entryPoint(b: Builder, map: Operand, key: Operand): [suffix: string, args: Value[]] {
  const types = underAs(map.type, "map");
  const { size, scalars } = shapeOf(types.key);
  const head = [mapDescriptor(b, map.type), map.parts[0]];
  if (shapeOf(types.elem).size <= maxInlineMapEntry) {
    if (isString(types.key)) return ["_faststr", [...head, ...key.parts]];
    if (isPlainMemory(types.key) && (size === 4 || size === 8)) {
      const word =
        scalars?.length === 1 ? key.parts[0] : b.read(size === 4 ? Ty.I32 : Ty.I64, b.addressOf(b.spill(key)));
      return [`_fast${8 * size}`, [...head, word]];
    }
  }
  return ["", [...head, b.addressOf(b.spill(key))]];
}

/** Where the element is, or a zero value, and whether it was found. */
export function lookUp(f: Frame, expr: IndexExpr, wantsFound: boolean): [Place, Value] {
  const { b } = f;
  hoistOperands(f, expr);
  const map = readValue(f, expr.x);
  const types = underAs(map.type, "map");
  const key = valueAs(f, expr.indices[0], types.key);
  b.at(expr.pos);
  const [suffix, args] = entryPoint(b, map, key);
  const isLarge = shapeOf(types.elem).size > largestZeroValue;
  const own = ownEntryPoints[suffix];
  const asks = wantsFound || isLarge || own !== undefined;
  const name = own === undefined ? `mapaccess${asks ? 2 : 1}${suffix}` : `mapFind${own}`;
  const [address, found] = b.runtime(name, args, asks ? [Ty.Ptr, Ty.I8] : [Ty.Ptr]);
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
  const [suffix, args] = entryPoint(b, map, key);
  const own = ownEntryPoints[suffix];
  return placeAt(
    b.runtime(own === undefined ? `mapassign${suffix}` : `mapPlace${own}`, args, [Ty.Ptr])[0],
    underAs(map.type, "map").elem,
  );
}

export function remove(b: Builder, map: Operand, key: Operand): void {
  const [suffix, args] = entryPoint(b, map, key);
  b.runtime(`mapdelete${suffix}`, args);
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

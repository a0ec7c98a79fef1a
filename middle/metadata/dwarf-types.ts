// Describes types and globals to a debugger. Go's own types have the shapes and the names that Delve looks for, and
// runtime-gdb/funcval.py reads the same.

import { dwarfEncodings, dwarfOperations } from "../../abi/dwarf.ts";
import { abi, mapInternals } from "../../abi/library.ts";
import { runtimeStructs } from "../../abi/runtime.ts";
import { fieldOffsets, pointerTo, under } from "../../frontend/types/index.ts";
import {
  BasicKind,
  type BasicType,
  type ChanType,
  type MapType,
  type Type,
  type UnderlyingType,
} from "../../frontend/types/model.ts";
import { descriptor, kindOf, mapGroup, type TypeSink } from "./descriptors.ts";
import { defineEntry, type EntryWriter, type Member, pointerToEntry, viewOf } from "./dwarf-writer.ts";
import { byteType, intType, isComplex, isFloat, isSigned, rawPointerType, uint32Type, uintptrType } from "./kinds.ts";
import { displayName, linkName } from "./names.ts";
import { shapeOf } from "./shape.ts";

export const dwarfType = (symbols: TypeSink, type: Type): string =>
  defineEntry(symbols, linkName(type), (entry) => writeType(symbols, entry, type));

/** By this entry a debugger finds the type from its descriptor. */
export const dwarfDynamicType = (symbols: TypeSink, type: Type): string =>
  defineEntry(symbols, `dynamic ${linkName(type)}`, (entry) =>
    entry.open("dynamic", displayName(type)).refer(dwarfType(symbols, type)).address(descriptor(symbols, type)),
  );

/** `type` is the symbol of an entry. */
export const dwarfGlobal = (symbols: TypeSink, name: string, type: string, storage: string, offset = 0): string =>
  defineEntry(symbols, `var ${name}`, (entry) =>
    entry.open("global", name).refer(type).byte(9).byte(dwarfOperations.address).address(storage, offset),
  );

function encodingOf(type: BasicType): number {
  if (type.basic === BasicKind.Bool) return dwarfEncodings.boolean;
  if (isFloat(type)) return dwarfEncodings.float;
  if (isComplex(type)) return dwarfEncodings.complex;
  return isSigned(type) ? dwarfEncodings.signed : dwarfEncodings.unsigned;
}

function interfaceView(symbols: TypeSink, hasMethods: boolean): string {
  const type = pointerToEntry(
    symbols,
    viewOf(symbols, "runtime._type", abi.Type.end, () => [["TFlag", dwarfType(symbols, byteType), abi.Type.TFlag]]),
  );
  const table = () =>
    pointerToEntry(
      symbols,
      viewOf(symbols, "runtime.itab", 16, () => [["Type", type, abi.ITab.Type]]),
    );
  return viewOf(symbols, hasMethods ? "runtime.iface" : "runtime.eface", 16, () => [
    hasMethods ? ["tab", table(), 0] : ["_type", type, 0],
    ["data", dwarfType(symbols, rawPointerType), 8],
  ]);
}

function mapView(symbols: TypeSink, type: MapType): string {
  const { Map: map, table, groupsReference: groups } = mapInternals;
  const [int, word] = [intType, uintptrType].map((basic) => dwarfType(symbols, basic));
  const view = (name: string, size: number, members: () => Member[]) =>
    viewOf(symbols, `${name}<${displayName(type)}>`, size, members, `${name} ${linkName(type)}`);
  const run = view("groups", groups.end, () => [
    ["data", dwarfType(symbols, pointerTo(mapGroup(symbols, type))), groups.data],
    ["lengthMask", word, groups.lengthMask],
  ]);
  const tables = view("table", table.end, () => [
    ["index", int, table.index],
    ["groups", run, table.groups],
  ]);
  const header = view("map", map.end, () => [
    ["used", word, map.used],
    ["dirPtr", pointerToEntry(symbols, pointerToEntry(symbols, tables)), map.dirPtr],
    ["dirLen", int, map.dirLen],
  ]);
  return pointerToEntry(symbols, header);
}

function channelView(symbols: TypeSink, { elem }: ChanType): string {
  const { count, size, buffer, closed, oldest } = runtimeStructs.hchan;
  const word = dwarfType(symbols, uintptrType);
  const members = (): Member[] => [
    ["qcount", word, count],
    ["dataqsiz", word, size],
    ["buf", dwarfType(symbols, pointerTo(elem)), buffer],
    ["closed", dwarfType(symbols, uint32Type), closed],
    ["recvx", word, oldest],
  ];
  return pointerToEntry(
    symbols,
    viewOf(symbols, `hchan<${displayName(elem)}>`, buffer + 8, members, `hchan ${linkName(elem)}`),
  );
}

function writeType(symbols: TypeSink, entry: EntryWriter, named: Type): EntryWriter {
  // Delve takes the first entry of that name for the view in dwarf-runtime.ts.
  const name = displayName(named).replace(/^runtime\.g$/, "runtime.goroutine");
  const [type, { size }] = [under(named) as UnderlyingType, shapeOf(named)];
  const of = (part: Type) => dwarfType(symbols, part);
  const sequence = (elem: Type, pointer: string, ...numbers: string[]) =>
    entry
      .open("sequence", name)
      .number(size)
      .byte(kindOf(symbols, type).code)
      .refer(of(elem))
      .members([
        [pointer, of(pointerTo(elem)), 0],
        ...numbers.map((member, at): Member => [member, of(intType), 8 + 8 * at]),
      ]);
  const reference = (view: string, key: string, elem: string) =>
    entry.open("reference", name).refer(view).byte(kindOf(symbols, type).code).refer(key).refer(elem);
  if (type.kind === "struct") {
    const offsets = fieldOffsets(type);
    return entry
      .open("struct", name)
      .number(size)
      .members(type.fields.map((field, at) => [field.name, of(field.type), offsets[at]]));
  }
  if (type.kind === "interface") {
    const view = interfaceView(symbols, type.methods.length > 0);
    return reference(view, view, view);
  }
  if (named.kind === "named") return entry.open("alias", name).refer(of(type));
  switch (type.kind) {
    case "slice":
      return sequence(type.elem, "array", "len", "cap");
    case "map":
      return reference(mapView(symbols, type), of(type.key), of(type.elem));
    case "chan":
      return reference(channelView(symbols, type), of(type.elem), of(type.elem));
    case "func":
      return entry.open("func", name).number(size);
    case "pointer":
      return entry.open("pointer", name).refer(of(type.elem));
    case "array":
      return entry.open("array", name).refer(of(type.elem)).number(size).open("length").number(type.length).byte(0);
    default:
      if (type.kind !== "basic" || type.basic === BasicKind.UnsafePointer) return entry.open("rawPointer", name);
      if (type.basic === BasicKind.String) return sequence(byteType, "str", "len");
      return entry.open("basic", name).byte(encodingOf(type)).number(size);
  }
}

// Type descriptors and itabs, in the layout of package internal/abi, so that upstream's reflect and maps read them.
// A descriptor is a common header, a part that depends on the kind, the header of the method table, any arrays of the
// kind (fields, parameters, interface methods), and the methods.

import type { FuncObj, Package, Selection } from "../../frontend/objects.ts";
import {
  arrayOf,
  fieldOffsets,
  funcOf,
  isComparable,
  isExported,
  lookupMethod,
  methodSet,
  pointerTo,
  sliceOf,
  structOf,
  under,
} from "../../frontend/type-ops.ts";
import { BasicKind, type MapType, type Type, type UnderlyingType } from "../../frontend/types.ts";
import {
  contains,
  interfaceReceiver,
  isComplex,
  isFloat,
  isInterface,
  isPlainMemory,
  isString,
  uintptrType,
  underAs,
} from "../types/kinds.ts";
import { displayName, linkName, methodKey, utf8 } from "../types/names.ts";
import { pointerWords, shapeOf } from "../types/shape.ts";
import { equalFunc, hashFunc } from "./equality.ts";
import { methodCode } from "./methods.ts";
import { type DataWriter, digest, type Symbols } from "./symbols.ts";

/** The number in `reflect.Kind`, and where the part for the kind ends. */
const kinds: Record<UnderlyingType["kind"], { readonly code: number; readonly end: number }> = {
  basic: { code: 0, end: 48 },
  array: { code: 17, end: 72 },
  chan: { code: 18, end: 64 },
  func: { code: 19, end: 56 },
  interface: { code: 20, end: 80 },
  map: { code: 21, end: 112 },
  pointer: { code: 22, end: 56 },
  slice: { code: 23, end: 56 },
  struct: { code: 25, end: 80 },
};
const typeFlags = { methodTable: 1, named: 4, plainMemory: 8, maskOnDemand: 16, direct: 32 };
/** In words. The runtime builds a longer one when it needs it. */
const longestArrayMask = 2 ** 14;
const nameFlags = { exported: 1, tagged: 2, qualified: 4, embedded: 8 };
const mapFlags = { updatesKey: 1, hashMayPanic: 2, indirectKey: 4, indirectElem: 8 };
const chanDirs = { recv: 1, send: 2, both: 3 };

/** Maps keep larger keys and elements behind pointers. */
export const maxInlineMapEntry = 128;
export const itabTypeOffset = 8;
export const itabMethodOffset = (index: number): number => 24 + 8 * index;

/** Long names are cut, as nested type arguments can make them enormous. */
const shorten = (name: string): string => (name.length <= 160 ? name : `${name.slice(0, 120)}#${digest(name)}`);

export function descriptor(symbols: Symbols, type: Type): string {
  const name = `type:${shorten(linkName(type))}`;
  if (symbols.has(name)) return name;
  const typelink =
    type.kind === "named" || type.kind === "basic" || type.kind === "interface" ? null : utf8(displayName(type));
  return symbols.constant(name, 8, (out) => writeDescriptor(symbols, out, type), typelink);
}

export function itab(symbols: Symbols, type: Type, iface: Type): string {
  return symbols.constant(`go:itab.${shorten(`${linkName(type)},${linkName(iface)}`)}`, 8, (out) => {
    out.address(0, descriptor(symbols, iface));
    out.address(itabTypeOffset, descriptor(symbols, type));
    out.integer(16, 4, hashOf(linkName(type)));
    const { methods } = underAs(iface, "interface");
    const receiver = interfaceReceiver(type);
    for (const [index, method] of methods.entries()) {
      const code = methodCode(symbols, receiver, findMethod(type, method));
      out.method(itabMethodOffset(index), 8, code, methodKey(method), isExported(method.name));
    }
    return itabMethodOffset(methods.length);
  });
}

export function findMethod(type: Type, { pkg, name }: FuncObj): Selection {
  const selection = lookupMethod(type, pkg, name);
  if (selection === null) throw new Error(`${linkName(type)} has no method ${name}`);
  return selection;
}

/** FNV-1a. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

function writeDescriptor(symbols: Symbols, out: DataWriter, type: Type): number {
  const underlying = under(type);
  const methods = isInterface(type) ? [] : methodSet(type);
  const isNamed = type.kind === "named" || type.kind === "basic";
  const hasTable = isNamed || methods.length > 0;
  const flags =
    (hasTable ? typeFlags.methodTable : 0) |
    (isNamed ? typeFlags.named : 0) |
    (isPlainMemory(type) ? typeFlags.plainMemory : 0);
  writeHeader(symbols, out, type, displayName(type), flags);
  if (isComparable(type)) out.address(24, symbols.funcval(equalFunc(symbols, type)));
  // reflect can make any other pointer type itself.
  if ((type.kind === "named" || type.kind === "struct") && methodSet(pointerTo(type)).length > 0) {
    out.address(44, descriptor(symbols, pointerTo(type)), 0, 4);
  }
  const table = kinds[underlying.kind].end;
  let end = writeKind(symbols, out, type, hasTable ? table + 16 : table);
  if (!hasTable) return end;

  out.address(table, packageName(symbols, packagePathOf(type)), 0, 4);
  out.integer(table + 4, 2, methods.length);
  out.integer(table + 6, 2, methods.filter(({ obj }) => isExported(obj.name)).length);
  out.integer(table + 8, 4, end - table);
  for (const selection of methods) {
    const method = selection.obj as FuncObj;
    const targets = [
      descriptor(symbols, withoutReceiver(method)),
      methodCode(symbols, interfaceReceiver(type), selection),
      methodCode(symbols, type, selection),
    ];
    const key = methodKey(method);
    end = out.address(end, methodName(symbols, method, packagePathOf(type)), 0, 4);
    for (const target of targets) end = out.method(end, 4, target, key, isExported(method.name));
  }
  return end;
}

function writeHeader(symbols: Symbols, out: DataWriter, type: Type, name: string, flags: number): void {
  const shape = shapeOf(type);
  const underlying = under(type);
  const { size, stride, pointers: repeated } = shape.layout;
  const words = shape.hasPointers ? (size - stride) / 8 + repeated[repeated.length - 1] + 1 : 0;
  const hasMask = words > 0 && (underlying.kind !== "array" || words <= longestArrayMask);
  out.integer(0, 8, shape.size);
  out.integer(8, 8, 8 * words);
  out.integer(16, 4, hashOf(linkName(type)));
  out.integer(
    20,
    1,
    flags | (shape.isDirect ? typeFlags.direct : 0) | (words > 0 && !hasMask ? typeFlags.maskOnDemand : 0),
  );
  out.integer(21, 1, shape.align);
  out.integer(22, 1, shape.align);
  out.integer(23, 1, underlying.kind === "basic" ? underlying.basic : kinds[underlying.kind].code);
  if (hasMask) {
    const mask = Buffer.alloc(8 * Math.ceil(words / 64));
    for (const word of pointerWords(shape.layout, 0)) mask[Math.floor(word / 8)] |= 1 << (word % 8);
    const maskName = `go:mask.${shorten(mask.toString("hex"))}`;
    out.address(
      32,
      symbols.constant(maskName, 8, (maskOut) => maskOut.bytes(0, mask.toString("latin1"))),
    );
  }
  const base = type.kind === "pointer" ? type.elem : type;
  const nameFlag = base.kind === "named" && isExported(base.obj.name) ? nameFlags.exported : 0;
  out.address(40, encodedName(symbols, nameFlag, name), 0, 4);
}

/** Writes the part for the kind, and its arrays from `start`. Returns where those end. */
function writeKind(symbols: Symbols, out: DataWriter, named: Type, start: number): number {
  const type = under(named);
  const writeType = (offset: number, of: Type): number => out.address(offset, descriptor(symbols, of));
  const writeList = (path: string | null, length: number): void => {
    out.address(48, packageName(symbols, path));
    out.address(56, descriptor(symbols, named), start);
    out.integer(64, 8, length);
    out.integer(72, 8, length);
  };
  let end = start;
  switch (type.kind) {
    case "basic":
      break;
    case "pointer":
    case "slice":
      writeType(48, type.elem);
      break;
    case "array":
      writeType(48, type.elem);
      writeType(56, sliceOf(type.elem));
      out.integer(64, 8, type.length);
      break;
    case "chan":
      writeType(48, type.elem);
      out.integer(56, 8, chanDirs[type.dir]);
      break;
    case "map":
      writeMap(symbols, out, type);
      break;
    case "func":
      out.integer(48, 2, type.params.length);
      out.integer(50, 2, type.results.length + (type.variadic ? 0x8000 : 0));
      for (const variable of [...type.params, ...type.results]) end = writeType(end, variable.type);
      break;
    case "interface":
      writeList(packagePathOf(named), type.methods.length);
      for (const method of type.methods) {
        end = out.address(end, methodName(symbols, method, packagePathOf(named)), 0, 4);
        end = out.address(end, descriptor(symbols, withoutReceiver(method)), 0, 4);
      }
      break;
    case "struct": {
      const offsets = fieldOffsets(type);
      writeList(type.fields.find((field) => !isExported(field.name))?.pkg?.path ?? null, type.fields.length);
      for (const [index, field] of type.fields.entries()) {
        const flags = (isExported(field.name) ? nameFlags.exported : 0) | (field.embedded ? nameFlags.embedded : 0);
        end = out.address(end, encodedName(symbols, flags, field.name, field.tag));
        end = writeType(end, field.type);
        end = out.integer(end, 8, offsets[index]);
      }
    }
  }
  return end;
}

const isIndirect = (of: Type): boolean => shapeOf(of).size > maxInlineMapEntry;

/** How a map stores one entry, and eight of them. */
export function mapStorage(type: MapType) {
  const stored = (of: Type): Type => (isIndirect(of) ? pointerTo(of) : of);
  const slot = underAs(
    structOf([
      { name: "key", type: stored(type.key) },
      { name: "elem", type: stored(type.elem) },
    ]),
    "struct",
  );
  const group = structOf([
    { name: "ctrl", type: uintptrType },
    { name: "slots", type: arrayOf(slot, 8) },
  ]);
  return { slot, group };
}

function writeMap(symbols: Symbols, out: DataWriter, type: MapType): void {
  const { slot, group } = mapStorage(type);
  // Only the allocator and the copying functions see a group, so it needs no fields.
  const groupSymbol = symbols.constant(`type:group.${shorten(linkName(type))}`, 8, (groupOut) => {
    writeHeader(symbols, groupOut, group, `map.group${displayName(type).slice("map".length)}`, 0);
    return kinds.struct.end;
  });
  const equalKeysDiffer = (of: Type): boolean => isFloat(of) || isComplex(of) || isString(of) || isInterface(of);
  const flags =
    (contains(type.key, equalKeysDiffer) ? mapFlags.updatesKey : 0) |
    (contains(type.key, isInterface) ? mapFlags.hashMayPanic : 0) |
    (isIndirect(type.key) ? mapFlags.indirectKey : 0) |
    (isIndirect(type.elem) ? mapFlags.indirectElem : 0);
  out.address(48, descriptor(symbols, type.key));
  out.address(56, descriptor(symbols, type.elem));
  out.address(64, groupSymbol);
  out.address(72, symbols.funcval(hashFunc(symbols, type.key)));
  out.integer(80, 8, shapeOf(group).size);
  out.integer(88, 8, shapeOf(slot).size);
  out.integer(96, 8, fieldOffsets(slot)[1]);
  out.integer(104, 4, flags);
}

function withoutReceiver({ type }: FuncObj): Type {
  return funcOf(
    type.params.map((param) => param.type),
    type.results.map((result) => result.type),
    type.variadic,
  );
}

function packagePathOf(type: Type): string | null {
  const base = type.kind === "pointer" ? type.elem : type;
  if (base.kind === "basic") return base.basic === BasicKind.UnsafePointer ? "unsafe" : null;
  return base.kind === "named" ? (base.obj.pkg?.path ?? null) : null;
}

const packageName = (symbols: Symbols, path: string | null): string | null =>
  path === null ? null : encodedName(symbols, 0, path);

/** An unexported name says which package it is from, unless that is its type's. */
const methodName = (symbols: Symbols, { name, pkg }: FuncObj, owner: string | null): string =>
  isExported(name)
    ? encodedName(symbols, nameFlags.exported, name)
    : encodedName(symbols, 0, name, "", pkg?.path === owner ? null : pkg);

/** An `abi.Name`: flags, the name and any tag after their lengths, and then any package. */
function encodedName(symbols: Symbols, flags: number, name: string, tag = "", pkg: Package | null = null): string {
  const id = `${flags}.${name}${tag === "" ? "" : `\`${digest(tag)}`}${pkg === null ? "" : `\`\`${pkg.path}`}`;
  return symbols.constant(`go:name.${shorten(id)}`, 1, (out) => {
    const allFlags = flags | (tag === "" ? 0 : nameFlags.tagged) | (pkg === null ? 0 : nameFlags.qualified);
    const end = out.bytes(0, String.fromCharCode(allFlags) + counted(utf8(name)) + (tag === "" ? "" : counted(tag)));
    return pkg === null ? end : out.address(end, packageName(symbols, pkg.path), 0, 4);
  });
}

function counted(bytes: string): string {
  let prefix = "";
  let length = bytes.length;
  for (; length >= 0x80; length >>>= 7) prefix += String.fromCharCode((length & 0x7f) | 0x80);
  return prefix + String.fromCharCode(length) + bytes;
}

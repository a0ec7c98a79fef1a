// Type descriptors and itabs, in the layout of package internal/abi, so that upstream's reflect and maps read them.
// A descriptor is a common header, a part that depends on the kind, the header of the method table, any arrays of the
// kind (fields, parameters, interface methods), and the methods.

import { abi, abiConstants, mapTypeLayout, uncommonFlags } from "../../abi/library.ts";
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
} from "../../frontend/types/index.ts";
import {
  BasicKind,
  type MapType,
  type NamedType,
  type StructType,
  type Type,
  type UnderlyingType,
} from "../../frontend/types/model.ts";
import type { FuncObj, Package, Selection } from "../../frontend/types/objects.ts";
import { type DataWriter, digest } from "./data-writer.ts";
import { mostEagerMethods, ownerOfTable, tableItem } from "./items.ts";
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
} from "./kinds.ts";
import { displayName, linkName, methodKey, methodSymbol, utf8 } from "./names.ts";
import { isVector, pointerWords, shapeOf } from "./shape.ts";

/** Where descriptors go. Each function sees to it that a symbol gets defined, and gives its name. */
export interface TypeSink {
  readonly release: number;
  has(name: string): boolean;
  constant(name: string, align: number, write: (out: DataWriter) => number, typelink?: string | null): string;
  funcval(code: string): string;
  equalFunc(type: Type): string;
  hashFunc(type: Type): string;
  methodCode(receiver: Type, selection: Selection): string;
}

/** The number in `reflect.Kind`, and where the part for the kind ends. */
const kinds = {
  array: { code: abiConstants.Array, end: abi.ArrayType.end },
  chan: { code: abiConstants.Chan, end: abi.ChanType.end },
  func: { code: abiConstants.Func, end: abi.FuncType.end },
  interface: { code: abiConstants.Interface, end: abi.InterfaceType.end },
  pointer: { code: abiConstants.Pointer, end: abi.PtrType.end },
  slice: { code: abiConstants.Slice, end: abi.SliceType.end },
  struct: { code: abiConstants.Struct, end: abi.StructType.end },
};

export function kindOf({ release }: TypeSink, type: UnderlyingType): { readonly code: number; readonly end: number } {
  if (type.kind === "basic") return { code: type.basic, end: abi.Type.end };
  return type.kind === "map" ? { code: abiConstants.Map, end: mapTypeLayout(release).end } : kinds[type.kind];
}

/** In words. The runtime builds a longer one when it needs it. */
const longestArrayMask = 2 ** 14;
const longestStructMask = 2 ** 17;
const nameFlags = { exported: 1, tagged: 2, qualified: 4, embedded: 8 };
const chanDirs = { recv: abiConstants.RecvDir, send: abiConstants.SendDir, both: abiConstants.BothDir };

/** Maps keep larger keys and elements behind pointers. */
export const maxInlineMapEntry = abiConstants.MapMaxElemBytes;
const itabPrefix = "go:itab.";
export const isItab = (symbol: string): boolean => symbol.startsWith(itabPrefix);
export const itabTypeOffset = abi.ITab.Type;
export const itabMethodOffset = (index: number): number => abi.ITab.Fun + 8 * index;

/** Long names are cut, as nested type arguments can make them enormous. */
export const shorten = (name: string): string => (name.length <= 160 ? name : `${name.slice(0, 120)}#${digest(name)}`);

const descriptorName = (type: Type): string => `type:${shorten(linkName(type))}`;

export function descriptor(symbols: TypeSink, type: Type): string {
  const name = descriptorName(type);
  if (symbols.has(name)) return name;
  const typelink =
    type.kind === "named" || type.kind === "basic" || type.kind === "interface" ? null : utf8(displayName(type));
  return symbols.constant(name, 8, (out) => writeDescriptor(symbols, out, type), typelink);
}

export function itab(symbols: TypeSink, type: Type, iface: Type): string {
  return symbols.constant(`${itabPrefix}${shorten(`${linkName(type)},${linkName(iface)}`)}`, 8, (out) => {
    out.address(abi.ITab.Inter, descriptor(symbols, iface));
    out.address(itabTypeOffset, descriptor(symbols, type));
    out.integer(abi.ITab.Hash, 4, typeHash(type));
    const { methods } = underAs(iface, "interface");
    const receiver = interfaceReceiver(type);
    const owner = methods.length > mostEagerMethods ? ownerOfTable(type) : null;
    for (const [index, method] of methods.entries()) {
      const code =
        owner === null ? symbols.methodCode(receiver, findMethod(type, method)) : methodSymbol(receiver, method);
      out.method(itabMethodOffset(index), 8, code, entryFor(method, owner));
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
export const typeHash = (type: Type): number => hashOf(linkName(type));

function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

function writeDescriptor(symbols: TypeSink, out: DataWriter, type: Type): number {
  const underlying = under(type);
  const methods = isInterface(type) ? [] : methodSet(type);
  const isNamed = type.kind === "named" || type.kind === "basic";
  const hasTable = isNamed || methods.length > 0;
  const flags =
    (hasTable ? abiConstants.TFlagUncommon : 0) |
    (isNamed ? abiConstants.TFlagNamed : 0) |
    (isPlainMemory(type) ? abiConstants.TFlagRegularMemory : 0);
  writeHeader(symbols, out, type, displayName(type), flags);
  if (isComparable(type)) out.address(abi.Type.Equal, symbols.funcval(symbols.equalFunc(type)));
  // reflect can make any other pointer type itself.
  if ((type.kind === "named" || type.kind === "struct") && methodSet(pointerTo(type)).length > 0) {
    out.address(abi.Type.PtrToThis, descriptor(symbols, pointerTo(type)), 0, 4);
  }
  const table = kindOf(symbols, underlying).end;
  let end = writeKind(symbols, out, type, hasTable ? table + abi.UncommonType.end : table);
  if (!hasTable) return end;

  out.address(table + abi.UncommonType.PkgPath, packageName(symbols, packagePathOf(type)), 0, 4);
  out.integer(table + abi.UncommonType.Mcount, 2, methods.length);
  out.integer(table + abi.UncommonType.Xcount, 2, methods.filter(({ obj }) => isExported(obj.name)).length);
  out.integer(table + abi.UncommonType.Moff, 4, end - table);
  if (isVector(type)) out.integer(table + uncommonFlags.offset, 2, uncommonFlags.vector);
  const owner = ownerOfTable(type);
  for (const selection of methods) {
    const method = selection.obj as FuncObj;
    const targets =
      owner === null
        ? defineMethod(symbols, type, selection)
        : [
            descriptorName(withoutReceiver(method)),
            ...[interfaceReceiver(type), type].map((to) => methodSymbol(to, method)),
          ];
    const entry = entryFor(method, owner);
    end = out.address(end, methodName(symbols, method, packagePathOf(type)), 0, 4);
    for (const target of targets) end = out.method(end, 4, target, entry);
  }
  return end;
}

const entryFor = (method: FuncObj, owner: NamedType | null) => ({
  key: methodKey(method),
  exported: isExported(method.name),
  item: owner && tableItem(owner, method),
});

/** What the type's method table holds for a method: its type, its code for an interface, and its code for a value. */
export function defineMethod(symbols: TypeSink, type: Type, selection: Selection): string[] {
  const method = selection.obj as FuncObj;
  const forInterface = interfaceReceiver(type);
  return [
    descriptor(symbols, withoutReceiver(method)),
    symbols.methodCode(forInterface, forInterface === type ? selection : findMethod(forInterface, method)),
    symbols.methodCode(type, selection),
  ];
}

function writeHeader(symbols: TypeSink, out: DataWriter, type: Type, name: string, flags: number): void {
  const shape = shapeOf(type);
  const underlying = under(type);
  const { size, stride, pointers: repeated } = shape.layout;
  const words = shape.hasPointers ? (size - stride) / 8 + repeated[repeated.length - 1] + 1 : 0;
  const hasMask = words > 0 && words <= (underlying.kind === "array" ? longestArrayMask : longestStructMask);
  const direct = shape.isDirect ? abiConstants.TFlagDirectIface : 0;
  const onDemand = words > 0 && !hasMask ? abiConstants.TFlagGCMaskOnDemand : 0;
  out.integer(abi.Type.Size_, 8, shape.size);
  out.integer(abi.Type.PtrBytes, 8, 8 * words);
  out.integer(abi.Type.Hash, 4, typeHash(type));
  out.integer(abi.Type.TFlag, 1, flags | direct | onDemand);
  out.integer(abi.Type.Align_, 1, shape.align);
  out.integer(abi.Type.FieldAlign_, 1, shape.align);
  out.integer(abi.Type.Kind_, 1, kindOf(symbols, underlying).code);
  if (hasMask) {
    const mask = Buffer.alloc(8 * Math.ceil(words / 64));
    for (const word of pointerWords(shape.layout, 0)) mask[Math.floor(word / 8)] |= 1 << (word % 8);
    const maskName = `go:mask.${shorten(mask.toString("hex"))}`;
    out.address(
      abi.Type.GCData,
      symbols.constant(maskName, 8, (maskOut) => maskOut.bytes(0, mask.toString("latin1"))),
    );
  }
  const base = type.kind === "pointer" ? type.elem : type;
  const nameFlag = base.kind === "named" && isExported(base.obj.name) ? nameFlags.exported : 0;
  out.address(abi.Type.Str, encodedName(symbols, nameFlag, name), 0, 4);
}

/** Writes the part for the kind, and its arrays from `start`. Returns where those end. */
function writeKind(symbols: TypeSink, out: DataWriter, named: Type, start: number): number {
  const type = under(named);
  const writeType = (offset: number, of: Type): number => out.address(offset, descriptor(symbols, of));
  const writeList = (offset: number, length: number): void => {
    out.address(offset, descriptor(symbols, named), start);
    out.integer(offset + 8, 8, length);
    out.integer(offset + 16, 8, length);
  };
  let end = start;
  switch (type.kind) {
    case "basic":
      break;
    case "pointer":
      writeType(abi.PtrType.Elem, type.elem);
      break;
    case "slice":
      writeType(abi.SliceType.Elem, type.elem);
      break;
    case "array":
      writeType(abi.ArrayType.Elem, type.elem);
      writeType(abi.ArrayType.Slice, sliceOf(type.elem));
      out.integer(abi.ArrayType.Len, 8, type.length);
      break;
    case "chan":
      writeType(abi.ChanType.Elem, type.elem);
      out.integer(abi.ChanType.Dir, 8, chanDirs[type.dir]);
      break;
    case "map":
      writeMap(symbols, out, type);
      break;
    case "func":
      out.integer(abi.FuncType.InCount, 2, type.params.length);
      out.integer(abi.FuncType.OutCount, 2, type.results.length + (type.variadic ? 0x8000 : 0));
      for (const variable of [...type.params, ...type.results]) end = writeType(end, variable.type);
      break;
    case "interface":
      out.address(abi.InterfaceType.PkgPath, packageName(symbols, packagePathOf(named)));
      writeList(abi.InterfaceType.Methods, type.methods.length);
      for (const method of type.methods) {
        end = out.address(end, methodName(symbols, method, packagePathOf(named)), 0, 4);
        end = out.address(end, descriptor(symbols, withoutReceiver(method)), 0, 4);
      }
      break;
    case "struct": {
      const offsets = fieldOffsets(type);
      const path = type.fields.find((field) => !isExported(field.name))?.pkg?.path ?? null;
      out.address(abi.StructType.PkgPath, packageName(symbols, path));
      writeList(abi.StructType.Fields, type.fields.length);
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

/** Eight entries of a map. From Go 1.28 their keys come before their elements, and until then each has a slot. */
export function mapGroup({ release }: TypeSink, type: MapType): Type {
  const [key, elem] = [type.key, type.elem].map((of) => (isIndirect(of) ? pointerTo(of) : of));
  const eight = (name: string, of: Type) => ({ name, type: arrayOf(of, abiConstants.MapGroupSlots) });
  const slot = structOf([
    { name: "key", type: key },
    { name: "elem", type: elem },
  ]);
  const entries = release < 28 ? [eight("slots", slot)] : [eight("keys", key), eight("elems", elem)];
  return structOf([{ name: "ctrl", type: uintptrType }, ...entries]);
}

/** The fields of `abi.MapType` that lead to an entry of the group. Each release has some of them. */
function entryPlaces(group: StructType): Record<string, number> {
  const [, KeysOff, ElemsOff] = fieldOffsets(group);
  const [first, second] = group.fields.slice(1).map(({ type }) => underAs(type, "array").elem);
  const KeyStride = shapeOf(first).size;
  if (second !== undefined) return { KeysOff, KeyStride, ElemsOff, ElemStride: shapeOf(second).size, ElemOff: 0 };
  const ElemOff = fieldOffsets(underAs(first, "struct"))[1];
  return { KeysOff, KeyStride, ElemsOff: KeysOff + ElemOff, ElemStride: KeyStride, SlotSize: KeyStride, ElemOff };
}

function writeMap(symbols: TypeSink, out: DataWriter, type: MapType): void {
  const group = mapGroup(symbols, type);
  // Only the allocator and the copying functions see a group, so it needs no fields.
  const groupSymbol = symbols.constant(`type:group.${shorten(linkName(type))}`, 8, (groupOut) => {
    writeHeader(symbols, groupOut, group, `map.group${displayName(type).slice("map".length)}`, 0);
    return kinds.struct.end;
  });
  const equalKeysDiffer = (of: Type): boolean => isFloat(of) || isComplex(of) || isString(of) || isInterface(of);
  const flags =
    (contains(type.key, equalKeysDiffer) ? abiConstants.MapNeedKeyUpdate : 0) |
    (contains(type.key, isInterface) ? abiConstants.MapHashMightPanic : 0) |
    (isIndirect(type.key) ? abiConstants.MapIndirectKey : 0) |
    (isIndirect(type.elem) ? abiConstants.MapIndirectElem : 0);
  const at = mapTypeLayout(symbols.release);
  out.address(at.Key, descriptor(symbols, type.key));
  out.address(at.Elem, descriptor(symbols, type.elem));
  out.address(at.Group, groupSymbol);
  out.address(at.Hasher, symbols.funcval(symbols.hashFunc(type.key)));
  out.integer(at.GroupSize, 8, shapeOf(group).size);
  out.integer(at.Flags, 4, flags);
  const places = entryPlaces(underAs(group, "struct"));
  for (const [field, offset] of Object.entries(at)) if (field in places) out.integer(offset, 8, places[field]);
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

const packageName = (symbols: TypeSink, path: string | null): string | null =>
  path === null ? null : encodedName(symbols, 0, path);

/** An unexported name says which package it is from, unless that is its type's. */
const methodName = (symbols: TypeSink, { name, pkg }: FuncObj, owner: string | null): string =>
  isExported(name)
    ? encodedName(symbols, nameFlags.exported, name)
    : encodedName(symbols, 0, name, "", pkg?.path === owner ? null : pkg);

/** An `abi.Name`: flags, the name and any tag after their lengths, and then any package. */
function encodedName(symbols: TypeSink, flags: number, name: string, tag = "", pkg: Package | null = null): string {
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

// Describes types and globals to a debugger. Each entry is a shared symbol, so a program has it once, and only if code
// that was compiled with -N mentions it. runtime-gdb/funcval.py reads the structs that stand for Go's own types.

import { type DwarfEntry, dwarfCode, dwarfEncodings, dwarfOperations, dwarfPrefix } from "../../abi/dwarf.ts";
import { fieldOffsets, pointerTo, under } from "../../frontend/types/index.ts";
import { BasicKind, type BasicType, type Type, type UnderlyingType } from "../../frontend/types/model.ts";
import type { DataWriter } from "./data-writer.ts";
import { mapStorage, shorten, type TypeSink } from "./descriptors.ts";
import { byteType, intType, isComplex, isFloat, isSigned, rawPointerType } from "./kinds.ts";
import { displayName, linkName, utf8 } from "./names.ts";
import { shapeOf } from "./shape.ts";

type Member = readonly [name: string, type: Type, offset: number];

class EntryWriter {
  end = 0;

  constructor(
    private readonly symbols: TypeSink,
    private readonly out: DataWriter,
  ) {}

  open(entry: DwarfEntry, name?: string): this {
    this.byte(dwarfCode(entry));
    if (name !== undefined) this.end = this.out.bytes(this.end, `${utf8(name)}\0`);
    return this;
  }

  byte(value: number): this {
    this.end = this.out.bytes(this.end, String.fromCharCode(value));
    return this;
  }

  number(value: number): this {
    this.end = this.out.integer(this.end, 8, value);
    return this;
  }

  address(symbol: string, size: 4 | 8): this {
    this.end = this.out.address(this.end, symbol, 0, size);
    return this;
  }

  type(type: Type): this {
    return this.address(dwarfType(this.symbols, type), 4);
  }

  struct(name: string, size: number, members: readonly Member[]): this {
    this.open("struct", name).number(size);
    for (const [member, type, offset] of members) this.open("member", member).type(type).number(offset);
    return this.byte(0);
  }
}

const define = (symbols: TypeSink, name: string, write: (entry: EntryWriter) => EntryWriter): string =>
  symbols.constant(dwarfPrefix + shorten(name), 1, (out) => write(new EntryWriter(symbols, out)).end);

export const dwarfType = (symbols: TypeSink, type: Type): string =>
  define(symbols, linkName(type), (entry) => writeType(entry, type));

export function dwarfGlobal(symbols: TypeSink, name: string, type: Type, storage: string): string {
  return define(symbols, `var ${name}`, (entry) =>
    entry.open("global", name).type(type).byte(9).byte(dwarfOperations.address).address(storage, 8),
  );
}

function encodingOf(type: BasicType): number {
  if (type.basic === BasicKind.Bool) return dwarfEncodings.boolean;
  if (isFloat(type)) return dwarfEncodings.float;
  if (isComplex(type)) return dwarfEncodings.complex;
  return isSigned(type) ? dwarfEncodings.signed : dwarfEncodings.unsigned;
}

/** The members of the struct that shows a value, if one does. No program has a name in brackets. */
function membersOf(type: UnderlyingType): Member[] | null {
  const words = (...members: (readonly [string, Type])[]) =>
    members.map(([name, of], index): Member => [name, of, 8 * index]);
  switch (type.kind) {
    case "basic":
      return type.basic === BasicKind.String ? words(["str", pointerTo(byteType)], ["len", intType]) : null;
    case "slice":
      return words(["array", pointerTo(type.elem)], ["len", intType], ["cap", intType]);
    case "interface":
      return words([type.methods.length === 0 ? "[type]" : "[itab]", rawPointerType], ["data", rawPointerType]);
    case "func":
      return words(["[funcval]", pointerTo(rawPointerType)]);
    case "map":
      // Only the type of the second member matters.
      return [
        ["[map]", rawPointerType, 0],
        ["[group]", pointerTo(mapStorage(type).group), 0],
      ];
    case "struct": {
      const offsets = fieldOffsets(type);
      return type.fields.map(({ name, type }, index) => [name, type, offsets[index]]);
    }
    default:
      return null;
  }
}

function writeType(entry: EntryWriter, named: Type): EntryWriter {
  const [name, type, { size }] = [displayName(named), under(named) as UnderlyingType, shapeOf(named)];
  const members = membersOf(type);
  // gdb knows a string by the name of its struct.
  if (named.kind === "named" && (members === null || type.kind === "basic"))
    return entry.open("alias", name).type(type);
  if (members !== null) return entry.struct(name, size, members);
  if (type.kind === "pointer") return entry.open("pointer", name).type(type.elem);
  if (type.kind === "array")
    return entry.open("array", name).type(type.elem).open("length").number(type.length).byte(0);
  if (type.kind !== "basic" || type.basic === BasicKind.UnsafePointer) return entry.open("rawPointer", name);
  return entry.open("basic", name).byte(encodingOf(type)).number(size);
}

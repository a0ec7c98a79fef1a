// Writes an entry of section .debug_info as a shared symbol, so a program has it once, and only if something mentions it.

import { type DwarfEntry, dwarfCode, dwarfPrefix } from "../../abi/dwarf.ts";
import type { DataWriter } from "./data-writer.ts";
import { shorten, type TypeSink } from "./descriptors.ts";
import { utf8 } from "./names.ts";

/** `type` is the symbol of an entry. */
export type Member = readonly [name: string, type: string, offset: number];

export class EntryWriter {
  end = 0;

  constructor(private readonly out: DataWriter) {}

  open(entry: DwarfEntry, name?: string): this {
    this.byte(dwarfCode(entry));
    if (name !== undefined) this.end = this.out.bytes(this.end, `${utf8(name)}\0`);
    return this;
  }

  byte(value: number): this {
    this.end = this.out.bytes(this.end, String.fromCharCode(value));
    return this;
  }

  number(value: number, size: 4 | 8 = 8): this {
    this.end = this.out.integer(this.end, size, value);
    return this;
  }

  address(symbol: string, addend = 0): this {
    this.end = this.out.address(this.end, symbol, addend);
    return this;
  }

  refer(entry: string): this {
    this.end = this.out.address(this.end, entry, 0, 4);
    return this;
  }

  members(members: readonly Member[]): this {
    for (const [name, type, offset] of members) this.open("member", name).refer(type).number(offset);
    return this.byte(0);
  }
}

export const defineEntry = (symbols: TypeSink, key: string, write: (entry: EntryWriter) => EntryWriter): string =>
  symbols.constant(dwarfPrefix + shorten(key), 1, (out) => write(new EntryWriter(out)).end);

/** A struct that no program declares, with only the members that a debugger reads. */
export const viewOf = (
  symbols: TypeSink,
  name: string,
  size: number,
  members: () => readonly Member[],
  key = name,
): string => defineEntry(symbols, `view ${key}`, (entry) => entry.open("struct", name).number(size).members(members()));

export const pointerToEntry = (symbols: TypeSink, target: string): string =>
  defineEntry(symbols, `to ${target}`, (entry) => entry.open("pointer", "").refer(target));

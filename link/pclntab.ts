// Translates a linked program's own tables of functions into section .gopclntab, which Go's tools, scanners and profilers
// read. The program itself never does. docs/runtime-interface.md has our format, and package debug/gosym reads theirs.

import { inlineTrees, runtimeConstants, runtimeStructs } from "../abi/runtime.ts";
import type { ElfFile } from "./elf.ts";

const { functionRecord, rowGroup, scope: inScope } = runtimeStructs;
const { scopeIsWrapper, scopeDistanceUnit, scopeLineUnit } = runtimeConstants;
const magic = 0xfffffff1;
const headerSize = 72;
const unknownArguments = 0x80000000;
const wrapperKind = 23;
const absent = 0xffffffff;

class Bytes {
  private buffer = Buffer.allocUnsafe(1 << 16);
  length = 0;

  /** Makes room for so many more. The other methods rely on that. */
  reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    this.buffer = Buffer.concat([this.buffer], 2 * (this.length + count));
  }

  varint(value: number): void {
    let rest = value;
    for (; rest >= 128; rest >>>= 7) this.buffer[this.length++] = (rest & 127) | 128;
    this.buffer[this.length++] = rest;
  }

  word(value: number): void {
    this.length = this.buffer.writeUInt32LE(value, this.length);
  }

  /** It has one character for each byte. Gives its offset. */
  text(value: string): number {
    const start = this.length;
    this.reserve(value.length + 1);
    this.length += this.buffer.write(`${value}\0`, start, "latin1");
    return start;
  }

  /** With one character for each byte. */
  since(start: number): string {
    return this.buffer.toString("latin1", start, this.length);
  }

  get all(): Buffer {
    return this.buffer.subarray(0, this.length);
  }
}

/** A function's rows. The last offset is that of its end. */
interface Rows {
  readonly offsets: number[];
  readonly lines: number[];
  readonly scopes: number[];
}

class Translator {
  private readonly file: Buffer;
  private readonly names = new Bytes();
  private readonly fileNames = new Bytes();
  private readonly fileOffsets = new Bytes();
  private readonly values = new Bytes();
  private readonly index = new Bytes();
  private readonly records = new Bytes();
  /** By the addresses of our strings, and the last by its text. */
  private readonly nameNumbers = new Map<number, number>();
  private readonly fileNumbers = new Map<number, number>();
  private readonly offsetsOfNames = new Map<string, number>();
  private readonly offsetsOfValues = new Map<string, number>();
  private treesEnd = 0;
  private cursor = 0;

  constructor(
    private readonly elf: ElfFile,
    private readonly quantum: number,
    private readonly isRelocatable: boolean,
    private readonly trees: Buffer,
  ) {
    this.file = elf.bytes;
    // An offset of 0 stands for no table.
    this.values.varint(0);
    this.intern("");
  }

  private intern(name: string): number {
    const offset = this.offsetsOfNames.get(name) ?? this.names.text(name);
    this.offsetsOfNames.set(name, offset);
    return offset;
  }

  translate(table: number, count: number, textStart: number): Buffer {
    const indexSize = 8 * count + 8;
    this.index.reserve(indexSize);
    let end = textStart;
    for (let record = table; record < table + count * functionRecord.end; record += functionRecord.end) {
      const entry = this.addressAt(record + functionRecord.entry);
      end = this.addressAt(record + functionRecord.limit);
      this.index.word(entry - textStart);
      this.index.word(indexSize + this.records.length);
      this.addFunction(record, entry, end, textStart);
    }
    this.index.word(end - textStart);
    this.index.word(0);
    const header = Buffer.alloc(headerSize);
    header.writeUInt32LE(magic);
    header.set([this.quantum, 8], 6);
    const parts = [this.names, this.fileOffsets, this.fileNames, this.values, this.index].map(({ all }) =>
      Buffer.concat([all], (all.length + 7) & ~7),
    );
    const starts = parts.map((_, at) => parts.slice(0, at).reduce((sum, { length }) => sum + length, headerSize));
    for (const [at, value] of [count, this.fileNumbers.size, textStart, ...starts].entries())
      header.writeBigUInt64LE(BigInt(value), 8 + 8 * at);
    return Buffer.concat([header, ...parts, this.records.all]);
  }

  /** Of the table at `address`, which lies at `offset` in the file. */
  private addressAt(address: number, offset = this.elf.offsetOf(address)): number {
    const word = this.file.readInt32LE(offset);
    return this.isRelocatable && word !== 0 ? address + word : word;
  }

  private textAt(address: number): string {
    const offset = this.elf.offsetOf(address);
    return this.file.toString("latin1", offset, this.file.indexOf(0, offset));
  }

  private nameOf(address: number): number {
    let number = this.nameNumbers.get(address);
    if (number === undefined) {
      number = this.intern(this.textAt(address).replace(/\[.*\]/s, "[...]"));
      this.nameNumbers.set(address, number);
    }
    return number;
  }

  private fileOf(address: number): number {
    let number = this.fileNumbers.get(address);
    if (number === undefined) {
      number = this.fileNumbers.size;
      this.fileNumbers.set(address, number);
      this.fileOffsets.reserve(4);
      this.fileOffsets.word(this.fileNames.text(this.textAt(address)));
    }
    return number;
  }

  private number(): number {
    let value = 0;
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = this.file[this.cursor++];
      value |= (byte & 127) << shift;
    }
    return value;
  }

  private rowsOf(
    groups: number,
    offset: number,
    groupCount: number,
    entry: number,
    end: number,
    firstLine: number,
  ): Rows {
    const rows: Rows = { offsets: [0], lines: [firstLine], scopes: [0] };
    // The groups follow their index, in order.
    this.cursor = offset + groupCount * rowGroup.end;
    for (let group = 0; group <= groupCount; group++) {
      const place = (group - 1) * rowGroup.end;
      let at = group === 0 ? 0 : this.addressAt(groups + place, offset + place) - entry;
      let [line, scope] = [firstLine, 0];
      for (let count = this.number(); count > 0; count--) {
        at += this.number();
        const step = this.number();
        line += (step >>> 2) ^ -((step >> 1) & 1);
        if (step & 1) scope = this.number();
        rows.offsets.push(at);
        rows.lines.push(line);
        rows.scopes.push(scope);
      }
    }
    rows.offsets.push(end - entry);
    return rows;
  }

  /** Writes a value for each row, which is `through[keys[row]]` if `through` is given. Gives the table's offset. */
  private addValues(offsets: readonly number[], keys: readonly number[], through: readonly number[] | null): number {
    const { values } = this;
    const start = values.length;
    values.reserve(10 * offsets.length + 1);
    let [written, current, from] = [-1, -1, 0];
    for (let row = 0; row <= keys.length; row++) {
      const isEnd = row === keys.length;
      if (!isEnd && offsets[row] === offsets[row + 1]) continue;
      const value = isEnd ? -2 : through === null ? keys[row] : through[keys[row]];
      if (value === current) continue;
      if (offsets[row] > from) {
        values.varint(((current - written) << 1) ^ ((current - written) >> 31));
        values.varint((offsets[row] - from) / this.quantum);
        written = current;
      }
      [current, from] = [value, offsets[row]];
    }
    values.varint(0);
    const text = values.since(start);
    const same = this.offsetsOfValues.get(text);
    if (same === undefined) this.offsetsOfValues.set(text, start);
    else values.length = start;
    return same ?? start;
  }

  private addFunction(record: number, entry: number, end: number, textStart: number): void {
    const { file, records, trees } = this;
    const own = this.elf.offsetOf(record);
    const first = this.addressAt(record + functionRecord.scopeAddress, own + functionRecord.scopeAddress);
    const groups = this.addressAt(record + functionRecord.groupAddress, own + functionRecord.groupAddress);
    const shift = this.elf.offsetOf(first) - first;
    const firstLine = file.readInt32LE(own + functionRecord.line);
    const rows = this.rowsOf(
      groups,
      groups + shift,
      file.readInt32LE(own + functionRecord.groupCount),
      entry,
      end,
      firstLine,
    );
    const field = (scope: number, offset: number) => this.addressAt(scope + offset, scope + offset + shift);
    const [files, calls]: number[][] = [[], []];
    const tree = this.treesEnd;
    for (let scope = first; scope < groups; scope += inScope.end) {
      files.push(this.fileOf(field(scope, inScope.file)));
      const [flags, call] = [inScope.flags, inScope.call].map((offset) => file.readUInt32LE(scope + shift + offset));
      const distance = Math.floor((flags % scopeLineUnit) / scopeDistanceUnit) * scopeLineUnit + (call % scopeLineUnit);
      calls.push(distance === 0 ? -1 : (this.treesEnd - tree) / inlineTrees.entrySize);
      if (distance === 0) continue;
      trees[this.treesEnd] = flags & scopeIsWrapper ? wrapperKind : 0;
      trees.writeInt32LE(this.nameOf(field(scope, inScope.name)), this.treesEnd + 4);
      const site = this.offsetOfLine(rows, (scope - first) / inScope.end - distance, Math.floor(call / scopeLineUnit));
      trees.writeInt32LE(site, this.treesEnd + 8);
      trees.writeInt32LE(Math.floor(flags / scopeLineUnit), this.treesEnd + 12);
      this.treesEnd += inlineTrees.entrySize;
    }
    const hasTree = this.treesEnd > tree;
    const isWrapper = (file[first + shift + inScope.flags] & scopeIsWrapper) !== 0;
    const fileTable = this.addValues(rows.offsets, rows.scopes, files);
    const lineTable = this.addValues(rows.offsets, rows.lines, null);
    const words = [
      entry - textStart,
      this.nameOf(field(first, inScope.name)),
      unknownArguments,
      0,
      0,
      fileTable,
      lineTable,
    ];
    // The table of inlined calls is the third of those by address, and their tree is the fourth of the function's data.
    words.push(hasTree ? 3 : 0, 0, firstLine, (isWrapper ? wrapperKind : 0) + (hasTree ? 4 << 24 : 0));
    if (hasTree) words.push(0, 0, this.addValues(rows.offsets, rows.scopes, calls), absent, absent, absent, tree);
    records.reserve(4 * words.length);
    for (const word of words) records.word(word);
  }

  /** A call is known by an instruction on its line. Where none is left, a row is added beyond the function's end. */
  private offsetOfLine({ offsets, lines, scopes }: Rows, scope: number, line: number): number {
    for (let row = scopes.indexOf(scope); row >= 0; row = scopes.indexOf(scope, row + 1))
      if (lines[row] === line && offsets[row] < offsets[row + 1]) return offsets[row];
    lines.push(line);
    scopes.push(scope);
    return offsets[offsets.push(offsets[offsets.length - 1] + this.quantum) - 2];
  }
}

/** `quantum` is the size of the smallest instruction. It also fills in the room that was left for the trees. */
export function addPclntab(elf: ElfFile, quantum: number, isRelocatable: boolean): void {
  const [text, table, trees] = [".text", "fv_funcs", inlineTrees.section].map((name) => elf.section(name));
  if (text === undefined || table === undefined) throw new Error("the program has no table of functions");
  const translator = new Translator(elf, quantum, isRelocatable, trees?.bytes ?? Buffer.alloc(0));
  elf.tidySymbols(inlineTrees.symbol, trees);
  elf.addSection(
    ".gopclntab",
    translator.translate(table.address, table.bytes.length / functionRecord.end, text.address),
  );
}

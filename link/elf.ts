// Reads and amends a little-endian ELF64 file.

const symbolTableSection = 2;
const noBitsSection = 8;
const isLoaded = 2;
const sectionHeaderSize = 64;
const symbolSize = 24;
const localBinding = 0;
const undefinedSection = 0;
const [objectType, functionType] = [1, 2];
const [headersOffset, sectionCountOffset, namesIndexOffset] = [0x28, 0x3c, 0x3e];

/** Constants, descriptors and their parts, with one character for each byte. */
const madeUpName = /^(go:|type:|dwarf:)|\.\.static\d+$|\xc2\xb7f$/;

export interface Section {
  /** Its part of the table of sections. */
  readonly header: Buffer;
  readonly type: number;
  readonly isLoaded: boolean;
  readonly address: number;
  readonly offset: number;
  readonly link: number;
  /** Those of a section that is not loaded may be replaced. */
  bytes: Buffer;
}

const u64 = (bytes: Buffer, at: number): number => bytes.readUInt32LE(at) + 2 ** 32 * bytes.readUInt32LE(at + 4);
const textAt = (bytes: Buffer, at: number, encoding: BufferEncoding): string =>
  bytes.toString(encoding, at, bytes.indexOf(0, at));

export class ElfFile {
  readonly sections: Section[];
  private readonly names: Section;

  /** It changes the bytes that it is given. */
  constructor(readonly bytes: Buffer) {
    this.sections = Array.from({ length: bytes.readUInt16LE(sectionCountOffset) }, (_, index): Section => {
      const header = bytes
        .subarray(u64(bytes, headersOffset) + index * sectionHeaderSize)
        .subarray(0, sectionHeaderSize);
      const [type, offset] = [header.readUInt32LE(4), u64(header, 24)];
      return {
        header,
        type,
        isLoaded: (header[8] & isLoaded) !== 0,
        address: u64(header, 16),
        offset,
        link: header.readUInt32LE(40),
        bytes: bytes.subarray(offset, offset + (type === noBitsSection ? 0 : u64(header, 32))),
      };
    });
    this.names = this.sections[bytes.readUInt16LE(namesIndexOffset)];
  }

  section(name: string): Section | undefined {
    return this.sections.find(({ header }) => textAt(this.names.bytes, header.readUInt32LE(0), "latin1") === name);
  }

  /** Where in the file the byte at that address is. */
  offsetOf(address: number): number {
    for (const { isLoaded, address: start, offset, bytes } of this.sections)
      if (isLoaded && address >= start && address < start + bytes.length) return offset + address - start;
    throw new Error(`no section has the address ${address}`);
  }

  /** Calls `visit` with each symbol's record. */
  eachSymbol(encoding: BufferEncoding, visit: (record: Buffer, name: string) => void): void {
    for (const { bytes, link } of this.sections.filter(({ type }) => type === symbolTableSection)) {
      for (let at = symbolSize; at < bytes.length; at += symbolSize)
        visit(bytes.subarray(at, at + symbolSize), textAt(this.sections[link].bytes, bytes.readUInt32LE(at), encoding));
    }
  }

  /** One that is not loaded. */
  addSection(name: string, bytes: Buffer): void {
    const header = Buffer.alloc(sectionHeaderSize);
    header.writeUInt32LE(this.names.bytes.length, 0);
    header.writeUInt32LE(1, 4);
    header.writeUInt32LE(8, 48);
    this.names.bytes = Buffer.concat([this.names.bytes, Buffer.from(`${name}\0`)]);
    this.sections.push({ header, type: 1, isLoaded: false, address: 0, offset: Infinity, link: 0, bytes });
  }

  /** Removes the names of the data that the compiler made up, for which no linker has a flag, and names a section's start. */
  tidySymbols(name: string, named: Section | undefined): void {
    const table = this.sections.find(({ type }) => type === symbolTableSection);
    if (table === undefined) return;
    // Relocations that a flag has kept would number the symbols.
    const mayDrop = !this.sections.some(({ link }) => this.sections[link] === table);
    const records = Buffer.alloc(table.bytes.length + symbolSize);
    let [end, locals, names] = [symbolSize, 1, "\0"];
    const keep = (record: Buffer, text: string): void => {
      if (record[4] >> 4 === localBinding) locals++;
      records.set(record, end);
      records.writeUInt32LE(text === "" ? 0 : names.length, end);
      names += `${text}\0`;
      end += symbolSize;
    };
    this.eachSymbol("latin1", (record, text) => {
      if (!mayDrop || (record[4] & 15) !== objectType || !madeUpName.test(text)) keep(record, text);
    });
    if (named !== undefined) {
      const record = Buffer.alloc(symbolSize);
      record[4] = (1 << 4) | objectType;
      record.writeUInt16LE(this.sections.indexOf(named), 6);
      record.writeBigUInt64LE(BigInt(named.address), 8);
      record.writeBigUInt64LE(BigInt(named.bytes.length), 16);
      keep(record, name);
    }
    table.header.writeUInt32LE(locals, 44);
    table.bytes = records.subarray(0, end);
    this.sections[table.link].bytes = Buffer.from(names, "latin1");
  }

  /** What is loaded stays where it is, and the rest follows it. */
  write(): Buffer {
    const loaded = this.sections.filter((section) => section.isLoaded && section.type !== noBitsSection);
    let end = Math.max(...loaded.map(({ offset, bytes }) => offset + bytes.length));
    const parts = [this.bytes.subarray(0, end)];
    const append = (bytes: Buffer, align: number): bigint => {
      const padding = Buffer.alloc((align - (end % align)) % align);
      parts.push(padding, bytes);
      end += padding.length + bytes.length;
      return BigInt(end - bytes.length);
    };
    for (const { header, bytes } of this.sections.slice(1).filter((each) => !each.isLoaded)) {
      header.writeBigUInt64LE(append(bytes, u64(header, 48) || 1), 24);
      header.writeBigUInt64LE(BigInt(bytes.length), 32);
    }
    this.bytes.writeBigUInt64LE(append(Buffer.concat(this.sections.map(({ header }) => header)), 8), headersOffset);
    this.bytes.writeUInt16LE(this.sections.length, sectionCountOffset);
    return Buffer.concat(parts);
  }
}

/** What an object defines, and what it leaves to others. */
export function readSymbols(object: Buffer): { defined: string[]; wanted: string[] } {
  const [defined, wanted]: string[][] = [[], []];
  new ElfFile(object).eachSymbol("utf8", (record, name) => {
    if (record[4] >> 4 !== localBinding) (record.readUInt16LE(6) === undefinedSection ? wanted : defined).push(name);
  });
  return { defined, wanted };
}

/** The names of an executable's functions, by address. */
export function readFunctionNames(file: Buffer): Map<number, string> {
  const names = new Map<number, string>();
  new ElfFile(file).eachSymbol("utf8", (record, name) => {
    if ((record[4] & 15) === functionType) names.set(u64(record, 8), name);
  });
  return names;
}

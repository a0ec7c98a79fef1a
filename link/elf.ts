// The symbol table of a little-endian ELF64 file: what C and assembly define and use, and what a program leaves out.

const symbolTableSection = 2;
const noBitsSection = 8;
const sectionHeaderSize = 64;
const symbolSize = 24;
const localBinding = 0;
const undefinedSection = 0;

const objectType = 1;
const functionType = 2;
const headersOffset = 0x28;

/** Constants, descriptors and their parts, with one character for each byte. */
const madeUpName = /^(go:|type:|dwarf:)|\.\.static\d+$|\xc2\xb7f$/;

function readSections(view: DataView) {
  const u64 = (at: number) => Number(view.getBigUint64(at, true));
  return Array.from({ length: view.getUint16(0x3c, true) }, (_, index) => {
    const header = u64(headersOffset) + index * sectionHeaderSize;
    const [type, link] = [view.getUint32(header + 4, true), view.getUint32(header + 40, true)];
    return { header, type, link, offset: u64(header + 24), size: u64(header + 32), align: u64(header + 48) || 1 };
  });
}

export function readSymbols(object: Uint8Array): { defined: string[]; wanted: string[] } {
  const view = new DataView(object.buffer, object.byteOffset, object.byteLength);
  const sections = readSections(view);
  const decoder = new TextDecoder();
  const [defined, wanted]: string[][] = [[], []];
  for (const table of sections) {
    if (table.type !== symbolTableSection) continue;
    const strings = sections[table.link].offset;
    for (let at = table.offset; at < table.offset + table.size; at += symbolSize) {
      if (view.getUint8(at + 4) >> 4 === localBinding) continue;
      const names = view.getUint16(at + 6, true) === undefinedSection ? wanted : defined;
      const start = strings + view.getUint32(at, true);
      names.push(decoder.decode(object.subarray(start, object.indexOf(0, start))));
    }
  }
  return { defined, wanted };
}

/**
 * Removes the names of the data that the compiler made up from a linked file, and spoils the given copy. No linker
 * has a flag for that. Nothing after the symbol table is loaded, so it can all move down.
 */
export function dropMadeUpNames(file: Buffer): Buffer {
  const view = new DataView(file.buffer, file.byteOffset, file.byteLength);
  const sections = readSections(view);
  const table = sections.find(({ type }) => type === symbolTableSection);
  // Relocations that a flag has kept would number the symbols.
  if (table === undefined || sections.some(({ link }) => sections[link] === table)) return file;
  const strings = sections[table.link];
  const old = file.toString("latin1", strings.offset, strings.offset + strings.size);
  let [names, end, locals] = ["\0", table.offset + symbolSize, 1];
  for (let at = end; at < table.offset + table.size; at += symbolSize) {
    const start = view.getUint32(at, true);
    const name = old.slice(start, old.indexOf("\0", start));
    if ((file[at + 4] & 15) === objectType && madeUpName.test(name)) continue;
    if (file[at + 4] >> 4 === localBinding) locals++;
    file.copyWithin(end, at, at + symbolSize);
    view.setUint32(end, names.length, true);
    names += `${name}\0`;
    end += symbolSize;
  }
  view.setUint32(table.header + 44, locals, true);
  view.setBigUint64(table.header + 32, BigInt(end - table.offset), true);

  const parts = [file.subarray(0, end)];
  const append = (bytes: Buffer, align: number): bigint => {
    const padding = Buffer.alloc((align - (end % align)) % align);
    parts.push(padding, bytes);
    end += padding.length + bytes.length;
    return BigInt(end - bytes.length);
  };
  for (const { header, type, offset, size, align } of sections) {
    if (header !== strings.header && (offset <= table.offset || type === noBitsSection)) continue;
    const bytes = header === strings.header ? Buffer.from(names, "latin1") : file.subarray(offset, offset + size);
    view.setBigUint64(header + 24, append(bytes, align), true);
    view.setBigUint64(header + 32, BigInt(bytes.length), true);
  }
  const headers = file.subarray(sections[0].header, sections[0].header + sections.length * sectionHeaderSize);
  view.setBigUint64(headersOffset, append(headers, 8), true);
  return Buffer.concat(parts);
}

/** The names of an executable's functions, by address. */
export function readFunctionNames(file: Buffer): Map<number, string> {
  const view = new DataView(file.buffer, file.byteOffset, file.byteLength);
  const sections = readSections(view);
  const names = new Map<number, string>();
  for (const table of sections.filter(({ type }) => type === symbolTableSection)) {
    for (let at = table.offset; at < table.offset + table.size; at += symbolSize) {
      if ((file[at + 4] & 15) !== functionType) continue;
      const start = sections[table.link].offset + view.getUint32(at, true);
      names.set(Number(view.getBigUint64(at + 8, true)), file.toString("utf8", start, file.indexOf(0, start)));
    }
  }
  return names;
}

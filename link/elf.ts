// Reads the symbol table of a little-endian ELF64 object, to learn what C and assembly define, and what they use.

const symbolTableSection = 2;
const sectionHeaderSize = 64;
const symbolSize = 24;
const localBinding = 0;
const undefinedSection = 0;

export function readSymbols(object: Uint8Array): { defined: string[]; wanted: string[] } {
  const view = new DataView(object.buffer, object.byteOffset, object.byteLength);
  const u64 = (at: number) => Number(view.getBigUint64(at, true));
  const section = (index: number) => {
    const at = u64(0x28) + index * sectionHeaderSize;
    const [type, link] = [view.getUint32(at + 4, true), view.getUint32(at + 40, true)];
    return { type, link, offset: u64(at + 24), size: u64(at + 32) };
  };

  const decoder = new TextDecoder();
  const [defined, wanted]: string[][] = [[], []];
  const sectionCount = view.getUint16(0x3c, true);
  for (let index = 0; index < sectionCount; index++) {
    const table = section(index);
    if (table.type !== symbolTableSection) continue;
    const strings = section(table.link).offset;
    for (let at = table.offset; at < table.offset + table.size; at += symbolSize) {
      if (view.getUint8(at + 4) >> 4 === localBinding) continue;
      const names = view.getUint16(at + 6, true) === undefinedSection ? wanted : defined;
      const start = strings + view.getUint32(at, true);
      names.push(decoder.decode(object.subarray(start, object.indexOf(0, start))));
    }
  }
  return { defined, wanted };
}

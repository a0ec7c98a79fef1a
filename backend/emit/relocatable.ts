// How data holds addresses. Where it may be loaded at any address, the loader mends 8-byte ones, if it may write them.
// No relocation gives a 4-byte distance from the start of the image, so such a word is assembled as a distance from
// itself, and is listed in section fv_offsets for the runtime to mend. docs/runtime-interface.md has the format.

const wordsInRun = 32;

/** The section for constants whose narrowest address has so many bytes, or which have none. */
export function constantSection(addressSize: 4 | 8 | null, isRelocatable: boolean): string {
  if (!isRelocatable || addressSize === null) return "\t.section .rodata\n";
  return addressSize === 4 ? "\t.data\n" : '\t.section .data.rel.ro,"aw"\n';
}

/** One of the runtime's own tables, which hold addresses. */
export const tableSection = (name: string, isRelocatable: boolean): string =>
  `\t.section ${name},"${isRelocatable ? "aw" : "a"}"\n`;

/** An operand of `.long`. */
export const shortAddress = (target: string, isRelocatable: boolean): string =>
  isRelocatable ? `${target}-.` : target;

/** Lists the short addresses that lie at these ascending offsets from a label. */
export function listShortAddresses(label: string, offsets: readonly number[]): string {
  const runs: { readonly start: number; mask: number }[] = [];
  for (const offset of offsets) {
    const word = (offset - (runs.at(-1)?.start ?? Number.NaN)) / 4;
    if (Number.isInteger(word) && word < wordsInRun) runs[runs.length - 1].mask |= 1 << word;
    else runs.push({ start: offset, mask: 1 });
  }
  const records = runs.map(({ start, mask }) => `\t.long ${label}+${start}-.,${mask}\n`);
  return runs.length === 0 ? "" : `\t.section fv_offsets,"a"\n\t.balign 4\n${records.join("")}`;
}

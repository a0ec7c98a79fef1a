// Prints a data symbol as assembly, which is the same for both targets.

import { dwarfPrefix } from "../../abi/dwarf.ts";
import { edgeRecords } from "../../abi/runtime.ts";
import { type DataSymbol, type Datum, endOf } from "../../middle/metadata/data.ts";
import { constantSection, listShortAddresses, shortAddress, tableSection } from "./relocatable.ts";
import { asmBytes, asmSymbol, asmText, withOffset } from "./spelling.ts";

export interface DataContext {
  readonly isRelocatable: boolean;
  isLinked(symbol: string): boolean;
  /** Of the embedded file with this digest. */
  pathOf(digest: string): string;
}

const zeroSection = "\t.bss\n";

function sectionOf({ name, readOnly, contents }: DataSymbol, addressSize: 4 | 8 | null, context: DataContext): string {
  if (name.startsWith(dwarfPrefix)) return '\t.section .debug_info,"",%progbits\n';
  if (name.startsWith(edgeRecords.prefix)) return `\t.section ${edgeRecords.section},"aw",%progbits\n`;
  if (readOnly) return constantSection(addressSize, context.isRelocatable);
  return contents.every((datum) => datum.kind === "bytes" && !/[^\0]/.test(datum.bytes)) ? zeroSection : "\t.data\n";
}

/** Null for a short entry of a method table whose method is not linked. */
function targetOf(datum: Extract<Datum, { symbol: string }>, context: DataContext): string | null {
  if (datum.kind === "address") return withOffset(asmSymbol(datum.symbol), datum.addend);
  if (context.isLinked(datum.symbol)) return asmSymbol(datum.symbol);
  return datum.size === 4 ? null : "runtime.unreachableMethod";
}

export function printData(symbol: DataSymbol, context: DataContext): string {
  const { isRelocatable } = context;
  const name = asmSymbol(symbol.name);
  // Debug data is never loaded.
  const isMended = isRelocatable && !symbol.name.startsWith(dwarfPrefix);
  const shortOffsets: number[] = [];
  let addressSize: 4 | 8 | null = null;
  let [body, end] = ["", 0];
  for (const datum of symbol.contents) {
    if (datum.offset > end) body += `\t.zero ${datum.offset - end}\n`;
    end = endOf(datum);
    if (datum.kind === "bytes") body += `\t.ascii ${asmBytes(datum.bytes)}\n`;
    else if (datum.kind === "file") body += `\t.incbin ${asmText(context.pathOf(datum.digest))},0,${datum.length}\n`;
    else {
      const target = targetOf(datum, context);
      if (datum.size === 8) body += `\t.quad ${target}\n`;
      else body += `\t.long ${target === null ? -1 : shortAddress(target, isMended)}\n`;
      if (target !== null && addressSize !== 4) addressSize = datum.size;
      if (target !== null && datum.size === 4 && isMended) shortOffsets.push(datum.offset);
    }
  }
  const section = sectionOf(symbol, addressSize, context);
  if (section === zeroSection) [body, end] = ["", 0];
  return (
    (symbol.roots === null
      ? ""
      : `${tableSection("fv_roots", isRelocatable)}\t.balign 8\n\t.quad ${name},${asmSymbol(symbol.roots)}\n`) +
    `${section}\t.globl ${name}\n${isRelocatable ? `\t.hidden ${name}\n` : ""}` +
    `\t.type ${name},%object\n\t.size ${name},${symbol.size}\n${symbol.align > 1 ? `\t.balign ${symbol.align}\n` : ""}` +
    `${name}:\n${body}${symbol.size > end ? `\t.zero ${symbol.size - end}\n` : ""}${listShortAddresses(name, shortOffsets)}`
  );
}

// Prints a data symbol as assembly, which is the same for both targets.

import { dwarfPrefix } from "../../abi/dwarf.ts";
import { edgeRecords } from "../../abi/runtime.ts";
import { type DataSymbol, type Datum, endOf } from "../../middle/metadata/data.ts";
import { asmBytes, asmSymbol, asmText, withOffset } from "./spelling.ts";

function sectionOf(symbol: DataSymbol): string {
  if (symbol.name.startsWith(dwarfPrefix)) return '.section .debug_info,"",%progbits';
  if (symbol.name.startsWith(edgeRecords.prefix)) return `.section ${edgeRecords.section},"aw",%progbits`;
  if (symbol.readOnly) return ".section .rodata";
  return symbol.contents.every((datum) => datum.kind === "bytes" && !/[^\0]/.test(datum.bytes)) ? ".bss" : ".data";
}

export interface DataContext {
  isLinked(symbol: string): boolean;
  /** Of the embedded file with this digest. */
  pathOf(digest: string): string;
}

function printDatum(datum: Datum, context: DataContext): string {
  if (datum.kind === "bytes") return `.ascii ${asmBytes(datum.bytes)}`;
  if (datum.kind === "file") return `.incbin ${asmText(context.pathOf(datum.digest))},0,${datum.length}`;
  const directive = datum.size === 4 ? ".long" : ".quad";
  if (datum.kind === "address") return `${directive} ${withOffset(asmSymbol(datum.symbol), datum.addend)}`;
  if (context.isLinked(datum.symbol)) return `${directive} ${asmSymbol(datum.symbol)}`;
  return datum.size === 4 ? ".long -1" : ".quad runtime.unreachableMethod";
}

export function printData(symbol: DataSymbol, context: DataContext): string {
  const name = asmSymbol(symbol.name);
  const section = sectionOf(symbol);
  let text =
    symbol.roots === null ? "" : `\t.section fv_roots,"a"\n\t.balign 8\n\t.quad ${name},${asmSymbol(symbol.roots)}\n`;
  text += `\t${section}\n\t.globl ${name}\n\t.type ${name},%object\n\t.size ${name},${symbol.size}\n`;
  if (symbol.align > 1) text += `\t.balign ${symbol.align}\n`;
  text += `${name}:\n`;
  let end = 0;
  if (section !== ".bss") {
    for (const datum of symbol.contents) {
      if (datum.offset > end) text += `\t.zero ${datum.offset - end}\n`;
      text += `\t${printDatum(datum, context)}\n`;
      end = endOf(datum);
    }
  }
  return symbol.size > end ? `${text}\t.zero ${symbol.size - end}\n` : text;
}

// Prints a data symbol as assembly, which is the same for both targets.

import type { DataSymbol, Datum } from "../../middle/metadata/data.ts";
import { asmBytes, asmSymbol, withOffset } from "./spelling.ts";

function sectionOf(symbol: DataSymbol): string {
  if (symbol.readOnly) return ".section .rodata";
  return symbol.contents.every((datum) => datum.kind === "bytes" && !/[^\0]/.test(datum.bytes)) ? ".bss" : ".data";
}

function printDatum(datum: Datum, isLinked: (symbol: string) => boolean): string {
  if (datum.kind === "bytes") return `.ascii ${asmBytes(datum.bytes)}`;
  const directive = datum.size === 4 ? ".long" : ".quad";
  if (datum.kind === "address") return `${directive} ${withOffset(asmSymbol(datum.symbol), datum.addend)}`;
  if (isLinked(datum.symbol)) return `${directive} ${asmSymbol(datum.symbol)}`;
  return datum.size === 4 ? ".long -1" : ".quad runtime.unreachableMethod";
}

export function printData(symbol: DataSymbol, isLinked: (symbol: string) => boolean): string {
  const name = asmSymbol(symbol.name);
  const section = sectionOf(symbol);
  let text = `\t${section}\n\t.globl ${name}\n\t.type ${name},%object\n\t.size ${name},${symbol.size}\n`;
  if (symbol.align > 1) text += `\t.balign ${symbol.align}\n`;
  text += `${name}:\n`;
  let end = 0;
  for (const datum of section === ".bss" ? [] : symbol.contents) {
    if (datum.offset > end) text += `\t.zero ${datum.offset - end}\n`;
    text += `\t${printDatum(datum, isLinked)}\n`;
    end = datum.offset + (datum.kind === "bytes" ? datum.bytes.length : datum.size);
  }
  return symbol.size > end ? `${text}\t.zero ${symbol.size - end}\n` : text;
}

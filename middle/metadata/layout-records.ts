// Turns a `Layout` into the record that the allocator and the collector read. The name follows from the contents
// alone, so equal layouts of different types and packages share one symbol.

import { createHash } from "node:crypto";
import type { Layout } from "../ssa/ir.ts";
import type { DataSymbol, Datum } from "./data.ts";

/** size, stride, ptrWords, mask and two words of cache. */
const recordSize = 48;
const maskOffset = 24;
const longestSpelledMask = 12;

function words(values: readonly number[]): Datum {
  const bytes = Buffer.alloc(8 * values.length);
  for (const [index, value] of values.entries()) bytes.writeBigUInt64LE(BigInt(value), 8 * index);
  return { kind: "bytes", offset: 0, bytes: bytes.toString("latin1") };
}

function sharedSymbol(name: string, size: number, readOnly: boolean, contents: Datum[]): DataSymbol {
  return { name, size, align: 8, readOnly, shared: true, contents, roots: null, typelink: null };
}

function maskSymbol(pointers: readonly number[], bitCount: number): DataSymbol {
  const mask = Buffer.alloc(Math.ceil(bitCount / 8));
  for (const word of pointers) mask[Math.floor(word / 8)] |= 1 << (word % 8);
  const spelling =
    mask.length <= longestSpelledMask
      ? mask.toString("hex")
      : `h${createHash("sha256").update(mask).digest("hex").slice(0, 32)}`;
  const contents: Datum[] = [{ kind: "bytes", offset: 0, bytes: mask.toString("latin1") }];
  return sharedSymbol(`go:mask.${spelling}`, 8 * Math.ceil(bitCount / 64), true, contents);
}

/** The runtime's `layout` record, followed by its mask if it has pointers. */
export function layoutSymbol({ size, stride, pointers }: Layout): DataSymbol[] {
  if (pointers.length === 0) return [sharedSymbol(`go:layout.${size}`, recordSize, false, [words([size, size, 0])])];
  const bitCount = pointers[pointers.length - 1] + 1;
  const mask = maskSymbol(pointers, bitCount);
  const record = sharedSymbol(mask.name.replace("mask", `layout.${size}.${stride}`), recordSize, false, [
    words([size, stride, bitCount]),
    { kind: "address", offset: maskOffset, size: 8, symbol: mask.name, addend: 0 },
  ]);
  return [record, mask];
}

/** The size that such a record describes. */
export function sizeInLayout({ contents: [first] }: DataSymbol): number {
  return first.kind === "bytes" ? Number(Buffer.from(first.bytes, "latin1").readBigUInt64LE()) : 0;
}

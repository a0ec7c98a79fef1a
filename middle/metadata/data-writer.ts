// Builds the contents of a data symbol.

import { createHash } from "node:crypto";
import type { Datum } from "./data.ts";
import type { Item } from "./items.ts";

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 24);

const word = new DataView(new ArrayBuffer(8));

/** Collects a symbol's contents in any order. Each method returns the offset after what it wrote. */
export class DataWriter {
  private readonly contents: Datum[] = [];

  bytes(offset: number, bytes: string): number {
    if (bytes !== "") this.contents.push({ kind: "bytes", offset, bytes });
    return offset + bytes.length;
  }

  integer(offset: number, size: number, value: number | bigint): number {
    if (value === 0 || value === 0n) return offset + size;
    if (size > 8) return this.integer(this.integer(offset, 8, value), size - 8, BigInt(value) >> 64n);
    word.setBigUint64(0, BigInt(value), true);
    let bytes = "";
    for (let at = 0; at < size; at++) bytes += String.fromCharCode(word.getUint8(at));
    return this.bytes(offset, bytes);
  }

  address(offset: number, symbol: string | null, addend = 0, size: 4 | 8 = 8): number {
    if (symbol !== null) this.contents.push({ kind: "address", offset, size, symbol, addend });
    return offset + size;
  }

  method(
    offset: number,
    size: 4 | 8,
    symbol: string,
    method: { key: string; exported: boolean; item: Item | null },
  ): number {
    this.contents.push({ kind: "method", offset, size, symbol, ...method });
    return offset + size;
  }

  file(offset: number, length: number, digest: string): number {
    this.contents.push({ kind: "file", offset, length, digest });
    return offset + length;
  }

  /** Sorts, and joins runs of bytes across short gaps. */
  finish(): Datum[] {
    const result: Datum[] = [];
    for (const datum of this.contents.sort((a, b) => a.offset - b.offset)) {
      const last = result.at(-1);
      const gap = last?.kind === "bytes" ? datum.offset - last.offset - last.bytes.length : Infinity;
      if (last?.kind === "bytes" && datum.kind === "bytes" && gap <= 16) {
        result[result.length - 1] = {
          kind: "bytes",
          offset: last.offset,
          bytes: last.bytes + "\0".repeat(gap) + datum.bytes,
        };
      } else result.push(datum);
    }
    return result;
  }
}

// Go source is UTF-8 without NUL, and has a byte order mark at most at its start. A file is checked for that once,
// so the scanner can pass over comments and strings without decoding them.

import { isUtf8 } from "node:buffer";
import type { SourceFile } from "../source.ts";
import type { Report } from "./scanner.ts";

const byteOrderMark = Buffer.from("\ufeff");

export function startsWithByteOrderMark(bytes: Uint8Array, offset: number): boolean {
  return byteOrderMark.equals(bytes.subarray(offset, offset + byteOrderMark.length));
}

/** The length of the character at `offset`, or 0 if the bytes there are not UTF-8. */
export function characterLength(bytes: Uint8Array, offset: number): number {
  const lead = bytes[offset];
  if (lead < 0x80) return 1;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  return isUtf8(bytes.subarray(offset, offset + length)) && offset + length <= bytes.length ? length : 0;
}

function isUtf16(bytes: Uint8Array): boolean {
  return (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff);
}

/** Go takes CR for a space, so such a file is one line. That is legal, but seldom what was meant. */
export function hasOnlyCarriageReturns({ buffer }: SourceFile): boolean {
  return buffer.includes("\r") && !buffer.includes("\n");
}

/** Reports every fault of encoding. Returns false if the file is not worth parsing. */
export function checkEncoding({ buffer, base }: SourceFile, report: Report): boolean {
  if (isUtf8(buffer) && !buffer.includes(0) && !buffer.includes(byteOrderMark, 1)) return true;
  if (isUtf16(buffer)) {
    report(base, "the file is encoded as UTF-16; save it as UTF-8");
    return false;
  }
  for (let offset = 0; offset < buffer.length; ) {
    const length = characterLength(buffer, offset);
    if (length === 0) report(base + offset, "invalid UTF-8 encoding");
    else if (buffer[offset] === 0) report(base + offset, "invalid NUL character");
    else if (length === 3 && offset > 0 && startsWithByteOrderMark(buffer, offset)) {
      report(base + offset, "invalid BOM in the middle of the file");
    }
    offset += Math.max(length, 1);
  }
  return true;
}

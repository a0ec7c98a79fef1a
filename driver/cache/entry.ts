// A file of the cache, sealed so that damage shows:
//
//   contents | a digest of each block of them | their length (8 bytes) | a digest of the digests and the length
//
// Each block is checked when it is first read, so a build pays only for what it uses. The seal comes last, where
// the system linker does not look, so an object is linked where it lies.

import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { isSystemError } from "../errors.ts";
import { writeAtomically } from "./files.ts";

const blockSize = 16 * 1024;
const digestSize = 16;
const lengthSize = 8;

/** An entry is not as it was written, or has been removed since it was looked for. */
export class DamagedEntry extends Error {}

const digestOf = (bytes: Uint8Array): Buffer => createHash("sha256").update(bytes).digest().subarray(0, digestSize);

/** `path` may depend on the digest of the contents, which is also the result. */
export function writeEntry(path: string | ((digest: string) => string), contents: string | Uint8Array): string {
  const bytes = typeof contents === "string" ? Buffer.from(contents) : contents;
  const parts: Buffer[] = [];
  for (let at = 0; at < bytes.length; at += blockSize) parts.push(digestOf(bytes.subarray(at, at + blockSize)));
  const length = Buffer.alloc(lengthSize);
  length.writeDoubleLE(bytes.length);
  const table = Buffer.concat([...parts, length]);
  const seal = digestOf(table);
  const digest = seal.toString("hex");
  writeAtomically(typeof path === "string" ? path : path(digest), Buffer.concat([bytes, table, seal]));
  return digest;
}

/** The whole contents, or null if the entry is missing or damaged. */
export function readEntry(path: string): Buffer | null {
  let entry: Entry | null = null;
  try {
    entry = new Entry(path);
    return entry.read(0, entry.length);
  } catch (error) {
    if (error instanceof DamagedEntry) return null;
    throw error;
  } finally {
    entry?.close();
  }
}

/** Keeps its file open, so emptying the cache does not disturb a build that has got this far. */
export class Entry {
  readonly length: number;
  /** A hash of the contents. */
  readonly digest: string;
  private readonly descriptor: number;
  private readonly table: Buffer;
  /** Most reads are small and near one another. */
  private readonly blocks = new Map<number, Buffer>();

  constructor(private readonly path: string) {
    try {
      this.descriptor = openSync(path, "r");
    } catch (error) {
      throw isSystemError(error) && error.code === "ENOENT" ? this.damage() : error;
    }
    try {
      const end = fstatSync(this.descriptor).size - digestSize;
      const tail = this.readUnchecked(end - lengthSize, end + digestSize);
      this.length = tail.readDoubleLE();
      this.digest = tail.toString("hex", lengthSize);
      const tableSize = Math.ceil(this.length / blockSize) * digestSize + lengthSize;
      if (!Number.isInteger(this.length) || this.length + tableSize !== end) throw this.damage();
      this.table = this.readUnchecked(this.length, end);
      if (digestOf(this.table).toString("hex") !== this.digest) throw this.damage();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** The result must not be changed. */
  read(start: number, end: number): Buffer {
    const first = Math.floor(start / blockSize);
    const count = Math.ceil(end / blockSize) - first;
    if (start === end) return Buffer.alloc(0);
    const bytes =
      count > 2
        ? this.readBlocks(first, count)
        : count === 1
          ? this.block(first)
          : Buffer.concat([this.block(first), this.block(first + 1)]);
    return bytes.subarray(start - first * blockSize, end - first * blockSize);
  }

  forget(): void {
    this.blocks.clear();
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private block(number: number): Buffer {
    const bytes = this.blocks.get(number) ?? this.readBlocks(number, 1);
    this.blocks.set(number, bytes);
    return bytes;
  }

  private readBlocks(first: number, count: number): Buffer {
    const bytes = this.readUnchecked(first * blockSize, Math.min((first + count) * blockSize, this.length));
    for (let block = 0; block < count; block++) {
      const expected = this.table.subarray((first + block) * digestSize, (first + block + 1) * digestSize);
      if (!digestOf(bytes.subarray(block * blockSize, (block + 1) * blockSize)).equals(expected)) throw this.damage();
    }
    return bytes;
  }

  private readUnchecked(start: number, end: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(end - start);
    if (start < 0 || readSync(this.descriptor, bytes, 0, bytes.length, start) !== bytes.length) throw this.damage();
    return bytes;
  }

  private damage(): DamagedEntry {
    return new DamagedEntry(`${this.path} is damaged, or was removed during the build`);
  }
}

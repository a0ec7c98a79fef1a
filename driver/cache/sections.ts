// An entry laid out so that each reader takes only what it needs:
//
//   the header's length (4 bytes) | header (JSON), which locates the sections | sections

import type { Entry } from "./entry.ts";

export type Span = readonly [start: number, end: number];

export class SectionWriter {
  private readonly sections: Uint8Array[] = [];
  private size = 0;

  add(contents: string | Uint8Array | Int32Array): Span {
    const bytes =
      typeof contents === "string"
        ? Buffer.from(contents)
        : new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
    this.sections.push(bytes);
    this.size += bytes.length;
    return [this.size - bytes.length, this.size];
  }

  json(value: unknown): Span {
    return this.add(JSON.stringify(value));
  }

  finish(header: object): Buffer {
    const text = Buffer.from(JSON.stringify(header));
    const length = Buffer.alloc(4);
    length.writeUInt32LE(text.length);
    return Buffer.concat([length, text, ...this.sections]);
  }
}

/** Any reading may throw `DamagedEntry`. */
export class SectionReader<Header> {
  protected readonly header: Header;
  private readonly start: number;

  constructor(protected readonly entry: Entry) {
    this.start = 4 + entry.read(0, 4).readUInt32LE();
    this.header = JSON.parse(entry.read(4, this.start).toString());
  }

  /** A hash of the contents, which outlasts a change of key. */
  get digest(): string {
    return this.entry.digest;
  }

  protected read([start, end]: Span): Buffer {
    return this.entry.read(this.start + start, this.start + end);
  }

  protected json<T>(span: Span): T {
    return JSON.parse(this.read(span).toString());
  }

  protected integers(span: Span): Int32Array {
    return new Int32Array(new Uint8Array(this.read(span)).buffer);
  }
}

// The value of a variable under `//go:embed`.

import { CompileError } from "../../frontend/syntax/source.ts";
import { under } from "../../frontend/types/index.ts";
import type { VarObj } from "../../frontend/types/objects.ts";
import { DataWriter } from "../metadata/data-writer.ts";
import { isString } from "../metadata/kinds.ts";
import { utf8 } from "../metadata/names.ts";
import { plainLayout } from "../metadata/shape.ts";
import { sliceHeader, stringHeader, type Writer } from "./static-data.ts";
import type { Symbols } from "./symbols.ts";

export interface EmbeddedFile {
  /** A folder's ends in a slash. */
  readonly name: string;
  readonly size: number;
  /** SHA-256, in hexadecimal. */
  readonly digest: string;
}

export type Embeds = readonly (readonly [variable: string, files: readonly EmbeddedFile[]])[];

function fileString(symbols: Symbols, { size, digest }: EmbeddedFile): Writer {
  const contents = size === 0 ? null : symbols.constant(`go:file.${digest}`, 1, (out) => out.file(0, size, digest));
  return (out, offset) => void out.integer(out.address(offset, contents), 8, size);
}

function fileSlice(symbols: Symbols, { size, digest }: EmbeddedFile): Writer {
  const contents = new DataWriter();
  if (size > 0) contents.file(0, size, digest);
  const array = symbols.object(null, plainLayout(size, 1), contents, "writable");
  return sliceHeader((out, offset) => void out.address(offset, array), size);
}

const headerSize = 24;
/** embed.file: a name, the data and 16 bytes of hash. */
const fileSize = 48;

/** `files` are in the order in which package embed searches them. */
export function embeddedValue(symbols: Symbols, { type, pos }: VarObj, files: readonly EmbeddedFile[]): Writer {
  if (under(type).kind !== "struct") {
    const [only, ...others] = files.filter(({ name }) => !name.endsWith("/"));
    if (others.length > 0) {
      throw new CompileError([
        { ...symbols.position(pos), message: "invalid go:embed: multiple files for one value: use embed.FS" },
      ]);
    }
    return isString(type) ? fileString(symbols, only) : fileSlice(symbols, only);
  }
  const entries = new DataWriter();
  files.forEach((file, i) => {
    stringHeader(symbols, utf8(file.name))(entries, i * fileSize);
    fileString(symbols, file)(entries, i * fileSize + 16);
    entries.bytes(i * fileSize + 32, Buffer.from(file.digest, "hex").toString("latin1", 0, 16));
  });
  const array = symbols.object(null, plainLayout(files.length * fileSize, 8), entries, "readOnly");
  const header = new DataWriter();
  sliceHeader((out, offset) => void out.address(offset, array), files.length)(header, 0);
  const slice = symbols.object(null, plainLayout(headerSize, 8), header, "readOnly");
  return (out, offset) => void out.address(offset, slice);
}

// The value of a variable under `//go:embed`.

import { createHash } from "node:crypto";
import { CompileError } from "../../frontend/syntax/source.ts";
import { under } from "../../frontend/types/index.ts";
import type { VarObj } from "../../frontend/types/objects.ts";
import { isString } from "../metadata/kinds.ts";
import { utf8 } from "../metadata/names.ts";
import { plainLayout } from "../metadata/shape.ts";
import { byteSlice, sliceHeader, stringHeader, type Writer } from "./static-data.ts";
import { DataWriter, type Symbols } from "./symbols.ts";

export interface EmbeddedFile {
  /** A folder's ends in a slash. */
  readonly name: string;
  /** One character for each byte. */
  readonly bytes: string;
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
    return isString(type) ? stringHeader(symbols, only.bytes) : byteSlice(symbols, only.bytes);
  }
  const entries = new DataWriter();
  files.forEach(({ name, bytes }, i) => {
    stringHeader(symbols, utf8(name))(entries, i * fileSize);
    stringHeader(symbols, bytes)(entries, i * fileSize + 16);
    entries.bytes(i * fileSize + 32, createHash("sha256").update(bytes, "latin1").digest().toString("latin1", 0, 16));
  });
  const array = symbols.object(null, plainLayout(files.length * fileSize, 8), entries, "readOnly");
  const header = new DataWriter();
  sliceHeader((out, offset) => void out.address(offset, array), files.length)(header, 0);
  const slice = symbols.object(null, plainLayout(headerSize, 8), header, "readOnly");
  return (out, offset) => void out.address(offset, slice);
}

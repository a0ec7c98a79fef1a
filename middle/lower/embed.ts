// The value of a variable under `//go:embed`.

import { createHash } from "node:crypto";
import { under } from "../../frontend/type-ops.ts";
import type { Type } from "../../frontend/types.ts";
import { isString } from "../types/kinds.ts";
import { utf8 } from "../types/names.ts";
import { plainLayout } from "../types/shape.ts";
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
export function embeddedValue(symbols: Symbols, type: Type, files: readonly EmbeddedFile[]): Writer {
  const only = files.find(({ name }) => !name.endsWith("/"))?.bytes ?? "";
  if (isString(type)) return stringHeader(symbols, only);
  if (under(type).kind === "slice") return byteSlice(symbols, only);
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

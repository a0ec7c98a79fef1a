// A compiled package as one file, laid out so that each reader takes only what it needs:
//
//   the header's length (4 bytes) | header (JSON) | blobs
//
// The header locates the export data, the symbol list and the link graph. A table of offsets locates the three blobs of
// each symbol: its text (assembly, or a data symbol as JSON), its summary and its body.

import { openSync, readSync } from "node:fs";
import { buildGraph, type LinkFunc, listSymbols, type SymbolGraph, type SymbolList } from "../../backend/link/graph.ts";
import type { ExportData } from "../../frontend/session.ts";
import type { DataSymbol } from "../../middle/data.ts";
import type { FuncExport } from "../../middle/unit.ts";
import { UserError } from "../errors.ts";

export interface CompiledPackage {
  readonly exportData: ExportData;
  readonly init: string | null;
  readonly funcs: readonly (LinkFunc & { readonly assembly: string })[];
  readonly data: readonly DataSymbol[];
  readonly exports: ReadonlyMap<string, FuncExport>;
  /** What -S prints. */
  readonly listing: string;
}

type Span = readonly [start: number, end: number];

interface Header {
  readonly init: string | null;
  readonly exportIndex: Span;
  readonly files: readonly { readonly name: string; readonly span: Span }[];
  readonly symbols: Span;
  readonly offsets: Span;
  readonly graph: Span;
  readonly listing: Span;
}

enum Part {
  Text,
  Summary,
  Body,
}
const partsPerSymbol = 3;

export function encodeArtifact({ exportData, init, funcs, data, exports, listing }: CompiledPackage): Buffer {
  const blobs: Uint8Array[] = [];
  let size = 0;
  const add = (contents: string | Uint8Array): Span => {
    const bytes = typeof contents === "string" ? Buffer.from(contents) : contents;
    blobs.push(bytes);
    size += bytes.length;
    return [size - bytes.length, size];
  };

  const offsets = [0];
  const addSymbol = (text: string, exported?: FuncExport): void => {
    for (const part of [text, exported?.summary ?? "", exported?.body ?? ""]) offsets.push(add(part)[1]);
  };
  for (const fn of funcs) addSymbol(fn.assembly, exports.get(fn.name));
  for (const symbol of data) addSymbol(JSON.stringify(symbol));

  const header: Header = {
    init,
    exportIndex: add(exportData.index),
    files: exportData.files.map(({ name, bytes }) => ({ name, span: add(bytes) })),
    symbols: add(JSON.stringify(listSymbols(funcs, data))),
    offsets: add(new Uint8Array(Uint32Array.from(offsets).buffer)),
    graph: add(JSON.stringify(buildGraph(funcs, data))),
    listing: add(listing),
  };
  const headerBytes = Buffer.from(JSON.stringify(header));
  const headerLength = Buffer.alloc(4);
  headerLength.writeUInt32LE(headerBytes.length);
  return Buffer.concat([headerLength, headerBytes, ...blobs]);
}

/** Keeps its file open, so emptying the cache does not disturb a build that has got this far. */
export class Artifact {
  private readonly descriptor: number;
  private readonly header: Header;
  private readonly blobStart: number;
  private symbolList: SymbolList | null = null;
  private offsets: Uint32Array | null = null;

  constructor(readonly file: string) {
    this.descriptor = openSync(file, "r");
    const headerLength = this.readAt(0, 4).readUInt32LE();
    this.header = JSON.parse(this.readAt(4, headerLength).toString());
    this.blobStart = 4 + headerLength;
  }

  get init(): string | null {
    return this.header.init;
  }

  get symbols(): SymbolList {
    this.symbolList ??= JSON.parse(this.read(this.header.symbols).toString()) as SymbolList;
    return this.symbolList;
  }

  readGraph(): SymbolGraph {
    return JSON.parse(this.read(this.header.graph).toString());
  }

  readExportData(): ExportData {
    const files = this.header.files.map(({ name, span }) => ({ name, bytes: this.read(span) }));
    return { index: this.read(this.header.exportIndex).toString(), files };
  }

  readListing(): string {
    return this.read(this.header.listing).toString();
  }

  readAssembly(symbol: number): string {
    return this.readPart(symbol, Part.Text);
  }

  readData(symbol: number): DataSymbol {
    return JSON.parse(this.readPart(symbol, Part.Text));
  }

  readSummary(symbol: number): string | null {
    return this.readPart(symbol, Part.Summary) || null;
  }

  readBody(symbol: number): string | null {
    return this.readPart(symbol, Part.Body) || null;
  }

  private readPart(symbol: number, part: Part): string {
    this.offsets ??= new Uint32Array(this.read(this.header.offsets).buffer);
    const at = symbol * partsPerSymbol + part;
    return this.read([this.offsets[at], this.offsets[at + 1]]).toString();
  }

  private read([start, end]: Span): Buffer {
    return this.readAt(this.blobStart + start, end - start);
  }

  private readAt(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(length);
    if (readSync(this.descriptor, bytes, 0, length, position) !== length) {
      throw new UserError(`${this.file} is damaged: run 'funcval clean -cache'`);
    }
    return bytes;
  }
}

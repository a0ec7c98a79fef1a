// A compiled package as one file, laid out so that each reader takes only what it needs:
//
//   the header's length (4 bytes) | header (JSON) | blobs
//
// The header locates the export data, the symbol list and the link graph. A table of offsets locates the three blobs of
// each symbol: its text (assembly, or a data symbol as JSON), its summary and its body.

import type { ExportData } from "../../frontend/session.ts";
import { buildGraph, type LinkFunc, listSymbols, type SymbolGraph, type SymbolList } from "../../link/graph.ts";
import type { DataSymbol } from "../../middle/metadata/data.ts";
import type { FuncExport } from "../../middle/unit.ts";
import type { Entry } from "../cache/entry.ts";
import { type Outline, OutlineIndex } from "./outline.ts";
import type { Reliance } from "./reuse.ts";

export interface CompiledPackage {
  readonly exportData: ExportData;
  readonly init: string | null;
  readonly funcs: readonly (LinkFunc & { readonly assembly: string })[];
  readonly data: readonly DataSymbol[];
  readonly exports: ReadonlyMap<string, FuncExport>;
  /** What -S prints. */
  readonly listing: string;
  /** These two tell when a package need not be compiled again. Standard packages have neither. */
  readonly outline: Outline | null;
  readonly reliance: Reliance | null;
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
  readonly outline: Span | null;
  readonly reliance: Span | null;
}

enum Part {
  Text,
  Summary,
  Body,
}
const partsPerSymbol = 3;

export function encodeArtifact(compiled: CompiledPackage): Buffer {
  const { exportData, init, funcs, data, exports, listing, outline, reliance } = compiled;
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
    outline: outline && add(JSON.stringify(outline)),
    reliance: reliance && add(JSON.stringify(reliance)),
  };
  const headerBytes = Buffer.from(JSON.stringify(header));
  const headerLength = Buffer.alloc(4);
  headerLength.writeUInt32LE(headerBytes.length);
  return Buffer.concat([headerLength, headerBytes, ...blobs]);
}

/** Any reading may throw `DamagedEntry`. */
export class Artifact {
  private readonly header: Header;
  private readonly blobStart: number;
  private symbolList: SymbolList | null = null;
  private symbolGraph: SymbolGraph | null = null;
  private outlineIndex: OutlineIndex | null = null;
  private offsets: Uint32Array | null = null;

  constructor(private readonly entry: Entry) {
    this.blobStart = 4 + entry.read(0, 4).readUInt32LE();
    this.header = JSON.parse(entry.read(4, this.blobStart).toString());
  }

  /** A hash of the contents, which outlasts a change of key. */
  get digest(): string {
    return this.entry.digest;
  }

  get init(): string | null {
    return this.header.init;
  }

  get symbols(): SymbolList {
    this.symbolList ??= JSON.parse(this.read(this.header.symbols).toString()) as SymbolList;
    return this.symbolList;
  }

  get graph(): SymbolGraph {
    this.symbolGraph ??= JSON.parse(this.read(this.header.graph).toString()) as SymbolGraph;
    return this.symbolGraph;
  }

  get outline(): OutlineIndex | null {
    const span = this.header.outline;
    this.outlineIndex ??= span && new OutlineIndex(JSON.parse(this.read(span).toString()));
    return this.outlineIndex;
  }

  readReliance(): Reliance | null {
    const span = this.header.reliance;
    return span && JSON.parse(this.read(span).toString());
  }

  readExportData(): ExportData {
    const spans = this.header.files;
    const [first] = spans[0].span;
    const all = this.read([first, spans[spans.length - 1].span[1]]);
    const files = spans.map(({ name, span: [start, end] }) => ({
      name,
      bytes: all.subarray(start - first, end - first),
    }));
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
    this.offsets ??= new Uint32Array(new Uint8Array(this.read(this.header.offsets)).buffer);
    const at = symbol * partsPerSymbol + part;
    return this.read([this.offsets[at], this.offsets[at + 1]]).toString();
  }

  private read([start, end]: Span): Buffer {
    return this.entry.read(this.blobStart + start, this.blobStart + end);
  }
}

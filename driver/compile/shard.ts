// The code of some items of one package, as one file of the cache. A package gains a shard whenever a build wants items
// that it lacks. Each symbol has four texts: its assembly (or a data symbol as JSON), the gaps in that, its summary and its
// body.

import type { FunctionText } from "../../backend/emit/function-text.ts";
import { buildGraph, type LinkFunc, type LinkShard, type SymbolGraph } from "../../link/graph.ts";
import type { DataSymbol } from "../../middle/metadata/data.ts";
import type { Item } from "../../middle/metadata/items.ts";
import type { Pull } from "../../middle/metadata/linknames.ts";
import { hashName, hashWords } from "../../middle/metadata/name-hash.ts";
import type { FuncExport } from "../../middle/unit.ts";
import { SectionReader, SectionWriter, type Span } from "../cache/sections.ts";
import type { ShardInputs } from "./reuse.ts";

interface Header {
  readonly pulls: readonly Pull[];
  readonly graph: Readonly<Record<keyof SymbolGraph, Span>>;
  readonly names: Span;
  readonly items: Span;
  readonly offsets: Span;
  readonly inputs: Span;
}

enum Text {
  Definition,
  Gaps,
  Summary,
  Body,
}
const textsPerSymbol = 4;

/** Takes each function as it is finished, so that only its bytes are kept. */
export class ShardWriter {
  private readonly out = new SectionWriter();
  private readonly funcs: LinkFunc[] = [];
  private readonly offsets = [0];

  addFunction(fn: LinkFunc, { bytes, sources, gaps }: FunctionText, { summary, body }: FuncExport): void {
    this.funcs.push(fn);
    this.addTexts(bytes, JSON.stringify([sources, gaps]), summary, body);
  }

  finish(
    prefix: string,
    data: readonly DataSymbol[],
    items: readonly Item[],
    pulls: readonly Pull[],
    inputs: ShardInputs | null,
  ): Buffer {
    const { out } = this;
    for (const symbol of data) this.addTexts(JSON.stringify(symbol), "", "", "");
    const { graph, names } = buildGraph(this.funcs, data, prefix);
    return out.finish({
      pulls,
      offsets: out.add(Int32Array.from(this.offsets)),
      graph: {
        hashes: out.add(graph.hashes),
        flags: out.add(graph.flags),
        ranks: out.add(graph.ranks),
        starts: out.add(graph.starts),
        edges: out.add(graph.edges),
      },
      items: out.json(items),
      names: out.json(names),
      inputs: out.json(inputs),
    } satisfies Header);
  }

  private addTexts(...texts: (string | Uint8Array)[]): void {
    for (const text of texts) this.offsets.push(this.out.add(text)[1]);
  }
}

export class Shard extends SectionReader<Header> implements LinkShard {
  private knownGraph: SymbolGraph | null = null;
  private knownNames: readonly string[] | null = null;
  private knownItems: ReadonlySet<Item> | null = null;
  private offsets: Int32Array | null = null;

  get pulls(): readonly Pull[] {
    return this.header.pulls;
  }

  get graph(): SymbolGraph {
    if (this.knownGraph === null) {
      const { hashes, flags, ranks, starts, edges } = this.header.graph;
      const all = this.integers([hashes[0], edges[1]]);
      const part = ([start, end]: Span) => all.subarray((start - hashes[0]) / 4, (end - hashes[0]) / 4);
      this.knownGraph = {
        hashes: part(hashes),
        flags: part(flags),
        ranks: part(ranks),
        starts: part(starts),
        edges: part(edges),
      };
    }
    return this.knownGraph;
  }

  get items(): ReadonlySet<Item> {
    this.knownItems ??= new Set(this.json<Item[]>(this.header.items));
    return this.knownItems;
  }

  nameAt(index: number): string {
    this.knownNames ??= this.json<string[]>(this.header.names);
    return this.knownNames[index];
  }

  readInputs(): ShardInputs | null {
    return this.json(this.header.inputs);
  }

  readFunction(symbol: number): FunctionText {
    const [sources, gaps] = JSON.parse(this.readText(symbol, Text.Gaps));
    return { bytes: this.readBytes(symbol, Text.Definition), sources, gaps };
  }

  readData(symbol: number): DataSymbol {
    return JSON.parse(this.readText(symbol, Text.Definition));
  }

  findData(name: string): DataSymbol | null {
    const { hashes, flags, ranks } = this.graph;
    const hash = new Int32Array(hashWords);
    hashName(name, hash, 0);
    for (let index = ranks.length; index < flags.length; index++) {
      const data = hashes[hashWords * index] === hash[0] ? this.readData(index) : null;
      if (data?.name === name) return data;
    }
    return null;
  }

  readSummary(symbol: number): string | null {
    return this.readText(symbol, Text.Summary) || null;
  }

  readBody(symbol: number): string | null {
    return this.readText(symbol, Text.Body) || null;
  }

  /** Lets go of the texts that have been read. */
  forget(): void {
    this.entry.forget();
  }

  private readText(symbol: number, text: Text): string {
    return this.readBytes(symbol, text).toString();
  }

  private readBytes(symbol: number, text: Text): Buffer {
    this.offsets ??= this.integers(this.header.offsets);
    const at = symbol * textsPerSymbol + text;
    return this.read([this.offsets[at], this.offsets[at + 1]]);
  }
}

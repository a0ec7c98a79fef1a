// What linking needs to know of compiled symbols without reading their code or data: what each is, and what it refers
// to. It is arrays of integers, which the cache keeps as they are.

import type { DataSymbol } from "../middle/metadata/data.ts";
import { hashName, hashWords } from "../middle/metadata/name-hash.ts";
import { FuncFlag, type Position } from "../middle/ssa/ir.ts";

export enum SymbolFlag {
  Function = 1,
  /** Other packages may define it too. */
  Shared = 2,
  /** Of the declarations of a variable that `//go:linkname` joins, this is its own package's, which has the true type. */
  Preferred = 4,
  ReflectsMethods = 8,
  /** The descriptor of an unnamed type. */
  Typelink = 16,
  /** It holds an embedded file. */
  File = 32,
}

/** The low bits of an edge. The rest is the index of a name. */
export enum EdgeKind {
  Reference,
  /** The name is the key of a method that is called through an interface. */
  Call,
  /** An entry of a method table. Two more words follow: the index of its key, and that of its item or -1. */
  Method,
  ExportedMethod,
}
export const edgeKindBits = 2;
export const edgeKindMask = 3;
export const methodEdgeWords = 3;

export interface SymbolGraph {
  /** `hashWords` for each name. Those of the symbols that are defined come first. */
  readonly hashes: Int32Array;
  readonly flags: Int32Array;
  /** Functions are laid out in this order, which follows the source. */
  readonly ranks: Int32Array;
  /** Where each symbol's edges start, and then where the last one's end. */
  readonly starts: Int32Array;
  readonly edges: Int32Array;
}

export interface LinkShard {
  readonly graph: SymbolGraph;
  /** Slow at first, and needed only where something is missing. */
  nameAt(index: number): string;
}

export interface LinkFunc {
  readonly name: string;
  /** `FuncFlag` bits. */
  readonly flags: number;
  readonly pos: Position;
  readonly references: readonly string[];
  readonly methodKeys: readonly string[];
}

const unreachableMethod = "runtime.unreachableMethod";
const lineBits = 20;

function rankOf({ file, line }: Position): number {
  const hash = new Int32Array(hashWords);
  hashName(file, hash, 0);
  return ((hash[0] >>> (lineBits + 1)) << lineBits) | (line % 2 ** lineBits);
}

/** `prefix` is what the package's own symbols start with. */
export function buildGraph(funcs: readonly LinkFunc[], data: readonly DataSymbol[], prefix: string) {
  const names = [...funcs, ...data].map(({ name }) => name);
  const indexes = new Map(names.map((name, index) => [name, index]));
  const indexOf = (name: string): number => indexes.get(name) ?? indexes.set(name, names.push(name) - 1).size - 1;
  if (indexes.size < names.length)
    throw new Error(`${names.find((name, at) => indexes.get(name) !== at)} is defined twice`);
  const [flags, starts, edges]: number[][] = [[], [], []];
  const addEdge = (kind: EdgeKind, name: string) => edges.push((indexOf(name) << edgeKindBits) | kind);

  for (const fn of funcs) {
    starts.push(edges.length);
    flags.push(
      SymbolFlag.Function |
        (fn.flags & FuncFlag.Shared ? SymbolFlag.Shared : 0) |
        (fn.flags & FuncFlag.ReflectsMethods ? SymbolFlag.ReflectsMethods : 0),
    );
    for (const name of fn.references) addEdge(EdgeKind.Reference, name);
    for (const key of fn.methodKeys) addEdge(EdgeKind.Call, key);
  }
  for (const { name, shared, readOnly, typelink, roots, contents } of data) {
    starts.push(edges.length);
    flags.push(
      (shared ? SymbolFlag.Shared : 0) |
        (shared && !readOnly && name.startsWith(`${prefix}.`) ? SymbolFlag.Preferred : 0) |
        (typelink === null ? 0 : SymbolFlag.Typelink) |
        (contents[0]?.kind === "file" ? SymbolFlag.File : 0),
    );
    if (roots !== null) addEdge(EdgeKind.Reference, roots);
    for (const datum of contents) {
      if (datum.kind === "address") addEdge(EdgeKind.Reference, datum.symbol);
      if (datum.kind !== "method") continue;
      addEdge(datum.exported ? EdgeKind.ExportedMethod : EdgeKind.Method, datum.symbol);
      edges.push(indexOf(datum.key), datum.item === null ? -1 : indexOf(datum.item));
      if (datum.size === 8) addEdge(EdgeKind.Reference, unreachableMethod);
    }
  }
  starts.push(edges.length);

  const hashes = new Int32Array(hashWords * names.length);
  for (const [index, name] of names.entries()) hashName(name, hashes, hashWords * index);
  const graph: SymbolGraph = {
    hashes,
    flags: Int32Array.from(flags),
    ranks: Int32Array.from(funcs, ({ pos }) => rankOf(pos)),
    starts: Int32Array.from(starts),
    edges: Int32Array.from(edges),
  };
  return { graph, names };
}

// The data that only the whole program determines: the tables and strings listed in docs/runtime-interface.md.

import type { DataSymbol, Datum } from "../middle/metadata/data.ts";
import { layoutSymbol } from "../middle/metadata/layout-records.ts";
import type { Layout } from "../middle/ssa/ir.ts";
import type { LinkPackage } from "./graph.ts";
import type { Reached } from "./reachability.ts";

const initTasks = "go:inittasks";
const typelinks = "go:typelinks";
const roots = "go:roots";
const fipsInfo = "go:fipsinfo";
/** That of crypto/internal/fips140/check.Linkinfo. It stays zero, which says that there is no checksum. */
const fipsInfoSize = 120;

export const tableNames: readonly string[] = [initTasks, typelinks, roots, fipsInfo];

export interface TableInput {
  readonly packages: readonly LinkPackage[];
  readonly reached: Reached;
  readonly initialisers: readonly string[];
  /** The values of string variables, by symbol, with one character for each byte. */
  readonly strings: ReadonlyMap<string, string>;
}

export function buildTables(input: TableInput): DataSymbol[] {
  return [
    ...initTable(input.initialisers),
    ...typelinkTable(input),
    ...rootTable(input),
    variable(fipsInfo, fipsInfoSize, []),
    ...[...input.strings].flatMap(([name, bytes]) => stringVariable(name, bytes)),
  ];
}

function initTable(initialisers: readonly string[]): DataSymbol[] {
  const funcvals = addressArray(`${initTasks}.funcvals`, initialisers, 8);
  const elements = initialisers.map((_, index) => address(8 * index, 8, funcvals.name, 8 * index));
  return [funcvals, ...slice(initTasks, constant(`${initTasks}.array`, funcvals.size, elements), elements.length)];
}

function typelinkTable({ packages, reached }: TableInput): DataSymbol[] {
  const types = packages.flatMap(({ symbols, graph }, at) =>
    reached.live[at]
      .filter((index) => index in graph.typelinks)
      .map((index) => ({ symbol: symbols.names[index], text: graph.typelinks[index] })),
  );
  const sorted = types.sort((a, b) => compareAsGo(a.text, b.text)).map((type) => type.symbol);
  return slice(typelinks, addressArray(`${typelinks}.array`, sorted, 4), sorted.length);
}

/** Go orders strings by their UTF-8 bytes, and so by code point; `<` would order them by UTF-16 unit. */
function compareAsGo(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

function rootTable({ packages, reached, strings }: TableInput): DataSymbol[] {
  const words: string[] = [];
  const missingLayouts = new Map<string, DataSymbol>();
  const layoutNames = new Map<string, string>();
  const nameOf = (layout: Layout): string => {
    const parts = layoutSymbol(layout);
    for (const part of parts) if (!reached.names.has(part.name)) missingLayouts.set(part.name, part);
    return parts[0].name;
  };
  const add = (name: string, layout: Layout): void => {
    const spelling = `${layout.size} ${layout.stride} ${layout.pointers}`;
    const layoutName = layoutNames.get(spelling) ?? nameOf(layout);
    layoutNames.set(spelling, layoutName);
    words.push(name, layoutName);
  };
  packages.forEach(({ symbols, graph }, at) => {
    for (const index of reached.live[at]) if (index in graph.roots) add(symbols.names[index], graph.roots[index]);
  });
  for (const name of strings.keys()) add(name, { size: 16, align: 8, pointers: [0], stride: 16 });
  return [...slice(roots, addressArray(`${roots}.array`, words, 8), words.length / 2), ...missingLayouts.values()];
}

function stringVariable(name: string, bytes: string): DataSymbol[] {
  if (bytes === "") return [variable(name, 16, [])];
  const text = constant(`go:value.${name}`, bytes.length, [{ kind: "bytes", offset: 0, bytes }]);
  return [text, variable(name, 16, [address(0, 8, text.name), word(8, bytes.length)])];
}

function slice(name: string, array: DataSymbol, length: number): DataSymbol[] {
  return [array, variable(name, 24, [address(0, 8, array.name), word(8, length), word(16, length)])];
}

function addressArray(name: string, symbols: readonly string[], size: 4 | 8): DataSymbol {
  const contents = symbols.map((symbol, index) => address(size * index, size, symbol));
  return constant(name, size * symbols.length, contents);
}

function constant(name: string, size: number, contents: readonly Datum[]): DataSymbol {
  return { ...variable(name, size, contents), readOnly: true };
}

function variable(name: string, size: number, contents: readonly Datum[]): DataSymbol {
  return { name, size, align: 8, readOnly: false, shared: false, contents, roots: null, typelink: null };
}

function address(offset: number, size: 4 | 8, symbol: string, addend = 0): Datum {
  return { kind: "address", offset, size, symbol, addend };
}

function word(offset: number, value: number): Datum {
  const bytes = new Uint8Array(8);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(value), true);
  return { kind: "bytes", offset, bytes: String.fromCharCode(...bytes) };
}

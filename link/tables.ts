// The data that only the whole program determines: the tables and strings listed in docs/runtime-interface.md.

import type { DataSymbol, Datum } from "../middle/metadata/data.ts";
import { layoutSymbol } from "../middle/metadata/layout-records.ts";

const initTasks = "go:inittasks";
const typelinks = "go:typelinks";
const fipsInfo = "go:fipsinfo";
/** That of crypto/internal/fips140/check.Linkinfo. It stays zero, which says that there is no checksum. */
const fipsInfoSize = 120;

export const tableNames: readonly string[] = [initTasks, typelinks, fipsInfo];

/** The symbol of the layout of a string variable. */
export const stringLayout = layoutSymbol({ size: 16, align: 8, pointers: [0], stride: 16 })[0].name;

/** `strings` has the values of string variables, by symbol, with one character for each byte. */
export function startTables(initialisers: readonly string[], strings: ReadonlyMap<string, string>): DataSymbol[] {
  return [
    ...initTable(initialisers),
    variable(fipsInfo, fipsInfoSize, []),
    ...[...strings].flatMap(([name, bytes]) => stringVariable(name, bytes)),
  ];
}

function initTable(initialisers: readonly string[]): DataSymbol[] {
  const funcvals = addressArray(`${initTasks}.funcvals`, initialisers, 8);
  const elements = initialisers.map((_, index) => address(8 * index, 8, funcvals.name, 8 * index));
  return [funcvals, ...slice(initTasks, constant(`${initTasks}.array`, funcvals.size, elements), elements.length)];
}

export function typelinkTable(descriptors: readonly DataSymbol[]): DataSymbol[] {
  const sorted = descriptors
    .toSorted((a, b) => compareAsGo(a.typelink ?? "", b.typelink ?? "") || compareAsGo(a.name, b.name))
    .map(({ name }) => name);
  return slice(typelinks, addressArray(`${typelinks}.array`, sorted, 4), sorted.length);
}

/** Go orders strings by their UTF-8 bytes, and so by code point; `<` would order them by UTF-16 unit. */
function compareAsGo(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

function stringVariable(name: string, bytes: string): DataSymbol[] {
  if (bytes === "") return [{ ...variable(name, 16, []), roots: stringLayout }];
  const text = constant(`go:value.${name}`, bytes.length, [{ kind: "bytes", offset: 0, bytes }]);
  return [text, { ...variable(name, 16, [address(0, 8, text.name), word(8, bytes.length)]), roots: stringLayout }];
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

// Symbols as people write them, and finding the functions that a name on the command line means.

import { editDistance } from "../frontend/syntax/edit-distance.ts";
import { specialisationMark } from "../middle/analysis/calls.ts";

/**
 * Splits `main.Map[int,[]string].func1` into `main.Map.func1` and the two arguments. A generic method's follow those of
 * its receiver.
 */
export function splitTypeArgs(symbol: string): { readonly bare: string; readonly args: readonly string[] } {
  const open = symbol.indexOf("[");
  const args: string[] = [];
  let depth = 0;
  let start = open + 1;
  for (const { 0: token, index } of open < 0 ? [] : symbol.matchAll(/"(?:\\.|[^"\\])*"|[[\](){},]/g)) {
    if (index < open) continue;
    if ("[({".includes(token)) depth++;
    else if ("])}".includes(token)) depth--;
    if (depth === 0 || (depth === 1 && token === ",")) {
      args.push(symbol.slice(start, index));
      start = index + 1;
    }
    if (depth > 0) continue;
    const rest = splitTypeArgs(symbol.slice(start));
    return { bare: symbol.slice(0, open) + rest.bare, args: [...args, ...rest.args] };
  }
  return { bare: symbol, args: [] };
}

/** As gc's messages have it: without the package if that is `prefix`, and else without the package's folders. */
export function localName(symbol: string, prefix: string): string {
  return symbol.startsWith(`${prefix}.`) ? symbol.slice(prefix.length + 1) : symbol.replace(/^[^[(]*\//, "");
}

export const withoutCopyMark = (symbol: string): string => symbol.split(specialisationMark)[0];

/** That of the source: without type arguments, or the mark of a specialised copy. */
export const sourceName = (symbol: string): string => splitTypeArgs(withoutCopyMark(symbol)).bare;

export const shortName = (symbol: string): string => localName(sourceName(symbol).replace(/\/v\d+(?=\.)/, ""), "");

/** With or without the package, the type arguments and the `(*T)` of a pointer receiver. */
function spellings(symbol: string): string[] {
  return [symbol, splitTypeArgs(symbol).bare]
    .flatMap((name) => [name, name.replace(/\(\*(.*)\)\./, "$1.")])
    .flatMap((name) => {
      const short = name.replace(/^[^[(]*\//, "");
      return [name, short, short.slice(short.indexOf(".") + 1)];
    });
}

const aliases: Readonly<Record<string, string>> = { byte: "uint8", rune: "int32", any: "interface{}" };

/** Without blanks, packages or aliases in its type arguments, which people write as in the source. */
function withPlainArgs(name: string): string {
  const { bare, args } = splitTypeArgs(name);
  const plain = args
    .join()
    .replace(/[\w./%-]+\.(?=\w)/g, "")
    .replace(/\b(byte|rune|any)\b/g, (alias) => aliases[alias]);
  return `${bare}[${plain.replaceAll(" ", "")}]`;
}

export function symbolsNamed(name: string, symbols: readonly string[]): string[] {
  const exact = symbols.filter((symbol) => spellings(symbol).includes(name));
  if (exact.length > 0 || !name.includes("[")) return exact;
  return symbols.filter((symbol) => spellings(symbol).map(withPlainArgs).includes(withPlainArgs(name)));
}

export function nearestSymbols(name: string, symbols: readonly string[], count: number): string[] {
  const wanted = name.toLowerCase();
  const distance = (symbol: string): number => {
    const forms = [...new Set(spellings(symbol)), symbol.slice(symbol.lastIndexOf(".") + 1)];
    return Math.min(...forms.map((form) => editDistance(wanted, form.toLowerCase())));
  };
  const scored = [...new Set(symbols)].map((symbol) => ({ symbol, distance: distance(symbol) }));
  scored.sort((a, b) => a.distance - b.distance || a.symbol.length - b.symbol.length);
  return scored.slice(0, count).map(({ symbol }) => symbol);
}

/** The outermost of these functions that the symbol is a closure or a wrapper in, or else the symbol. */
export function holderOf(symbol: string, functions: Pick<ReadonlySet<string>, "has">): string {
  const outer = symbol.replace(/[.-](func|range|gowrap|deferwrap)?\d+$/, "");
  const holder = outer === symbol ? symbol : holderOf(outer, functions);
  return functions.has(holder) ? holder : symbol;
}

/**
 * Whether the symbol is that function, or a closure or wrapper in it. gc names an inlined closure `f.g.func1`, and from
 * Go 1.27 `g.func1#hash#`.
 */
export function isWithin(symbol: string, outer: string): boolean {
  return (
    symbol.startsWith(outer) &&
    /^($|[.-](.*[.-])?(func|range|gowrap|deferwrap)?\d+$|-fm$)/.test(symbol.slice(outer.length).replace(/#[^#]*#/g, ""))
  );
}

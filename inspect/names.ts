// Symbols as people write them, and finding the functions that a name on the command line means.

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

/** With or without the package, the type arguments and the `(*T)` of a pointer receiver. */
function spellings(symbol: string): string[] {
  return [symbol, splitTypeArgs(symbol).bare]
    .flatMap((name) => [name, name.replace(/\(\*(.*)\)\./, "$1.")])
    .flatMap((name) => {
      const short = name.replace(/^[^[(]*\//, "");
      return [name, short, short.slice(short.indexOf(".") + 1)];
    });
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(a[i] !== b[j])));
    row = next;
  }
  return row[b.length];
}

export const symbolsNamed = (name: string, symbols: readonly string[]): string[] =>
  symbols.filter((symbol) => spellings(symbol).includes(name));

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

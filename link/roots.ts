// Reads runtime-go/roots.txt, which says what Go code the runtime's C and assembly refer to.

import type { Roots } from "./reachability.ts";

/** A line is a root, or `a -> b c` for references that count once `a` is reached. `#` starts a comment. */
export function parseRoots(text: string): Roots {
  const always: string[] = [];
  const edges = new Map<string, string[]>();
  for (const line of text.split("\n")) {
    const [symbol, arrow, ...targets] = line.replace(/#.*/, "").trim().split(/\s+/);
    if (symbol === "") continue;
    if (arrow === undefined) always.push(symbol);
    else if (arrow === "->") edges.set(symbol, [...(edges.get(symbol) ?? []), ...targets]);
    else throw new Error(`malformed line in roots.txt: ${line}`);
  }
  return { always, edges };
}

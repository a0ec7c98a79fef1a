// --no-alloc: searches what a function calls, the runtime included, for anything that can allocate. Whatever cannot be
// seen counts as allocating. A panic that leaves the function does not count; one that is recovered does.

import type { CallFacts, Place } from "../record/facts.ts";
import { type Allocation, allocationsOf } from "./allocations.ts";
import { type Library, plainPlace } from "./chains.ts";

export interface Hop {
  readonly caller: string;
  readonly callee: string;
  readonly pos: Place;
}

export interface Finding {
  /** The calls that lead from the function asked about to `function`. */
  readonly path: readonly Hop[];
  readonly function: string;
  /** One of these two is set. */
  readonly allocation: Allocation | null;
  readonly doubt: { readonly text: string; readonly pos: Place } | null;
}

const raisesPanic = (symbol: string): boolean => /^runtime\.(gopanic$|panic|throw$|fatal$)/.test(symbol);

function unknownTarget({ kind, through }: CallFacts): string {
  const target = kind === "interface" ? "interface method" : "func value";
  return `${kind === "deferred" ? "defers" : "calls"} the ${target}${through && ` ${through}`}, whose target is unknown`;
}

/** Breadth first, so the path is a shortest one. Gives null if the function cannot allocate. */
export async function findAllocation(symbol: string, library: Library): Promise<Finding | null> {
  const paths = new Map<string, readonly Hop[]>([[symbol, []]]);
  for (const [name, path] of paths) {
    const fn = await library.func(name);
    const doubting = (text: string, pos: Place, hops = path, within = name): Finding => {
      return { path: hops, function: within, allocation: null, doubt: { text, pos: plainPlace(pos) } };
    };
    if (fn === null) {
      const { caller, pos } = path[path.length - 1];
      return doubting(`calls ${name}, which is not written in Go`, pos, path.slice(0, -1), caller);
    }
    const [allocation] = await allocationsOf(fn, library);
    if (allocation !== undefined) return { path, function: name, allocation, doubt: null };
    for (const call of fn.calls) {
      const { kind, callee, pos } = call;
      if (callee === "") return doubting(unknownTarget(call), pos);
      if (callee === "runtime.gorecover") return doubting("recovers from a panic, and a panic can allocate", pos);
      // The runtime's C gets objects only through the allocator, which was looked for above.
      if (kind === "c" || raisesPanic(callee) || paths.has(callee)) continue;
      paths.set(callee, [...path, { caller: name, callee, pos: plainPlace(pos) }]);
    }
  }
  return null;
}

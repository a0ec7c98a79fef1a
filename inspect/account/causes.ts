// The one account of allocation that explain, --no-alloc and diff share. Either compiler describes a function as a `Body`:
// where it allocates, and what it calls. What is only on the way to a panic is left out.

import type { Allocation } from "../explain/allocations.ts";
import type { Place } from "../record/facts.ts";

export const compilerNames = ["gc", "funcval"] as const;
export type CompilerName = (typeof compilerNames)[number];

/**
 * From best to worst. `unknown`: the code cannot be seen. `growth`: when something runs out of room, which evens out.
 * `size`: when a value or a length is large. `always`: each time that the place is reached.
 */
export const conditions = ["unknown", "growth", "size", "always"] as const;
export type Condition = (typeof conditions)[number];

export const rankOf = (when: Condition | null): number => (when === null ? 0 : conditions.indexOf(when) + 1);

/** The names by which a cause can be allowed. */
export const causeKinds = [
  ...["append", "channel", "closure", "concatenation", "conversion", "defer", "go", "interface", "make", "map"],
  ...["object", "recover", "sync.Pool", "unknown", "variable"],
] as const;

export interface Answer {
  readonly kind: string;
  readonly when: Condition;
  /** A noun, or for an unknown one a clause that follows the function's name. */
  readonly what: string;
  readonly advice: readonly string[];
}

/** A place in a function's code. */
export interface Spot {
  /** The line in the function's own source comes first, and then those in what was inlined there. */
  readonly places: readonly Place[];
  readonly inlined: readonly string[];
}

export interface Site extends Answer, Spot {
  /** Why the object is on the heap, in a few words, where gc has said. */
  readonly because: string | null;
  /** Our own record of it. */
  readonly allocation: Allocation | null;
}

export interface Call extends Spot {
  readonly callee: string;
}

export interface Body {
  readonly sites: readonly Site[];
  readonly calls: readonly Call[];
}

export interface Bodies {
  /** Null for code that is not Go. */
  bodyOf(symbol: string): Promise<Body | null>;
}

export interface Hop {
  readonly caller: string;
  readonly callee: string;
  readonly pos: Place;
}

export interface Cause extends Answer, Pick<Site, "because" | "allocation"> {
  /** The calls that lead from the function asked about to `function`. */
  readonly path: readonly Hop[];
  readonly function: string;
  readonly pos: Place;
  /** The place in the function asked about. */
  readonly origin: Place;
}

export const unknownSite = (what: string, spot: Spot, kind = "unknown"): Site => ({
  kind,
  when: "unknown",
  what,
  advice: [],
  because: null,
  allocation: null,
  places: spot.places,
  inlined: spot.inlined,
});

export const conditionTexts: Readonly<Record<Condition, string>> = {
  always: "always",
  size: "only past a size",
  growth: "only on growth",
  unknown: "unknown",
};

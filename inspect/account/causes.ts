// The one account of allocation that explain, --no-alloc and diff share. Either compiler describes a function as a `Body`:
// where it allocates, and what it calls. What is only on the way to a panic is left out.

import type { Allocation } from "../explain/allocations.ts";
import type { Place } from "../record/facts.ts";
import type { Guard, Operand } from "./arguments.ts";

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
  ...["append", "channel", "closure", "concatenation", "conversion", "defer", "errors", "go", "interface", "make"],
  ...["map", "object", "recover", "sync.Pool", "unknown", "variable"],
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
  /** The function that each of those lines calls. */
  readonly inlined: readonly string[];
  readonly guards: readonly Guard[];
}

export interface Site extends Answer, Spot {
  /** Why the object is on the heap, in a few words, where gc has said. */
  readonly because: string | null;
  /** Our own record of it. */
  readonly allocation: Allocation | null;
  /** For the operands of a call that take the form of interfaces or of `...`: the functions that get them. */
  readonly passedTo?: readonly string[];
  /** For a call of a parameter, which a caller may know. */
  readonly through?: { readonly param: number; readonly args: readonly Operand[] };
  /** Of the instruction, in gc's code. */
  readonly offset?: number;
}

export interface Call extends Spot {
  readonly callee: string;
  readonly args: readonly Operand[];
}

export interface Body {
  readonly sites: readonly Site[];
  readonly calls: readonly Call[];
}

export interface Bodies {
  /** Null for code that is not Go. */
  bodyOf(symbol: string): Promise<Body | null>;
}

/** Whether the line, which is in that function's source, runs only on the way to returning an error. */
export type FailureTest = (symbol: string, line: Place) => Promise<boolean>;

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
  guards: spot.guards,
});

export const conditionTexts: Readonly<Record<Condition, string>> = {
  always: "always",
  size: "only past a size",
  growth: "only on growth",
  unknown: "unknown",
};

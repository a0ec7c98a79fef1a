// What passes between lowering, the optimiser and the driver for some items of one package.

import type { DataSymbol } from "./metadata/data.ts";
import type { Item } from "./metadata/items.ts";
import type { Offers } from "./metadata/linknames.ts";
import type { PackageProfile } from "./profile.ts";
import type { Func } from "./ssa/ir.ts";

export interface Unit {
  readonly funcs: Func[];
  readonly data: DataSymbol[];
  /** The symbols that were asked for. Any other is kept only if these still refer to it after optimising. */
  readonly roots: ReadonlySet<string>;
}

/** What callers may know of a function. Both strings belong to the optimiser, and are decoded on demand. */
export interface FuncExport {
  /** Small: what inlining would cost, and where the parameters flow. */
  readonly summary: string;
  /** The optimised body, with its allocations still abstract. */
  readonly body: string;
}

/**
 * What has been compiled of this package, of all that it imports and of the runtime. That varies with the cache, so a
 * function may be asked about only if lowering requested it or noted it as needed.
 */
export interface Dependencies {
  defines(symbol: string): boolean;
  summary(symbol: string): string | null;
  body(symbol: string): string | null;
  data(symbol: string): DataSymbol | null;
  /** The item with the body of a function that package `from` declares without one, if that package can see it. */
  declarer(symbol: string, from: string): Item | null;
  offers(path: string): Offers;
  /** The `FuncFlag`s for a package's -N and -l. They go with its generic functions too. */
  flagsOf(path: string): number;
  profileOf(path: string): PackageProfile | null;
}

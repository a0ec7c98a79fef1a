// What passes between lowering, the optimiser and the driver for one package.

import type { DataSymbol } from "./metadata/data.ts";
import type { Func } from "./ssa/ir.ts";

export interface Unit {
  readonly funcs: Func[];
  readonly data: DataSymbol[];
}

/** What importers may know of a function. Both strings belong to the optimiser, and are decoded on demand. */
export interface FuncExport {
  /** Small: what inlining would cost, and where the parameters flow. */
  readonly summary: string;
  /** The optimised body, with its allocations still abstract. */
  readonly body: string;
}

/** The symbols of every package that this one imports, directly or not. */
export interface Dependencies {
  defines(symbol: string): boolean;
  summary(symbol: string): string | null;
  body(symbol: string): string | null;
  data(symbol: string): DataSymbol | null;
}

// What a pass is, and what it may ask of its surroundings.

import type { DataSymbol } from "../metadata/data.ts";
import type { Func } from "../ssa/ir.ts";
import type { Arch } from "../ssa/signature.ts";

export interface PassContext {
  readonly arch: Arch;
  /** Null for a function, and for data whose definition is not at hand. */
  data(symbol: string): DataSymbol | null;
  /** Whether to check the function after every pass. */
  readonly verify: boolean;
  /** Escape analysis has run, so nothing needs hiding from it any more. */
  readonly escapesKnown: boolean;
}

export interface Pass {
  readonly name: string;
  run(fn: Func, context: PassContext): void;
}

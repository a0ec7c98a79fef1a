// What a function does with the pointers that it is given, as its callers need to know it. A count of dereferences is
// the least one: whatever lies further on is reachable too.

import type { Decoder, Encoder } from "../ssa/encode.ts";
import type { Signature } from "../ssa/signature.ts";

export const toHeap = -1;
/** A count of dereferences for what does not flow at all. */
export const unreached = 255;

export interface ParamLeak {
  /** An index into the signature's parameters. A block counts as its address, so `derefs` is then at least 1. */
  readonly param: number;
  /** An index into the signature's results, or `toHeap`. */
  readonly result: number;
  readonly derefs: number;
}

/** The pointers in these bytes of the funcval leak after `derefs` dereferences. */
export interface CaptureLeak {
  readonly start: number;
  readonly end: number;
  readonly derefs: number;
}

/** What lies `derefs` dereferences from the parameter may be written. Left out where that reaches the heap anyway. */
export interface ParamWrite {
  readonly param: number;
  readonly derefs: number;
}

/** Nobody knows who will call a closure, so what its code returns from the funcval counts as reaching the heap. */
export interface EscapeSummary {
  readonly signature: Signature;
  readonly params: readonly ParamLeak[];
  readonly writes: readonly ParamWrite[];
  readonly captures: readonly CaptureLeak[];
  /** For uses of the funcval other than reading a known capture; or `unreached`. */
  readonly context: number;
}

/** Gives null for a function of which nothing is known. */
export type SummaryLookup = (symbol: string) => EscapeSummary | null;

export function leaksNothing(signature: Signature): EscapeSummary {
  return { signature, params: [], writes: [], captures: [], context: unreached };
}

export function encodeSummary(out: Encoder, summary: EscapeSummary): void {
  out.signature(summary.signature);
  out.list(summary.params, ({ param, result, derefs }) => {
    out.number(param);
    out.number(result);
    out.number(derefs);
  });
  out.list(summary.writes, ({ param, derefs }) => {
    out.number(param);
    out.number(derefs);
  });
  out.list(summary.captures, ({ start, end, derefs }) => {
    out.number(start);
    out.number(end);
    out.number(derefs);
  });
  out.number(summary.context);
}

export function decodeSummary(input: Decoder): EscapeSummary {
  return {
    signature: input.signature(),
    params: input.list(() => ({ param: input.number(), result: input.number(), derefs: input.number() })),
    writes: input.list(() => ({ param: input.number(), derefs: input.number() })),
    captures: input.list(() => ({ start: input.number(), end: input.number(), derefs: input.number() })),
    context: input.number(),
  };
}

export function sameLeaks(a: EscapeSummary, b: EscapeSummary): boolean {
  const spell = ({ params, writes, captures, context }: EscapeSummary): string =>
    JSON.stringify([params, writes, captures, context]);
  return spell(a) === spell(b);
}

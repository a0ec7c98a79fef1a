// The decisions of escape analysis with their causes, kept for printing. Nothing here refers to SSA values, which
// later passes change.

import type { AllocInfo, Position } from "../ssa/ir.ts";
import type { EscapeSummary } from "./summary.ts";

export type Reason =
  /** Through a phi or a `Select`. */
  | "merged"
  | "loaded"
  /** Into the local object `holder`. */
  | "stored"
  | "stored in a global"
  | "stored through a pointer"
  | "returned"
  /** `callee` gives parameter `operand` back. */
  | "returned by callee"
  /** `callee` lets parameter `operand` reach the heap. */
  | "leaked by callee"
  /** `callee` is empty for an indirect call. `operand` is the parameter, or -1 for the funcval. */
  | "passed to unknown code"
  /** The closure code `callee` leaks or returns the capture at offset `operand`, or any capture for -1. */
  | "leaked by closure"
  /** A `Leak` value: lowering knows that the runtime keeps the pointer. */
  | "kept by the runtime"
  /** Still held, by `holder` or by a phi, when its loop comes round again. */
  | "outlives its iteration"
  | "too large";

export interface Step {
  readonly reason: Reason;
  readonly pos: Position;
  /** The dereferences on the way; -1 when a pointer is put into an object whose address flows on. */
  readonly derefs: number;
  readonly callee: string;
  readonly operand: number;
  readonly holder: AllocInfo | null;
}

/** From a pointer to where it escapes: the last step is the cause. Chains share their tails. */
export interface Chain {
  readonly step: Step;
  readonly rest: Chain | null;
}

export interface Verdict {
  readonly alloc: AllocInfo;
  readonly pos: Position;
  /** Null when the object stays in the frame. */
  readonly escape: Chain | null;
}

export interface EscapeRecord {
  /** One for each allocation that is left after inlining and the early passes. */
  readonly verdicts: readonly Verdict[];
  readonly summary: EscapeSummary;
  /** The chain behind each entry of the summary, in the same order. */
  readonly paramChains: readonly Chain[];
  readonly captureChains: readonly Chain[];
  readonly contextChain: Chain | null;
}

export function stepsOf(chain: Chain | null): Step[] {
  const steps: Step[] = [];
  for (let link = chain; link !== null; link = link.rest) steps.push(link.step);
  return steps;
}

// What the optimiser did about the calls of each closure, or why it did nothing.

import { originalName } from "../../middle/analysis/calls.ts";
import type { FuncFacts } from "../record/facts.ts";

export interface Optimisation {
  /**
   * `inlined` in the functions; `specialised`: they were copied for this closure; `copied`: this closure was copied for
   * them; `direct` calls remain in them; `indirect`: none of these.
   */
  readonly kind: "inlined" | "specialised" | "copied" | "direct" | "indirect";
  readonly functions: readonly string[];
  /** Why a direct call was not inlined, or an indirect one not made direct. */
  readonly because: string | null;
}

function whyNotInlined({ refusal }: FuncFacts): string {
  if (refusal === undefined) return "inlining is off";
  return refusal === null ? "the call is recursive, leads to a panic, or is over the caller's budget" : `it ${refusal}`;
}

function whyIndirect(code: FuncFacts | undefined): string {
  const unknown = "no call in this package is known to be of this closure";
  if (code === undefined || code.refusal === null) return unknown;
  return code.refusal === undefined
    ? `${unknown}, and inlining is off`
    : `${unknown}, and nothing is copied for it as it ${code.refusal}`;
}

export function optimisationFinder(funcs: readonly FuncFacts[]): (symbol: string) => Optimisation[] {
  const byName = new Map(funcs.map((fn) => [fn.name, fn]));
  const found = new Map<string, Map<Optimisation["kind"], Set<string>>>();
  const note = (closure: string, kind: Optimisation["kind"], other: string): void => {
    const kinds = found.get(originalName(closure)) ?? new Map<Optimisation["kind"], Set<string>>();
    found.set(originalName(closure), kinds.set(kind, (kinds.get(kind) ?? new Set<string>()).add(originalName(other))));
  };
  for (const { name, inlined, specialisedFor, calls } of funcs) {
    for (const code of specialisedFor) {
      note(code, "specialised", name);
      note(name, "copied", code);
    }
    for (const { callee } of inlined) note(callee, "inlined", name);
    for (const { kind, callee } of calls) if (kind === "direct") note(callee, "direct", name);
  }
  return (symbol) => {
    const code = byName.get(symbol);
    const kinds = found.get(symbol);
    if (kinds === undefined) return [{ kind: "indirect", functions: [], because: whyIndirect(code) }];
    return [...kinds].map(([kind, functions]) => ({
      kind,
      functions: [...functions],
      because: kind === "direct" && code !== undefined ? whyNotInlined(code) : null,
    }));
  };
}

// Follows the recorded chain of an escape into the callees that it passes through, in whatever package they are.

import type { Reason, Step } from "../../middle/escape/record.ts";
import { toHeap } from "../../middle/escape/summary.ts";
import { stepText } from "../phrases.ts";
import type { ClosureFacts, FuncFacts, Place } from "../record/facts.ts";

/** The records of a whole program, which are fetched as they are needed. */
export interface Library {
  func(symbol: string): Promise<FuncFacts | null>;
  closure(symbol: string): Promise<ClosureFacts | null>;
}

export interface Link {
  /** How many calls deep the step is. */
  readonly depth: number;
  readonly function: string;
  readonly pos: Place;
  readonly reason: Reason;
  readonly text: string;
}

export const plainPlace = ({ file, line, column }: Place): Place => ({ file, line, column });

interface Continuation {
  readonly operand: string | null;
  readonly steps: readonly Step[];
}

/** What the step's callee does with the pointer. Of several leaks, the one with the fewest dereferences. */
async function continuationOf({ reason, callee, operand }: Step, library: Library): Promise<Continuation | null> {
  const returns = reason === "returned by callee";
  const fn =
    returns || reason === "leaked by callee" || reason === "leaked by closure" ? await library.func(callee) : null;
  if (fn === null) return null;
  if (reason === "leaked by closure") {
    const captures = (await library.closure(callee))?.captures ?? [];
    const capture = captures.find(({ offset, size }) => offset <= operand && operand < offset + size);
    const leaks = fn.captureLeaks.filter(({ start }) => start === operand).sort((a, b) => a.derefs - b.derefs);
    return { operand: capture?.name ?? null, steps: leaks[0]?.steps ?? fn.contextLeak };
  }
  const leaks = fn.leaks.filter(({ word, result }) => word === operand && (result !== toHeap) === returns);
  return { operand: fn.words[operand]?.name || null, steps: leaks.sort((a, b) => a.derefs - b.derefs)[0]?.steps ?? [] };
}

/** The last link is the cause. A callee that the chain has been through before is not entered again. */
export async function followChain(symbol: string, steps: readonly Step[], library: Library): Promise<Link[]> {
  const links: Link[] = [];
  const entered = new Set<string>();
  const follow = async (within: string, part: readonly Step[], depth: number): Promise<void> => {
    for (const step of part) {
      const { pos, reason, callee, operand } = step;
      const next = await continuationOf(step, library);
      const text = stepText(step, next?.operand ?? null);
      links.push({ depth, function: pos.inlined?.callee ?? within, pos: plainPlace(pos), reason, text });
      const key = `${reason} ${operand} ${callee}`;
      if (next === null || entered.has(key)) continue;
      entered.add(key);
      await follow(callee, next.steps, depth + 1);
    }
  };
  await follow(symbol, steps, 0);
  return links;
}

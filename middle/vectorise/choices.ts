// Turns the branches inside one iteration of a loop into choices between values, which lanes can make without branching.

import type { Block, Value } from "../ssa/ir.ts";

export type Condition =
  | { readonly kind: "value"; readonly value: Value }
  | { readonly kind: "not"; readonly of: Condition }
  | { readonly kind: "and"; readonly first: Condition; readonly second: Condition };

export class Fork<T> {
  constructor(
    readonly condition: Condition,
    readonly yes: Choice<T>,
    readonly no: Choice<T>,
  ) {}
}

export type Choice<T> = T | Fork<T>;

export const not = (of: Condition): Condition => (of.kind === "not" ? of.of : { kind: "not", of });
const and = (first: Condition, second: Condition): Condition => ({ kind: "and", first, second });

/** Two tests that lead to one outcome become one condition. An arm that is undefined cannot matter. */
export function fork<T>(
  condition: Condition,
  yes: Choice<T> | undefined,
  no: Choice<T> | undefined,
): Choice<T> | undefined {
  if (yes === no || yes === undefined || no === undefined) return yes === undefined ? no : yes;
  for (const [holds, inner, other] of [[condition, yes, no] as const, [not(condition), no, yes] as const]) {
    if (!(inner instanceof Fork)) continue;
    if (inner.no === other) return new Fork(and(holds, inner.condition), inner.yes, other);
    if (inner.yes === other) return new Fork(and(holds, not(inner.condition)), inner.no, other);
  }
  return new Fork(condition, yes, no);
}

export function mapChoice<T, U>(
  choice: Choice<T>,
  change: (outcome: T) => Choice<U> | undefined,
): Choice<U> | undefined {
  if (!(choice instanceof Fork)) return change(choice);
  return fork(choice.condition, mapChoice(choice.yes, change), mapChoice(choice.no, change));
}

/** What becomes of a path at an edge: it goes on with a state, or it ends with an outcome. */
export type Step<T> = { readonly state: T } | { readonly outcome: T | undefined };

/** Follows every path from a block whose exit, and each later one, is a jump or a branch. */
export function followPaths<T>(
  start: Block,
  first: T,
  step: (from: Block, to: Block, state: T) => Step<T>,
): Choice<T> | undefined {
  const known = new Map<Block, Map<T, Choice<T> | undefined>>();
  const leave = (block: Block, state: T): Choice<T> | undefined => {
    const choices = known.get(block) ?? new Map();
    known.set(block, choices);
    if (!choices.has(state)) {
      const [yes, no] = block.succs.map((succ) => {
        const next = step(block, succ, state);
        return "state" in next ? leave(succ, next.state) : next.outcome;
      });
      choices.set(state, block.succs.length === 1 ? yes : fork({ kind: "value", value: block.controls[0] }, yes, no));
    }
    return choices.get(state);
  };
  return leave(start, first);
}

// Of two products in a sum gc fuses the right one, but its search for common expressions may have exchanged them. That
// search groups the terms that look alike, and divides each group until its members' operands agree. On the way it puts
// the operands of every sum that is still in a group in order of their groups. So the outcome depends on the rest of the
// function, and on the order in which groups are taken, and this file finds it by dividing them in the same order.

import type { Func, Value } from "../ssa/ir.ts";
import { type Term, Terms } from "./terms.ts";

/** The work is limited to so many visits for each term. Only very long chains of like terms need more. */
const mostVisits = 200;

function compareLists(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((number, i) => number !== b[i]);
  return at < 0 ? 0 : a[at] - b[at];
}

/** Gives the terms that share a key, in the order of the keys. */
function groupBy(terms: readonly Term[], keyOf: (term: Term) => readonly number[]): Term[][] {
  const groups = new Map<string, { key: readonly number[]; members: Term[] }>();
  for (const term of terms) {
    const key = keyOf(term);
    groups.get(key.join())?.members.push(term) ?? groups.set(key.join(), { key, members: [term] });
  }
  return [...groups.values()].sort((a, b) => compareLists(a.key, b.key)).map(({ members }) => members);
}

class Grouping {
  private readonly groups: Term[][] = [];
  private readonly numbers = new Map<Term, number>();
  private lastNumber = 0;
  private visitsLeft: number;

  constructor(terms: readonly Term[]) {
    this.visitsLeft = mostVisits * terms.length;
    this.admit(
      groupBy(
        terms.filter(({ label }) => label !== null),
        ({ label }) => label ?? [],
      ),
    );
  }

  /** A term that is alone comes before any group, and before the earlier terms that are alone. */
  private readonly placeOf = (term: Term): number => this.numbers.get(term) ?? -term.serial;

  private admit(groups: readonly Term[][]): void {
    for (const group of groups) {
      if (group.length === 1) {
        this.numbers.delete(group[0]);
        continue;
      }
      this.lastNumber++;
      for (const term of group) this.numbers.set(term, this.lastNumber);
      this.groups.push(group);
    }
  }

  /** The last group takes the place of one that falls apart, and the parts go to the end. */
  private divide(index: number): boolean {
    const { groups, placeOf } = this;
    for (const { commutes, operands } of groups[index]) if (commutes) operands.sort((a, b) => placeOf(a) - placeOf(b));
    this.visitsLeft -= groups[index].length;
    const parts = groupBy(groups[index], ({ operands }) => operands.map(placeOf));
    if (parts.length === 1) return false;
    groups.copyWithin(index, -1).pop();
    this.admit(parts);
    return true;
  }

  refine(): void {
    for (let isStable = false; !isStable && this.visitsLeft > 0; ) {
      isStable = true;
      for (let index = 0; index < this.groups.length; index++)
        while (index < this.groups.length && this.divide(index)) isStable = false;
    }
  }
}

/** Puts the operands of the sums in the order that gc leaves them in. */
export function orderOperands(fn: Func, sums: readonly Value[]): void {
  const terms = new Terms(fn);
  const firsts = sums.map((sum) => terms.of(sum).operands[0]);
  new Grouping(terms.all).refine();
  for (const [i, sum] of sums.entries()) if (terms.of(sum).operands[0] !== firsts[i]) sum.args.reverse();
}

// The lines at which one compiler's code allocates and the other's does not, or does so less readily.

import type { Place } from "../record/facts.ts";
import { type Cause, type CompilerName, type Condition, compilerNames, rankOf } from "./causes.ts";
import { lineKey } from "./gc-remarks.ts";
import type { Account } from "./search.ts";

export interface Difference {
  readonly function: string;
  readonly pos: Place;
  /** The one that does worse. */
  readonly compiler: CompilerName;
  readonly when: Condition;
  /** With the other. Null if it never allocates there. */
  readonly otherwise: Condition | null;
  /** How far apart the two conditions are, from 1 to 4. */
  readonly gap: number;
  readonly causes: readonly Cause[];
}

/** A call that only one compiler cannot see into is no difference in what is allocated. */
export async function findDifferences(
  symbols: readonly Readonly<Record<CompilerName, string>>[],
  accounts: Readonly<Record<CompilerName, Account>>,
): Promise<Difference[]> {
  const differences: Difference[] = [];
  for (const names of symbols) {
    const lines = { gc: await accounts.gc.linesOf(names.gc), funcval: await accounts.funcval.linesOf(names.funcval) };
    for (const compiler of compilerNames) {
      const others = new Map(lines[compiler === "gc" ? "funcval" : "gc"].map(({ pos, when }) => [lineKey(pos), when]));
      const worse = lines[compiler].filter(({ pos, when }) => {
        const other = others.get(lineKey(pos)) ?? null;
        return when !== "unknown" && other !== "unknown" && rankOf(when) > rankOf(other);
      });
      const causes = worse.length === 0 ? [] : await accounts[compiler].causesOf(names[compiler]);
      for (const { pos, when } of worse) {
        const otherwise = others.get(lineKey(pos)) ?? null;
        const own = causes.filter(
          (cause) => lineKey(cause.origin) === lineKey(pos) && rankOf(cause.when) > Math.max(rankOf(otherwise), 1),
        );
        differences.push({
          function: names.funcval,
          pos,
          compiler,
          when,
          otherwise,
          gap: rankOf(when) - rankOf(otherwise),
          causes: own,
        });
      }
    }
  }
  return differences;
}

// The lines at which one compiler's code allocates and the other's does not, or does so less readily or less often.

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
  /** How far apart the two conditions are, from 0 to 4. */
  readonly gap: number;
  /** How many more objects the line makes itself. */
  readonly moreObjects: number;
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
      const others = new Map(lines[compiler === "gc" ? "funcval" : "gc"].map((line) => [lineKey(line.pos), line]));
      for (const { pos, when, objects } of lines[compiler]) {
        const other = others.get(lineKey(pos));
        const otherwise = other?.when ?? null;
        const [gap, moreObjects] = [rankOf(when) - rankOf(otherwise), Math.max(objects - (other?.objects ?? 0), 0)];
        const isWorse = gap > 0 && when !== "unknown" && otherwise !== "unknown";
        if (!isWorse && moreObjects === 0) continue;
        const { causes: all } = await accounts[compiler].causesOf(names[compiler]);
        const causes = all.filter(
          (cause) =>
            lineKey(cause.origin) === lineKey(pos) &&
            (isWorse
              ? rankOf(cause.when) > Math.max(rankOf(otherwise), 1)
              : cause.when === "always" && lineKey(cause.pos) === lineKey(pos)),
        );
        differences.push({
          function: names.funcval,
          pos,
          compiler,
          when,
          otherwise,
          gap: isWorse ? gap : 0,
          moreObjects,
          causes,
        });
      }
    }
  }
  return differences;
}

// --fail-on: finds where our measures are worse than gc's, or than our own in an earlier run.

import type { Pair } from "./pairs.ts";
import type { Measure, Measures } from "./sides.ts";

export type Baseline = ReadonlyMap<string, Partial<Measures>>;

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Reads an earlier `--json`. Gives null if it is anything else, or lacks one of the measures. */
export function readBaseline(json: unknown, measures: readonly Measure[]): Baseline | null {
  if (!isRecord(json) || !Array.isArray(json.functions)) return null;
  const baseline = new Map<string, Partial<Measures>>();
  for (const entry of json.functions as unknown[]) {
    if (!isRecord(entry) || typeof entry.name !== "string") return null;
    const { name, funcval } = entry;
    if (funcval === null) continue;
    if (!isRecord(funcval) || measures.some((measure) => typeof funcval[measure] !== "number")) return null;
    baseline.set(name, funcval);
  }
  return baseline;
}

/** A function that the other side lacks cannot be worse. */
export function findRegressions(
  pairs: readonly Pair[],
  measures: readonly Measure[],
  baseline: Baseline | null,
): string[] {
  return pairs.flatMap(({ name, gc, funcval }) =>
    measures.flatMap((measure) => {
      const limit = (baseline === null ? gc?.measures : baseline.get(name))?.[measure];
      const ours = funcval?.measures[measure];
      if (limit === undefined || ours === undefined || ours <= limit) return [];
      return [`${name}: ${measure} ${ours}, against ${limit} ${baseline === null ? "with gc" : "before"}`];
    }),
  );
}

// --fail-on: finds where one compiler's measures are worse than the other's, or than its own in an earlier run.

import { type CompilerName, compilerNames } from "../account/causes.ts";
import type { Pair } from "./pairs.ts";
import { measureNames, type Side } from "./sides.ts";

export const gateNames = [...measureNames, "allocates"] as const;
export type Gate = (typeof gateNames)[number];

/** Of the lines that `allocates` counts: those with a known cause, and those of them that have no condition. */
const refinements = {
  allocatesKnown: "lines known to allocate",
  allocatesAlways: "lines that always allocate",
} as const;

export type Figures = Partial<Record<Gate | keyof typeof refinements, number>>;
export type Baseline = Readonly<Record<CompilerName, Map<string, Figures>>>;

export function figuresOf({ measures, allocating }: Side): Figures {
  if (allocating === undefined) return measures;
  return {
    ...measures,
    allocates: allocating.length,
    allocatesKnown: allocating.filter(({ when }) => when !== "unknown").length,
    allocatesAlways: allocating.filter(({ when }) => when === "always").length,
  };
}

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Reads an earlier `--json`. Gives null if it is anything else. */
export function readBaseline(json: unknown): Baseline | null {
  if (!isRecord(json) || !Array.isArray(json.functions)) return null;
  const baseline: Baseline = { gc: new Map(), funcval: new Map() };
  for (const entry of json.functions as unknown[]) {
    if (!isRecord(entry) || typeof entry.name !== "string" || entry.funcval === undefined) return null;
    for (const compiler of compilerNames) {
      const side = entry[compiler] ?? null;
      if (isRecord(side)) baseline[compiler].set(entry.name, side);
      else if (side !== null) return null;
    }
  }
  return baseline;
}

export const lackedBy = (baseline: Baseline, compiler: CompilerName, gates: readonly Gate[]): Gate | undefined =>
  gates.find((gate) => [...baseline[compiler].values()].some((figures) => typeof figures[gate] !== "number"));

export interface Regression {
  readonly side: Side;
  readonly gate: Gate;
  readonly text: string;
}

/** A function that the other side lacks cannot be worse. */
export function findRegressions(
  pairs: readonly Pair[],
  gates: readonly Gate[],
  compiler: CompilerName,
  baseline: Baseline | null,
): Regression[] {
  const other = compiler === "gc" ? "funcval" : "gc";
  return pairs.flatMap((pair) => {
    const [side, rival] = [pair[compiler], pair[other]];
    const limits = baseline === null ? rival && figuresOf(rival) : baseline[compiler].get(pair.name);
    if (side === null || !limits) return [];
    const figures = figuresOf(side);
    const exceeds = (name: keyof Figures) => (figures[name] ?? 0) > (limits[name] ?? Number.POSITIVE_INFINITY);
    return gates.flatMap((gate) => {
      // Beside the other compiler, one that sees into more calls would seem to be worse by these.
      const finer =
        gate === "allocates" && baseline !== null
          ? (["allocatesKnown", "allocatesAlways"] as const).find(exceeds)
          : undefined;
      const name = exceeds(gate) ? gate : finer;
      if (name === undefined) return [];
      const figure =
        finer === undefined || name === gate
          ? `${gate} ${figures[name]}`
          : `${gate}: ${refinements[finer]} ${figures[name]}`;
      const limit = `${limits[name]} ${baseline === null ? `with ${other}` : "before"}`;
      return { side, gate, text: `${pair.name}: ${figure}${compiler === "gc" ? " with gc" : ""}, against ${limit}` };
    });
  });
}

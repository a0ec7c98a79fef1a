// --fail-on: finds where one compiler's measures are worse than the other's, or than its own in an earlier run.

import { type CompilerName, compilerNames, conditionTexts } from "../account/causes.ts";
import { lineKey } from "../account/gc-remarks.ts";
import { groupBy } from "../groups.ts";
import { holderOf } from "../names.ts";
import type { Place } from "../record/facts.ts";
import { findNewPlaces, type SavedPlace } from "./new-places.ts";
import type { Pair } from "./pairs.ts";
import { measureNames, type Side } from "./sides.ts";

export const gateNames = [...measureNames, "allocates", "allocations"] as const;
export type Gate = (typeof gateNames)[number];

/** Of the lines that `allocates` counts: those with a known cause, and those of them that have no condition. */
const refinements = {
  allocatesKnown: "lines known to allocate",
  allocatesAlways: "lines that always allocate",
} as const;

export type Figures = Partial<Record<Gate | keyof typeof refinements, number>>;
export type Baseline = Readonly<Record<CompilerName, Map<string, Figures & { places?: readonly SavedPlace[] }>>>;

export function figuresOf({ measures, allocating, places = [] }: Side): Figures {
  if (allocating === undefined) return measures;
  return {
    ...measures,
    allocates: allocating.length,
    allocatesKnown: allocating.filter(({ when }) => when !== "unknown").length,
    allocatesAlways: allocating.filter(({ when }) => when === "always").length,
    allocations: places.length,
  };
}

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

const isPlace = (value: unknown): boolean =>
  isRecord(value) && [value.when, value.what, value.source].every((field) => typeof field === "string");

/** Reads an earlier `--json`. Gives null if it is anything else. */
export function readBaseline(json: unknown): Baseline | null {
  if (!isRecord(json) || !Array.isArray(json.functions)) return null;
  const baseline: Baseline = { gc: new Map(), funcval: new Map() };
  for (const entry of json.functions as unknown[]) {
    if (!isRecord(entry) || typeof entry.name !== "string" || entry.funcval === undefined) return null;
    for (const compiler of compilerNames) {
      const side = entry[compiler] ?? null;
      const places = isRecord(side) ? (side.places ?? []) : [];
      if (!Array.isArray(places) || !places.every(isPlace)) return null;
      if (isRecord(side)) baseline[compiler].set(entry.name, side);
      else if (side !== null) return null;
    }
  }
  return baseline;
}

export const lackedBy = (baseline: Baseline, compiler: CompilerName, gates: readonly Gate[]): Gate | undefined =>
  gates.find((gate) => [...baseline[compiler].values()].some((figures) => typeof figures[gate] !== "number"));

export interface Regression {
  readonly text: string;
  /** The first is the one to blame. */
  readonly places: readonly Place[];
}

const rivalOf = (compiler: CompilerName): CompilerName => (compiler === "gc" ? "funcval" : "gc");

function newPlacesOf(pairs: readonly Pair[], compiler: CompilerName, baseline: Baseline | null) {
  const placesWith = (name: CompilerName) =>
    new Map(pairs.flatMap((pair) => (pair[name] === null ? [] : [[pair.name, pair[name].places ?? []] as const])));
  const saved = baseline && new Map(Array.from(baseline[compiler], ([name, { places = [] }]) => [name, places]));
  return findNewPlaces(placesWith(compiler), saved ?? placesWith(rivalOf(compiler))).map((held) => ({
    ...held,
    compiler,
  }));
}

/** A place that is new with both compilers is one finding. */
function describeNewPlaces(found: ReturnType<typeof newPlacesOf>, hasBaseline: boolean): Regression[] {
  return [...groupBy(found, ({ place }) => lineKey(place.pos)).values()].flatMap((onLine) => {
    const [gc, ours] = compilerNames.map((name) => onLine.filter(({ compiler }) => compiler === name));
    return Array.from({ length: Math.max(gc.length, ours.length) }, (_, at) => {
      const { function: name, place } = ours[at] ?? gc[at];
      const compilers = [gc[at], ours[at]].flatMap((held) => held?.compiler ?? []).join(" and ");
      const title = hasBaseline ? `a new allocation with ${compilers}` : `an allocation with ${compilers} alone`;
      return { text: `${name}: ${title}: ${place.what}, ${conditionTexts[place.when]}`, places: [place.pos] };
    });
  });
}

/** A function that the other side lacks cannot be worse. */
function findWorseFigures(
  pairs: readonly Pair[],
  gates: readonly Gate[],
  compiler: CompilerName,
  baseline: Baseline | null,
  newLines: ReadonlySet<string>,
): Regression[] {
  const other = rivalOf(compiler);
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
      const lines = gate === "allocates" ? (side.allocating ?? []).map(({ pos }) => pos) : [];
      const newest = lines.filter((pos) => newLines.has(lineKey(pos)));
      const first = side.code.slice(0, 1).map(({ file, line }) => ({ file, line, column: 0 }));
      return {
        text: `${pair.name}: ${figure}${compiler === "gc" ? " with gc" : ""}, against ${limit}`,
        places: newest.length > 0 ? newest : lines.length === 1 ? lines : [...first, ...lines],
      };
    });
  });
}

export function findRegressions(
  pairs: readonly Pair[],
  gates: readonly Gate[],
  compilers: readonly CompilerName[],
  baseline: Baseline | null,
): Regression[] {
  const hasPlaces = (compiler: CompilerName) => baseline === null || !lackedBy(baseline, compiler, ["allocations"]);
  const found = compilers.filter(hasPlaces).flatMap((compiler) => newPlacesOf(pairs, compiler, baseline));
  const newLines = new Set(found.map(({ place }) => lineKey(place.pos)));
  const counted = gates.filter((gate) => gate !== "allocations");
  return [
    ...compilers.flatMap((compiler) => findWorseFigures(pairs, counted, compiler, baseline, newLines)),
    ...(gates.includes("allocations") ? describeNewPlaces(found, baseline !== null) : []),
  ];
}

export const savedPlaces = ({ places = [] }: Side): { places?: SavedPlace[] } =>
  places.length === 0 ? {} : { places: places.map(({ when, what, source }) => ({ when, what, source })) };

/** The text of a baseline with only these measures. Each function and each place has a line, in an order that lasts. */
export function baselineText(
  pairs: readonly Pair[],
  gates: readonly Gate[],
  heading: Readonly<Record<string, string>>,
): string {
  const names = new Set(pairs.map(({ name }) => name));
  const counts = (pair: Pair) =>
    gates.some((gate) => gate !== "allocations") || (pair.funcval !== null && holderOf(pair.name, names) === pair.name);
  const sideOf = (side: Side | null) => {
    if (side === null) return null;
    const figures = Object.entries(figuresOf(side)).filter(([name]) =>
      gates.some((gate) => gate === name || (gate === "allocates" && name.startsWith("allocat"))),
    );
    return {
      ...Object.fromEntries(figures),
      ...(gates.some((gate) => gate.startsWith("allocat")) && savedPlaces(side)),
    };
  };
  const lines = pairs
    .filter(counts)
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, gc, funcval }) =>
      JSON.stringify({ name, gc: sideOf(gc), funcval: sideOf(funcval) }).replace(/\{"when":"|(?<="\})\]/g, (start) =>
        start === "]" ? "\n]" : `\n  ${start}`,
      ),
    );
  return `${JSON.stringify(heading).slice(0, -1)},"functions":[\n${lines.join(",\n")}\n]}\n`;
}

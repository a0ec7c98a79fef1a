// The measure `allocations`: matches the places that allocate now with those that did before, and gives the rest.

import { type Condition, rankOf } from "../account/causes.ts";
import { groupBy } from "../groups.ts";
import { sourceName } from "../names.ts";

/** What a baseline keeps of a place. It has no position, which every edit above would change. */
export interface SavedPlace {
  readonly when: Condition;
  readonly what: string;
  /** The text of its line. */
  readonly source: string;
}

export type PlacesByFunction<P> = ReadonlyMap<string, readonly P[]>;

export interface Held<P> {
  readonly function: string;
  readonly place: P;
}

const calleeOf = ({ what }: SavedPlace): string => /^a call of (.*)$/.exec(what)?.[1] ?? "";

/** The places of the functions that both sides have. One that only this side has counts as part of its callers. */
function comparable<P extends SavedPlace>(own: PlacesByFunction<P>, other: PlacesByFunction<unknown>): Held<P>[] {
  return [...own].flatMap(([name, places]) => {
    const [pending, entered] = [other.has(name) ? [...places] : [], new Set<string>()];
    const held: Held<P>[] = [];
    for (const place of pending) {
      const callee = calleeOf(place);
      const inner = other.has(callee) ? undefined : own.get(callee);
      if (inner === undefined) held.push({ function: name, place });
      else if (!entered.has(callee)) entered.add(callee) && pending.push(...inner);
    }
    return held;
  });
}

/** From the surest match to the loosest: untouched, edited, moved to another function, and replaced by something else. */
const likenesses: readonly ((held: Held<SavedPlace>) => string)[] = [
  ({ function: name, place }) => `${name}\n${place.what}\n${place.source}`,
  ({ function: name, place }) => `${name}\n${place.what}`,
  ({ place }) => `${place.what}\n${place.source}`,
  ({ function: name }) => name,
];

/** A place whose condition has become worse is new. A call that allocates only since its callee does is left out. */
export function findNewPlaces<P extends SavedPlace>(
  now: PlacesByFunction<P>,
  before: PlacesByFunction<SavedPlace>,
): Held<P>[] {
  const worstFirst = (a: Held<SavedPlace>, b: Held<SavedPlace>) => rankOf(b.place.when) - rankOf(a.place.when);
  let [fresh, spare] = [comparable(now, before).sort(worstFirst), comparable(before, now).sort(worstFirst)];
  for (const likeness of likenesses) {
    const groups = groupBy(spare, likeness);
    fresh = fresh.filter((held) => {
      const group = groups.get(likeness(held)) ?? [];
      const match = group.findLastIndex(({ place }) => rankOf(place.when) >= rankOf(held.place.when));
      return match < 0 || group.splice(match, 1).length === 0;
    });
    spare = [...groups.values()].flat().sort(worstFirst);
  }
  const blamed = new Set(fresh.map((held) => sourceName(held.function)));
  const causes = fresh.filter(({ place }) => !blamed.has(calleeOf(place)));
  // Functions that call each other could each pass the blame on.
  return [...new Map((causes.length > 0 ? causes : fresh).map((held) => [held.place, held])).values()];
}

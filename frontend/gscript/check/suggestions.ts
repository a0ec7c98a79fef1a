// What to say after a name that is not defined.

import { editDistance } from "../../syntax/edit-distance.ts";

/** Names from Java and Go, and what stands for each. */
const foreignNames: ReadonlyMap<string, string> = new Map([
  ...["var", "let", "auto"].map((name) => [name, "write the variable's type, or any"] as const),
  ...["long", "short", "int64", "Integer"].map((name) => [name, "did you mean int?"] as const),
  ...["double", "float64"].map((name) => [name, "did you mean float?"] as const),
  ["boolean", "did you mean bool?"],
  ["Object", "did you mean any?"],
  ["fmt", "call println or printf by itself"],
  ["while", "there is no while: write for (condition) { ... }"],
]);

const longestCompared = 64;

/** To follow the message. Empty unless a candidate is near enough to be what was meant. */
export function suggestion(name: string, candidates: Iterable<string>): string {
  const foreign = foreignNames.get(name);
  if (foreign !== undefined) return ` (${foreign})`;
  let [nearest, least] = ["", Math.min(Math.floor(name.length / 3), 2) + 1];
  for (const candidate of name.length > longestCompared ? [] : candidates) {
    if (Math.abs(candidate.length - name.length) >= least || candidate === name) continue;
    const [a, b] = [name.toLowerCase(), candidate.toLowerCase()];
    // Two letters that have changed places are one slip.
    const isShuffled = [...a].sort().join() === [...b].sort().join();
    const distance = Math.max(editDistance(a, b) - Number(isShuffled), 0);
    if (distance < least) [nearest, least] = [candidate, distance];
  }
  return nearest === "" ? "" : ` (did you mean ${nearest}?)`;
}

// GOEXPERIMENT and go's other switches of the toolchain. Each is either heeded or refused, and never passed over.

import { UnsupportedError } from "../errors.ts";
import type { Release } from "./releases.ts";
import { userSetting } from "./user-settings.ts";

/**
 * The changes that work, in the order that go puts them in a version. Each only chooses among the library's files, or
 * takes something from gc that funcval does not have either.
 */
const heeded = ["nodwarf5", "jsonv2", "nojsonv2", "nogreenteagc", "nosizespecializedmalloc", "goroutineleakprofile"];
/** On our targets go keeps these on, whatever is asked. */
const fixed = ["regabi", "regabiargs", "regabiwrappers"];

/** Where a setting departs from the release's defaults, as in `jsonv2` or `nodwarf5`. The last word on each counts. */
export function changedExperiments(setting: string, { usualExperiments }: Release): string[] {
  const on = new Set(usualExperiments);
  for (const word of setting.split(",").filter(Boolean)) {
    if (word === "none") on.clear();
    else if (word.startsWith("no")) on.delete(word.slice("no".length));
    else if (!fixed.includes(word)) on.add(word);
  }
  return [
    ...usualExperiments.flatMap((name) => (on.has(name) ? [] : `no${name}`)),
    ...[...on].filter((name) => !usualExperiments.includes(name)),
  ].sort((a, b) => heeded.indexOf(a) - heeded.indexOf(b));
}

export function refuseUnheeded(experiments: readonly string[], settings: Readonly<Record<string, string>>): void {
  const { GOEXPERIMENT = "", GOFIPS140 = "" } = settings;
  const refused = experiments.find((change) => !heeded.includes(change));
  if (refused !== undefined) {
    const word = GOEXPERIMENT.split(",").includes(refused) ? refused : "none";
    const remedy = word === "loopvar" ? "put go 1.22 or later in go.mod" : "leave it out";
    throw new UnsupportedError(`GOEXPERIMENT=${word} is not supported: ${remedy}`);
  }
  if (!["", "off"].includes(GOFIPS140)) throw fipsRefusal(`GOFIPS140=${GOFIPS140}`);
  if (userSetting("GO_EXTLINK_ENABLED") === "0")
    throw new UnsupportedError(
      "GO_EXTLINK_ENABLED=0 is not supported, as funcval always uses the system's linker: unset it",
    );
}

export const fipsRefusal = (setting: string): UnsupportedError =>
  new UnsupportedError(
    `${setting} is not supported, as only gc builds the validated FIPS 140 module: build this with go`,
  );

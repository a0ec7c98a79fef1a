// The releases of Go that funcval supports. The standard library's private interfaces change with each, so any other
// is refused. docs/releases.md says how to add one.

export interface Release {
  /** The N of Go 1.N. The front end and the middle know a release by this number alone. */
  readonly minor: number;
  /** The experiments that are on by default, and that GOEXPERIMENT can turn off. */
  readonly usualExperiments: readonly string[];
}

/** Oldest first. */
export const releases: readonly Release[] = [
  { minor: 26, usualExperiments: ["dwarf5", "greenteagc", "randomizedheapbase64"] },
  { minor: 27, usualExperiments: ["dwarf5", "jsonv2", "greenteagc", "randomizedheapbase64", "sizespecializedmalloc"] },
  {
    minor: 28,
    usualExperiments: [
      "dwarf5",
      "jsonv2",
      "greenteagc",
      "randomizedheapbase64",
      "mapsplitgroup",
      "golistexportnewformat",
      "runtimecgopurego",
      "simdstable",
      "trimbuildcache",
    ],
  },
];

/** As in "Go 1.26 to 1.28". */
export const supportedReleases = `Go 1.${releases[0].minor} to 1.${releases[releases.length - 1].minor}`;

/** The N in a GOVERSION such as `go1.27.3`, `go1.28rc1` or `devel go1.28-abcdef`, or 0. */
export const minorOf = (version: string): number => Number(/go1\.(\d+)/.exec(version)?.[1] ?? 0);

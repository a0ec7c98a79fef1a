// Reads what runtime-std/measuring/testing.go writes of each run of a benchmark.

export interface Frame {
  readonly function: string;
  readonly file: string;
  readonly line: number;
  readonly pc: number;
  /** Of the function whose code it is in. */
  readonly entry: number;
}

/** The objects of one size that one stack made. */
export interface Sampled {
  readonly count: number;
  readonly size: number;
  /** The innermost first. */
  readonly frames: Frame[];
}

export interface Run {
  readonly name: string;
  readonly operations: number;
  /** By the counters that -benchmem reads. */
  readonly allocations: number;
  readonly bytes: number;
  readonly sampled: Sampled[];
}

/** The last run of each. */
export function parseRuns(text: string): Run[] {
  const runs: Run[] = [];
  const fields = text.split("\0").values();
  const word = (): string => fields.next().value ?? "";
  const number = () => Number(word());
  for (const kind of fields) {
    if (kind === "run")
      runs.push({ name: word(), operations: number(), allocations: number(), bytes: number(), sampled: [] });
    const sampled = runs.at(-1)?.sampled;
    if (kind === "site") sampled?.push({ count: number(), size: number(), frames: [] });
    if (kind === "frame")
      sampled?.at(-1)?.frames.push({ function: word(), file: word(), line: number(), pc: number(), entry: number() });
  }
  return [...new Map(runs.map((run) => [run.name, run])).values()];
}

// Charges the samples of a profile, from either compiler's program, to the functions at hand.

import { splitTypeArgs } from "./names.ts";
import type { Place } from "./record/facts.ts";

interface Frame {
  readonly function: string;
  readonly file: string;
  readonly line: number;
  readonly isInlined: boolean;
}

export interface Sample {
  readonly value: number;
  /** Innermost first. */
  readonly frames: readonly Frame[];
}

/** A line is marked from this share of the profile. */
const leastHotShare = 0.01;

const bare = (symbol: string): string => splitTypeArgs(symbol).bare;
/** The program may have been built in another folder. */
const lineOf = ({ file, line }: Pick<Place, "file" | "line">): string =>
  `${file.slice(file.lastIndexOf("/") + 1)}:${line}`;

/** A sample goes to the innermost of the functions at hand, so the time in other packages counts for the line that calls them. */
export class Heat {
  private readonly functions = new Map<string, number>();
  private readonly lines = new Map<string, number>();

  constructor(samples: readonly Sample[], symbols: readonly string[]) {
    const known = new Set(symbols.map(bare));
    const total = samples.reduce((sum, { value }) => sum + value, 0);
    const add = (to: Map<string, number>, key: string, value: number) =>
      to.set(key, (to.get(key) ?? 0) + value / total);
    for (const { value, frames } of samples) {
      const first = value > 0 ? frames.findIndex((frame) => known.has(bare(frame.function))) : -1;
      if (first < 0) continue;
      // The code of an inlined function stands in its host's listing too.
      const host = frames.findIndex((frame, index) => index >= first && !frame.isInlined);
      const charged = frames.slice(first, host + 1).filter((frame) => known.has(bare(frame.function)));
      for (const name of new Set(charged.map((frame) => bare(frame.function)))) add(this.functions, name, value);
      add(this.lines, lineOf(frames[first]), value);
    }
  }

  get isEmpty(): boolean {
    return this.functions.size === 0;
  }

  ofFunction(symbol: string): number {
    return this.functions.get(bare(symbol)) ?? 0;
  }

  /** 0 unless it is hot. */
  ofLine(place: Pick<Place, "file" | "line">): number {
    const share = this.lines.get(lineOf(place)) ?? 0;
    return share >= leastHotShare ? share : 0;
  }
}

export const shareText = (share: number): string => `${(100 * share).toFixed(1)}%`;

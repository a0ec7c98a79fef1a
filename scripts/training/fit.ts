// Logistic regression: finds the weights whose sums are the best biases for some branches.

import { biasPerDoubling, probabilityOf } from "../../middle/ssa/bias.ts";

export interface Example {
  /** Each starts with its sign. */
  readonly features: readonly string[];
  /** The share of its runs that went to the first successor. */
  readonly share: number;
  readonly weight: number;
}

const rounds = 60;
/** Pulls the weight of a feature that few branches have towards zero. */
const caution = 6;
const natsPerBias = Math.LN2 / biasPerDoubling;

const signOf = (feature: string): number => (feature[0] === "+" ? 1 : -1);

export const biasFor = (weights: ReadonlyMap<string, number>, { features }: Example): number =>
  features.reduce((sum, feature) => sum + signOf(feature) * (weights.get(feature.slice(1)) ?? 0), 0);

/** Takes a step of Newton's for one feature at a time. */
export function fit(examples: readonly Example[]): Map<string, number> {
  const uses = new Map<string, Map<number, number>>();
  for (const [at, { features }] of examples.entries()) {
    for (const feature of features) {
      const signs = uses.get(feature.slice(1)) ?? new Map<number, number>();
      uses.set(feature.slice(1), signs.set(at, (signs.get(at) ?? 0) + signOf(feature)));
    }
  }
  const weights = new Map([...uses.keys()].sort().map((name) => [name, 0]));
  const sums = new Float64Array(examples.length);
  for (let round = 0; round < rounds; round++) {
    for (const [name, old] of weights) {
      let [slope, curve] = [-caution * old * natsPerBias, caution];
      for (const [at, sign] of uses.get(name) ?? []) {
        const [{ share, weight }, predicted] = [examples[at], probabilityOf(sums[at])];
        slope += weight * sign * (share - predicted);
        curve += weight * sign * sign * predicted * (1 - predicted);
      }
      const step = slope / curve / natsPerBias;
      weights.set(name, old + step);
      for (const [at, sign] of uses.get(name) ?? []) sums[at] += sign * step;
    }
  }
  return weights;
}

/** The share of runs that go against the bias. */
export function missRate(examples: readonly Example[], bias: (example: Example) => number): number {
  const missed = examples.reduce((sum, each) => sum + each.weight * (bias(each) >= 0 ? 1 - each.share : each.share), 0);
  return missed / examples.reduce((sum, { weight }) => sum + weight, 0);
}

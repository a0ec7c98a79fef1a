// What every part of the comparison shares. Noise only ever adds time, and comes in spells, so the two sides take turns
// and each keeps its best run.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

export interface Settings {
  readonly runs: number;
  /** For each run of one of the library's benchmarks, as `go test -benchtime` takes it. */
  readonly benchtime: string;
  readonly only: RegExp;
  readonly scratch: string;
}

export interface Sample {
  readonly seconds: number;
  readonly peakBytes: number | null;
  /** What both sides must agree on. */
  readonly output: string;
}

export interface Row {
  readonly name: string;
  readonly baseline: Sample;
  readonly subject: Sample;
}

export const newestToolchain = "go1.28rc1";

export const gc = ["go"] as const;
export const funcval = [process.execPath, resolve("dist/funcval.js")] as const;

export const goroot = (GOTOOLCHAIN = process.env.GOTOOLCHAIN): string =>
  execFileSync("go", ["env", "GOROOT"], { encoding: "utf8", env: { ...process.env, GOTOOLCHAIN } }).trim();

export function compile([program, ...words]: readonly string[], args: readonly string[], CGO_ENABLED = "0"): void {
  execFileSync(program, [...words, ...args], { stdio: "inherit", env: { ...process.env, CGO_ENABLED } });
}

export function compare(name: string, runs: number, baseline: () => Sample, subject: () => Sample): Row {
  const pairs = Array.from({ length: runs }, () => [baseline(), subject()]);
  if (new Set(pairs.flat().map(({ output }) => output)).size > 1) throw new Error(`${name}: the outputs differ`);
  const best = (side: number): Sample => pairs.map((pair) => pair[side]).sort((a, b) => a.seconds - b.seconds)[0];
  return { name, baseline: best(0), subject: best(1) };
}

export const speedOf = ({ baseline, subject }: Row): number => baseline.seconds / subject.seconds;

export const geometricMean = (ratios: readonly number[]): number =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

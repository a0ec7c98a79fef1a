// Sets the results of benchmarks side by side. The rounds pair up, so a ratio is the geometric mean of those of the rounds.

import type { CompilerName } from "../account/causes.ts";
import { addTo } from "../groups.ts";
import { cell, paint, type View, widthOf } from "../terminal.ts";

interface Result {
  readonly nanoseconds: number;
  readonly allocations: number;
}

export interface Row {
  readonly package: string;
  readonly name: string;
  /** The medians. */
  readonly gc: Result;
  readonly funcval: Result;
  /** gc's time over ours. */
  readonly speed: number;
  /** With 95% confidence, the true speed is within this share of that. */
  readonly margin: number;
}

/** By package and name. A benchmark that prints has its figures on a later line than its name. */
function parseResults(output: string): Map<string, Result[]> {
  const results = new Map<string, Result[]>();
  let [path, name] = ["", ""];
  for (const line of output.split("\n")) {
    path = /^pkg: (.*)/.exec(line)?.[1] ?? path;
    name = /^Benchmark(\S*?)(-\d+)?\s/.exec(line)?.[1] ?? name;
    const [, time, allocations] = /\s([\d.]+) ns\/op.*\s(\d+) allocs\/op/.exec(line) ?? [];
    if (Number(time) > 0)
      addTo(results, `${path}\n${name}`, { nanoseconds: Number(time), allocations: Number(allocations) });
  }
  return results;
}

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Student's t for 95%, by the degrees of freedom from 1. Past these it is close to 2. */
const quantiles = [12.71, 4.3, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.2, 2.18, 2.16, 2.14, 2.13];

export function compareResults(outputs: Readonly<Record<CompilerName, string>>): Row[] {
  const ours = parseResults(outputs.funcval);
  const typical = (results: readonly Result[]): Result => ({
    nanoseconds: median(results.map(({ nanoseconds }) => nanoseconds)),
    allocations: median(results.map(({ allocations }) => allocations)),
  });
  return [...parseResults(outputs.gc)].flatMap(([key, theirs]) => {
    const own = ours.get(key)?.slice(0, theirs.length) ?? [];
    if (own.length < 2) return [];
    const logs = own.map(({ nanoseconds }, round) => Math.log(theirs[round].nanoseconds / nanoseconds));
    const error = Math.sqrt(mean(logs.map((log) => (log - mean(logs)) ** 2)) / (logs.length - 1));
    const [path, name] = key.split("\n");
    const margin = Math.expm1((quantiles[logs.length - 2] ?? 2.1) * error);
    return { package: path, name, gc: typical(theirs), funcval: typical(own), speed: Math.exp(mean(logs)), margin };
  });
}

function timeText({ nanoseconds }: Result): string {
  const scale = Math.max(Math.min(Math.floor(Math.log10(nanoseconds) / 3), 3), 0);
  return `${Number((nanoseconds / 1000 ** scale).toPrecision(3))} ${["ns", "µs", "ms", "s"][scale]}`;
}

export function printComparison(rows: readonly Row[], view: View): string[] {
  const widths = [10, 10, 8, 7, 16];
  const longest = Math.max(...rows.flatMap((row) => [widthOf(row.name) + 2, widthOf(row.package)]));
  const nameWidth = Math.min(longest, Math.max(view.width - widths.reduce((sum, width) => sum + width), 20));
  const line = (name: string, cells: readonly string[]) =>
    cell(name, nameWidth) + cells.map((text, at) => text.padStart(widths[at])).join("");
  const lines = rows.flatMap((row, at) => {
    const { name, gc, funcval, speed, margin } = row;
    const figures = [speed.toFixed(2), `±${Math.ceil(100 * margin)}%`, `${gc.allocations}/${funcval.allocations}`];
    const text = line(`  ${name}`, [timeText(gc), timeText(funcval), ...figures]);
    const isSure = Math.abs(Math.log(speed)) > Math.log1p(margin);
    const heading = paint(view, "bold", line(row.package, ["gc", "funcval", "speed", "", "allocs/op"]));
    return [
      ...(row.package === rows[at - 1]?.package ? [] : [heading]),
      isSure ? paint(view, speed > 1 ? "green" : "red", text) : text,
    ];
  });
  const overall = Math.exp(mean(rows.map(({ speed }) => Math.log(speed))));
  const losses = rows.filter(({ speed, margin }) => speed * (1 + margin) < 1).length;
  return [
    ...lines,
    "",
    `funcval runs these at ${overall.toFixed(2)} times gc's speed, by the geometric mean. It is clearly slower on ${losses} of ${rows.length}.`,
  ];
}

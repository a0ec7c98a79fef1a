// A part's results as a Markdown table, which reads as well in a terminal. A speed above 1 is a gain.

import { geometricMean, type Row, speedOf } from "./measure.ts";

export function formatTime(seconds: number): string {
  const units = ["s", "ms", "µs", "ns"];
  const rounded = Number(seconds.toPrecision(3));
  const step = Math.min(units.length - 1, Math.max(0, Math.ceil(-Math.log10(rounded) / 3)));
  return `${Number((rounded * 1000 ** step).toPrecision(3))} ${units[step]}`;
}

export const formatBytes = (bytes: number): string => `${Number((bytes / 1e6).toPrecision(3))} MB`;

const memoryOf = ({ baseline, subject }: Row): number[] =>
  baseline.peakBytes === null || subject.peakBytes === null ? [] : [subject.peakBytes / baseline.peakBytes];

const formatRatio = (ratio: number): string => ratio.toFixed(2);

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function formatTable(sides: readonly [string, string], rows: readonly Row[]): string {
  const memories = rows.flatMap(memoryOf);
  const columns = [rows.map(speedOf), memories].filter((ratios) => ratios.length > 0);
  const header = ["Benchmark", ...sides, "Speed", ...(memories.length > 0 ? ["Memory"] : [])];
  const body = rows.map((row) => [
    `\`${row.name}\``,
    formatTime(row.baseline.seconds),
    formatTime(row.subject.seconds),
    ...[speedOf(row), ...memoryOf(row)].map(formatRatio),
  ]);
  body.push(["Geometric mean", "", "", ...columns.map(geometricMean).map(formatRatio)]);
  body.push(["Median", "", "", ...columns.map(median).map(formatRatio)]);
  return layOut(header, body);
}

export function layOut(header: readonly string[], body: readonly (readonly string[])[]): string {
  const widths = header.map((_, column) => Math.max(3, ...[header, ...body].map((cells) => cells[column].length)));
  return [header, widths.map((width) => "-".repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}

/** The speeds in a table that formatTable made: one for each benchmark, and then their mean. */
export const speedsIn = (table: string): number[] =>
  [...table.matchAll(/^\|(?:[^|\n]*\|){3} ([\d.]+) /gm)].map((match) => Number(match[1]));

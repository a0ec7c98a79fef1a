// Puts results into docs/performance.md. The chart is drawn from the page's tables, so a part can be measured alone.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { drawChart } from "./chart.ts";
import { speedsIn } from "./table.ts";

const pagePath = "docs/performance.md";
const chartPath = "docs/performance.svg";

function splitAtMarkers(part: string): [before: string, between: string, after: string] {
  const page = readFileSync(pagePath, "utf8");
  const opening = `<!-- ${part} -->`;
  const [start, end] = [page.indexOf(opening), page.indexOf(`<!-- /${part} -->`)];
  if (start < 0 || end < start) throw new Error(`${pagePath} lacks the markers of ${part}`);
  return [page.slice(0, start + opening.length), page.slice(start + opening.length, end), page.slice(end)];
}

export function writeTable(part: string, table: string, runs: number): void {
  const toolchain = execFileSync("go", ["env", "GOVERSION", "GOARCH"], { encoding: "utf8" }).trim().replace("\n", ", ");
  const conditions = `${runs === 1 ? "One run" : `Best of ${runs}`} on ${availableParallelism()} cores of ${cpus()[0].model.trim()} (${toolchain}).`;
  const [before, , after] = splitAtMarkers(part);
  writeFileSync(pagePath, `${before}\n\n${table}\n\n${conditions}\n\n${after}`);
}

export function writeChart(parts: readonly string[]): void {
  const series = parts.flatMap((name) => {
    const speeds = speedsIn(splitAtMarkers(name)[1]);
    const mean = speeds.pop();
    return mean === undefined ? [] : [{ name, speeds, mean }];
  });
  writeFileSync(chartPath, drawChart(series));
}

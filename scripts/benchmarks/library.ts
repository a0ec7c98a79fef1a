// Times the standard library's own benchmarks, each in a process of its own so that none inherits another's heap.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compare, compile, funcval, gc, goroot, type Row, type Sample, type Settings } from "./measure.ts";

/** A line of the list is an import path and a benchmark's name, without "Benchmark". */
function readList(path: string, only: RegExp): Map<string, string[]> {
  const packages = new Map<string, string[]>();
  for (const line of readFileSync(path, "utf8").split("\n")) {
    if (line === "" || line.startsWith("#") || !only.test(line)) continue;
    const [pkg, name] = line.split(" ");
    packages.set(pkg, [...(packages.get(pkg) ?? []), name]);
  }
  return packages;
}

const exactly = (name: string): string =>
  name
    .split("/")
    .map((level) => `^${level.replace(/[^\w]/g, "\\$&")}$`)
    .join("/");

/** A benchmark that checks its results and fails makes this throw. */
function runBenchmark(executable: string, cwd: string, name: string, benchtime: string): Sample {
  const args = ["-test.run=^$", `-test.bench=${exactly(`Benchmark${name}`)}`, `-test.benchtime=${benchtime}`];
  const text = execFileSync(executable, args, { cwd, encoding: "utf8" });
  const results = [...text.matchAll(/^(Benchmark\S+)\s+\d+\s+([\d.]+) ns\/op/gm)];
  if (results.length !== 1) throw new Error(`${name} in ${cwd} gave ${results.length} results:\n${text}`);
  const [, output, nanoseconds] = results[0];
  return { seconds: Number(nanoseconds) / 1e9, peakBytes: null, output };
}

export function* compareLibrary(list: string, { runs, benchtime, only, scratch }: Settings): Iterable<Row> {
  const library = join(goroot(), "src");
  const [baseline, subject] = [join(scratch, "gc"), join(scratch, "funcval")];
  for (const [pkg, names] of readList(list, only)) {
    compile(gc, ["test", "-vet=off", "-c", "-o", baseline, pkg]);
    compile(funcval, ["test", "-c", "-o", subject, pkg]);
    for (const name of names) {
      const runner = (executable: string) => () => runBenchmark(executable, join(library, pkg), name, benchtime);
      yield compare(`${pkg} ${name}`, runs, runner(baseline), runner(subject));
    }
  }
}

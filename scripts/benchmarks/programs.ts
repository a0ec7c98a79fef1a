// Times whole programs, from start to exit. GNU time reports their peak resident memory.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { compare, compile, funcval, gc, type Row, type Sample, type Settings } from "./measure.ts";

const scriptRounds = 2_000_000;

/** Gives a function that runs the program once. */
function build(compiler: readonly string[], source: string, executable: string): () => Sample {
  compile(compiler, ["build", "-o", executable, source]);
  const report = `${executable}.peak`;
  return () => {
    const start = performance.now();
    const output = execFileSync("/usr/bin/time", ["-f", "%M", "-o", report, executable], { encoding: "latin1" });
    const seconds = (performance.now() - start) / 1000;
    return { seconds, peakBytes: Number(readFileSync(report, "utf8")) * 1024, output };
  };
}

export function* comparePrograms(folder: string, { runs, only, scratch }: Settings): Iterable<Row> {
  for (const file of readdirSync(folder).sort()) {
    const name = basename(file, ".go");
    if (name === file || !only.test(name)) continue;
    const source = join(folder, file);
    yield compare(name, runs, build(gc, source, join(scratch, "gc")), build(funcval, source, join(scratch, "funcval")));
  }
}

/** A script against the same program in Go, both built by funcval. As written, they end too soon to be timed. */
export function* compareScript({ runs, only, scratch }: Settings): Iterable<Row> {
  const lengthened = (path: string): (() => Sample) => {
    const source = join(scratch, basename(path));
    writeFileSync(source, readFileSync(path, "utf8").replace(/(rounds :?=) 180\b/, `$1 ${scriptRounds}`));
    return build(funcval, source, `${source}.exe`);
  };
  const name = "closures";
  if (!only.test(name)) return;
  yield compare(
    name,
    runs,
    lengthened("bench/gscript/closures.go"),
    lengthened("tests/cases/gscript/bench-closures.gs"),
  );
}

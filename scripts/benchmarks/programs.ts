// Times whole programs, from start to exit. GNU time reports their peak resident memory.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import {
  compare,
  compile,
  funcval,
  gc,
  geometricMean,
  goroot,
  newestToolchain,
  type Row,
  type Sample,
  type Settings,
} from "./measure.ts";
import { formatTime, layOut } from "./table.ts";

const scriptRounds = 2_000_000;

/** The applications read their input from GOROOT, and a toolchain that `go` has fetched lacks some of it. */
const env = { ...process.env, GOROOT: goroot("local") };

/** Gives a function that runs the program once. */
function build(
  compiler: readonly string[],
  source: string,
  executable: string,
  folder = ".",
  pgo = "off",
): (...args: string[]) => Sample {
  compile(compiler, ["build", "-C", folder, `-pgo=${pgo}`, "-o", executable, source]);
  const report = `${executable}.peak`;
  return (...args) => {
    const start = performance.now();
    const output = execFileSync("/usr/bin/time", ["-f", "%M", "-o", report, executable, ...args], {
      encoding: "latin1",
      env,
    });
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

/** The module is one program, which lists its jobs, or does the one that it is given. */
export function* compareJobs(module: string, { runs, only, scratch }: Settings): Iterable<Row> {
  const [theirs, ours] = [gc, funcval].map((compiler, at) => build(compiler, ".", join(scratch, `app${at}`), module));
  for (const name of theirs()
    .output.trim()
    .split("\n")
    .filter((job) => only.test(job)))
    yield compare(
      name,
      runs,
      () => theirs(name),
      () => ours(name),
    );
}

/** Of one run of gc's build. */
function profileOf(module: string, name: string, scratch: string): string {
  const [executable, profile] = [join(scratch, "profiled"), join(scratch, `${name}.pprof`)];
  compile(gc, ["build", "-C", module, "-o", executable, `./${name}`]);
  execFileSync(executable, { env: { ...env, PROFILE: profile } });
  return profile;
}

/** Each folder of the module is a program, but for the one that they share. */
const applicationsIn = (module: string, only: RegExp): string[] =>
  readdirSync(module)
    .filter((name) => existsSync(join(module, name, "main.go")) && only.test(name))
    .sort();

export function* compareApplications(
  module: string,
  { runs, only, scratch }: Settings,
  isGuided = false,
): Iterable<Row> {
  for (const name of applicationsIn(module, only)) {
    const profile = isGuided ? profileOf(module, name, scratch) : "off";
    const [theirs, ours] = [gc, funcval].map((compiler, at) =>
      build(compiler, `./${name}`, join(scratch, `app${at}`), module, profile),
    );
    yield compare(name, runs, theirs, ours);
  }
}

const toolchains = { "Go 1.26": "local", "Go 1.28": newestToolchain };

/** The releases take turns too, since the machine drifts by more than they differ. */
export function compareReleases({ runs, only, scratch }: Settings): string {
  const names = applicationsIn("bench/apps", only);
  const speeds = names.map((name) => {
    const pairs = Object.values(toolchains).map((toolchain) =>
      [gc, funcval].map((compiler, at) =>
        build(
          ["env", `GOTOOLCHAIN=${toolchain}`, ...compiler],
          `./${name}`,
          join(scratch, `${toolchain}-${at}`),
          "bench/apps",
        ),
      ),
    );
    const turns = Array.from({ length: runs }, () => pairs.map(([theirs, ours]) => compare(name, 1, theirs, ours)));
    const best = (at: number, side: "baseline" | "subject") => Math.min(...turns.map((turn) => turn[at][side].seconds));
    return pairs.map((_, at) => best(at, "baseline") / best(at, "subject"));
  });
  const body = Object.keys(toolchains).map((release, at) => {
    const own = speeds.map((row) => row[at]);
    const least = Math.min(...own);
    return [release, geometricMean(own).toFixed(3), `${least.toFixed(2)}, \`${names[own.indexOf(least)]}\``];
  });
  return layOut(["Release", "Geometric mean", "Worst"], body);
}

/** The median of each program's longest step, with the best time. */
export function comparePauses({ runs, scratch }: Settings): string {
  const body = ["cache", "goroutines", "table"].map((name) => {
    const sides = [gc, funcval].map((compiler, at) =>
      build(compiler, `./${name}`, join(scratch, `app${at}`), "bench/latency"),
    );
    const turns = Array.from({ length: runs }, () => sides.map((run) => run()));
    const [theirs, ours] = [0, 1].map((side) => {
      const samples = turns.map((turn) => turn[side]);
      const stalls = samples.map(({ output }) => Number(/^stall (\d+)/m.exec(output)?.[1]) / 1e6).sort((a, b) => a - b);
      return { ...samples.toSorted((a, b) => a.seconds - b.seconds)[0], stall: stalls[runs >> 1] };
    });
    const ratios = [theirs.seconds / ours.seconds, (ours.peakBytes ?? 0) / (theirs.peakBytes ?? 1)];
    return [
      `\`${name}\``,
      formatTime(theirs.stall),
      formatTime(ours.stall),
      ...ratios.map((ratio) => ratio.toFixed(2)),
    ];
  });
  return layOut(["Program", "gc's longest step", "funcval's", "Speed", "Memory"], body);
}

/** The program times each kind of call itself, and keeps the best of its rounds. */
export function compareCalls({ scratch }: Settings): string {
  const [theirs, ours] = [gc, funcval].map((compiler) => {
    const executable = join(scratch, "calls");
    compile(compiler, ["build", "-C", "bench/calls", "-o", executable, "."], "1");
    return [...execFileSync(executable, { encoding: "utf8" }).matchAll(/^(.+): (.+)$/gm)];
  });
  return layOut(
    ["One call of", "gc", "funcval"],
    theirs.map(([, name, time], at) => [name, time, ours[at][2]]),
  );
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

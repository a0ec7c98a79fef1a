// Times the benchmarks of the standard library and of modules, each in a process of its own so that none inherits another's heap.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compare, compile, funcval, gc, type Row, type Sample, type Settings } from "./measure.ts";

interface Listed {
  readonly names: string[];
  readonly tags: string;
}

/** A line of the list is an import path, perhaps with "@" and a version, a name without "Benchmark", and any tags. */
function readList(path: string, only: RegExp): Map<string, Listed> {
  const packages = new Map<string, Listed>();
  for (const line of readFileSync(path, "utf8").split("\n")) {
    if (line === "" || line.startsWith("#") || !only.test(line)) continue;
    const [pkg, name, tags = ""] = line.split(" ");
    packages.set(pkg, { names: [...(packages.get(pkg)?.names ?? []), name], tags });
  }
  return packages;
}

const exactly = (name: string): string =>
  name
    .split("/")
    .map((level) => `^${level.replace(/[^\w]/g, "\\$&")}$`)
    .join("/");

const withLoopbackOnly = ["-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

/** A benchmark that checks its results and fails makes this throw. */
function runBenchmark(executable: string, cwd: string, name: string, benchtime: string): Sample {
  const args = ["-test.run=^$", `-test.bench=${exactly(`Benchmark${name}`)}`, `-test.benchtime=${benchtime}`];
  const text = execFileSync("unshare", [...withLoopbackOnly, executable, ...args], { cwd, encoding: "utf8" });
  const results = [...text.matchAll(/^(Benchmark\S+)\s+\d+\s+([\d.]+) ns\/op/gm)];
  if (results.length !== 1) throw new Error(`${name} in ${cwd} gave ${results.length} results:\n${text}`);
  const [, output, nanoseconds] = results[0];
  return { seconds: Number(nanoseconds) / 1e9, peakBytes: null, output };
}

/** A new module, in which the tests of the package can be built. */
function moduleFor(pkg: string, scratch: string): string {
  const cwd = mkdtempSync(join(scratch, "module-"));
  writeFileSync(join(cwd, "go.mod"), "module measured\n\ngo 1.26\n");
  if (pkg.includes("@")) execFileSync("go", ["get", "-t", pkg], { cwd, stdio: "pipe" });
  return cwd;
}

export function* compareLibrary(list: string, { runs, benchtime, only, scratch }: Settings): Iterable<Row> {
  const [baseline, subject] = [join(scratch, "gc"), join(scratch, "funcval")];
  for (const [pkg, { names, tags }] of readList(list, only)) {
    const [cwd, path] = [moduleFor(pkg, scratch), pkg.split("@")[0]];
    const args = ["test", "-C", cwd, "-vet=off", `-tags=${tags}`, "-c", "-o"];
    compile(gc, [...args, baseline, path]);
    compile(funcval, [...args, subject, path]);
    const folder = execFileSync("go", ["list", "-f", "{{.Dir}}", path], { cwd, encoding: "utf8" }).trim();
    const label = path.replace(/^\w+\.[^/]+\//, "");
    for (const name of names) {
      const runner = (executable: string) => () => runBenchmark(executable, folder, name, benchtime);
      yield compare(`${label} ${name}`, runs, runner(baseline), runner(subject));
    }
  }
}

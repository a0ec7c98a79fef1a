// Times the compilers themselves. GNU time gives the peak memory of the largest process.

import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  copyFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { compare, compile, funcval, gc, goroot, type Sample, type Settings } from "./measure.ts";
import { formatBytes, formatTime, layOut } from "./table.ts";

const newFolder = ({ scratch }: Settings): string => mkdtempSync(join(scratch, "build-"));

function timeBuild(
  compiler: readonly string[],
  cwd: string,
  cache: string,
  args = ["build", "-o", "program", "."],
): Sample {
  const env = { ...process.env, CGO_ENABLED: "0", GOCACHE: join(cache, "go"), FUNCVAL_CACHE: join(cache, "funcval") };
  const start = performance.now();
  execFileSync("/usr/bin/time", ["-f", "%M", "-o", "peak", ...compiler, ...args], { cwd, env });
  const seconds = (performance.now() - start) / 1000;
  return { seconds, peakBytes: Number(readFileSync(join(cwd, "peak"), "utf8")) * 1024, output: "" };
}

function newModule(settings: Settings): string {
  const folder = newFolder(settings);
  writeFileSync(join(folder, "go.mod"), "module example.com/m\n\ngo 1.26\n");
  return folder;
}

const programs = {
  "`fmt`": "tests/cases/model/independent-state.go",
  "`net/http`": "bench/server/server.go",
  esbuild: "bench/apps/esbuild/main.go",
};

/** The first starts the resident process, and the next warm it up. */
const edits = 5;

const line = (what: string, [a, b]: number[], format: (value: number) => string) => [
  what,
  format(a),
  format(b),
  (b / a).toFixed(2),
];

export function compareBuilds(settings: Settings): string {
  const body = Object.entries(programs).flatMap(([name, source]) => {
    const [theirs, ours] = [gc, funcval].map((compiler) => {
      const cwd = newFolder(settings);
      cpSync("bench/apps", cwd, { recursive: true });
      copyFileSync(source, join(cwd, "main.go"));
      let cache = "";
      return {
        cold() {
          cache = newFolder(settings);
          return timeBuild(compiler, cwd, cache);
        },
        edited() {
          appendFileSync(join(cwd, "main.go"), "\nfunc init() { println() }\n");
          return timeBuild(compiler, cwd, cache);
        },
        size: () => statSync(join(cwd, "program")).size,
      };
    });
    const cold = compare(name, 1, theirs.cold, ours.cold);
    const sizes = [theirs.size(), ours.size()];
    const edited = compare(name, edits, theirs.edited, ours.edited);
    return [
      line(`${name}, from empty caches`, [cold.baseline.seconds, cold.subject.seconds], formatTime),
      line(`${name}, peak memory`, [cold.baseline.peakBytes ?? 0, cold.subject.peakBytes ?? 0], formatBytes),
      line(`${name}, after an edit`, [edited.baseline.seconds, edited.subject.seconds], formatTime),
      line(`${name}, executable`, sizes, formatBytes),
    ];
  });
  return layOut(["Program", "go", "funcval", "Ratio"], body);
}

/** A copy that may be edited, without the examples. */
function copyOfGods(settings: Settings): string {
  const folder = newFolder(settings);
  const args = ["mod", "download", "-json", "github.com/emirpasic/gods@v1.18.1"];
  const { Dir } = JSON.parse(execFileSync("go", args, { cwd: folder, encoding: "utf8" })) as { Dir: string };
  execFileSync("cp", ["-R", "--no-preserve=mode", `${Dir}/.`, folder]);
  rmSync(join(folder, "examples"), { recursive: true });
  return folder;
}

export function compareTesting(settings: Settings): string {
  const [theirs, ours] = [gc, funcval].map((compiler) => {
    const [cwd, cache] = [copyOfGods(settings), newFolder(settings)];
    const test = () => timeBuild(compiler, cwd, cache, ["test", "./..."]).seconds;
    const cold = test();
    appendFileSync(join(cwd, "utils/utils.go"), "\nfunc Added() int { return 1 }\n");
    const times = [cold, test(), test()];
    for (const pkg of ["sync", "context", "net/http"]) {
      compile(compiler, ["test", "-race", "-c", "-o", join(cwd, "raced"), pkg], "1");
      const start = performance.now();
      execFileSync(join(cwd, "raced"), ["-test.short"], { cwd: join(goroot(), "src", pkg) });
      times.push((performance.now() - start) / 1000);
    }
    return times;
  });
  const jobs = [
    "`test ./...` of gods, from empty caches",
    "After an edit that every package sees",
    "When every result is remembered",
    "The short tests of `sync` under `-race`",
    "Those of `context`",
    "Those of `net/http`",
  ];
  return layOut(
    ["Job", "go", "funcval", "Ratio"],
    jobs.map((job, at) => line(job, [theirs[at], ours[at]], formatTime)),
  );
}

/** 25 lines, which the program reaches and which call into the package before. */
const declarations = (n: number, imported: string): string => `type T${n} struct {
	names map[string]int
	items []int
}

func (t *T${n}) Add(name string, x int) func() int {
	t.names[name] += x * ${n}
	t.items = append(t.items, x)
	return func() int { x++; return x + len(t.items) }
}

func F${n}(x int) int {
	t := &T${n}{names: map[string]int{}}
	next := t.Add("name ${n}", x)
	for i := range x {
		if i%3 == 0 {
			x += next()
		} else if x > ${n + 1000} {
			return ${imported}F${imported === "" ? Math.max(0, n - 1) : n}(x - 1)
		}
	}
	return x
}

var _ = F${n}
`;

const functionsInPackage = 100;
const linesInPackage = 25 * functionsInPackage;

/** The packages form a binary tree of imports, and main imports them all. */
function writeLargeModule(folder: string, lines: number): void {
  const names = Array.from({ length: lines / linesInPackage }, (_, index) => `p${index}`);
  for (const [index, name] of names.entries()) {
    const parent = index === 0 ? null : names[(index - 1) >> 1];
    const numbers = Array.from({ length: functionsInPackage }, (_, n) => n);
    mkdirSync(join(folder, name));
    writeFileSync(
      join(folder, name, "p.go"),
      [
        `package ${name}\n${parent === null ? "" : `import "example.com/m/${parent}"\n`}`,
        ...numbers.map((n) => declarations(n, parent === null ? "" : `${parent}.`)),
        `var All = []func(int) int{${numbers.map((n) => `F${n}`).join(", ")}}\n`,
      ].join(""),
    );
  }
  const imports = names.map((name) => `import "example.com/m/${name}"\n`).join("");
  const calls = names.map((name) => `for _, f := range ${name}.All { println(f(2)) }\n`).join("");
  writeFileSync(join(folder, "main.go"), `package main\n${imports}func main() {\n${calls}}\n`);
}

/** The runtime is in the cache beforehand, so that it does not flatter the smaller module. */
export function measureScale(settings: Settings): string {
  const body = [50_000, 500_000].map((lines) => {
    const [cwd, cache] = [newModule(settings), newFolder(settings)];
    writeFileSync(join(cwd, "main.go"), "package main\nfunc main() {}\n");
    timeBuild(funcval, cwd, cache);
    writeLargeModule(cwd, lines);
    const { seconds, peakBytes } = timeBuild(funcval, cwd, cache);
    return [lines.toLocaleString("en"), formatTime(seconds), formatBytes(peakBytes ?? 0)];
  });
  return layOut(["Lines", "Time", "Peak memory"], body);
}

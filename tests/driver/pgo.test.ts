// -pgo: which profile a build takes, what it does with it, and the profiles that funcval's own programs write.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { Profile, StringTable } from "pprof-format";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, funcval, run } from "../support/funcval.ts";
import { execute } from "../support/programs.ts";

const library = `package shapes

type Shape interface{ Area() int }
type Square struct{ Side int }
type Box struct{ W, H int }
type Line []int

func (s *Square) Area() int { return s.Side * s.Side }
func (b Box) Area() int     { return b.W * b.H }
func (l Line) Area() int    { return len(l) }

var Steps = []func(int) int{func(n int) int { return n + 1 }, nil}

//go:noinline
func Sum(all []Shape, step int) (sum int) {
	for _, shape := range all {
		sum += shape.Area()
		sum = Steps[step](sum)
		sum = stir(sum)
	}
	return sum
}

func stir(n int) int {
${"\tn = n*31 ^ n>>3 + n%7\n".repeat(60)}	return n
}
`;

const program = `package main

import "example.com/m/shapes"

func main() {
	defer func() { println(recover().(error).Error()) }()
	all := []shapes.Shape{&shapes.Square{Side: 2}, shapes.Box{W: 3, H: 4}, shapes.Line{1}, &shapes.Box{W: 5, H: 6}}
	println(shapes.Sum(all, 0))
	shapes.Sum(all, 1)
}
`;

/** Each stack has its innermost function first, with the offset of its line. */
function profileOf(stacks, kind = "samples") {
  const stringTable = new StringTable();
  const frames = stacks.flat();
  const startLine = 1000;
  let next = 0;
  return gzipSync(
    new Profile({
      stringTable,
      sampleType: [{ type: stringTable.dedup(kind), unit: stringTable.dedup("count") }],
      function: frames.map(([name], at) => ({ id: at + 1, name: stringTable.dedup(name), startLine })),
      location: frames.map(([, line], at) => ({ id: at + 1, line: [{ functionId: at + 1, line: startLine + line }] })),
      sample: stacks.map((stack) => ({ value: [10], locationId: stack.map(() => ++next) })),
    }).encode(),
  );
}

const called = (callee, line) => [
  [`example.com/m/shapes.${callee}`, 0],
  ["example.com/m/shapes.Sum", line],
];
const profile = profileOf([
  called("(*Square).Area", 2),
  called("Box.Area", 2),
  called("init.func1", 3),
  called("stir", 4),
]);

const moduleWith = (files = {}) =>
  folderWith({
    "go.mod": "module example.com/m\n\ngo 1.26\n",
    "shapes/shapes.go": library,
    "a/main.go": program,
    "b/main.go": program,
    ...files,
  });

function build(cwd, words, env = {}) {
  const { status, stderr } = funcval(["build", ...words], { cwd, env });
  assert.is(status, 0, stderr);
  return stderr;
}

const expected = () => run("go", ["run", "./a"], { cwd: moduleWith() }).stderr;
const inlinedBy = (cwd, pgo) =>
  build(cwd, [`-pgo=${pgo}`, "-gcflags=-m", "./shapes"]).match(/(?<=inlining call to ).*/g);

test("hot calls are inlined, through interfaces and function values too, wherever the function now starts", () => {
  const cwd = moduleWith({ "cpu.pprof": profile });
  assert.is(inlinedBy(cwd, "off"), null);
  const inlined = inlinedBy(cwd, "cpu.pprof").join(" ");
  for (const name of ["(*Square).Area", "Box).Area", "init.func1", "stir"]) assert.match(inlined, name);
});

for (const arch of arches) {
  test(`each program takes its own default.pgo, and does the same with it, on ${arch}`, () => {
    const cwd = moduleWith({ "a/default.pgo": profile });
    build(cwd, ["-o", "out/", "./..."], { GOARCH: arch });
    for (const name of ["a", "b"]) {
      const executable = join(cwd, "out", name);
      assert.is(execute(executable, { arch }).output, expected());
      assert.is(run("go", ["version", "-m", executable]).stdout.includes(`-pgo=${cwd}/a/default.pgo\n`), name === "a");
      assert.is(run("readelf", ["-sW", executable]).stdout.includes("shapes.stir"), name === "b");
    }
  });
}

for (const arch of arches) {
  test(`a profile of edges steers branches and calls, on ${arch}`, () => {
    const cwd = moduleWith({
      "a/main.go": `package main
import "example.com/m/shapes"
var kept int
//go:noinline
func choose(p *int) {
	if p == nil {
		kept += 1001
	} else {
		kept ^= 2002
	}
	kept *= 3
}
func main() {
	for range 1000 {
		choose(ARGUMENT)
		shapes.Sum([]shapes.Shape{&shapes.Square{Side: 2}}, 0)
	}
}
`,
    });
    const source = readFileSync(join(cwd, "a/main.go"), "utf8");
    const firstWayAfter = (argument) => {
      writeFileSync(join(cwd, "a/main.go"), source.replace("ARGUMENT", argument));
      writeFileSync(join(cwd, "edges"), "");
      build(cwd, ["-edgeprofile=edges", "-o", "out", "./a"], { GOARCH: arch });
      execute(join(cwd, "out"), { arch });
      return /\b(1001|2002)\b/.exec(build(cwd, ["-pgo=edges", "-gcflags=-S", "-o", "out", "./a"], { GOARCH: arch }))[0];
    };
    assert.equal([firstWayAfter("nil"), firstWayAfter("&kept")], ["1001", "2002"]);
    assert.ok(inlinedBy(cwd, "edges").includes("(*Square).Area"));
  });
}

test("a build notices a profile that comes, and gives the same bytes whatever the cache holds", () => {
  const cwd = moduleWith();
  const bytesOf = (...flags) => {
    build(cwd, [...flags, "-o", "out", "./a"]);
    return readFileSync(join(cwd, "out"));
  };
  const plain = bytesOf();
  writeFileSync(join(cwd, "a/default.pgo"), profile);
  const guided = bytesOf();
  assert.not(guided.equals(plain));
  assert.ok(bytesOf("-pgo=off").equals(plain));
  assert.ok(bytesOf("-a").equals(guided));
});

test("a profile of other code, or an empty one, does no harm", () => {
  const stale = profileOf([
    called("Gone.Area", 2),
    called("Sum", 3),
    called("stir.func7", 3),
    called("stir", 2),
    [["", 0]],
  ]);
  for (const contents of [stale, ""]) {
    const cwd = moduleWith({ "a/default.pgo": contents });
    assert.is(funcval(["run", "./a"], { cwd }).stderr, expected());
  }
});

test("what is not a CPU profile is refused", () => {
  const cwd = moduleWith({ text: "hello, world\n", cut: profile.subarray(0, 40), heap: profileOf([], "alloc_space") });
  for (const [file, message] of [
    ["text", /text is not a CPU profile/],
    ["cut", /cut is not a CPU profile \(unexpected end of file\)/],
    ["heap", /heap is not a CPU profile \(it counts alloc_space\)/],
    ["absent", /cannot read the profile: .*absent/],
  ]) {
    const { status, stderr } = funcval(["build", `-pgo=${file}`, "./a"], { cwd });
    assert.match(stderr, message);
    assert.is(status, 1);
  }
});

test("funcval's own profiles have the first lines of inlined functions, and serve both compilers", () => {
  const cwd = folderWith({
    "go.mod": "module example.com/m\n\ngo 1.26\n",
    "main.go": `package main
import ("os"; "runtime/pprof"; "time")
func mix(n, by uint64) uint64 {
	return n/(by|1) + n*n
}
func main() {
	file, _ := os.Create("cpu.pprof")
	pprof.StartCPUProfile(file)
	defer pprof.StopCPUProfile()
	n := uint64(3)
	for start := time.Now(); time.Since(start) < time.Second; {
		for i := range uint64(1e5) { n = mix(n, i) }
	}
	println(n > 0)
}
`,
  });
  assert.is(funcval(["run", "."], { cwd }).status, 0);
  const written = Profile.decode(gunzipSync(readFileSync(join(cwd, "cpu.pprof"))));
  const lines = new Map(written.function.map(({ name, startLine }) => [written.stringTable.strings[name], startLine]));
  assert.equal([lines.get("main.mix"), lines.get("main.main")], [3, 6]);
  build(cwd, ["-pgo=cpu.pprof", "."]);
  assert.match(run("go", ["tool", "preprofile", "-i", "cpu.pprof"], { cwd }).stdout, /main\.main\nmain\.mix\n6 \d+/);
});

test.run();

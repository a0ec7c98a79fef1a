// `//go:linkname`: the names that gc's runtime keeps, what the link step refuses, and links between a program's packages.

import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { refusedNames } from "../../link/refused-names.ts";
import { folderWith, funcval, root, run } from "../support/funcval.ts";

const module = { "go.mod": "module example\n\ngo 1.26\n" };

function runModule(files: Record<string, string>, flags: string[] = []) {
  return funcval(["run", ...flags, "."], { cwd: folderWith({ ...module, ...files }) });
}

/** A program that can reach each declaration, which is `name` on line `3 * index + 5`. */
function programWith(declarations: readonly (readonly [symbol: string, text: string, use: string])[]): string {
  const parts = declarations.map(([symbol, text, use], index) =>
    `//go:linkname name ${symbol}\n${text}\nfunc use${index}() { ${use} }\n`.replace(
      /\bname\b(?=[ (),;])/g,
      `n${index}`,
    ),
  );
  const uses = declarations.map((_, index) => `use${index}`).join(", ");
  const main = `var sink any\nvar _ unsafe.Pointer\nvar uses = []func(){${uses}}\nfunc main() { println(len(uses)) }\n`;
  return `package main\nimport "unsafe"\nimport _ "runtime/metrics"\n${parts.join("")}${main}`;
}

/** By the index of the declaration. */
function refusalsOf(program: string, flags: string[] = []): Map<number, string> {
  const { status, stderr } = runModule({ "main.go": program }, flags);
  const found = [...stderr.matchAll(/main\.go:(\d+):\d+: (.*)/g)];
  assert.ok(status === 1 && found.length > 0, stderr);
  return new Map(found.map(([, line, message]) => [(Number(line) - 5) / 3, message]));
}

interface Marked {
  readonly symbol: string;
  readonly isVariable: boolean;
  readonly params: readonly string[];
  readonly results: readonly string[];
}

function declare({ symbol, isVariable, params, results }: Marked): [string, string, string] {
  if (isVariable) return [symbol, "var name uintptr", "sink = &name;"];
  const call = `name(${params.map((type) => `*new(${type})`).join(", ")})`;
  const values = results.map((_, index) => `r${index}`).join(", ");
  const use = results.length === 0 ? call : `${values} := ${call}; sink = []any{${values}}`;
  return [symbol, `func name(${params.join(", ")}) (${results.join(", ")})`, use];
}

test("each name that gc's runtime marks is supplied with gc's shape, or refused with a reason", () => {
  const listing = run("go", ["run", join(root, "tests/support/marked-names.go")], { env: { CGO_ENABLED: "0" } });
  assert.is(listing.status, 0, listing.stderr);
  // The runtime takes these from the program, and gives those to the public functions of sync/atomic.
  const marked = (JSON.parse(listing.stdout) as Marked[]).filter(
    ({ symbol }) => !/^(main\.|sync\/atomic\.[A-Z])/.test(symbol),
  );
  assert.ok(marked.length > 300);
  // A definition without results fits any declaration, so one result too many must be refused as well.
  const overlong = marked
    .filter(({ symbol, results }) => results?.length > 0 && !refusedNames.has(symbol))
    .map((name) => ({ ...name, results: [...name.results, "float64"] }));
  const refusals = refusalsOf(programWith([...marked, ...overlong].map(declare)));
  const wrong = [...marked, ...overlong].flatMap(({ symbol }, index) => {
    const message = refusals.get(index) ?? "";
    const reason = refusedNames.get(symbol);
    const isRight =
      index >= marked.length
        ? message.includes("its results take")
        : reason
          ? message.endsWith(reason)
          : message === "";
    return isRight ? [] : `${symbol}: ${message || "accepted"}`;
  });
  assert.equal(wrong, []);
});

test("a declaration that cannot work is refused at its position", () => {
  const program = programWith([
    ["runtime.semacquire", "func name(*uint32)", "name(nil)"],
    ["runtime.pause", "func name(int32)", "name(1)"],
    ["runtime.pageSize", "var name uintptr", "println(name)"],
    ["runtime.longGone", "func name()", "sink = name;"],
    ["runtime.firstmoduledata", "var name uintptr", "println(name)"],
    ["runtime.memhash", "func name(unsafe.Pointer) uintptr", "name(nil)"],
    ["runtime.nanotime", "func name() float64", "println(name())"],
    ["runtime.nanotime", "func name() (int64, float64)", "name()"],
    ["runtime.nanotime", "var name int64", "println(name)"],
    ["example/other.missing", "func name()", "name()"],
    ["runtime.semrelease", "func name()", "name()"],
  ]);
  const closed = refusalsOf(program);
  const open = refusalsOf(program, ["-ldflags=-checklinkname=0"]);
  assert.match(closed.get(0), "invalid reference to runtime.semacquire");
  assert.match(closed.get(1), "invalid reference to runtime.pause");
  assert.match(closed.get(2), "invalid reference to runtime.pageSize");
  assert.equal([...open.keys()], [3, 4, 5, 6, 8, 9, 10]);
  assert.match(open.get(3), "runtime.longGone, which funcval's runtime lacks");
  assert.match(open.get(4), "runtime.firstmoduledata is not supported: it belongs to the tables of gc's linker");
  assert.match(open.get(5), "its parameters take 3 integer registers, and the declared ones 1 integer register");
  assert.match(open.get(6), "its results take 1 integer register, and the declared ones 1 float register");
  assert.match(open.get(8), "it is a function, not a variable");
  assert.match(open.get(9), "example/other.missing, which is not defined");
  assert.match(open.get(10), "its parameters take 1 integer register, and the declared ones nothing");
});

test("an exported declaration is refused only when an importer uses it", () => {
  const library = `package library
import _ "unsafe"
//go:linkname Acquire runtime.semacquire
func Acquire(*uint32)
`;
  const main = (body: string) =>
    `package main\nimport "example/library"\nvar _ = library.Acquire\nfunc main() { ${body} }`;
  const files = (body: string) => ({ "library/library.go": library, "main.go": main(body) });
  assert.is(runModule(files("")).status, 0);
  const used = files("n := uint32(3); library.Acquire(&n); println(n)");
  assert.match(runModule(used).stderr, "library.go:4:6: invalid reference to runtime.semacquire");
  assert.is(runModule(used, ["-ldflags=-checklinkname=0"]).stderr, "2\n");
});

test("packages pull and push each other's functions, methods and variables", () => {
  const { status, stderr } = runModule({
    "low/low.go": `package low
import _ "unsafe"
type T struct{ n int }
func (t T) value() int { return t.n }
func (t *T) add(n int) { t.n += n }
func double(n int) int { return 2 * n }
func wide(a [3]int, f float64) ([2]int, float64) { return [2]int{a[0], a[2]}, f + 1 }
var limit = 10
var hook = func() string { return "first" }
var unset *int
func Report() (int, string, int) { return limit, hook(), *unset }
//go:linkname pushed main.received
func pushed() string { return "pushed" }
//go:linkname pushedValue main.receivedValue
var pushedValue = "value"
//go:linkname fromAbove
func fromAbove() int
func Above() int { return fromAbove() }
`,
    "main.go": `package main
import ("example/low"; "reflect"; "runtime"; "unsafe")
//go:linkname double example/low.double
func double(int) int
//go:linkname wide example/low.wide
func wide([3]int, float64) ([2]int, float64)
//go:linkname value example/low.T.value
func value(low.T) int
//go:linkname valueAt example/low.(*T).value
func valueAt(*low.T) int
//go:linkname add example/low.(*T).add
func add(unsafe.Pointer, int)
//go:linkname limit example/low.limit
var limit int
//go:linkname hook example/low.hook
var hook func() string
//go:linkname unset example/low.unset
var unset *int
//go:linkname received
func received() string
//go:linkname receivedValue
var receivedValue string
//go:linkname above example/low.fromAbove
func above() int { return 42 }
//go:linkname typeName reflect.(*rtype).String
func typeName(unsafe.Pointer) string
//go:linkname toType reflect.toType
func toType(unsafe.Pointer) reflect.Type
var twice = double
func main() {
	var t low.T
	add(unsafe.Pointer(&t), 5)
	pair, f := wide([3]int{1, 2, 3}, 1)
	println(twice(2), pair[1], f, value(t), valueAt(&t), received(), receivedValue, low.Above())
	limit, hook, unset = limit+1, func() string { return "second" }, new(7)
	runtime.GC()
	println(low.Report())
	var boxed any = t
	descriptor := *(*unsafe.Pointer)(unsafe.Pointer(&boxed))
	println(typeName(descriptor), toType(descriptor).NumField())
}
`,
  });
  assert.is(stderr, "4 3 2 5 5 pushed value 42\n11 second 7\nlow.T 1\n");
  assert.is(status, 0);
});

test.run();

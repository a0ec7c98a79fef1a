// What the front end takes under each release and language version, and the check of the library's layouts.

import { test } from "uvu";
import * as assert from "uvu/assert";
import { Session } from "../../frontend/session.ts";
import { checkLibraryLayouts } from "../../middle/metadata/library-layouts.ts";

function check(text, { release = 27, language = release, path = "p" } = {}) {
  const session = new Session(() => null, release);
  const files = [{ name: "dir/a.go", bytes: Buffer.from(`package p\n${text}`) }];
  return {
    session,
    checked: session.check({ path, files, importMap: {}, languageVersion: `go1.${language}`, standard: false }),
  };
}

function diagnosticsOf(work) {
  try {
    work();
    return [];
  } catch (error) {
    if (error.diagnostics === undefined) throw error;
    return error.diagnostics;
  }
}

const mistakesIn = (text, options) =>
  diagnosticsOf(() => check(text, options)).map(({ message }) => message.split("\n")[0]);

const prelude = `
type In struct{ a, b int }
type Other struct{ b int }
type Far struct{ c int }
type Out struct { In; Other; *Far }
func (In) m() {}
func id[T any](v T) T { return v }
`;
const generic = `${prelude}type G[T any] struct{}\nfunc (G[T]) M[P ~[]T](P) {}\n`;

const cases = [
  ["var _ = Out{a: 1, Other: Other{}}"],
  ["type D Out; func (D) a() {}; var _ = D{a: 1}"],
  ["var _ = Out{a: 1, a: 2}", "duplicate field name a in struct literal"],
  ["var _ = Out{In: In{}, a: 1}", "cannot specify promoted field a and enclosing embedded field In"],
  ["var _ = Out{a: 1, In: In{}}", "cannot specify embedded field In and enclosed promoted field a"],
  ["var _ = Out{b: 1}", "unknown field b in struct literal of type Out"],
  ["var _ = Out{c: 1}", "invalid implicit pointer indirection to reach c"],
  ["var _ = Out{m: 1}", "m is not a field"],
  ["var _ = any(id)", "cannot use generic function id without instantiation"],
  ["var _ = G[int]{}.M", "cannot use generic function G[int]{}.M without instantiation"],
  ["var _ = G[int].M[[]string]", "[]string does not satisfy ~[]int ([]string missing in ~[]int)"],
  ["func (G[T]) N[T any]() {}", "T redeclared in this block"],
  ["func (g G[T]) N[U any]() { g.N[*U]() }", "instantiation cycle"],
  ["func (g G[T]) N[U any]() { G[*U]{}.N[T]() }", "instantiation cycle"],
  ["func (In) N[U any]()", "generic function is missing function body"],
  [
    "func (In) N[U any]() {}; var _ interface{ N() } = In{}",
    "cannot use In{} (value of type In) as interface{N()} value in variable declaration: " +
      "In does not implement interface{N()} (wrong type for method N)",
  ],
  [
    "func f(g func(func(...int) bool)) { for range g {} }",
    "cannot range over g (variable of type func(func(...int) bool)): yield func of type func(...int) bool cannot be variadic",
  ],
];
for (const [text, ...expected] of cases) test(text, () => assert.equal(mistakesIn(generic + text), expected));

for (const [text, ...expected] of [
  ["const most = 1<<63 - 1; var _ = []int{most - 2: 0, 1}"],
  ["const most = 1<<63 - 1; var _ = []int{most - 1: 0, 1, 2}", "array or slice too large"],
  ["const n = len(a); var a [2]int = [2]int{n}", "initialization cycle for n"],
  ['import "unsafe"; const A = unsafe.Sizeof(func() { _ = A })', "initialization cycle for: A refers to itself"],
  ["type A = T; type T [1]A", "invalid recursive type A", "invalid recursive type: T refers to itself"],
  [
    'import "unsafe"; type A = B; type B = [unsafe.Sizeof(U{})]int; type U [1]A',
    "invalid recursive type A",
    "array length unsafe.Sizeof(U{}) (value of type uintptr) must be constant",
  ],
])
  test(`under Go 1.28, ${text}`, () => assert.equal(mistakesIn(text, { release: 28 }), expected));

test("a promoted key depends on the file's version, and inference only on the release", () => {
  const key = `${prelude}var _ = Out{a: 1}`;
  assert.match(
    mistakesIn(key, { language: 26 })[0],
    "promoted field In.a in struct literal of type Out requires go1.27",
  );
  assert.equal(mistakesIn(key, { release: 26 }), ["unknown field a in struct literal of type Out"]);
  const conversion = `${prelude}var _ = (func(int) int)(id)`;
  assert.equal(mistakesIn(conversion, { language: 21 }), []);
  assert.match(mistakesIn(conversion, { language: 20 })[0], "requires go1.21");
  assert.equal(mistakesIn(conversion, { release: 26 }), ["cannot use generic function id without instantiation"]);
});

test("from Go 1.27 a relative //line starts from the file's folder", () => {
  const fileUnder = (release) => diagnosticsOf(() => check("//line x/../b.y:3\nvar _ = nothing", { release }))[0].file;
  assert.equal([26, 27].map(fileUnder), ["x/../b.y", "dir/b.y"]);
});

test("a layout or a constant that differs in the library is an error", () => {
  const text = "type Imethod struct{ Name, Typ int32 }\ntype ITab struct{ Type, Inter *int }\nconst TFlagNamed = 2";
  const { session, checked } = check(text, { path: "internal/abi" });
  const messages = diagnosticsOf(() => checkLibraryLayouts(session, checked)).map(({ message }) => message);
  const about = (name) => messages.find((message) => message.startsWith(`internal/abi.${name} `));
  assert.is(about("Imethod"), undefined);
  assert.match(about("ITab"), "is {Type:0,Inter:8,end:16}, but funcval expects {Inter:0,Type:8,");
  assert.match(about("TFlagNamed"), "is 2, but funcval expects 4 in Go 1.27");
  assert.match(about("MapType"), "is missing");
});

test.run();

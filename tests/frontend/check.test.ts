import { test } from "uvu";
import * as assert from "uvu/assert";
import { Session } from "../../frontend/session.ts";

function input(path, text, languageVersion = "go1.26") {
  return {
    path,
    files: [{ name: "a.go", bytes: Buffer.from(`package ${path}\n${text}`) }],
    importMap: {},
    languageVersion,
    standard: false,
  };
}

function mistakesIn(text, version) {
  try {
    new Session(() => null).check(input("p", text, version));
    return [];
  } catch (error) {
    if (error.diagnostics === undefined) throw error;
    return error.diagnostics.map(({ column, message }) => `${column}: ${message.split("\n")[0]}`);
  }
}

const wrong = [
  ["var x int8 = 200", "14: cannot use 200 (untyped int constant) as int8 value in variable declaration (overflows)"],
  ["var s uint; var x float64 = 1 << s", "29: invalid operation: shifted operand 1 (type float64) must be integer"],
  ["func f() { x := 1 }", "12: declared and not used: x"],
  ["func f() int { for { break } }", "30: missing return"],
  ["func f() { goto L; x := 1; _ = x; L: }", "17: goto L jumps over variable declaration at line 2"],
  ["type T struct{ t [1]T }", "6: invalid recursive type: T refers to itself"],
  ["type I interface{ J }; type J interface{ I }; var j J; var i I = j", "6: invalid recursive type I"],
  ["var a = f(); func f() int { return a }", "5: initialization cycle for a"],
  ["func f[T any]() { f[*T]() }", "8: instantiation cycle"],
  ["func f[T any]() {}; func g() { f() }", "34: in call to f, cannot infer T"],
  ["func f[T ~int](T) {}; func g() { f(1.5) }", "34: float64 does not satisfy ~int (float64 missing in ~int)"],
  ["var _ = map[int]int{1: 1, 1: 2}", "27: duplicate key 1 in map literal"],
  ["type T struct{ b int }; func (T) b() {}; func f(x T) { x.b() }", "34: field and method with the same name b"],
  ["func f() { if err := g(\n}", "1: syntax error: unexpected }, expected expression"],
  [
    "const a int8 = 200; const b int16 = 1; const _ = a + b",
    "16: cannot use 200 (untyped int constant) as int8 value in constant declaration (overflows)",
    "50: invalid operation: a + b (mismatched types int8 and int16)",
  ],
  ["func f[T Missing | int](x T) bool { return x == 0 }", "10: undefined: Missing"],
  ["var _ = undefined + 1 + other()", "9: undefined: undefined", "25: undefined: other"],
];

for (const [text, ...expected] of wrong) test(text, () => assert.equal(mistakesIn(text), expected));

test("a feature needs its language version", () => {
  assert.equal(mistakesIn("func f() { for range 3 {} }", "go1.22"), []);
  assert.match(mistakesIn("func f() { for range 3 {} }", "go1.21")[0], "requires go1.22");
});

test("variables are initialised after what they depend on, and otherwise in source order", () => {
  const { initialisation } = new Session(() => null).check(
    input("p", "var a, b, c, d = c + 1, 2, f(), 3\nfunc f() int { return d }"),
  );
  assert.is(initialisation.order.map(({ lhs }) => lhs[0].name).join(""), "bdca");
});

test("an importer reads constants, methods and generic bodies from export data", () => {
  const library = "const (A = 1 << iota; B; C)\ntype T[E any] []E\nfunc (t T[E]) First() E { return t[0] }";
  const { exportData } = new Session(() => null).check(input("lib", library));
  const session = new Session((path) => (path === "lib" ? exportData : null));
  const { pkg } = session.check(
    input("p", 'import "lib"\nconst K = lib.C\nvar V lib.T[string]\nvar _ string = V.First()'),
  );
  assert.equal(pkg.lookup("K").value, { kind: "int", value: 4n });
  assert.is(session.declarationOf(pkg.lookup("V").type.methods[0].origin).body.stmts[0].kind, "Return");
});

test.run();

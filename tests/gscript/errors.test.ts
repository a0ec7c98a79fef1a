// Compile errors, which have a position and status 1, and run-time errors, which have a line and status 2.

import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, run } from "../support/funcval.ts";
import { buildScript, mistakesIn } from "./support.ts";

const compileErrors = [
  ["int a = 1", "1:10: syntax error: unexpected end of file, expected ;"],
  ["int super;", "1:5: syntax error: unexpected super, expected name"],
  ["int a = 1 // one\n\nprintln(a);", "1:10: syntax error: missing ; at the end of the line"],
  ["// a comment\rprintln(1);\r", "1:1: the lines end in CR alone; save the file with LF or CRLF"],
  ["int i; while (i < 3) { i++; }", "1:8: syntax error: there is no while: write for (condition) { ... }"],
  ["class P {} P p = new P();", "1:18: syntax error: there is no new: call the class, as in Point(1, 2)"],
  [
    "class P { int x; P(int x) { this.x = x; } }",
    "1:29: syntax error: there is no this: name a field or a method by itself, and give a parameter another name",
  ],
  ...["x -> x + 1", "(int x) => x", "func(int x) { return x; }", "func int(int x) { return x; }"].map((lambda) => [
    `func int(int) f = ${lambda};`,
    `1:${/^func/.test(lambda) ? 17 : 19 + lambda.search(/\(|->/)}: syntax error: there are no lambdas: declare a function here, which can use the variables around it, and pass its name`,
  ]),
  ["n := 1;", "1:1: syntax error: there is no :=: write the type first, as in int n = 1;"],
  ["int[] a; a = append(a, 1);", "1:14: append changes its array and has no value: write append(a, x); by itself"],
  [
    "int n; void main() { println(n); }",
    "1:13: nothing calls main: a program runs from its first line, so add main(); at the end",
  ],
  ["int count; println(cuont);", "1:20: undefined: cuont (did you mean count?)"],
  ["printn(1);", "1:1: undefined: printn (did you mean println?)"],
  ["class A { int total; } A().Total;", "1:28: A has no field or method Total (did you mean total?)"],
  ['String s = "";', "1:1: undefined type: String (did you mean string?)"],
  ["int[] a; println(a.length);", "1:20: int[] has no field or method length (write len(a))"],
  ["int a = 1 & 2;", '1:11: invalid character "&"'],
  ["int a = 007;", "1:9: invalid number: an integer has no leading zeros"],
  ['println("a\n");', "1:9: string not terminated"],
  ['println("\\q");', "1:10: unknown escape sequence"],
  ["/* a", "1:1: comment not terminated"],
  [Buffer.from([0x61, 0xff]), "1:2: invalid UTF-8 encoding"],
  ["f(int ...a, int b) {}", "1:13: syntax error: only the last parameter can have ..."],
  ["(".repeat(5000), "1:1001: nested too deeply: the limit is 1000 levels"],
  ["{".repeat(5000), "1:1002: nested too deeply: the limit is 1000 levels"],
  ["int a = 9223372036854775808;", "1:9: the number is too large for an int"],
  ['println("1" == 1);', "1:13: operator == is not defined on string and int"],
  ['int i; i = "x";', "1:12: cannot use string as int in assignment"],
  ["int i = 1.5 % 2;", "1:13: operator % is not defined on float and int"],
  ["if (1) {}", "1:5: cannot use int as bool in condition"],
  ["f() { 1; } int a = f();", "1:20: a procedure has no value"],
  ["f() { return 1; }", "1:7: a procedure cannot return a value"],
  ["int f(bool b) { if (b) return 1; }", "1:34: missing return"],
  ["int f() { for (;;) break; }", "1:27: missing return"],
  ["for (;;) { f() { break; } }", "1:18: break is not in a loop"],
  ["int f() { return g; } int g;", "1:18: undefined: g"],
  ["int a; int a;", "1:12: a redeclared in this block"],
  ["f(int a) {} int f(int b) { return b; }", "1:17: f redeclared in this block"],
  ["Thing t = 1; t.x++;", "1:1: undefined type: Thing"],
  ["class A { int a = b; int b; }", "1:19: undefined: b"],
  ["class A {} A().x;", "1:16: A has no field or method x"],
  ["f(int ...v) {} int[] a; f(a);", "1:25: cannot call f with (int[]): it takes (int ...)"],
  ["f(int a, any b) {} f(any a, int b) {} f(1, 1);", "1:39: ambiguous call of f: both (int, any) and (any, int) fit"],
  ["f() {} f(int a) {} any g = f;", "1:28: cannot use overloaded f as any in declaration"],
  ["int[] a = [1]{1, 2};", "1:11: 2 elements are too many for an array of length 1"],
  ['println("abc"[0]);', "1:14: cannot index string"],
  ["f() {} f = f;", "1:8: only a variable, a field or an element of an array can be changed"],
  ["int operator + (int a, int b) { return 0; }", "1:14: operator + must take two objects of one class"],
];

for (const [source, expected] of compileErrors) test(expected, () => assert.equal(mistakesIn(source), [expected]));

test("compile errors go to standard error, and nothing runs", () => {
  const cwd = folderWith({ "a.gs": 'println(1);\nint a = "";\r\n  b();\n', "b.gs": 'println(1);\n"' });
  const outcome = (name) => Object.values(funcval(["run", name], { cwd }));
  assert.equal(outcome("a.gs"), [
    1,
    null,
    "",
    "./a.gs:2:9: cannot use string as int in declaration\n./a.gs:3:3: undefined: b\n",
  ]);
  assert.equal(outcome("b.gs"), [1, null, "", "./b.gs:2:1: string not terminated\n"]);
});

const runTimeErrors = [
  ["class A { int x; } A a; println(a.x);", "use of a nil object or function: a"],
  ["class A { int x; } A a; a.x;", "use of a nil object or function: a"],
  ["func () f; f();", "use of a nil object or function: f"],
  ["println(1 / 0);", "integer divide by zero"],
  ["int[] a = {1}; println(a[-1]);", "index out of range [-1]"],
  ["int n = 1; int[] a = [n]{1, 2};", "2 elements are too many for an array of length 1"],
  ["any a = 1; string s = a;", "cannot use int as string"],
  ["any a; int n = a;", "cannot use nil as int"],
  ["class A {} any a = A(); func int(A[]) f = a;", "cannot use A as func int(A[])"],
  ["any a = true; a * 2;", "operator * is not defined on bool and int"],
  ["assertEqual(1, 1.0);", "assertEqual: 1 (int) is not 1 (float)"],
  ["any[] a = {1}; a[0] = a; println(a);", "the value contains itself, or is nested more than 100000 deep"],
  ["class A { A a; } A a = A(); a.a = a; JSON(a);", "the value contains itself, or is nested more than 100000 deep"],
  ['System().remove("missing");', "remove: remove missing: no such file or directory"],
  ['DateTime().unix("No/Where");', "DateTime: unknown time zone No/Where"],
];

let executable = null;
for (const [i, [source, message]] of runTimeErrors.entries()) {
  test(source, () => {
    const lines = runTimeErrors.map(([text], n) => `if (which == "${n}") { fail() { ${text} } fail(); }`);
    executable ??= buildScript(["string which = System().getOSArgs()[2];", ...lines].join("\n"));
    const { status, stdout, stderr } = run(executable, [String(i)], { cwd: folderWith() });
    assert.equal([status, stdout], [2, ""]);
    const place = `app.gs:${i + 2}`;
    assert.is(
      stderr.replace(/\S*\/app/g, "app"),
      `${place}: run-time error: ${message}\n\tin a nested function, called at ${place}\n`,
    );
  });
}

test("a nil object is named where its method was called, with the calls that led there", () => {
  const lines = [
    "class A { int x; A next;",
    "int get() { return x; } }",
    "int second(A a) {",
    "A rest = a.next;",
    "return rest.get(); }",
    "second(A());",
  ];
  assert.is(
    run(buildScript(lines.join("\n")), []).stderr.replace(/\S*\/app/g, "app"),
    "app.gs:2: run-time error: use of a nil object or function: rest\n\tin A.get, called at app.gs:5\n\tin second, called at app.gs:6\n",
  );
});

test("an ending in capitals is named as the cause", () => {
  const { status, stderr } = funcval(["run", "a.GS"], { cwd: folderWith({ "a.GS": "println(1);" }) });
  assert.equal(
    [status, stderr],
    [1, "funcval: a.GS: the name of a GScript file ends in .gs, in lower case: rename it\n"],
  );
});

test.run();

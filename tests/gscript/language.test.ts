// The places where GScript's rules differ from those of the Go tree that it is lowered to.

import { test } from "uvu";
import { testOutputs } from "./support.ts";

const terms = Array.from({ length: 3000 }, (_, i) => i);

testOutputs([
  [
    "nested functions are visible in all of their block",
    `{ println(even(10) + " " + early()); int n = 5;
       bool even(int v) { return v == 0 || odd(v - 1); } bool odd(int v) { return v != 0 && even(v - 1); }
       int early() { return n; } println(early()); }`,
    "true 0|5",
  ],
  [
    "a variable that a hoisted function needs hides nothing too soon",
    "{ int v = 1; { println(v + get()); int v = v + 10; int get() { return v; } println(get()); } }",
    "1|11",
  ],
  [
    "overloads are searched outwards, and picked by a function type",
    `string kind(string s) { return "outer"; }
     { string kind(int v) { return "int"; } string kind(any a, any b) { return "any"; }
       string kind(float a, int b) { return "float"; } string kind(int a, int ...rest) { return "rest" + rest; }
       func string(int) f = kind; int twice(int v) { return 2 * v; }
       { int twice = twice(2); println(twice(twice)); }
       println(kind("") + " " + kind(1) + " " + kind(1.5, 1) + " " + kind("", 1) + " " + kind(1, 2, 3) + " " + f(0)); }`,
    "8|outer int float any rest[2 3] int",
  ],
  [
    "an object of a local class keeps the variables of the call that made it",
    `any make(any old, int k) {
       Cell c = Cell(1);
       class Cell { int own = k * 2; Cell(int d) { if (d == 0) return; own += d; } int get() { return own + k++; }
         int inner() { class In { int get() { return own; } } return In().get(); } }
       if (old == nil) return c;
       Cell earlier = old; return earlier.get() + " " + earlier.get() + " " + c.get() + " " + Cell(0).inner(); }
     println(make(make(nil, 10), 100));`,
    "32 33 302 202",
  ],
  [
    "Go's own names are ordinary",
    `int main = 1, init = 2, _ = 3, map = 4, float64 = 5, new = 6, panic = 7, operator = 8, a·b = 9;
     class go { int size = 1; int size() { return size + 1; } int size(int n) { return n; } go() { size = 2; } }
     int type(int go, float len) { go g = go(); for (;;) return go + g.size + g.size() + g.size(4); }
     println(main + init + _ + map + float64 + new + panic + operator + a·b + type(1, 1));`,
    "55",
  ],
  [
    "literals are no exact constants",
    `print(9223372036854775807 + 1, -9223372036854775808 / -1, 0.1 + 0.2, 1.0 / 0, -0.0, 1e308 * 10, 1e21, 5e-324, 7 / 2, 1 < 2);
     println(""); if (false) { int[] a = [-1, -2]{}; println(1 / 0 + 1 % 0 + a[-1] + len(a[2:1])); }`,
    "-9223372036854775808 -9223372036854775808 0.30000000000000004 +Inf -0 +Inf 1e+21 5e-324 3 true",
  ],
  [
    "operators on any follow the value held",
    `{ any i = 7, f = 7.0, s = "a", t = true; byte b = 200; any y = b; int[] p = {1}, q = {1}; any u = p, w = q;
       print(i % 4, -f, ~i, y + y, y + 100, i == f, i == 7.0, s < "b", !t, t && true, u == w, len(u), u[0]); println("");
       Map m = Map(); m.put(p, 1); m.put(type, 2); print(m.get(q), m.get(type), m.get(make)); println(""); }`,
    "3 -7 -8 144 300 false true true false true true 1 1|1 2 <nil>",
  ],
  [
    "continue runs an update list, and else-if conditions run in turn",
    `{ int n; for (int i = 0, j = 5; i < j; i++, j--) { if (i == 1) continue; print(i + ":" + j + " "); }
       if (n++ > 5) n = 0; else if (n++ == 2) println(n); else n++; nil; 1; n; }`,
    "0:5 2:3 2",
  ],
  [
    "runs of operators and of else-if have no limit",
    `{ any z = 0; println(z + ${terms.join(" + ")}); int n = 1199;
       ${terms
         .slice(0, 1200)
         .map((i) => `if (n == ${i}) n = -${i};`)
         .join(" else ")} println(n); }`,
    "4498500|-1199",
  ],
  [
    "nesting up to the limit compiles",
    `${"{".repeat(490)}println(${"-(".repeat(240)}1${")".repeat(240)});${"}".repeat(490)}`,
    "1",
  ],
  ["a top-level return ends the program", 'println("last"); if (true) return; println("never");', "last"],
]);

test.run();

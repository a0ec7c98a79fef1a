// Where the original interpreter misbehaves, in the order of the table in docs/gscript.md. What fails to compile or
// to run is in errors.test.ts, and HTTP in server.test.ts.

import { test } from "uvu";
import { testOutputs } from "./support.ts";

testOutputs([
  [
    "v++ gives the new value, on every numeric place",
    `class Box { int n; float f; int[] items = {1, 2}; Box next; }
     { int v = 100; float f = 0.5; byte b = 255; int[] a = {1}; Box o = Box(); any y = 1.5;
       println(v++ + " " + f-- + " " + b++ + " " + a[0]++ + " " + o.n-- + " " + o.f++ + " " + y++ + a + o.n); }`,
    "101 -0.5 0 2 -1 1 2.5[2]-1",
  ],
  ["% binds below * and /", "println(29 % 4 * 2); println(1 + 45 % 20 / 2);", "5|6"],
  [
    "a copied function shares its state",
    `func int() counter() { int n; int next() { return n++; } return next; }
     { func int() f = counter(), g = f; print(f(), g(), f(), counter()()); println(""); }`,
    "1 2 3 1",
  ],
  [
    "the handler form, and collections that ignore the empty string",
    `func (string) greet(string who) { println("hi " + who); return; }
     { func (string) f = greet; f("x"); Map m = Map(); m.put("", 1); LinkedList l = LinkedList(); l.add("");
       println(m.getSize() + l.getSize()); }`,
    "hi x|0",
  ],
  [
    "two closures from one call share variables and fields",
    `func int()[] pair() { int n; int up() { return n++; } int get() { return n; } func int()[] r = {up, get}; return r; }
     class Tally { int n; int up() { return n++; } func int() bound() { return up; } }
     { func int()[] p = pair(); p[0](); p[0](); println(p[1]());
       Tally t = Tally(); t.bound()(); t.bound()(); println(t.n); }`,
    "2|2",
  ],
  [
    "a closure may leave by a variable, an argument or a loop body",
    `func int() kept; keep(func int() f) { kept = f; }
     leak(int n) { int get() { return n; } keep(get); }
     leak(7); println(kept());
     { func int()[] fs = {};
       for (int i = 0; i < 3; i++) { int get() { return i; } append(fs, get); }
       for (int i = 0, j = i + 10; i++ < 4; i++, j--) { int get() { return i * 100 + j; } append(fs, get); }
       for (int i = 0; i < len(fs); i++) println(fs[i]()); }`,
    "7|0|1|2|110|309",
  ],
  [
    "locals are fresh in each call through a value",
    `func int(int) self; int sum(int n) { int own; own += n; if (n > 0) { int rest = self(n - 1); own += rest; } return own; }
     self = sum; println(self(4) + " " + self(4));`,
    "10 10",
  ],
  [
    "return leaves one call only",
    `int outer(int n) { int inner() { return 1; } inner(); { int mine = n; if (n > 0) outer(n - 1); return mine; } }
     println(outer(3));`,
    "3",
  ],
  [
    "function types compare by structure",
    `func func int(int)(int) add3(int a) {
       func int(int) two(int b) { int one(int c) { if (c > 0) { return a + b + c; } return 0; } return one; }
       return two; }
     int apply(func int(int) f) { return f(3); }
     println(add3(1)(2)(3) + " " + apply(add3(10)(20)));`,
    "6 33",
  ],
  [
    "zero values",
    `{ int i; float f; byte b; bool t; string s; any a; Box o; int[] v; func () g; string[] w = [2]{"x"};
       println(sprintf("%v %v %v %v %q %v %v %v %v %q", i, f, b, t, s, a, o, v, g, w)); }`,
    '0 0 0 false "" <nil> <nil> [] <nil> ["x" ""]',
  ],
  [
    "&& and || short-circuit",
    `{ int n; bool hit(bool r) { n++; return r; }
       print(hit(false) && hit(true), hit(true) || hit(true), n, false && n++ > 0, true && n++ > 0, true || (n = 9) > 0, n); }
     println("");`,
    "false true 2 false true true 3",
  ],
  [
    "operands are evaluated from left to right",
    `int x = 1; int bump() { x *= 10; return 0; }
     println(x + bump()); print(x, bump(), x); println(""); x = 1; println(x++ + x++); x += bump(); println(x);
     { int[] a = {0, 0, 0}; int i; a[i] = i++; a[i++] += i; a[i] = a[i - 2] = i = 1; println(a);
       Box first = Box(), o = first; int swap() { o = Box(); return 5; } o.n = swap(); println(first.n + " " + o.n);
       func int(int) f; int old(int v) { return 1; } int fresh(int v) { return 2; } int change() { f = fresh; return 0; }
       f = old; println(f(change())); }`,
    "1|10 0 100|5|3|[1 0 1]|5 0|1",
  ],
  [
    "compound assignment, prefix + and ~",
    `{ int n = 5; n += 3; n -= 1; n *= 6; string s = "a"; s += 1; float f = 1; f /= 4;
       println((n /= 4) + " " + +n + " " + ~n + " " + s + " " + f); }`,
    "10 10 -11 a1 0.25",
  ],
  [
    "!, == on bools, mixed products, negative arguments and endless loops",
    `{ bool flag; int id(int v) { return v; } print(!flag, flag == false, 2 * 1.5, id(-1)); for (;;) break; println(""); }`,
    "true true 3 -1",
  ],
  [
    "escapes are decoded",
    String.raw`println(toByteArray("\b\t\n\f\r\"\'\\\0\101\377\u00e9\u0041\ud83d\ude00"));`,
    "[8 9 10 12 13 34 39 92 0 65 255 195 169 65 240 159 152 128]",
  ],
  ["underscores and suffixes are ignored", 'print(1_000, 10L, 1.5f, 1.5d); println("");', "1000 10 1.5 1.5"],
  [
    "strings are in byte order",
    'print("a" < "b", "b" <= "a", "Z" < "a", "é" > "z"); println("");',
    "true false true true",
  ],
  [
    "conversions apply everywhere",
    `{ float f = 1; any a = Box(); Box b = a; a = 3; f = a; float half(float v) { return v / 2; } any none() { return; }
       b = none(); a = b; print(f, half(1), half(a = 5), b == nil, (a = b) == nil); println(""); }`,
    "3 0.5 2.5 true true",
  ],
  [
    "a byte has eight bits",
    `{ byte b = 300, c = 250; byte[] s = toByteArray("a"); s[0] += b; print(b, b + c, b + 250, -b, ~b, s, c * 0.5); println(""); }`,
    "44 38 294 212 211 [141] 125",
  ],
  [
    "an element is a value",
    `{ int[] a = {1, 0}; bool[] t = {true}; int v = 4; int[] w = {v, a[0]}; v = a[a[0]]; a[0] = 9;
       if (t[0]) println(a[v] + " " + w); }`,
    "9 [4 1]",
  ],
  [
    "selectors, indexes and calls combine",
    `{ Box make() { return Box(); } Box[] all = {make()}; all[0].items[1] = 7; append(all[0].items, 8);
       int[][] grid = {{1}, [2]{}, {}}; append(grid[2], 5); any[] mixed = {1, "b", 2.5, nil, grid, make};
       func Box()[] makers = {make}; println(all[0].items + " " + make().items[0] + " " + makers[0]().n + " " + mixed); }`,
    "[1 7 8] 1 0 [1 b 2.5 <nil> [[1] [0 0] [5]] <func>]",
  ],
  ["capacity", '{ int[] a = [1, 9]{}, b = {1, 2, 3}; print(len(a), cap(a), cap(b)); println(""); }', "1 9 3"],
  [
    "operators are picked by operand type, and chain",
    `class Ft { int n = 1; } class Kg { int n = 2; } class Unit {}
     bool operator == (Ft a, Ft b) { return true; } bool operator == (Kg a, Kg b) { return false; }
     Kg operator + (Kg a, Kg b) { Kg r = Kg(); r.n = a.n + b.n; return r; }
     { Kg k = Kg(); Unit u = Unit(); k += k + k; print(Ft() == Ft(), k == k, k != k, k.n, u == u, u == Unit()); println(""); }`,
    "true false false 6 true false",
  ],
  [
    "void needs no return, and an endless loop needs none after it",
    "void quiet() {} int first() { for (true) { return 1; } } int late() { return g(); int g() { return 2; } } quiet(); println(first() + late());",
    "3",
  ],
  [
    "an object prints as its class",
    '{ class Local {} Box[] a = {Box(), nil}; println(Local() + "" + Map() + a); printf("%v %v\\n", Box(), greet); }',
    "<Local><Map>[<Box> <nil>]|<Box> <func>",
  ],
  [
    "JSON and JSONGet",
    String.raw`{ class P { int b = -1, B, _; any a = toByteArray("hi"); int size() { return 0; } } P[] ps = {P()}; int[] none = {};
       println(JSON(ps) + JSON(none));
       string t = ^{"n": -5, "f": -1.0, "s": "a\"\u00e9", "z": null, "l": [[1], 2], "o": {"k": true}}^;
       any[] l = JSONGet(t, "l"); Map o = JSONGet(t, "o"); assertEqual(JSONGet(t, "f"), -1.0); assertEqual(JSONGet(t, "n"), -5);
       println(JSONGet(t, "s") + " " + l + " " + o.get("k") + " " + JSONGet(t, "l[0][0]") + JSON(o));
       print(JSONGet(t, "z"), JSONGet(t, "l[2]"), JSONGet(t, "l[-1]"), JSONGet(t + "}", "n")); println(""); }`,
    '[{"B":0,"_":0,"a":"aGk=","b":-1}][]|a"é [[1] 2] true 1{"k":true}|<nil> <nil> <nil> <nil>',
  ],
  [
    "a declaration shadows the library's",
    `{ class Map { int own = 1; } int hash(any v) { return 2; } int len = 3; int[] a = {0}; println(int n) { print("int "); }
       println(Map().own); println("" + hash(0) + len + len(a)); }`,
    "int 231",
  ],
]);

test.run();

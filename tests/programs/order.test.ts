// The order of evaluation, by experiment: each kind of operand in each kind of place, before a call that changes it.
// gc's build of the same program gives the right answers.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arches, folderWith, root, run } from "../support/funcval.ts";
import { build, execute } from "../support/programs.ts";

const operands = {
  int: [
    "global",
    "s.n",
    "(s.n)",
    "s.n + 0*s.n",
    "100 / (50 * (3 - s.n))",
    "int(s.small)",
    "s.ptr.a / 10",
    "s.outer.b",
    "s.list[s.n] / 10",
    "s.array[s.n] % 10",
    "s.table[s.n] % 10",
    "s.table[1] / 10",
    "s.names[s.text] % 10",
    "s.names[string(s.bytes)] / 10",
    "s.labels[s.label] % 10",
    "s.labels[label{string(s.bytes)}] / 10",
    "s.pairs[s.pair] % 10",
    "s.pairs[pair{s.n, s.n}] % 10",
    "s.byByte[s.small] % 10",
    "s.byByte[s.small+0*s.small] % 10",
    "s.halved[s.halves] % 10",
    "s.byAny[s.n] % 10",
    "s.byAny[s.boxed] % 10",
    "s.boxed.(int)",
    "s.boxPtr.(*pair).a / 10",
    "len(s.list[:s.n])",
    "max(s.n, 0)",
    "<-s.ch",
    "pair{s.n, 0}.a",
    "[]int{s.n}[0]",
    "identity(s.n)",
    "*(*int)(unsafe.Add(unsafe.Pointer(s.ptr), 0)) / 10",
    "unsafe.Slice(&s.list[0], 1)[0] / 10",
  ],
  uint64: ["globalU", "s.u", "s.u + 1"],
  byte: ["globalByte", "s.small", "s.small + 1", "s.text[0]", "s.bytes[0]", "byte(s.n)"],
  int16: ["s.short + 1"],
  count: ["count(s.n)"],
  float64: ["s.real", "s.real * 2", "real(complex(s.real, 0))"],
  complex128: ["complex(s.real, 0) * 2"],
  bool: [
    "s.flag",
    "!s.flag",
    "s.n == 1",
    "s.flag && true",
    "s.pair == pair{1, 1}",
    "pair{s.n, 1} == globalPair",
  ].concat([
    "s.boxed == 1",
    "any(pair{1, 1}) == pair{s.n, 1}",
    "string(s.bytes) == s.text",
    "s.array == [4]int{10, 11, 12, 13}",
  ]),
  string: ["globalText", "s.text", 's.text + "!"', "string(s.bytes)", "s.text[1:]", "string(rune(s.n + 64))"].concat([
    '"<" + string(s.bytes)',
    "unsafe.String(&s.bytes[0], s.n)",
  ]),
  pair: ["globalPair", "s.pair", "*s.ptr", "pair{s.n, 0}", "pair(s.pair)", "[]pair{s.pair}[0]"],
  halves: ["s.halves", "halves{int32(s.n), 0}"],
  label: ["s.label", "label{s.text}"],
  large: ["s.big", "large{s.n}"],
  "[1]int": ["[1]int{s.n}"],
  "*pair": ["s.ptr", "s.outer.pair", "&pair{s.n, 0}", "s.boxPtr.(*pair)"],
  "*int": ["&s.list[s.n]", "new(s.n)"],
  any: ["s.boxed", "any(s.n)", "any(s.n == 1)", "any(pair{s.n, 0})", "any(s.getter)", "s.getter.(any)"],
  "[]int": ["globalList", "s.list", "[]int{s.n}", "s.list[s.n:]", "append(s.list[:0:0], s.n)", "s.array[:s.n]"],
  "[]byte": ["[]byte(s.text)", '[]byte(s.text + "!")'],
  "[]rune": ["[]rune(s.text)"],
  "map[int]int": ["s.table", "map[int]int{1: s.n}"],
  "func() int": ["s.pair.get", "s.getter.get"],
};

/** `$` is the operand and `T` its type. */
const places = ["return first($, change())", "return firstAny($, change())"];

const rarerPlaces = [
  "return variadic($, change())",
  "return []any{$, change()}",
  "return struct{ x T; n int }{$, change()}.x",
  "var x any; x, _ = $, change(); return x",
  "x, _ := func() (any, int) { return $, change() }(); return x",
  "return append([]any{}, $, change())",
  "var x any; func() { defer func(v any, _ int) { x = v }($, change()) }(); return x",
  "c, d := make(chan T, 1), make(chan int); select { case c <- $: case d <- change(): }; return <-c",
];

const placesOfKeys = [
  "m := map[T]int{}; m[$] = change(); return onlyKey(m)",
  "m := map[T]large{}; m[$] = large{change()}; return onlyKey(m)",
  "m := map[any]int{}; m[$] += change(); return onlyKey(m)",
  "m := map[T][]int{}; m[$] = append(m[$], change()); return onlyKey(m)",
  "return onlyKey(map[T]int{$: change()})",
];

const placesOfIntegers = ["return s.list[$:change()]", "return s.text[:$][:change()-4]"];

const others = [
  "return s.list[0:s.n:change()]",
  "return globalList[global:change()]",
  "return s.pair.plus(change())",
  "return s.ptr.at(change())",
  "return s.outer.plus(change())",
  "return count(s.n).plus(change())",
  "return interface{ plus(int) int }(count(s.n)).plus(change())",
  "return interface{ at(int) int }(s.ptr).at(change())",
  "return s.fn(change())",
  "return s.getter.(interface{ plus(int) int }).plus(change())",
  "return pair{s.n, 5} == pair{change() - 3, 5}",
  "return any(pair{s.n, 5}) == pair{change() - 3, 5}",
  "x, _ := asserted[int](); return x",
  "switch s.n { case change() - 3: return 2; default: return 1 }",
  "old := s.list; s.list[s.n], s.n = change(), 0; return []any{old, s.list}",
  "old := s.list; s.list[s.n] <<= change(); return []any{old, s.list}",
  "old := s.table; s.table[s.n] /= change(); return []any{old, s.table}",
  "old := s.ptr; *s.ptr = pair{change(), s.n}; return []any{old, s.ptr}",
  "s.list = append(s.list, s.n, change()); return s.list",
  "s.list = append(s.list[:s.n], make([]int, change())...); return s.list",
  "s.text += digits(change()); return s.text",
  "old := s.ch; <-old; s.ch <- func() int { change(); return <-s.ch }(); return []int{len(old), len(s.ch)}",
  "n, ok := s.names[string(s.bytes)+digits(change())[1:]]; return []any{n, ok}",
  "return map[int]int{s.n: 7, 1: 8}",
  "return map[int]int{0: s.n, 1: change(), 2: s.n}",
  "return []int{copy(s.list, s.list[s.n:]), change()}",
  "for range [2][2]int{}[s.list[99]] {}; return 0",
  "return first(s.list[s.n+4], change())",
  "return first(s.list[s.n+4:], change())",
  "return []int{s.list[7], len(s.list[8:])}",
  "return []any{s.list[7], s.list[8] == 0}",
  "s.list[7] = s.list[8]; return 0",
  "var m map[int][]int; m[0] = append(m[0], s.list[9]); return 0",
  "return []any{initialList, initialPair, initialAny, initialSum, initialCall}",
];

const experiments = Object.entries(operands)
  .flatMap(([type, list]) =>
    list.flatMap((operand, index) =>
      [
        ...places,
        ...rarerPlaces.filter((_, place) => (place + index) % 4 === 0),
        ...(/^(\[\]|map|func)/.test(type) || operand.startsWith("<-") || index > 5 ? [] : placesOfKeys),
        ...(type === "int" ? placesOfIntegers : []),
      ].map((place) => place.replaceAll(/\bT\b/g, type).replaceAll("$", () => operand)),
    ),
  )
  .concat(others);

const calls = experiments.map((body) => `\trun(${JSON.stringify(body)}, func() any { ${body} })\n`);
const prelude = readFileSync(join(root, "tests/programs/order/prelude.go"), "utf8");
const source = join(folderWith({ "main.go": `${prelude}\nfunc main() {\n${calls.join("")}}\n` }), "main.go");
const reference = run("go", ["run", source]);

test("gc runs every experiment", () => {
  assert.is(reference.status, 0, reference.stderr);
  assert.is(reference.stderr.split("\n").length, experiments.length + 1);
});

for (const arch of arches) {
  test(`operands are read when gc reads them, on ${arch}`, () => {
    const expected = reference.stderr.split("\n");
    const { output } = execute(build(source, { arch }), { arch });
    const differing = output.split("\n").flatMap((line, i) => (line === expected[i] ? [] : [line, expected[i]]));
    assert.is(differing.join("\n"), "");
    assert.is(output, reference.stderr);
  });
}

test.run();

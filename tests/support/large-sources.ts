// Programs as generators write them, at a given scale, with what each prints.

const times = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join("");
const program = (declarations, result) =>
  `package main\nvar x = 1\n${declarations}\nfunc main() { println(${result}) }\n`;

export const largeSources = {
  sum: (scale) => [
    program(`func f(x int) int { return x${times(5000 * scale, (i) => ` + x*${i % 7}`)} }`, "f(0)"),
    "0",
  ],
  arms: (scale) => [
    program(
      `func f(x int) (r int) { ${times(2000 * scale, (i) => `if x == ${i} { r = ${3 * i} } else `)}{ r = -1 }; return }`,
      "f(x+1998)",
    ),
    "5997",
  ],
  table: (scale) => [program(`var t = []int{${times(200_000 * scale, (i) => `${i},`)}}`, "t[199999]"), "199999"],
  records: (scale) => [
    program(
      `func f() int { m := map[string][]int{${times(2000 * scale, (i) => `"k${i}": {x, ${i}},\n`)}}; return m["k7"][1] }`,
      "f()",
    ),
    "7",
  ],
  statements: (scale) => [
    program(
      `func f(s []int) int {\n${times(2000 * scale, (i) => `if s[x] > ${i} { s[0] += s[x] }\n`)}return s[0] }`,
      "f([]int{0, 3})",
    ),
    "9",
  ],
  closures: (scale) => [
    program("", `${"func() int { return ".repeat(200 * scale)}x${" }()".repeat(200 * scale)}`),
    "1",
  ],
  literals: (scale) => [
    program(
      `type T struct{ next *T; n int }\nfunc f() *T { return ${"&T{n: x, next: ".repeat(200 * scale)}nil${"}".repeat(200 * scale)} }`,
      "f().next.n",
    ),
    "1",
  ],
};

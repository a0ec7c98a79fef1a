// A module of four packages with knobs, each of which changes something that an importer may have relied on.

import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** How many settings each knob has. */
export const knobs = {
  constant: 4,
  inlined: 3,
  opaque: 3,
  fields: 3,
  leaks: 2,
  method: 3,
  generic: 3,
  comment: 4,
  extraFile: 3,
  initialiser: 2,
  embedded: 3,
  alias: 3,
  readOnly: 3,
  callback: 2,
  imported: 2,
  language: 2,
  tagged: 2,
  clause: 3,
};

export const firstSettings = () => Object.fromEntries(Object.keys(knobs).map((knob) => [knob, 0]));

const leafName = (s) => ["leaf", "renamed", "middle"][s.clause];

const leaf = (s) => `package ${leafName(s)}
${"// A remark.\n".repeat(s.comment)}
import _ "embed"

const K = ${s.constant + 2}

type Number = ${["int", "int32", "uint8"][s.alias]}

type T struct { ${["A, B int", "B, A int", "pad [3]*int; A, B int"][s.fields]} }

var Kept *int
var Table = [...]int{1, 2, ${s.readOnly}}

//go:embed text.txt
var Text string

func Small(x int) int { return x ${["+", "*", "-"][s.inlined]} K }

//go:noinline
func Opaque(x int) int { return x << ${s.opaque} }

//go:noinline
func Use(p *int) { *p++; ${s.leaks ? "Kept = p" : ""} }

func Twice[N ~int | ~int32 | ~uint8](n N) N { return ${["n + n", "n * 3", "n ^ 5"][s.generic]} }

func Each(n int, f func(int)) {
	for i := 0; i < n; i++ { f(i) }
	${s.callback ? "if n > 0 { Each(n-1, f) }" : ""}
}

${["", "func (t T) Sum() int { return t.A + t.B }", "func (t *T) Sum() int { return t.A - t.B }"][s.method]}
${s.initialiser ? "func init() { Table[0] = 7 }" : ""}
`;

const middle = (s) => `package middle

import leaf "example.com/m/leaf"
${s.imported ? 'import _ "example.com/m/side"' : ""}

func Make(n int) leaf.T { return leaf.T{A: leaf.Small(n), B: leaf.Opaque(n)} }

func Count() (total int) {
	var later []func()
	for i := 0; i < leaf.K; i++ { later = append(later, func() { total += i }) }
	leaf.Each(len(later), func(i int) { later[i]() })
	return
}
`;

const main = `package main

import (leaf "example.com/m/leaf"; "example.com/m/middle")

func main() {
	t, n := middle.Make(5), 1
	leaf.Use(&n)
	if summer, ok := any(&t).(interface{ Sum() int }); ok { n += summer.Sum() }
	println(t.A, t.B, n, middle.Count(), leaf.Twice(leaf.Number(100)), leaf.Table[0], leaf.Table[2], leaf.Text)
}
`;

/** Makes the folder hold the module with these settings, and nothing else. */
export function writeModule(folder, s) {
  const files = {
    "go.mod": `module example.com/m\n\ngo ${s.language ? "1.21" : "1.26"}\n`,
    "main.go": main,
    "middle/middle.go": middle(s),
    "leaf/leaf.go": leaf(s),
    "leaf/text.txt": "text".repeat(s.embedded),
    "leaf/tagged.go": `//go:build ${s.tagged ? "linux" : "windows"}\n\npackage ${leafName(s)}\nfunc init() { println("tagged") }\n`,
    "side/side.go": 'package side\nfunc init() { println("side") }\n',
    ...(s.extraFile
      ? { [`leaf/extra${s.extraFile}.go`]: `package ${leafName(s)}\nfunc init() { println("extra") }\n` }
      : {}),
  };
  for (const name of readdirSync(folder, { recursive: true })) {
    if (name.endsWith(".go") && !(name in files)) rmSync(join(folder, name));
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

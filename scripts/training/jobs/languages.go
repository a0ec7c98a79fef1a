package main

import (
	"bytes"
	"io"

	"github.com/dop251/goja"
	"github.com/expr-lang/expr"
	"mvdan.cc/sh/v3/syntax"
)

const script = `
class Queue {
  constructor() { this.items = []; }
  add(item) { this.items.push(item); return this; }
}
const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));
const counts = new Map(), queue = new Queue();
for (const word of text.split(" ")) counts.set(word.toLowerCase(), (counts.get(word.toLowerCase()) ?? 0) + 1);
for (const [word, count] of counts) queue.add({ word, count, share: count / counts.size, label: word + ":" + count });
queue.items.sort((a, b) => b.count - a.count);
JSON.parse(JSON.stringify(queue)).items.filter((item) => item.count > 1).map((item) => item.label).join().length + fib(20);
`

func javascript() {
	machine := goja.New()
	check(machine.Set("text", string(files("doc", "go_spec.html", 1)[0])))
	must(machine.RunString(script))
	for _, text := range files("src/cmd/vendor/github.com/google/pprof", "stacks.js", 1) {
		must(goja.Compile("", string(text), false))
	}
}

func expressions() {
	all := orders(2000)
	for i, source := range []string{
		`IsPaid && sum(map(Items, .Price * .Count)) > 1000 ? "large" : "small"`,
		`any(Tags, # startsWith "t") || len(filter(Items, .Count > 3)) >= 2`,
		`upper(Client) + ":" + string(ID % 97) in ["a", "b"] or Placed.Year() == 2022`,
	} {
		for range 100 {
			program := must(expr.Compile(source, expr.Env(order{})))
			for _, o := range all[i*100:][:40] {
				must(expr.Run(program, o))
			}
		}
	}
}

func shell() {
	for range 10 {
		for _, text := range files("src", "mk*.sh", 20) {
			check(syntax.NewPrinter().Print(io.Discard, must(syntax.NewParser(syntax.KeepComments(true)).Parse(bytes.NewReader(text), ""))))
		}
	}
}

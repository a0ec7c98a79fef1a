// A sample under Go 1.27, while the other tests run under 1.26. Each target compiles the library afresh for it.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, go127, root } from "../support/funcval.ts";
import { build, execute, testCases } from "../support/programs.ts";

const env = { GOTOOLCHAIN: go127 };

testCases("go1.27", "on amd64", { arch: "amd64", env });

for (const name of ["generic-method-forms", "literals-and-inference"]) {
  for (const [label, options] of [
    ["on arm64", { arch: "arm64" }],
    ["unoptimised", { arch: "amd64", flags: ["-gcflags=-N -l"] }],
  ]) {
    test(`go1.27/${name}.go ${label}`, () => {
      const path = join(root, "tests/cases/go1.27", name);
      const { output } = execute(build(`${path}.go`, { ...options, env }), options);
      assert.fixture(output, readFileSync(`${path}.out`, "utf8"));
    });
  }
}

const library = `package lib

type Base struct{ ID, secret int }

type Item struct {
	Base
	Name string
}

type List[E any] struct{ items []E }

func Of[E any](items ...E) List[E] { return List[E]{items} }

func (l List[E]) Map[F any](f func(E) F) List[F] {
	var out List[F]
	l.each(func(e E) bool { out.items = append(out.items, f(e)); return true })
	return out
}

func (l List[E]) each[R any](f func(E) R) {
	for _, e := range l.items {
		f(e)
	}
}

func (l List[E]) Last() E { return l.items[len(l.items)-1] }

func (b *Base) Scale[T ~int](by T) T { return T(b.ID) * by }

func New() Item { return Item{ID: 2, secret: 1} }
`;

const program = `package main

import (
	"example.com/m/lib"
	"example.com/m/middle"
)

type own struct{ lib.Item }

func main() {
	o := own{ID: 3, Name: "n"}
	println(o.Scale(5), middle.Use(), lib.Of(1, 2).Map(o.Scale[int]).Map(func(n int) bool { return n == 6 }).Last())
}
`;

test("generic methods and promoted keys cross packages, and follow an edit", () => {
  const cwd = folderWith({
    "go.mod": "module example.com/m\n\ngo 1.27\n",
    "lib/lib.go": library,
    "middle/middle.go": `package middle\nimport "example.com/m/lib"\nfunc Use() int { i := lib.New(); return i.Scale(7) }\n`,
    "main.go": program,
  });
  const run = () => funcval(["run", "."], { cwd, env }).stderr;
  assert.is(run(), "15 14 true\n");
  writeFileSync(join(cwd, "lib/lib.go"), library.replace("* by", "+ by"));
  assert.is(run(), "8 9 false\n");
});

test.run();

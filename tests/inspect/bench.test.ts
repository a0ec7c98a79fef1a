// explain --bench: the account adds up, only what is timed counts, and each piece of advice works.

import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { advice } from "../../inspect/advice.ts";
import { arches, folderWith, funcval } from "../support/funcval.ts";
import { json, libraries, output, programs } from "./support.ts";

const measure = (words, options) =>
  json(["explain", "--compiler=both", ...words], { timeout: 600_000, ...options }).benchmarks;
const sumOf = (places, field) => places.reduce((sum, place) => sum + place[field], 0);

test("each piece of advice is given, and following it removes the allocation", () => {
  const found = measure(["--bench=.", "--benchtime=100x"], { cwd: join(programs, "advice") });
  for (const [key, phrase] of Object.entries(advice)) {
    const name = `Benchmark${key[0].toUpperCase()}${key.slice(1)}`;
    const parts = phrase("\0", "\0").split("\0");
    const isIt = (text) => parts.every((part) => text.includes(part));
    const advised = found.filter((each) => each.name === name && each.places.some((place) => place.advice.some(isIt)));
    assert.ok(advised.length > 0, `${name} gets its advice`);
    for (const { compiler, allocations } of advised) {
      const followed = found.find((each) => each.name === `${name}Followed` && each.compiler === compiler);
      assert.ok(followed.allocations < allocations - 0.9, `${name} with ${compiler}`);
    }
  }
});

const timed = folderWith({
  "go.mod": "module p\n\ngo 1.26\n",
  "p_test.go": `package p
import "testing"
type maker interface{ make() any }
type large struct{}
func (large) make() any { return new([1024]byte) }
var kept any
var some maker = large{}
var a, b *int8
func BenchmarkTimed(t *testing.B) {
	t.Run("inner", func(t *testing.B) {
		kept = new([4096]byte)
		for t.Loop() {
			t.StopTimer()
			kept = new([2048]byte)
			t.StartTimer()
			kept = some.make()
			a = new(int8)
			b = new(int8)
		}
	})
}
`,
});

for (const arch of arches) {
  test(`only what is timed counts, behind an interface and in shared blocks too, on ${arch}`, () => {
    const found = measure(["--bench=Timed", "--benchtime=50x"], { cwd: timed, env: { GOARCH: arch } });
    assert.is(found.length, 2);
    for (const { name, places } of found) {
      const rows = places
        .filter(({ pos }) => pos !== null)
        .map(({ allocations, what, pos }) => `${pos.line} ${allocations} ${what.replace("uint8", "byte")}`);
      assert.equal(
        [name, rows[0], rows.slice(1).sort()],
        ["BenchmarkTimed/inner", "5 1 new([1024]byte)", ["17 1 new(int8)", "18 1 new(int8)"]],
      );
    }
  });
}

test("the largest cause comes first, with its reason and its remedy", () => {
  const lines = output(["explain", "--bench=Timed", "--benchtime=50x"], { cwd: timed }).split("\n");
  assert.match(lines.slice(1, 4).join("\n"), /1 +1024 B .*p_test.go:5:.*new\(.*\n +It is returned\.\n +Hint: /);
  assert.match(funcval(["explain", "--bench=Missing"], { cwd: timed }).stderr, "no benchmark matches Missing");
});

test("the account of a real library adds up to the counters of -benchmem", () => {
  // Over so many rounds, the 6 KB of a thread that the runtime happens to start do not show.
  const found = measure(["--bench=.", "--benchtime=3000x", "github.com/google/uuid"], { cwd: libraries });
  assert.ok(found.filter(({ allocations }) => allocations >= 1).length >= 10);
  for (const { name, compiler, allocations, bytes, places } of found) {
    const gaps = [allocations - sumOf(places, "allocations"), (bytes - sumOf(places, "bytes")) / 100];
    assert.ok(
      gaps.every((gap) => Math.abs(gap) < 0.1),
      `${name} with ${compiler} is off by ${gaps}`,
    );
  }
});

test.run();

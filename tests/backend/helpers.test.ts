// The table of the helpers' effects, against the runtime as it is compiled and as its C declares them.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { helpers } from "../../abi/helpers.ts";
import { folderWith, funcval, root } from "../support/funcval.ts";

const cwd = folderWith({ "go.mod": "module m\n\ngo 1.26\n" });
const inGo = [...helpers].filter(([symbol]) => symbol.startsWith("runtime."));
const inC = [...helpers].filter(([symbol]) => symbol.startsWith("fv_"));
const native = (name) => readFileSync(join(root, "runtime-c", name), "utf8");

const lowered = funcval(["asm", "--ssa=lower", "runtime", "internal/runtime/maps"], { cwd }).stdout;
const functions = new Map(
  lowered
    .split(/^func /m)
    .slice(1)
    .map((text) => {
      const [, name, params, results = ""] = /^"(.*?)" \((.*?)\)(?: -> \((.*?)\))?/.exec(text);
      const callees = Array.from(text.matchAll(/Call "(.*?)"/g), (match) => match[1]);
      return [name, { params: params.split(", "), results: results.split(", "), callees }];
    }),
);

function reaches(start, goal) {
  const seen = new Set([start]);
  for (const name of seen) for (const callee of functions.get(name)?.callees ?? []) seen.add(callee);
  return seen.has(goal);
}

test("each helper in Go takes pointers and counts where the table says", () => {
  for (const [symbol, { reads, writes, leaks, allocates, keepsRegisters }] of inGo) {
    // The one that keeps registers is written in assembly.
    if (keepsRegisters) {
      for (const arch of ["amd64", "arm64"])
        assert.match(native(`scheduler/context_${arch}.S`), `END_WRAPPER ${symbol},`);
      continue;
    }
    assert.ok(functions.has(symbol), `${symbol} is not defined`);
    const { params, results } = functions.get(symbol);
    for (const { pointer, count, unit } of [...reads, ...writes]) {
      assert.is(params[pointer], "ptr", symbol);
      if (count !== undefined) assert.is(params[count], "i64", symbol);
      if (typeof unit !== "number") assert.is(params[unit.layout], "ptr", symbol);
    }
    if (leaks !== "none") assert.equal([params[0], results[0]], ["ptr", "ptr"], symbol);
    if (allocates !== null) assert.ok(results.join() === "ptr" && reaches(symbol, "runtime.allocInClass"), symbol);
  }
});

test("each helper in C writes through just those of its pointers that are not const", () => {
  const source = ["values/bytes.c", "heap/cards.c"].map(native).join("");
  for (const [symbol, { reads, writes }] of inC) {
    // A long copy may yield, and a short one goes straight to another function.
    const name = new RegExp(`COPY\\s+${symbol}, (\\w+)`).exec(native("values/copy_amd64.S"))?.[1] ?? symbol;
    const params = new RegExp(`^\\w.*\\b${name}\\((.*)\\) \\{`, "m").exec(source)[1].split(", ");
    const pointers = (isConst) =>
      params.flatMap((text, at) => (text.includes("*") && text.includes("const") === isConst ? at : []));
    assert.equal(reads.map(({ pointer }) => pointer).sort(), pointers(true), symbol);
    assert.equal(
      writes.map(({ pointer }) => pointer),
      pointers(false),
      symbol,
    );
    for (const { count } of [...reads, ...writes]) assert.match(params[count], "size_t", symbol);
  }
});

test.run();

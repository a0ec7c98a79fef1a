// Every line of amd64's table of vector operations has, in a listing, the bytes that the system assembler gives it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { rowText } from "../../backend/select/simd.ts";
import { registerName } from "../../backend-amd64/registers.ts";
import { simd } from "../../backend-amd64/simd.ts";
import { loadEncoder } from "../../inspect/listing/keystone.ts";
import { ElfFile } from "../../link/elf.ts";
import { laneFor } from "../../middle/ssa/simd.ts";
import { folderWith, run } from "../support/funcval.ts";

const lanes = ["signed", "unsigned", "float"].flatMap((family) =>
  (family === "float" ? [4, 8] : [1, 2, 4, 8]).map((size) => laneFor(family, size)),
);
const addresses = ["(%rax)", "64(%r13,%r9,4)", "-200(%rbp)", "4096(%rsp)", "32(%r12)"];

/** With every operand as a vector, and then as a general register or memory. The assembler refuses what does not exist. */
function* spellings(line, size) {
  const numbers = { x: 1, y: 10, w: 3, z: 12, t: 5, u: 14 };
  const spell = (other) =>
    line
      .replace(/\{(k?)([xywztuXYW])(\d*)\}/g, (_, isMask, letter, own) => {
        const [number, bytes] = [numbers[letter.toLowerCase()], Number(own || size)];
        return isMask ? "%k1" : (other(letter, number, own) ?? registerName(bytes < 16 ? number : 32 + number, bytes));
      })
      .replace("{Z}", "{z}");
  yield spell(() => null);
  for (const address of addresses) yield spell((letter) => (/[XYW]/.test(letter) ? address : null));
  for (const scalar of line.startsWith("vcvt") ? "" : "xyz") {
    for (const bank of [0, 32])
      yield spell((letter, number, own) =>
        letter.toLowerCase() === scalar && !own ? registerName(bank + number, 8) : null,
      );
  }
}

function candidates() {
  const lines = new Set([
    "kandnq %k1,%k2,%k1",
    "knotw %k1,%k1",
    "kmovb %r9d,%k1",
    "kmovd %eax,%k2",
    "vpmovw2m %zmm9,%k1",
  ]);
  for (const row of [...Object.values(simd.table), simd.maskedLoad, simd.maskedStore]) {
    for (const [lane, to] of lanes.flatMap((first) => lanes.map((second) => [first, second]))) {
      for (const [size, constant] of [16, 32, 64].flatMap((bytes) => [
        [bytes, 1n],
        [bytes, null],
      ])) {
        for (const line of rowText(simd, row, { lane, to, size, constant })?.split("; ") ?? [])
          if (!/^z=|null|undefined/.test(line)) for (const text of spellings(line, size)) lines.add(text);
      }
    }
  }
  return [...lines];
}

test("vector instructions are encoded as the assembler encodes them", async () => {
  const assemble = (lines) => {
    const cwd = folderWith({ "all.s": lines.map((line) => `.byte 2f-1f; 1: ${line}; 2:\n`).join("") });
    return { cwd, ...run("x86_64-linux-gnu-as", ["all.s", "-o", "all.o"], { cwd, maxBuffer: 1 << 26 }) };
  };
  const all = candidates();
  const refused = new Set(Array.from(assemble(all).stderr.matchAll(/^all.s:(\d+):/gm), ([, number]) => number - 1));
  const lines = all.filter((_, index) => !refused.has(index));
  const { bytes } = new ElfFile(readFileSync(join(assemble(lines).cwd, "all.o"))).section(".text");
  const encoder = await loadEncoder("amd64");
  const wrong = [];
  let at = 0;
  for (const line of lines) {
    const expected = bytes.subarray(at + 1, at + 1 + bytes[at]).toString("hex");
    at += 1 + bytes[at];
    try {
      if (Buffer.from(encoder.encode(line).bytes).toString("hex") !== expected) wrong.push(`${line}: ${expected}`);
    } catch {
      wrong.push(`${line}: not encoded`);
    }
  }
  assert.ok(lines.length > 2000, `${lines.length} lines`);
  assert.equal(wrong, []);
});

test.run();

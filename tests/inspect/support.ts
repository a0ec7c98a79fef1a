// Runs the inspection commands, and checks their listings against the assembler, readelf and gc.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as assert from "uvu/assert";
import { folderWith, funcval, run } from "../support/funcval.ts";

export const programs = fileURLToPath(new URL("programs", import.meta.url));
/** A module that requires some real libraries. */
export const libraries = join(programs, "libraries");

export function succeeded(result) {
  assert.is(result.status, 0, result.stderr);
  return result;
}

export const output = (args, options = {}) => succeeded(funcval(args, { cwd: programs, ...options })).stdout;
export const json = (args, options = {}) => JSON.parse(output([...args, "--json"], options));

const triples = { amd64: "x86_64-linux-gnu", arm64: "aarch64-linux-gnu" };
export const binutil = (arch, name) => `${triples[arch]}-${name}`;

/** The address and size of each function in an object or an executable. */
export function functionsIn(file) {
  const table = succeeded(run("readelf", ["-sW", "--sym-base=10", file])).stdout;
  const rows = table.matchAll(/^ *\d+: (\w+) +(\d+) FUNC +\w+ +\w+ +\w+ (.*)$/gm);
  return new Map([...rows].map(([, at, size, name]) => [name, { at: Number.parseInt(at, 16), size: Number(size) }]));
}

/**
 * Gives the bytes of each function that -S prints, in order. Each has a section to itself, as otherwise the length that
 * GNU as gives a jump can depend on the functions before it.
 */
function assemble(listing, arch, cwd) {
  const functions = listing
    .replace(/^# .*\n/gm, "")
    .split(/^[^\t.].*:\n/m)
    .slice(1);
  const text = functions.map((body, n) => {
    const own = body.replace(/\.L(?=\d)/g, `.L${n}_`);
    return `\t.section .text.f${n},"ax"\n\t.p2align 4\n\t.type f${n},%function\nf${n}:\n${own}\t.size f${n},.-f${n}\n`;
  });
  writeFileSync(join(cwd, "all.txt"), text.join(""));
  succeeded(run(binutil(arch, "as"), ["-o", "parts.o", "all.txt"], { cwd }));
  writeFileSync(join(cwd, "join.ld"), "SECTIONS { .text : { *(.text.*) } }");
  succeeded(run(binutil(arch, "ld"), ["-r", "-T", "join.ld", "-o", "all.o", "parts.o"], { cwd }));
  succeeded(run(binutil(arch, "objcopy"), ["-O", "binary", "-j", ".text", "all.o", "all.bin"], { cwd }));
  const [code, symbols] = [readFileSync(join(cwd, "all.bin")), functionsIn(join(cwd, "all.o"))];
  return functions.map((_, n) => code.subarray(symbols.get(`f${n}`).at).subarray(0, symbols.get(`f${n}`).size));
}

function wrongBytes({ name, bytes, lines }, assembled) {
  for (const line of lines.filter(({ kind }) => kind !== "padding")) {
    const expected = assembled.subarray(line.offset, line.offset + line.size).toString("hex");
    if (line.bytes !== expected) return [`${name}+${line.offset}: ${line.text} is ${expected}, not ${line.bytes}`];
  }
  return bytes === assembled.length ? [] : [`${name} is ${assembled.length} bytes, not ${bytes}`];
}

/** Checks every function of the packages, which must not be programs. Gives their number, and what is wrong. */
export function checkListings(patterns, arch, cwd, settings = {}) {
  const options = { cwd, env: { GOARCH: arch, CGO_ENABLED: "0", ...settings }, timeout: 1_800_000, maxBuffer: 1 << 29 };
  const { functions } = json(["asm", ...patterns], options);
  const assembled = assemble(succeeded(funcval(["build", "-gcflags=-S", ...patterns], options)).stderr, arch, cwd);
  assert.is(functions.length, assembled.length);
  const problems = functions.flatMap((fn, n) => wrongBytes(fn, assembled[n]));

  const diff = json(["diff", "--summary", ...patterns], options);
  const gc = succeeded(run("go", ["build", "-gcflags=-S", ...patterns], options)).stderr;
  const gcSizes = new Set([...gc.matchAll(/^(\S.*) STEXT.* size=(\d+) /gm)].map(([, name, size]) => `${name} ${size}`));
  for (const { gc } of diff.functions) {
    if (gc !== null && !gcSizes.has(`${gc.symbol} ${gc.bytes}`))
      problems.push(`gc's ${gc.symbol} is not ${gc.bytes} bytes`);
  }
  for (const [n, { name, funcval }] of diff.functions.filter(({ funcval }) => funcval !== null).entries()) {
    if (funcval.bytes !== assembled[n].length) problems.push(`diff has ${funcval.bytes} bytes for ${name}`);
  }
  return { count: functions.length, problems: [...problems, ...diff.unparsed.map((line) => `unparsed: ${line}`)] };
}

/** A module with each program as a package, so that one command takes them all and nothing is linked. */
export function moduleOf(files) {
  const packages = files.map((file, n) => {
    const name = `p${`${n}`.padStart(3, "0")}`;
    return [`${name}/${name}.go`, readFileSync(file, "utf8").replace(/^package main$/m, `package ${name}`)];
  });
  return folderWith({ "go.mod": "module cases\n\ngo 1.26\n", ...Object.fromEntries(packages) });
}

// Counts the instructions in hot loops on arm64, from the listings of `funcval diff`.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { funcval } from "./measure.ts";
import { layOut } from "./table.ts";

interface Instruction {
  readonly file: string;
  readonly line: number;
  readonly label: string;
  readonly text: string;
}

type Side = { readonly listing: readonly Instruction[] } | null;

function successorsOf(code: readonly Instruction[], at: number): number[] {
  const { text } = code[at];
  if (/^(RET|CALL .*(panic|morestack))/.test(text)) return [];
  const target = /\bL\d+$/.exec(text)?.[0];
  const jumps = target === undefined ? [] : [code.findIndex(({ label }) => label === target)];
  if (!text.startsWith("JMP")) return at + 1 < code.length ? [...jumps, at + 1] : jumps;
  // A jump table may lead to any label.
  return target !== undefined ? jumps : code.flatMap(({ label }, index) => (label === "" ? [] : [index]));
}

function shortestCycle(code: readonly Instruction[], start: number): number[] | null {
  const paths = new Map([[start, [start]]]);
  for (const [at, path] of paths) {
    for (const next of successorsOf(code, at)) {
      if (next === start) return path;
      if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
  return null;
}

function describeLoop(side: Side, file: string, line: number): string {
  const code = side?.listing ?? [];
  const [cycle] = code
    .flatMap((instruction, at) =>
      instruction.file === file && instruction.line === line ? [shortestCycle(code, at)] : [],
    )
    .filter((found) => found !== null)
    .sort((a, b) => a.length - b.length);
  if (cycle === undefined) return "called for each element";
  return cycle.some((at) => code[at].text.startsWith("CALL")) ? `${cycle.length} with a call` : `${cycle.length}`;
}

export function compareLoops(): string {
  const entries = readFileSync("bench/loops.txt", "utf8").matchAll(/^(\S+\.go) (\S+) (.*)$/gm);
  const body = [...entries].map(([, program, name, text]) => {
    const file = resolve("bench", program);
    const line =
      1 +
      readFileSync(file, "utf8")
        .split("\n")
        .findIndex((source) => source.includes(text));
    if (line === 0) throw new Error(`${program} has no line with ${text}`);
    const env = { ...process.env, GOARCH: "arm64" };
    const output = execFileSync(funcval[0], [funcval[1], "diff", "--json", "--func", name, file], {
      env,
      maxBuffer: 1 << 28,
    });
    const { functions }: { functions: { name: string; gc: Side; funcval: Side }[] } = JSON.parse(output.toString());
    const pair = functions.find((candidate) => candidate.name === name);
    if (pair === undefined) throw new Error(`${program} has no function ${name}`);
    return [`\`${program}\``, `\`${text}\``, ...[pair.gc, pair.funcval].map((side) => describeLoop(side, file, line))];
  });
  return layOut(["Program", "Loop with", "gc", "funcval"], body);
}

// Whole generated programs. Several share one file, and each prints one line: its seed and a hash of all that it saw.

import { readFileSync } from "node:fs";
import { Random } from "./random.ts";
import { type Statement, Statements } from "./statements.ts";

export interface Program {
  readonly seed: number;
  readonly body: Statement[];
}

const statementCount = 40;
const prelude = readFileSync(new URL("prelude.go", import.meta.url), "utf8");

export function generate(seed: number): Program {
  return { seed, body: new Statements(new Random(seed)).program(statementCount) };
}

function print(list: readonly Statement[]): string {
  return list
    .map((statement) => `${statement.map((part) => (typeof part === "string" ? part : print(part))).join("")}\n`)
    .join("");
}

export function source(programs: readonly Program[]): string {
  const functions = programs.map(({ body }, i) => `func program${i}() (r int) {\n${print(body)}return\n}\n`);
  const calls = programs.map(({ seed }, i) => `run(${seed}, program${i})\n`);
  return `${prelude}\n${functions.join("\n")}\nfunc main() {\n${calls.join("")}}\n`;
}

/** Drops statements, outermost and last first, for as long as the program still `fails`. */
export function shrink(program: Program, fails: () => boolean, list = program.body): void {
  for (let length = Math.ceil(list.length / 2); length >= 1; length = Math.floor(length / 2)) {
    for (let start = list.length - length; start >= 0; start -= length) {
      const dropped = list.splice(start, length);
      if (!fails()) list.splice(start, 0, ...dropped);
    }
  }
  for (const part of list.flat()) if (typeof part !== "string") shrink(program, fails, part);
}

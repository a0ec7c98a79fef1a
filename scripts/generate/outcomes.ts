// What each program of a batch does under one compiler. A crash or a failed build is put down to its own program: the
// executable is started again after the one that crashed, and a batch that does not build is halved.

import { spawnSync } from "node:child_process";
import type { Compiler } from "./compilers.ts";
import { withPrelude } from "./prelude.ts";
import { declarationsOf, type Program } from "./program.ts";

export interface Outcome {
  readonly kind: "finished" | "crashed" | "not built";
  /** The hash, or the first line of the complaint. */
  readonly detail: string;
}

const secondsToHang = 20;
const firstLine = (text: string) => text.split("\n").find((line) => /^[^#]/.test(line)) ?? "no message";

/** Each program prints one line, with a hash of all that it saw. Errors in the i-th are in the file `program-i`. */
function batchSource(programs: readonly Program[]): string {
  const functions = programs.map((program, i) => `//line program-${i}:1\n${declarationsOf(program, i)}\n`);
  const table = programs.map(({ seed }, i) => `{${seed}, program_${i}},\n`);
  return withPrelude(
    `${functions.join("")}//line main.go:1\nfunc main() {\nrunChosen([]seeded{\n${table.join("")}})\n}`,
  );
}

/** Stops after the first that crashes. */
function runFrom([file, ...words]: readonly string[], from: number, to: number): Outcome[] {
  const env = { ...process.env, FROM: String(from), TO: String(to) };
  const timeout = 1000 * secondsToHang + 50 * (to - from);
  const { stderr, signal, error } = spawnSync(file, words, { env, encoding: "utf8", timeout, killSignal: "SIGKILL" });
  if (error !== undefined && signal === null) throw error;
  const [lines] = /^(= \d+\n)*/.exec(stderr) ?? [""];
  const outcomes = (lines.match(/\d+/g) ?? []).map((detail): Outcome => ({ kind: "finished", detail }));
  if (outcomes.length < to - from)
    outcomes.push({ kind: "crashed", detail: firstLine(stderr.slice(lines.length) || (signal ?? "")) });
  return outcomes;
}

function outcomesOf(compiler: Compiler, programs: readonly Program[], isolates: boolean): Outcome[] {
  if (programs.length === 0) return [];
  const built = compiler(batchSource(programs));
  const outcomes: Outcome[] = [];
  if ("command" in built) {
    while (outcomes.length < programs.length)
      outcomes.push(...runFrom(built.command, outcomes.length, isolates ? outcomes.length + 1 : programs.length));
    return outcomes;
  }
  if (programs.length === 1) return [{ kind: "not built", detail: firstLine(built.errors) }];

  const blamed = new Map<number, Outcome>();
  for (const [, index, detail] of built.errors.matchAll(/program-(\d+):[\d:]* (.*)/g))
    if (!blamed.has(Number(index))) blamed.set(Number(index), { kind: "not built", detail });
  if (blamed.size === 0) {
    const halves = [programs.slice(0, programs.length >> 1), programs.slice(programs.length >> 1)];
    return halves.flatMap((half) => outcomesOf(compiler, half, isolates));
  }
  const others = programs.filter((_, i) => !blamed.has(i));
  const rest = outcomesOf(compiler, others, isolates);
  let taken = 0;
  return programs.map((_, i) => blamed.get(i) ?? rest[taken++]);
}

/** It builds each program once, however often it is asked. */
export class Outcomes {
  private readonly known = new WeakMap<Program, Outcome>();

  constructor(
    private readonly compiler: Compiler,
    /** Each program then has a process to itself, and cannot suffer from what another did to memory. */
    private readonly isolates = false,
  ) {}

  /** Builds them together. */
  learn(programs: readonly Program[]): void {
    const fresh = programs.filter((program) => !this.known.has(program));
    for (const [i, outcome] of outcomesOf(this.compiler, fresh, this.isolates).entries())
      this.known.set(fresh[i], outcome);
  }

  of(program: Program): Outcome {
    const outcome = this.known.get(program);
    if (outcome !== undefined) return outcome;
    this.learn([program]);
    return this.of(program);
  }
}

export const isSame = (a: Outcome, b: Outcome): boolean => a.kind === b.kind && a.detail === b.detail;

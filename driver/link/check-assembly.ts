// Has the system assembler judge translated assembly, reached or not, and reports what it refuses at the user's lines.

import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type AssembledFunc, operandSeparator } from "../../assembler/body.ts";
import { LineKind, textOf } from "../../backend/emit/lines.ts";
import { asmSymbol } from "../../backend/emit/spelling.ts";
import type { Diagnostic } from "../../frontend/syntax/source.ts";
import type { Position } from "../../middle/ssa/ir.ts";
import { hashOf } from "../cache/cache.ts";
import type { Store } from "../compile/store.ts";
import type { BuildContext } from "../context.ts";
import { SourceErrors } from "../errors.ts";
import type { Package } from "../load/packages.ts";
import { describeMistakes } from "../report/diagnostics.ts";
import type { CCompiler } from "../toolchain/c-compiler.ts";

/** One line of a file that is only for the assembler to judge. */
export interface TrialLine {
  readonly text: string;
  readonly pos: Position;
}

export const trialOf = (funcs: readonly AssembledFunc[]): TrialLine[] =>
  funcs.flatMap(({ name, pos, heading, lines, literals }) => {
    const directives = (text: string) => text.split("\n").map((line) => ({ text: line, pos }));
    const code = lines.map((line) => ({
      text: line.kind === LineKind.Label ? `${line.name}:` : textOf(line, operandSeparator),
      pos: line.pos,
    }));
    return [...directives(`${heading}${asmSymbol(name)}:`), ...code, ...directives(literals)];
  });

export const trialText = (lines: readonly TrialLine[]): string => lines.map(({ text }) => `${text}\n`).join("");

/** Reads the messages of GNU as or clang about a trial. */
export function mistakesIn(complaint: string, lines: readonly TrialLine[]): Diagnostic[] {
  return Array.from(complaint.matchAll(/^[^:\n]*:(\d+):(?:\d+:)? error: (.*)/gim), ([, number, message]) => {
    const { text, pos } = lines[Number(number) - 1];
    return { file: pos.file, line: pos.line, column: 0, message: `invalid instruction (as \`${text}\`: ${message})` };
  });
}

export async function checkAssembly(context: BuildContext, cc: CCompiler, store: Store, pkg: Package): Promise<void> {
  await context.cache.remember(hashOf("assembles", store.keyOf(pkg), cc.identity), async () => {
    const lines = trialOf(store.entryOf(pkg).readAssembly()?.funcs ?? []);
    const cwd = mkdtempSync(join(context.work.path, "asm-"));
    writeFileSync(join(cwd, "all.s"), trialText(lines));
    const { ok, complaint } = await context.tools.run([...cc.command, "-c", "all.s"], { cwd });
    const mistakes = ok ? [] : mistakesIn(complaint, lines);
    if (mistakes.length > 0) throw new SourceErrors([describeMistakes(mistakes, pkg.flags.allErrors)]);
    // Any other failure shows again, with its remedy, when the program is assembled.
    return ok || null;
  });
}

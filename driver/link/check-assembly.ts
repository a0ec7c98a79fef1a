// Has the system assembler judge translated assembly, reached or not, and reports what it refuses at the user's lines.

import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { AssembledFunc } from "../../assembler/body.ts";
import type { Diagnostic } from "../../frontend/syntax/source.ts";
import { hashOf } from "../cache/cache.ts";
import { labelMark } from "../compile/shard.ts";
import type { Store } from "../compile/store.ts";
import type { BuildContext } from "../context.ts";
import { SourceErrors } from "../errors.ts";
import type { Package } from "../load/packages.ts";
import { describeMistakes } from "../report/diagnostics.ts";
import type { CCompiler } from "../toolchain/c-compiler.ts";

const place = /^\t\.loc "(.*)" (\d+)$/;

export const linesOf = (funcs: readonly AssembledFunc[]): string[] =>
  funcs.flatMap(({ assembly }, at) => assembly.replaceAll(labelMark, `f${at}`).split("\n"));

/** The assembler then counts the same lines, and needs no table of files. */
export const withoutPlaces = (lines: readonly string[]): string =>
  `${lines.map((line) => (place.test(line) ? "" : line)).join("\n")}\n`;

/** Reads the messages of GNU as or clang about the text of `withoutPlaces`. */
export function mistakesIn(complaint: string, lines: readonly string[]): Diagnostic[] {
  return Array.from(complaint.matchAll(/^[^:\n]*:(\d+):(?:\d+:)? error: (.*)/gim), ([, number, message]) => {
    let at = Number(number) - 1;
    const instruction = lines[at].trim();
    while (at > 0 && !place.test(lines[at])) at--;
    const [, escaped = "", line = 0] = place.exec(lines[at]) ?? [];
    const bytes = escaped.replace(/\\(\d{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));
    const file = Buffer.from(bytes, "latin1").toString();
    return { file, line: Number(line), column: 0, message: `invalid instruction (as \`${instruction}\`: ${message})` };
  });
}

export async function checkAssembly(context: BuildContext, cc: CCompiler, store: Store, pkg: Package): Promise<void> {
  await context.cache.remember(hashOf("assembles", store.keyOf(pkg), cc.identity), async () => {
    const lines = linesOf(store.entryOf(pkg).readAssembly()?.funcs ?? []);
    const cwd = mkdtempSync(join(context.work.path, "asm-"));
    writeFileSync(join(cwd, "all.s"), withoutPlaces(lines));
    const { ok, complaint } = await context.tools.run([...cc.command, "-c", "all.s"], { cwd });
    const mistakes = ok ? [] : mistakesIn(complaint, lines);
    if (mistakes.length > 0) throw new SourceErrors([describeMistakes(mistakes, pkg.flags.allErrors)]);
    // Any other failure shows again, with its remedy, when the program is assembled.
    return ok || null;
  });
}

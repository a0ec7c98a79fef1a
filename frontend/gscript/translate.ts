// GScript's entry point: from a `.gs` file to the syntax tree of a Go main package, with the positions of that file.
// The tree is then checked as any other, which annotates it for the middle end.

import type { File } from "../syntax/ast.ts";
import { CompileError, type Pos, SourceFile } from "../syntax/source.ts";
import { checkProgram } from "./check/statements.ts";
import { libraryClasses, libraryFunctions, libraryPrefix } from "./library.ts";
import { lowerProgram } from "./lower/program.ts";
import { parseProgram } from "./parse/statements.ts";
import { SyntaxMistake, scan } from "./scanner.ts";

export const isScript = (name: string): boolean => name.endsWith(".gs");

/** Throws a `CompileError` for the first mistake in the syntax, or else for every mistake of meaning. */
export function translateScript(file: SourceFile): File {
  const failure = (mistakes: readonly { pos: Pos; message: string }[]) =>
    new CompileError(mistakes.map(({ pos, message }) => ({ ...file.position(pos), message })));
  try {
    const { program, mistakes } = checkProgram(parseProgram(scan(file)));
    if (mistakes.length > 0) throw failure(mistakes.sort((a, b) => a.pos - b.pos));
    return lowerProgram(program, file);
  } catch (error) {
    throw error instanceof SyntaxMistake ? failure([error]) : error;
  }
}

/**
 * The import paths of the library packages that a script may need, judged by the names in it.
 * None if it does not scan: compiling it will say why.
 */
export function scriptImports(name: string, bytes: Uint8Array): string[] {
  try {
    const tokens = scan(new SourceFile(name, 1, bytes));
    const isMember = (i: number) => tokens[i - 1]?.kind === "symbol" && tokens[i - 1].text === ".";
    const names = new Set(tokens.filter(({ kind }, i) => kind === "name" && !isMember(i)).map(({ text }) => text));
    const used = [...libraryClasses, ...libraryFunctions].filter((entry) => names.has(entry.name));
    return [...new Set(["core", ...used.map(({ library }) => library)])].map((library) => libraryPrefix + library);
  } catch (error) {
    if (error instanceof SyntaxMistake) return [];
    throw error;
  }
}

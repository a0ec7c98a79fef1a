// Asks pkg-config for the flags of the libraries that a package names.

import type { LoadContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { splitWords } from "../flags/words.ts";
import type { Listed } from "../load/go-list.ts";
import { findProgram, oneLine } from "../toolchain/tools.ts";
import { findUnsafeFlag, isPlainOperand } from "./safe-flags.ts";

/** It quotes as a shell does. Null if a shell would do more than split the text and remove the quotes. */
export function splitAnswer(text: string): string[] | null {
  const word = /(?:\\.|'[^']*'|"(?:\\.|[^"\\$`])*"|[^ \t\n\\'"|&;<>()$`])+/gs;
  if (/[^ \t\n]/.test(text.replace(word, ""))) return null;
  const unescaped = (character: string) => (character === "\n" ? "" : character);
  const unquoted = (_: string, escaped?: string, single?: string, double = "") =>
    escaped === undefined
      ? (single ?? double.replace(/\\([$`"\\\n])/g, (_, character) => unescaped(character)))
      : unescaped(escaped);
  return (text.match(word) ?? [])
    .filter((found) => !/^(\\\n)+$/.test(found))
    .map((found) => found.replace(/\\(.)|'([^']*)'|"((?:\\.|[^"\\])*)"/gs, unquoted));
}

export async function askPkgConfig(context: LoadContext, listed: Listed, question: string): Promise<string[]> {
  const { go, tools, observations } = context;
  const { ImportPath, Dir = "", CgoPkgConfig: words = [] } = listed;
  if (words.length === 0) return [];
  const flags = words.filter((word) => word.startsWith("--") && word !== "--");
  const libraries = words.filter((word) => !word.startsWith("--"));
  const odd = libraries.find((word) => !isPlainOperand(word));
  if (odd !== undefined) throw new UserError(`${ImportPath}: invalid pkg-config package name: ${odd}`);
  const unsafe = findUnsafeFlag("pkg-config", flags);
  if (unsafe !== null) throw new UserError(`${ImportPath}: invalid flag in #cgo pkg-config: ${unsafe}`);

  const [name, ...options] = splitWords(go.settings.PKG_CONFIG || "pkg-config", "PKG_CONFIG");
  const program = findProgram(name, (path) => observations.look(path));
  if (program === null)
    throw new UserError(`${ImportPath} needs ${name}, which is not on PATH: install it (apt install pkg-config)`);
  const command = [program, ...options, question, ...flags, "--", ...libraries];
  const { ok, stdout, complaint } = await tools.run(command, { cwd: Dir });
  if (!ok) throw new UserError(`${ImportPath}: ${name} failed for ${libraries.join(" ")}: ${oneLine(complaint)}`);
  observations.noteAnswer(command, stdout, Dir);
  const answer = splitAnswer(stdout.trim());
  if (answer === null)
    throw new UserError(`${ImportPath}: ${name} gave an unexpected shell character or an open quote: ${stdout}`);
  return answer;
}

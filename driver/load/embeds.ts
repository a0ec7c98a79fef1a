// Reads the files of each `//go:embed` variable. `go list` has found those of the whole package, and refused bad
// patterns; what is left is to share them out.

import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { fromLiteral } from "../../frontend/constant/index.ts";
import type { NamedSource } from "../../frontend/session.ts";
import { parseFile } from "../../frontend/syntax/parser/file.ts";
import { FileSet } from "../../frontend/syntax/source.ts";
import type { EmbeddedFile } from "../../middle/lower/embed.ts";
import type { Listed } from "./go-list.ts";

export type Embeds = readonly (readonly [variable: string, files: readonly EmbeddedFile[]])[];

function patternsIn(text: string): string[] {
  return (text.match(/"(\\.|[^"])*"|`[^`]*`|\S+/g) ?? []).map((word) => {
    const literal = /^["`]/.test(word) ? fromLiteral("string", word) : null;
    return literal?.kind === "string" ? Buffer.from(literal.value, "latin1").toString() : word;
  });
}

/** A pattern that names a folder takes all below it, but hidden files only after `all:`. */
function matcher(pattern: string): RegExp {
  const escaped = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  const glob = pattern.replace(/^all:/, "").replace(/\[[^\]]+\]|\\?./gsu, (token) => {
    if (token === "*" || token === "?") return token === "*" ? "[^/]*" : "[^/]";
    return token.startsWith("[") ? token : escaped(token.replace(/^\\(?=.)/, ""));
  });
  return new RegExp(`^${glob}(/${pattern.startsWith("all:") ? "" : "(?![._])"}[^/]+)*$`, "u");
}

/** With their folders, ordered by folder and then by name, which is how package embed searches. */
function entriesOf(directory: string, names: readonly string[]): EmbeddedFile[] {
  const entries = new Map<string, EmbeddedFile>();
  for (const name of names) {
    entries.set(name, { name, bytes: readFileSync(join(directory, name), "latin1") });
    for (let folder = posix.dirname(name); folder !== "."; folder = posix.dirname(folder)) {
      entries.set(folder, { name: `${folder}/`, bytes: "" });
    }
  }
  const key = (path: string) => Buffer.from(`${posix.dirname(path)}\0${posix.basename(path)}`);
  return [...entries].sort(([a], [b]) => Buffer.compare(key(a), key(b))).map(([, entry]) => entry);
}

export function readEmbeds({ EmbedFiles = [], Dir = "" }: Listed, sources: readonly NamedSource[]): Embeds {
  if (EmbedFiles.length === 0) return [];
  const fileSet = new FileSet();
  const decls = sources.flatMap(({ name, bytes }) => parseFile(fileSet.add(name, bytes), () => {}).decls);
  return decls.flatMap((decl) => {
    const patterns = decl.directives
      .filter(({ name }) => name === "go:embed")
      .flatMap(({ text }) => patternsIn(text).map(matcher));
    if (decl.kind !== "Var" || patterns.length === 0) return [];
    return [
      [
        decl.names[0].name,
        entriesOf(
          Dir,
          EmbedFiles.filter((name) => patterns.some((pattern) => pattern.test(name))),
        ),
      ] as const,
    ];
  });
}

// Finds the files of each `//go:embed` variable. `go list` has found those of the whole package, and refused bad
// patterns; what is left is to share them out.

import { join, posix } from "node:path";
import { fromLiteral } from "../../frontend/constant/index.ts";
import type { NamedSource } from "../../frontend/session.ts";
import { parseFile } from "../../frontend/syntax/parser/file.ts";
import { FileSet } from "../../frontend/syntax/source.ts";
import type { EmbeddedFile, Embeds } from "../../middle/lower/embed.ts";
import { hashOf } from "../cache/cache.ts";
import { digestOfBytes } from "../cache/observations.ts";
import type { LoadContext } from "../context.ts";
import { linkerBuild } from "../installation.ts";
import type { Listed } from "./go-list.ts";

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
function entriesOf(names: readonly string[], describe: (name: string) => EmbeddedFile): EmbeddedFile[] {
  const entries = new Map<string, EmbeddedFile>();
  for (const name of names) {
    entries.set(name, describe(name));
    for (let folder = posix.dirname(name); folder !== "."; folder = posix.dirname(folder)) {
      entries.set(folder, { name: `${folder}/`, size: 0, digest: digestOfBytes(Buffer.alloc(0)) });
    }
  }
  const key = (path: string) => Buffer.from(`${posix.dirname(path)}\0${posix.basename(path)}`);
  return [...entries].sort(([a], [b]) => Buffer.compare(key(a), key(b))).map(([, entry]) => entry);
}

/** Each variable that embeds, with its patterns. */
function directivesIn(sources: readonly NamedSource[]): [string, string[]][] {
  const fileSet = new FileSet();
  const embedding = sources.filter(({ bytes }) => Buffer.from(bytes).includes("go:embed"));
  const decls = embedding.flatMap(({ name, bytes }) => parseFile(fileSet.add(name, bytes), () => {}).decls);
  return decls.flatMap((decl): [string, string[]][] => {
    const patterns = decl.directives.filter(({ name }) => name === "go:embed").flatMap(({ text }) => patternsIn(text));
    return decl.kind === "Var" && patterns.length > 0 ? [[decl.names[0].name, patterns]] : [];
  });
}

/** `paths` has a file for each digest. */
export async function findEmbeds(
  { cache, observations }: LoadContext,
  { EmbedFiles = [], Dir = "" }: Listed,
  sourceHash: string,
  readSources: () => readonly NamedSource[],
): Promise<{ embeds: Embeds; paths: Map<string, string> }> {
  const paths = new Map<string, string>();
  if (EmbedFiles.length === 0) return { embeds: [], paths };
  const describe = (name: string): EmbeddedFile => {
    const path = observations.actual(join(Dir, name));
    const digest = observations.digestOf(path);
    paths.set(digest, path);
    return { name, size: observations.sizeOf(path), digest };
  };
  const directives = await cache.remember(hashOf("embeds", linkerBuild, sourceHash), () => directivesIn(readSources()));
  const embeds = directives.map(([variable, patterns]) => {
    const matchers = patterns.map(matcher);
    const names = EmbedFiles.filter((name) => matchers.some((pattern) => pattern.test(name)));
    return [variable, entriesOf(names, describe)] as const;
  });
  return { embeds, paths };
}

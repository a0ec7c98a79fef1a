// Which of a package's declarations an importer can have read, and whether they have changed. An importer parses
// them from their source, so it reaches one only through a name in its own text or in a declaration that it reached
// before. Following every word that could be such a name finds a few too many, and never too few.

import type { CheckedPackage } from "../../frontend/session.ts";
import type { Decl } from "../../frontend/syntax/ast.ts";
import type { FileSet, Pos } from "../../frontend/syntax/source.ts";
import { hashOf } from "../cache/cache.ts";
import type { PackageFacts } from "./job.ts";

/** The members of a group share one, and a type's has its methods in it. */
type Summary = readonly [names: readonly string[], digest: string, words: readonly string[]];

export interface Outline {
  readonly name: string;
  readonly imports: readonly string[];
  readonly declarations: readonly Summary[];
}

export const wordsIn = (text: string): string[] => [...new Set(text.match(/[\w\u0080-\uffff]+/g))];

export function outlinePackage(
  { pkg, files }: CheckedPackage,
  fileSet: FileSet,
  facts: PackageFacts,
  imported: readonly string[],
): Outline {
  const textOf = (start: Pos, end: Pos): string => {
    const { buffer, base } = fileSet.fileAt(start);
    return buffer.toString("utf8", start - base, end - base);
  };
  const localTypes = pkg.localTypes.map(({ pos }) => pos);
  const shared = JSON.stringify([pkg.path, facts.languageVersion, facts.importMap, [...pkg.linknames]]);
  const headings = new Map(
    files.map(({ packageName, decls, directives }) => {
      const imports = decls.flatMap((decl) => (decl.kind === "Import" ? [[decl.name?.name, decl.path.text]] : []));
      const constraints = directives.filter(({ name }) => name === "go:build").map(({ text }) => text);
      return [fileSet.fileAt(packageName.pos), hashOf(shared, JSON.stringify([imports, constraints]))];
    }),
  );

  /** Only a generic function's body is read from source, and only its positions reach the importer's code. */
  const describe = (decl: Decl): [text: string, facts: string] => {
    const isGeneric =
      decl.kind === "Func" && (decl.typeParams.length > 0 || textOf(decl.start, decl.name.pos).includes("["));
    const end = decl.kind === "Func" && decl.body !== null && !isGeneric ? decl.body.pos + 1 : decl.end;
    const facts = [
      headings.get(fileSet.fileAt(decl.start)),
      decl.directives.map(({ name, text }) => [name, text]),
      isGeneric && fileSet.position(decl.start),
      isGeneric && localTypes.flatMap((pos, index) => (pos >= decl.start && pos < end ? [index] : [])),
    ];
    return [textOf(decl.start, end), JSON.stringify(facts)];
  };

  const groups = new Map<Pos, { names: string[]; decls: Decl[] }>();
  for (const decl of files.flatMap(({ decls }) => decls)) {
    if (decl.kind === "Import" || (decl.kind === "Func" && decl.receiver !== null)) continue;
    const group = groups.get(decl.start) ?? { names: [], decls: [decl] };
    groups.set(decl.start, group);
    for (const { name } of "names" in decl ? decl.names : [decl.name]) {
      group.names.push(name);
      for (const method of pkg.methods.get(name) ?? []) group.decls.push(pkg.functions.get(method)?.decl ?? decl);
    }
  }
  const declarations = [...groups.values()].map(({ names, decls }): Summary => {
    const parts = decls.map(describe);
    return [names, hashOf(JSON.stringify(parts)), wordsIn(parts.map(([text]) => text).join("\n"))];
  });
  return { name: pkg.name, imports: imported, declarations };
}

export class OutlineIndex {
  readonly members = new Map<string, Summary>();

  constructor(readonly outline: Outline) {
    for (const summary of outline.declarations) for (const name of summary[0]) this.members.set(name, summary);
  }
}

/** Describes all that these words can lead to. A standard package has no outline. */
export function declarationsReached(
  words: readonly string[],
  imports: readonly string[],
  indexOf: (path: string) => OutlineIndex | null,
): string {
  const reached = new Map<Summary, OutlineIndex>();
  const follow = (names: readonly string[], index: OutlineIndex): void => {
    for (const name of names) {
      const summary = index.members.get(name);
      if (summary !== undefined) reached.set(summary, index);
    }
  };
  const followImports = (names: readonly string[], paths: readonly string[]): void => {
    const exported = names.filter((name) => !/^[a-z\d_]/.test(name));
    for (const index of paths.map(indexOf)) if (index !== null) follow(exported, index);
  };
  followImports(words, imports);
  for (const [[, , mentioned], index] of reached) {
    follow(mentioned, index);
    followImports(mentioned, index.outline.imports);
  }
  return [...reached.keys()].map(([, digest]) => digest).join();
}

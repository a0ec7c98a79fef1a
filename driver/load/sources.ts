// Reads source files, and parses them in the few cases where loading cannot rely on `go list`.

import { readFileSync } from "node:fs";
import type { NamedSource } from "../../frontend/session.ts";
import { parseFile } from "../../frontend/syntax/parser/file.ts";
import { type Diagnostic, FileSet } from "../../frontend/syntax/source.ts";

export const readSources = (paths: readonly string[]): NamedSource[] =>
  paths.map((name) => ({ name, bytes: readFileSync(name) }));

export interface Outline {
  readonly imports: string[];
  readonly syntaxErrors: Diagnostic[];
}

export function outline(sources: readonly NamedSource[]): Outline {
  const fileSet = new FileSet();
  const imports = new Set<string>();
  const syntaxErrors: Diagnostic[] = [];
  for (const { name, bytes } of sources) {
    const file = parseFile(fileSet.add(name, bytes), (pos, message) => {
      syntaxErrors.push({ ...fileSet.position(pos), message });
    });
    for (const decl of file.decls) if (decl.kind === "Import") imports.add(decl.path.text.slice(1, -1));
  }
  return { imports: [...imports].sort(), syntaxErrors };
}

// Checks that each directive which applies to a declaration stands before one of the right kind.

import type { Directive, File } from "../ast.ts";
import type { Report } from "../scanner/scanner.ts";

const functionDirectives = new Set(
  ["noescape", "norace", "nosplit", "noinline", "nocheckptr", "systemstack", "uintptrescapes", "uintptrkeepalive"].map(
    (name) => `go:${name}`,
  ),
);

export function checkDirectivePlaces(file: File, report: Report): void {
  const owners = new Map<Directive, string>();
  for (const decl of file.decls) for (const directive of decl.directives) owners.set(directive, decl.kind);
  for (const directive of file.directives) {
    const { name, pos } = directive;
    const owner = pos < file.packageName.pos ? "Package" : owners.get(directive);
    const wanted =
      name === "go:build" ? "Package" : name === "go:embed" ? "Var" : functionDirectives.has(name) ? "Func" : owner;
    if (owner !== wanted) report(pos, "misplaced compiler directive");
  }
}

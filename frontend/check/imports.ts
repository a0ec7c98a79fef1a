// Import declarations.

import { fromLiteral } from "../constant/index.ts";
import type { ImportDecl } from "../syntax/ast.ts";
import { type Namespace, PackageName } from "../types/entities.ts";
import { isExported } from "../types/names.ts";
import type { Scope } from "./scope.ts";

/** Null if there is no such package. */
export type ResolveImport = (path: string) => Namespace | null;

export function importPath({ path }: ImportDecl): string {
  const value = fromLiteral("string", path.text);
  return value.kind === "string" ? Buffer.from(value.value, "latin1").toString() : "";
}

const invalidPath = /^$|^\/|[!"#$%&'()*,:;<=>?[\\\]^`{|}\uFFFD]|[^\p{L}\p{M}\p{N}\p{P}\p{S}]/u;

/** The path of each name that the file's imports declare. */
const importedPaths = new WeakMap<PackageName, string>();

export function declareImports(c: Scope, decls: readonly ImportDecl[], resolveImport: ResolveImport): void {
  for (const decl of decls) {
    const path = importPath(decl);
    if (invalidPath.test(path)) {
      c.error(decl.path, `invalid import path ${decl.path.text}`);
      continue;
    }
    const imported = resolveImport(path);
    if (imported === null) c.error(decl.path, `could not import ${path} (no such package)`);
    c.pkg.importsSimd ||= imported?.importsSimd ?? false;
    const name = decl.name?.name ?? imported?.name ?? path.slice(path.lastIndexOf("/") + 1);
    const obj = new PackageName(name, c.pkg, decl.pos, () => imported);
    importedPaths.set(obj, path);
    obj.used = imported === null;
    const earlier = c.file.imports.get(name);
    if (path === "unsafe") c.file.importsUnsafe = true;
    if (path === "embed") c.file.importsEmbed = true;
    if (name === "init") c.error(decl.pos, "cannot import package as init - init must be a func");
    else if (name === ".") c.file.dotImports.push(obj);
    else if (earlier !== undefined) c.redeclared(obj, earlier.pos);
    if (name !== "_" && name !== "init") c.file.declaredImports.push(obj);
    if (name !== "_" && name !== "." && earlier === undefined) c.file.imports.set(name, obj);
  }
}

/** Reports imports that are not used, or whose names the package declares too. */
export function checkImports(c: Scope): void {
  const dotted = new Map<string, PackageName>();
  for (const obj of c.file.declaredImports) {
    const imported = obj.load();
    const names = obj.name === "." ? [...(imported?.memberNames() ?? [])].filter(isExported) : [obj.name];
    for (const name of names) {
      const clash = c.pkg.members.get(name);
      if (clash !== undefined)
        c.error(clash.pos, `${name} already declared through import of ${importedPaths.get(obj)}`);
      const earlier = obj.name === "." ? dotted.get(name) : undefined;
      if (earlier !== undefined) c.redeclared({ name, pos: obj.pos }, earlier.pos);
      dotted.set(name, obj);
    }
    const renamed = obj.name === "." || obj.name === imported?.name ? "" : ` as ${obj.name}`;
    if (!obj.used) c.error(obj.pos, `"${importedPaths.get(obj)}" imported${renamed} and not used`);
  }
}

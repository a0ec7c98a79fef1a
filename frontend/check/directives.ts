// The meaning of `//go:linkname` and `//go:embed`. The parser has checked where directives stand.

import type { File, VarDecl } from "../syntax/ast.ts";
import { Class } from "../types/basic.ts";
import { BasicKind } from "../types/model.ts";
import { isBasic, isSliceOf } from "../types/predicates.ts";
import { type Scope, say } from "./scope.ts";
import type { PackageState } from "./state.ts";

export function collectLinknames(pkg: PackageState, file: File): void {
  for (const { name, text } of file.directives) {
    if (name !== "go:linkname") continue;
    const [local, target] = text.split(/\s+/);
    pkg.linknamed.add(local);
    if (target !== undefined && !pkg.linknames.has(local)) pkg.linknames.set(local, target);
  }
}

export function checkDirectives(c: Scope, file: File): void {
  for (const { name, text, pos } of file.directives) {
    const isReserved =
      /^go:(cgo_|(no|yes)writebarrier|systemstack)/.test(name) &&
      name !== "go:cgo_import_dynamic" &&
      name !== "go:cgo_unsafe_args";
    if (isReserved && !c.pkg.isStandard && !/(^|\/)_cgo_[^/]*$/.test(c.pkg.fileSet.fileAt(pos).name))
      c.error(pos, `//${name} only allowed in the runtime and in cgo's output`);
    if (name !== "go:linkname") continue;
    const words = text.split(/\s+/);
    const kind = c.pkg.lookup(words[0])?.kind;
    if (text === "" || words.length > 2) c.error(pos, "usage: //go:linkname localname [linkname]");
    else if (!c.file.importsUnsafe) c.error(pos, '//go:linkname only allowed in Go files that import "unsafe"');
    else if (words.length === 2 && c.pkg.linknames.get(words[0]) !== words[1])
      c.error(pos, `duplicate //go:linkname for ${words[0]}`);
    else if (kind !== "func" && kind !== "var" && c.file.minor >= 18) {
      c.error(pos, "//go:linkname must refer to declared function or variable");
    }
  }
  for (const decl of file.decls) if (decl.kind === "Var") checkEmbed(c, decl);
}

function checkEmbed(c: Scope, decl: VarDecl): void {
  const directive = decl.directives.find(({ name }) => name === "go:embed");
  const { obj } = decl.names[0];
  if (directive === undefined || obj?.kind !== "var") return;
  const { pos } = directive;
  const { type } = obj;
  const isFileSystem = type.kind === "named" && type.obj.name === "FS" && type.obj.pkg?.path === "embed";
  if (!c.file.importsEmbed) c.error(pos, 'go:embed only allowed in Go files that import "embed"');
  else if (decl.names.length > 1) c.error(pos, "go:embed cannot apply to multiple vars");
  else if (decl.values.length > 0) c.error(pos, "go:embed cannot apply to var with initializer");
  else if (!c.requireVersion(16, pos, "go:embed")) return;
  else if (!isFileSystem && !isBasic(type, Class.String) && !isSliceOf(type, BasicKind.Uint8)) {
    c.error(obj.pos, say`go:embed cannot apply to var of type ${type}`);
  }
}

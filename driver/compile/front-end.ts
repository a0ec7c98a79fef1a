// A thread's use of the front end: checking a package in full, and reading it back for the items that are wanted.

import { type Assembly, translateAssembly } from "../../assembler/package.ts";
import { refuseHugeDeclarations } from "../../frontend/check/limits.ts";
import { type CheckedPackage, type NamedSource, Session } from "../../frontend/session.ts";
import { pointerTo } from "../../frontend/types/index.ts";
import type { FuncObj } from "../../frontend/types/objects.ts";
import { summarise } from "../../link/summary.ts";
import { intrinsicFor } from "../../middle/lower/intrinsics.ts";
import { findOffers } from "../../middle/lower/linknames.ts";
import type { Source } from "../../middle/lower/package.ts";
import { functionItem, nameOf, ownerOfTable, tableItem } from "../../middle/metadata/items.ts";
import { checkLibraryLayouts } from "../../middle/metadata/library-layouts.ts";
import { declaredSymbol, methodSymbol, symbolPrefix } from "../../middle/metadata/names.ts";
import { Entry, writeEntry } from "../cache/entry.ts";
import type { AssemblySources } from "../load/assembly.ts";
import type { Catalogue, Member } from "./catalogue.ts";
import type { Job, Settings } from "./job.ts";
import { outlinePackage } from "./outline.ts";
import { type Declarations, encodePackage, PackageEntry } from "./package-entry.ts";
import { basisOf, canBeSpared } from "./reuse.ts";

/** A session keeps alive much of what it has read, so after this many bytes of source a new one starts. */
const sessionBytes = 3 << 20;

const isIntrinsic = (fn: FuncObj): boolean =>
  (fn.type.receiver === null || !fn.hasBody) && intrinsicFor(fn, declaredSymbol(fn)) !== null;

function declarationsOf({ pkg, initialisation }: CheckedPackage): Declarations {
  const functions = [...pkg.functions.keys()].filter(
    (fn) =>
      fn.name !== "_" &&
      fn.type.typeParams.length === 0 &&
      (fn.hasBody || isIntrinsic(fn)) &&
      !initialisation.functions.includes(fn),
  );
  return functions.flatMap((fn): Declarations => {
    const own = [declaredSymbol(fn), nameOf(functionItem(fn))] as const;
    const receiver = fn.type.receiver?.type;
    const owner = receiver?.kind === "named" ? ownerOfTable(receiver) : null;
    return owner === null ? [own] : [own, [methodSymbol(pointerTo(owner), fn), nameOf(tableItem(owner, fn))]];
  });
}

export class FrontEnd {
  session: Session;
  /** The package at hand, which tells what a path means. */
  private subject: Member | undefined;
  private bytesRead = 0;
  /** After an edit, a package's items are usually wanted right after it is checked. */
  private last: { readonly member: Member; readonly checked: CheckedPackage } | null = null;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly settings: Settings,
  ) {
    this.session = this.newSession();
  }

  /** Between jobs. Tells whether it did. */
  forgetIfLarge(): boolean {
    if (this.bytesRead < sessionBytes) return false;
    [this.session, this.bytesRead, this.last] = [this.newSession(), 0, null];
    return true;
  }

  /** Tells whether it had to check the package, or could copy the earlier entry. */
  writeEntry(member: Member, { files, assembly, earlier }: Job & { kind: "check" }): boolean {
    if (earlier !== null && this.copyIfCurrent(member, files, earlier)) return false;
    const { session } = this;
    const { facts, path } = member;
    const checked = this.check(member, files);
    if (facts.standard) checkLibraryLayouts(session, checked);
    refuseHugeDeclarations(session, checked);
    const imports = member.imports.map((other) => other.path);
    const entry = encodePackage({
      path,
      exportData: checked.exportData,
      summary: summarise(checked, isIntrinsic),
      declarations: declarationsOf(checked),
      offering: findOffers(this.settings.arch, checked),
      assembly: assembly && this.translate(member, checked, assembly),
      outline: facts.standard || path === "main" ? null : outlinePackage(checked, session.fileSet, facts, imports),
      basis: canBeSpared(member, checked) ? basisOf(this.catalogue, member, files) : null,
    });
    writeEntry(member.file, entry);
    return true;
  }

  checkedOf(member: Member): CheckedPackage {
    this.subject = member;
    return this.last?.member === member ? this.last.checked : this.check(member, member.entry.readExportData().files);
  }

  /** Nothing imports a program, and a script has no Go to read declarations from. Those are checked again. */
  sourceOf(member: Member): Source {
    this.subject = member;
    const { embeds } = member.facts;
    if (this.last?.member === member || member.path === "main") {
      const { pkg, initialisation } = this.checkedOf(member);
      return { pkg, embeds, initialisation: () => initialisation };
    }
    this.last = null;
    this.bytesRead += member.entry.sourceBytes / 2;
    const pkg = this.session.open(member.path);
    return { pkg, embeds, initialisation: () => pkg.readInitialisation() };
  }

  private check(member: Member, files: readonly NamedSource[]): CheckedPackage {
    [this.subject, this.last] = [member, null];
    for (const { bytes } of files) this.bytesRead += bytes.length;
    this.last = { member, checked: this.session.check({ ...member.facts, files }) };
    return this.last.checked;
  }

  private translate(
    member: Member,
    { pkg }: CheckedPackage,
    { files, headers, predefined }: AssemblySources,
  ): Assembly {
    const imported = member.cone().filter((other) => other !== member);
    const findFunction = (symbol: string): FuncObj | null => {
      const owner = imported.find((other) => symbol.startsWith(`${symbolPrefix(other)}.`));
      if (owner === undefined) return null;
      const { linknames } = this.session.open(owner.path);
      const name =
        [...linknames].find(([, target]) => target === symbol)?.[0] ?? symbol.slice(symbol.lastIndexOf(".") + 1);
      const found = this.session.open(owner.path).lookup(name);
      return found?.kind === "func" && declaredSymbol(found) === symbol ? found : null;
    };
    const findHeader = (name: string) => headers.get(name) ?? null;
    const { funcs, data } = translateAssembly({
      arch: this.settings.arch,
      pkg,
      files,
      findHeader,
      predefined,
      findFunction,
    });
    // What the compiler supplies needs no bridge.
    const supplied = new Set([...pkg.functions.keys()].filter(isIntrinsic).map(declaredSymbol));
    return { funcs: funcs.filter(({ name }) => !supplied.has(name)), data };
  }

  private copyIfCurrent(member: Member, files: readonly NamedSource[], earlier: string): boolean {
    const entry = new Entry(earlier);
    try {
      const { basis } = new PackageEntry(entry);
      if (basis === null || basis !== basisOf(this.catalogue, member, files)) return false;
      writeEntry(member.file, entry.read(0, entry.length));
      return true;
    } finally {
      entry.close();
    }
  }

  private newSession(): Session {
    const find = (path: string) => this.catalogue.paths.find(path, this.subject);
    return new Session(
      (path) => find(path)?.entry.readExportData() ?? null,
      this.settings.release,
      (path) => find(path) ?? path,
    );
  }
}

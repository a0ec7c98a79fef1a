// What checking a package leaves in the cache: all that its importers, and those who compile its items, read of it.

import type { Assembly } from "../../assembler/package.ts";
import type { ExportData } from "../../frontend/session.ts";
import type { Summary } from "../../link/summary.ts";
import { type Item, itemOf } from "../../middle/metadata/items.ts";
import type { Offering } from "../../middle/metadata/linknames.ts";
import { symbolPrefix } from "../../middle/metadata/names.ts";
import { SectionReader, SectionWriter, type Span } from "../cache/sections.ts";
import { type Outline, OutlineIndex } from "./outline.ts";

/** The name of the item that defines each function's symbol. */
export type Declarations = readonly (readonly [symbol: string, name: string])[];

export interface CheckedEntry {
  readonly path: string;
  readonly exportData: ExportData;
  readonly summary: Summary;
  readonly declarations: Declarations;
  readonly offering: Offering;
  /** Its translated assembly files, which go with its `init` item. */
  readonly assembly: Assembly | null;
  /** These two tell when a package need not be checked or compiled again. Standard packages have neither. */
  readonly outline: Outline | null;
  readonly basis: string | null;
}

interface Header {
  readonly path: string;
  readonly basis: string | null;
  readonly exportIndex: Span;
  readonly files: readonly { readonly name: string; readonly span: Span }[];
  readonly summary: Span;
  readonly declarations: Span;
  /** Those whose symbols are not in the package's name. */
  readonly pushed: Span;
  readonly offering: Span;
  readonly assembly: Span;
  readonly outline: Span;
}

export function encodePackage({
  path,
  exportData,
  summary,
  declarations,
  offering,
  assembly,
  outline,
  basis,
}: CheckedEntry): Buffer {
  const out = new SectionWriter();
  const prefix = `${symbolPrefix({ path })}.`;
  return out.finish({
    path,
    basis,
    pushed: out.json(declarations.filter(([symbol]) => !symbol.startsWith(prefix))),
    exportIndex: out.add(exportData.index),
    files: exportData.files.map(({ name, bytes }) => ({ name, span: out.add(bytes) })),
    summary: out.json(summary),
    declarations: out.json(declarations),
    offering: out.json(offering),
    outline: out.json(outline),
    assembly: out.json(assembly),
  } satisfies Header);
}

export class PackageEntry extends SectionReader<Header> {
  private readonly prefix = `${symbolPrefix(this.header)}.`;
  private readonly tables = new Map<Span, ReadonlyMap<string, string>>();
  private knownOffering: Offering | null = null;
  private knownOutline: OutlineIndex | null | undefined;

  get basis(): string | null {
    return this.header.basis;
  }

  get sourceBytes(): number {
    return this.header.files.reduce((sum, { span: [start, end] }) => sum + end - start, 0);
  }

  get offering(): Offering {
    this.knownOffering ??= this.json<Offering>(this.header.offering);
    return this.knownOffering;
  }

  get outline(): OutlineIndex | null {
    if (this.knownOutline === undefined) {
      const outline = this.json<Outline | null>(this.header.outline);
      this.knownOutline = outline && new OutlineIndex(outline);
    }
    return this.knownOutline;
  }

  readAssembly(): Assembly | null {
    return this.json(this.header.assembly);
  }

  readSummary(): Summary {
    return this.json(this.header.summary);
  }

  readExportData(): ExportData {
    const spans = this.header.files;
    const [first] = spans[0].span;
    const all = this.read([first, spans[spans.length - 1].span[1]]);
    const files = spans.map(({ name, span: [start, end] }) => ({
      name,
      bytes: all.subarray(start - first, end - first),
    }));
    return { index: this.read(this.header.exportIndex).toString(), files };
  }

  /** The item that defines the function, if this package has its body. */
  declarerOf(symbol: string): Item | null {
    const span = symbol.startsWith(this.prefix) ? this.header.declarations : this.header.pushed;
    const table = this.tables.get(span) ?? new Map(this.json<Declarations>(span));
    this.tables.set(span, table);
    const name = table.get(symbol);
    return name === undefined ? null : itemOf(this.header.path, name);
  }
}

/** Looks first in the package that the symbol is named after. */
export function findDeclarer<P extends { readonly path: string }>(
  symbol: string,
  packages: readonly P[],
  open: (pkg: P) => PackageEntry,
): Item | null {
  const named = packages.filter((pkg) => symbol.startsWith(`${symbolPrefix(pkg)}.`));
  for (const pkg of [...named, ...packages]) {
    const item = open(pkg).declarerOf(symbol);
    if (item !== null) return item;
  }
  return null;
}

// A block's names, and with them everything else that checking a piece of source depends on.

import { type Expr, type Ident, startOf } from "../syntax/ast.ts";
import type { Pos } from "../syntax/source.ts";
import { invalidType } from "../types/basic.ts";
import type { Entity } from "../types/entities.ts";
import type { Type } from "../types/model.ts";
import { isExported } from "../types/names.ts";
import { typeString } from "../types/print.ts";
import { exprString } from "./expr-text.ts";
import { invalid, Operand } from "./operand.ts";
import type { FileState, FunctionState, PackageState, References } from "./state.ts";
import { universe } from "./universe.ts";

type Shown = Operand | Expr | Type | string | number | bigint;

interface Message {
  readonly texts: readonly string[];
  readonly values: readonly Shown[];
}

/** Tags a message that shows operands, expressions or types. */
export function say(texts: readonly string[], ...values: Shown[]): Message {
  return { texts, values };
}

export class Scope {
  private names: Map<string, Entity> | null = null;
  readonly pkg: PackageState;
  fn: FunctionState | null;
  /** Collects what the package-level declaration around this block refers to. */
  references: References | null;
  iota: number | null;
  /** Where errors go when a constant repeats an earlier expression. */
  errorPos: Pos = 0;

  constructor(
    readonly file: FileState,
    private readonly parent: Scope | null = null,
  ) {
    this.pkg = file.pkg;
    this.fn = parent?.fn ?? null;
    this.references = parent?.references ?? null;
    this.iota = parent?.iota ?? null;
  }

  /** The N of the Go 1.N whose compiler to agree with, where a rule changed for every language version. */
  get release(): number {
    return this.pkg.fileSet.release;
  }

  enter(): Scope {
    return new Scope(this.file, this);
  }

  own(name: string): Entity | null {
    return this.names?.get(name) ?? null;
  }

  lookup(name: string): Entity | null {
    for (let scope: Scope | null = this; scope !== null; scope = scope.parent) {
      const found = scope.names?.get(name);
      if (found !== undefined) return found;
    }
    return this.file.imports.get(name) ?? this.pkg.lookup(name) ?? this.dotImported(name) ?? universe.get(name) ?? null;
  }

  private dotImported(name: string): Entity | null {
    for (const imported of this.file.dotImports) {
      const found = isExported(name) ? (imported.load()?.lookup(name) ?? null) : null;
      if (found === null) continue;
      imported.used = true;
      return found;
    }
    return null;
  }

  insert(entity: Entity): void {
    if (entity.name === "" || entity.name === "_") return;
    this.names ??= new Map();
    if (!this.names.has(entity.name)) this.names.set(entity.name, entity);
  }

  declare(name: Ident, entity: Entity): void {
    name.obj = entity;
    name.declares = true;
    const earlier = this.own(name.name);
    if (earlier === null) this.insert(entity);
    else this.redeclared(name, earlier.pos);
  }

  redeclared(name: { readonly name: string; readonly pos: Pos }, earlier: Pos): void {
    this.error(
      name.pos,
      `${name.name} redeclared in this block\n\t${this.place(earlier)}: other declaration of ${name.name}`,
    );
  }

  place(pos: Pos): string {
    const { file, line, column } = this.pkg.fileSet.position(pos);
    return `${file}:${line}:${column}`;
  }

  error(at: Operand | Expr | Pos, message: Message | string): void {
    const text = typeof message === "string" ? message : this.format(message);
    const { mistakes } = this.pkg;
    if (mistakes.length > 0 && text.includes(invalidType.name)) return;
    const pos = typeof at === "number" ? at : startOf(at instanceof Operand ? at.expr : at);
    mistakes.push({ pos: this.errorPos || pos, message: text });
  }

  /** Reports an error and gives the operand that silences what would follow from it. */
  fail(at: Operand | Expr, message: Message | string, pos?: Pos): Operand {
    this.error(pos ?? at, message);
    return invalid(at instanceof Operand ? at.expr : at);
  }

  format({ texts, values }: Message): string {
    return values.reduce<string>((text, value, i) => text + this.show(value) + texts[i + 1], texts[0]);
  }

  private show(value: Shown): string {
    if (typeof value !== "object") return String(value);
    if (value instanceof Operand) return value.describe(this.pkg);
    return "isType" in value ? exprString(value) : typeString(value, this.pkg);
  }

  later(check: () => void): void {
    if (!this.pkg.isImported) this.pkg.delayed.push(check);
  }

  finally(check: () => void): void {
    if (!this.pkg.isImported) this.pkg.final.push(check);
  }

  /** Reports a feature that the file's language version lacks. */
  requireVersion(minor: number, at: Operand | Expr | Pos, feature: string): boolean {
    if (this.file.minor >= minor) return true;
    this.error(at, this.needsVersion(minor, feature));
    return false;
  }

  needsVersion(minor: number, feature: string): string {
    return `${feature} requires go1.${minor} or later (the language version is go1.${this.file.minor})`;
  }
}

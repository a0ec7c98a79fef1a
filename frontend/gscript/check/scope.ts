// A block's names, and what else the checker knows about the place where it is.

import type { Pos } from "../../syntax/source.ts";
import { libraryClasses, libraryFunctions } from "../library.ts";
import { type ClassDef, type Expr, literal, operation, reference } from "../typed.ts";
import { type ClassType, type Entity, invalidType, type Names, sameParams, type Type } from "../types.ts";

/** What the whole check collects. */
export interface Findings {
  readonly mistakes: { readonly pos: Pos; readonly message: string }[];
  readonly classes: ClassDef[];
  readonly names: Names;
  /** The names that the Go tree needs at package level or from Go's universe. */
  readonly reserved: Set<string>;
}

export interface FunctionContext {
  readonly result: Type;
  /** In a constructor, the object that it returns. */
  readonly constructed: Entity | null;
}

const noEntities: readonly Entity[] = [];

export class Scope {
  readonly classes = new Map<string, ClassType>();
  /** Collects which of this scope's entities the statement being checked in it names. */
  mentions = new Set<Entity>();
  /** In the scope of a class's members: the object that they belong to. */
  receiver: Entity | null = null;
  /** Null at the top level. */
  fn: FunctionContext | null;
  loop: { hasBreak: boolean } | null;
  private readonly entities = new Map<string, Entity[]>();

  private constructor(
    readonly findings: Findings,
    readonly parent: Scope | null,
  ) {
    this.fn = parent?.fn ?? null;
    this.loop = parent?.loop ?? null;
  }

  /** The scope of a program's globals, inside that of the library. */
  static global(findings: Findings): Scope {
    const library = new Scope(findings, null);
    for (const type of libraryClasses) library.classes.set(type.name, type);
    for (const entity of libraryFunctions) library.insert(entity);
    return library.enter();
  }

  get isGlobal(): boolean {
    return this.parent?.parent === null;
  }

  enter(): Scope {
    return new Scope(this.findings, this);
  }

  /** At most one variable or field, and any number of functions or methods. */
  own(name: string): readonly Entity[] {
    return this.entities.get(name) ?? noEntities;
  }

  /** The innermost scope that has an entity of this name. */
  holderOf(name: string): Scope | null {
    let scope: Scope | null = this;
    while (scope !== null && !scope.entities.has(name)) scope = scope.parent;
    return scope;
  }

  findClass(name: string): ClassType | null {
    let scope: Scope | null = this;
    while (scope !== null && !scope.classes.has(name)) scope = scope.parent;
    return scope?.classes.get(name) ?? null;
  }

  /** The names that are in sight, innermost first. A file with many mistakes gets no more suggestions. */
  *visibleNames(ofClassesOnly = false): Iterable<string> {
    const mostWithSuggestions = 10;
    if (this.findings.mistakes.length >= mostWithSuggestions) return;
    for (let scope: Scope | null = this; scope !== null; scope = scope.parent) {
      if (!ofClassesOnly) yield* scope.entities.keys();
      yield* scope.classes.keys();
    }
  }

  insert(entity: Entity): void {
    this.entities.set(entity.name, [...this.own(entity.name), entity]);
  }

  declare(entity: Entity): void {
    this.admit(entity, this.own(entity.name));
    if (this.findings.reserved.has(entity.name)) this.findings.names.distinguish(entity);
    entity.shadows = (this.parent?.holderOf(entity.name) ?? null) !== null;
    this.insert(entity);
  }

  /** Checks that the entity can stand beside others of its name. */
  admit(entity: Entity, namesakes: readonly Entity[]): void {
    if (namesakes.length > 0) this.findings.names.distinguish(entity);
    if (namesakes.some((other) => clash(entity, other))) {
      this.error(entity.pos, `${entity.name} redeclared in this block`);
    }
  }

  /** The expression for one of this scope's entities. A member's bare name means that of the receiver. */
  use(pos: Pos, entity: Entity): Expr {
    this.mentions.add(entity);
    if (this.receiver === null) return reference(pos, entity);
    return operation(pos, entity.type, { op: "member", member: entity }, [reference(pos, this.receiver)]);
  }

  /** Reports a mistake, and gives the expression that silences what would follow from it. */
  error(pos: Pos, message: string): Expr {
    this.findings.mistakes.push({ pos, message });
    return invalid(pos);
  }
}

export const invalid = (pos: Pos): Expr => literal(pos, invalidType, null);

export const isStorage = ({ kind }: Entity): boolean => kind === "variable" || kind === "field";

function clash(a: Entity, b: Entity): boolean {
  if (isStorage(a) || isStorage(b)) return isStorage(a) && isStorage(b);
  return a.type.kind === "func" && b.type.kind === "func" && a.variadic === b.variadic && sameParams(a.type, b.type);
}

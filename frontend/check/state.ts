// What the checker keeps for a package, a file and a function while it works. Declarations are resolved when first
// needed, so an imported package has this state too, and only the parts that are used get checked.

import type { Directive, Expr, FuncDecl } from "../syntax/ast.ts";
import type { FileSet, Pos } from "../syntax/source.ts";
import type { Entity, Func, Namespace, PackageName, TypeName, Variable } from "../types/entities.ts";
import type { FuncType, Type, TypeParam } from "../types/model.ts";
import type { FuncObj } from "../types/objects.ts";
import type { Scope } from "./scope.ts";

export interface Mistake {
  readonly pos: Pos;
  readonly message: string;
}

/** A type parameter is instantiated with a type that mentions another. */
export interface TypeFlow {
  readonly from: TypeParam;
  readonly to: TypeParam;
  /** The argument is larger than `from` itself. */
  readonly grows: boolean;
  readonly pos: Pos;
}

/** The variables that one initialising expression sets. */
export interface Initialiser {
  readonly lhs: readonly Variable[];
  readonly rhs: Expr;
}

/** All that runs or exists before a package is used. */
export interface Initialisation {
  /** In source order, the blank ones too. */
  readonly globals: readonly Variable[];
  readonly order: readonly Initialiser[];
  /** The `init` functions. */
  readonly functions: readonly FuncObj[];
}

/** What one package-level declaration refers to, the bodies in it included. */
export class References {
  /** The package's own variables, and the functions and methods of any package. */
  readonly entities = new Set<Entity>();
  /** Each value put in an interface, with that interface. A type argument counts, with null. */
  readonly conversions: (readonly [from: Type, to: Type | null])[] = [];
}

export function shortestCycle(start: Entity, referencesOf: (entity: Entity) => Iterable<Entity>): Entity[] {
  const paths = new Map([[start, [start]]]);
  for (const [entity, path] of paths) {
    for (const next of referencesOf(entity)) {
      if (next === start) return path;
      if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
  return [start];
}

export class PackageState implements Namespace {
  readonly members = new Map<string, Entity>();
  /** By the name of the receiver's base type. */
  readonly methods = new Map<string, Func[]>();
  readonly functions = new Map<FuncObj, { readonly decl: FuncDecl; readonly scope: Scope }>();
  /** By local name. */
  readonly linknames = new Map<string, string>();
  /** The names in any `//go:linkname`, which may be defined elsewhere. */
  readonly linknamed = new Set<string>();
  /** The standard library declares functions that the runtime or the compiler supplies. */
  isStandard = false;
  importsSimd = false;
  /** It has assembly or C, which may define what it declares. */
  hasForeignCode = false;
  readonly mistakes: Mistake[] = [];
  /** Fields that share their name with a method. That is reported once, and not where they are used. */
  readonly clashing = new Set<object>();
  /** Those that an alias needed while it was being resolved, and that need the alias. */
  readonly aliasCycles = new Set<object>();
  /** The declarations being resolved, outermost first. */
  readonly resolving: Entity[] = [];
  /** The package's own names that each declaration mentioned while it was being resolved. */
  private readonly mentions = new Map<Entity, Set<Entity>>();
  /** Where each instance of a generic type is first written. */
  readonly instancePlaces = new Map<Type, Pos>();
  /** Checks that need complete types. */
  readonly delayed: (() => void)[] = [];
  /** Checks that gc makes only of a package without type errors. */
  readonly final: (() => void)[] = [];
  readonly references = new Map<Entity, References>();
  readonly initialisers = new Map<Variable, Initialiser>();
  readonly localTypes: TypeName[] = [];
  readonly typeFlows: TypeFlow[] = [];
  /** Counts calls and receives, whose presence stops `len` of an array from being constant. */
  effects = 0;

  constructor(
    readonly path: string,
    readonly name: string,
    readonly fileSet: FileSet,
    /** An imported package has been checked before, so only what yields types is done again. */
    readonly isImported: boolean,
  ) {}

  lookup(name: string): Entity | null {
    return this.members.get(name) ?? null;
  }

  memberNames(): Iterable<string> {
    return this.members.keys();
  }

  methodsOf(typeName: string): readonly Func[] {
    return this.methods.get(typeName) ?? [];
  }

  noteMention(entity: Entity): void {
    const from = this.resolving.at(-1);
    if (from === undefined || this.isImported || entity.pkg !== this) return;
    this.mentions.get(from)?.add(entity) ?? this.mentions.set(from, new Set([entity]));
  }

  cycleOfMentions(start: Entity): Entity[] {
    return shortestCycle(start, (from) => this.mentions.get(from) ?? []);
  }

  declareLocalType(obj: TypeName): void {
    this.localTypes.push(obj);
  }

  /** The directives that precede a function's declaration. */
  directivesOf(decl: FuncDecl): readonly Directive[] {
    return decl.directives;
  }
}

export class FileState {
  readonly imports = new Map<string, PackageName>();
  readonly dotImports: PackageName[] = [];
  /** Those that must be used. */
  readonly declaredImports: PackageName[] = [];
  importsUnsafe = false;
  importsEmbed = false;

  constructor(
    readonly pkg: PackageState,
    /** The N of the file's language version, go1.N. */
    readonly minor: number,
  ) {}
}

export interface FunctionState {
  readonly type: FuncType;
  /** Those of the declared function, which its literals share. */
  readonly typeParams: readonly TypeParam[];
  /** The variables that must be used. Literals add to the list of the declared function. */
  readonly locals: Variable[];
}

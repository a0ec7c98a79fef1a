// A package's export data is its source with an index of the declarations. An importer parses and checks only the
// declarations that it uses, with the same code that checked them first, and has generic bodies for instantiating.

import type { Decl, Directive, FuncDecl, VarDecl } from "../syntax/ast.ts";
import { parseDeclaration } from "../syntax/parser/file.ts";
import type { FileSet, Pos, SourceFile } from "../syntax/source.ts";
import { invalidType } from "../types/basic.ts";
import { funcOf } from "../types/construct.ts";
import {
  type Entity,
  type Func,
  type Namespace,
  none,
  PackageName,
  resolve,
  type TypeName,
  Variable,
} from "../types/entities.ts";
import type { FuncObj } from "../types/objects.ts";
import { initialise } from "./assign.ts";
import { checkBody, makeFunction } from "./function.ts";
import { type CheckedFile, forEachObject } from "./package.ts";
import { Scope } from "./scope.ts";
import { FileState, type Initialisation, type Initialiser, PackageState } from "./state.ts";
import { valueType } from "./type-expr.ts";

export interface NamedSource {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface ExportData {
  readonly index: string;
  readonly files: readonly NamedSource[];
}

/** Offsets count from the start of the first file, with the others laid out after it as in a `FileSet`. */
interface Index {
  readonly name: string;
  readonly files: readonly {
    readonly minor: number;
    readonly imports: readonly (readonly [name: string, path: string])[];
  }[];
  readonly members: readonly (readonly [name: string, offset: number])[];
  readonly methods: readonly (readonly [typeName: string, offsets: readonly number[]])[];
  readonly directives: readonly (readonly [offset: number, directives: readonly Directive[]])[];
  readonly bodiless: readonly number[];
  readonly linknames: readonly (readonly [string, string])[];
  readonly linknamed: readonly string[];
  readonly localTypes: readonly number[];
  /** The declarations of variables, and of `init` functions. */
  readonly initial: readonly number[];
  /** For each initialiser in turn, the index of its first variable among all. */
  readonly order: readonly number[];
  readonly isStandard: boolean;
  readonly importsSimd: boolean;
}

export function buildIndex(
  pkg: PackageState,
  files: readonly CheckedFile[],
  base: Pos,
  { globals, order, functions: inits }: Initialisation,
): string {
  const numbers = new Map(globals.map((variable, number) => [variable, number]));
  const decls = files.flatMap(({ tree }) => tree.decls);
  const functions = decls.filter((decl) => decl.kind === "Func");
  const isInitial = (decl: Decl) =>
    decl.kind === "Var" || (decl.kind === "Func" && inits.some((fn) => fn === decl.obj));
  const index: Index = {
    name: pkg.name,
    files: files.map(({ scope: { file } }) => ({
      minor: file.minor,
      imports: file.declaredImports.map((obj) => [obj.name, obj.imported.path]),
    })),
    members: decls.flatMap((decl) => {
      const names = decl.kind === "Import" ? [] : "names" in decl ? decl.names : [decl.name];
      return names
        .filter(({ name, obj }) => pkg.members.get(name) === obj)
        .map(({ name }) => [name, decl.start - base] as const);
    }),
    methods: [...pkg.methods].map(([name, methods]) => [
      name,
      methods.map((method) => (pkg.functions.get(method)?.decl.start ?? 0) - base),
    ]),
    directives: functions
      .filter((decl) => decl.directives.length > 0)
      .map((decl) => [decl.start - base, decl.directives.map((directive) => ({ ...directive, pos: 0 }))]),
    bodiless: functions.filter((decl) => decl.body === null).map((decl) => decl.start - base),
    linknames: [...pkg.linknames],
    linknamed: [...pkg.linknamed],
    localTypes: pkg.localTypes.map((obj) => obj.pos - base),
    initial: [...new Set(decls.filter(isInitial).map((decl) => decl.start - base))],
    order: order.map(({ lhs }) => numbers.get(lhs[0]) ?? -1),
    isStandard: pkg.isStandard,
    importsSimd: pkg.importsSimd,
  };
  return JSON.stringify(index);
}

function reportDamage(_: Pos, message: string): never {
  throw new Error(`export data does not parse: ${message}`);
}

export class ImportedPackage extends PackageState {
  private readonly base: Pos;
  private readonly scopes = new Map<SourceFile, Scope>();
  private readonly memberOffsets: ReadonlyMap<string, number>;
  private readonly methodOffsets: ReadonlyMap<string, readonly number[]>;
  private readonly directives: ReadonlyMap<number, readonly Directive[]>;
  /** Those that are read for each instance, or for each width of vectors. */
  private readonly bodies = new Map<FuncObj, FuncDecl>();

  private constructor(
    path: string,
    fileSet: FileSet,
    sources: readonly SourceFile[],
    private readonly index: Index,
  ) {
    super(path, index.name, fileSet, true);
    this.base = sources[0].base;
    this.memberOffsets = new Map(index.members);
    this.methodOffsets = new Map(index.methods);
    this.directives = new Map(index.directives);
    for (const [local, target] of index.linknames) this.linknames.set(local, target);
    for (const name of index.linknamed) this.linknamed.add(name);
    this.isStandard = index.isStandard;
    this.importsSimd = index.importsSimd;
  }

  static open(
    path: string,
    data: ExportData,
    fileSet: FileSet,
    load: (path: string) => Namespace | null,
  ): ImportedPackage {
    const index: Index = JSON.parse(data.index);
    const sources = data.files.map(({ name, bytes }) => fileSet.add(name, bytes));
    const pkg = new ImportedPackage(path, fileSet, sources, index);
    index.files.forEach(({ minor, imports }, i) => {
      const file = new FileState(pkg, minor);
      for (const [name, importedPath] of imports) {
        const obj = new PackageName(name, pkg, 0, () => load(importedPath));
        if (name === ".") file.dotImports.push(obj);
        else file.imports.set(name, obj);
      }
      pkg.scopes.set(sources[i], new Scope(file));
    });
    return pkg;
  }

  scopeAt(pos: Pos): Scope | null {
    return this.scopes.get(this.fileSet.fileAt(pos)) ?? null;
  }

  private parse(offset: number): { scope: Scope; decls: Decl[] } {
    const pos = this.base + offset;
    const scope = this.scopeAt(pos);
    if (scope === null) throw new Error(`offset ${offset} is outside package ${this.path}`);
    return { scope, decls: parseDeclaration(this.fileSet.fileAt(pos), pos, reportDamage, { skipBody: true }) };
  }

  private read(offset: number, take: (entity: Entity) => void): void {
    const { scope, decls } = this.parse(offset);
    forEachObject(scope, decls, (_, entity) => {
      if (entity.kind === "func") entity.hasBody = !this.index.bodiless.includes(offset);
      take(entity);
    });
  }

  override lookup(name: string): Entity | null {
    const offset = this.members.has(name) ? undefined : this.memberOffsets.get(name);
    if (offset !== undefined) this.read(offset, (entity) => this.members.set(entity.name, entity));
    return name === "_" ? null : super.lookup(name);
  }

  override memberNames(): Iterable<string> {
    return this.memberOffsets.keys();
  }

  override methodsOf(typeName: string): readonly Func[] {
    const methods: Func[] = [];
    for (const offset of this.methodOffsets.get(typeName) ?? []) {
      this.read(offset, (entity) => entity.kind === "func" && methods.push(entity));
    }
    return methods;
  }

  override declareLocalType(obj: TypeName): void {
    obj.localIndex = this.index.localTypes.indexOf(obj.pos - this.base) + 1;
  }

  override directivesOf(decl: FuncDecl): readonly Directive[] {
    return this.directives.get(decl.start - this.base) ?? [];
  }

  /** The declaration with its body checked. */
  withBody(fn: FuncObj): FuncDecl {
    const known = this.bodies.get(fn);
    if (known !== undefined) return known;
    const declared = this.functions.get(fn);
    const start = declared?.decl.start ?? 0;
    const [decl] = parseDeclaration(this.fileSet.fileAt(start), start, reportDamage);
    if (declared === undefined || decl.kind !== "Func" || decl.body === null) throw new Error(`${fn.name} has no body`);
    decl.obj = fn;
    checkBody(declared.scope, fn.type, decl.body);
    this.refuseMistakes();
    if (fn.type.typeParams.length > 0 || this.importsSimd) this.bodies.set(fn, decl);
    return decl;
  }

  /** Reads the variables again, and this time checks the whole of their values. */
  readInitialisation(): Initialisation {
    const globals: Variable[] = [];
    const functions: Func[] = [];
    const initialisers = new Map<Variable, Initialiser>();
    for (const offset of this.index.initial) {
      const { scope, decls } = this.parse(offset);
      for (const decl of decls) {
        if (decl.kind === "Func") functions.push(Object.assign(makeFunction(scope, decl), { hasBody: true }));
        if (decl.kind === "Var")
          for (const variable of this.readValues(scope, decl, initialisers)) globals.push(variable);
      }
    }
    this.refuseMistakes();
    return { globals, order: this.index.order.flatMap((number) => initialisers.get(globals[number]) ?? []), functions };
  }

  private readValues(outer: Scope, { names, typeExpr, values }: VarDecl, initialisers: Map<Variable, Initialiser>) {
    // As in a function, literals are then checked in full and at once.
    const c = outer.enter();
    c.fn = { type: funcOf(none, none, false), typeParams: none, locals: [] };
    const fresh = names.map(({ name, pos }) => new Variable(name, this, pos, "global", invalidType));
    if (values.length > 0) initialise(c, names[0], fresh, typeExpr && valueType(c, typeExpr), values);
    else if (typeExpr !== null) for (const variable of fresh) variable.type = valueType(c, typeExpr);
    const variables = fresh.map((variable) => {
      const member = this.lookup(variable.name);
      if (member?.kind !== "var") return variable;
      resolve(member);
      return member;
    });
    const isPaired = values.length === variables.length;
    for (const [i, rhs] of values.entries())
      initialisers.set(variables[i], { lhs: isPaired ? [variables[i]] : variables, rhs });
    return variables;
  }

  private refuseMistakes(): void {
    if (this.mistakes.length > 0) throw new Error(`export data does not check: ${this.mistakes[0].message}`);
  }
}

// The front end's entry point. A session checks one package after another, and keeps the imports that it has read.

import { buildIndex, type ExportData, ImportedPackage, type NamedSource } from "./check/export-data.ts";
import { checkPackage } from "./check/package.ts";
import { Scope } from "./check/scope.ts";
import { FileState, type Initialisation, type Mistake, PackageState } from "./check/state.ts";
import { unsafePackage } from "./check/universe.ts";
import { isScript, translateScript } from "./gscript/translate.ts";
import type { File, FuncDecl } from "./syntax/ast.ts";
import { minorOfConstraint } from "./syntax/build-constraint.ts";
import { isSyntaxError, parseFile } from "./syntax/parser/file.ts";
import { CompileError, everyRelease, FileSet, formatDiagnostic, type Pos, type SourceFile } from "./syntax/source.ts";
import type { Namespace } from "./types/entities.ts";
import type { FuncObj, Package } from "./types/objects.ts";

export type { ExportData, Initialisation, NamedSource };

export interface PackageInput {
  readonly path: string;
  readonly files: readonly NamedSource[];
  /** The package that each import path stands for, where the two differ. */
  readonly importMap: Readonly<Record<string, string>>;
  /** As in `go1.22`. */
  readonly languageVersion: string;
  readonly standard: boolean;
  readonly hasForeignCode?: boolean;
  /** Checks what the parser recovered, as the tests of Go's checkers expect. A build stops at syntax errors, like gc. */
  readonly pastSyntaxErrors?: boolean;
}

export interface CheckedPackage {
  readonly pkg: PackageState;
  readonly files: readonly File[];
  readonly initialisation: Initialisation;
  readonly exportData: ExportData;
}

/** From this version on, a `//go:build` line sets its file's language version. */
const firstVersionedFile = 21;

export class Session {
  readonly fileSet: FileSet;
  private readonly imports = new Map<unknown, Namespace>();
  private readonly minors = new Map<SourceFile, number>();

  constructor(
    private readonly readExportData: (path: string) => ExportData | null,
    /** The N of the Go 1.N whose compiler to agree with. A file's language version may be older. */
    readonly release = everyRelease,
    /** Where a path means different packages at different times, this tells them apart. */
    private readonly identify: (path: string) => unknown = (path) => path,
  ) {
    this.fileSet = new FileSet(release);
  }

  /** Throws a `CompileError` for mistakes in the source. */
  check(input: PackageInput): CheckedPackage {
    const sources = input.files.map(({ name, bytes }) => this.fileSet.add(name, bytes));
    const early: Mistake[] = [];
    const trees = sources.map((source) =>
      isScript(source.name)
        ? translateScript(source)
        : parseFile(source, (pos, message) => early.push({ pos, message })),
    );
    if (!input.pastSyntaxErrors && early.some(({ message }) => isSyntaxError(message))) this.throwMistakes(early);
    const pkg = new PackageState(input.path, trees[0].packageName.name, this.fileSet, false);
    pkg.isStandard = input.standard;
    pkg.importsSimd = input.standard && input.path === "simd";
    pkg.hasForeignCode = input.hasForeignCode ?? false;
    for (const mistake of early) pkg.mistakes.push(mistake);
    const packageMinor = Number(input.languageVersion.split(".")[1] ?? 0);
    const files = trees.map((tree, i) => {
      const constraint = tree.directives.find(({ name, pos }) => name === "go:build" && pos < tree.packageName.pos);
      const own = constraint === undefined ? null : minorOfConstraint(constraint.text);
      const minor = own === null ? packageMinor : Math.max(own, firstVersionedFile);
      const scope = new Scope(new FileState(pkg, minor));
      if (minor > this.release) scope.error(tree.packageName, `file requires newer Go version go1.${minor}`);
      this.minors.set(sources[i], minor);
      return { tree, scope };
    });
    const resolveImport = (path: string) =>
      this.load(Object.hasOwn(input.importMap, path) ? input.importMap[path] : path);
    const initialisation = checkPackage(pkg, files, resolveImport);
    if (pkg.mistakes.length > 0 && isScript(sources[0].name)) {
      const [{ pos, message }] = pkg.mistakes;
      const place = this.fileSet.position(pos);
      throw new Error(`the script's tree is not valid Go: ${formatDiagnostic({ ...place, message })}`);
    }
    if (pkg.mistakes.length > 0) this.throwMistakes(pkg.mistakes);
    return {
      pkg,
      files: trees,
      initialisation,
      exportData: { index: buildIndex(pkg, files, sources[0].base, initialisation), files: input.files },
    };
  }

  /** The checked declaration of a function of any package. For an instance's method, pass its origin. */
  declarationOf(fn: FuncObj): FuncDecl {
    if (fn.pkg instanceof ImportedPackage) return fn.pkg.withBody(fn);
    const declared = fn.pkg instanceof PackageState ? fn.pkg.functions.get(fn) : undefined;
    if (declared === undefined) throw new Error(`${fn.name} has no declaration`);
    return declared.decl;
  }

  /** The N of the language version go1.N that holds where `fn` is declared. */
  languageMinor(pkg: Package | null, pos: Pos): number {
    const imported = pkg instanceof ImportedPackage ? pkg.scopeAt(pos)?.file.minor : undefined;
    return imported ?? this.minors.get(this.fileSet.fileAt(pos)) ?? this.release;
  }

  /** A package that has been checked before, from which declarations are read as they are wanted. */
  open(path: string): ImportedPackage {
    const pkg = this.load(path);
    if (!(pkg instanceof ImportedPackage)) throw new Error(`package ${path} has no export data`);
    return pkg;
  }

  private load(path: string): Namespace | null {
    const known = path === "unsafe" ? unsafePackage : this.imports.get(this.identify(path));
    if (known !== undefined) return known;
    const data = this.readExportData(path);
    if (data === null) return null;
    const pkg = ImportedPackage.open(path, data, this.fileSet, (other) => this.load(other));
    this.imports.set(this.identify(path), pkg);
    return pkg;
  }

  private throwMistakes(mistakes: readonly Mistake[]): never {
    const distinct = new Map(mistakes.map((mistake) => [`${mistake.pos} ${mistake.message}`, mistake]));
    const sorted = [...distinct.values()].sort((a, b) => a.pos - b.pos);
    throw new CompileError(sorted.map(({ pos, message }) => ({ ...this.fileSet.position(pos), message })));
  }
}

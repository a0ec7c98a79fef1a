// Works out what one GOROOT asks of funcval that funcval does not supply. It checks the library with our runtime in place
// of upstream's, and compiles nothing.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { UserError } from "../driver/errors.ts";
import type { Listed } from "../driver/load/go-list.ts";
import { outline, readSources } from "../driver/load/sources.ts";
import type { Arch } from "../driver/toolchain/architectures.ts";
import { minorOf, releases } from "../driver/toolchain/releases.ts";
import { PackageState } from "../frontend/check/state.ts";
import { type CheckedPackage, Session } from "../frontend/session.ts";
import { CompileError } from "../frontend/syntax/source.ts";
import { isExported, typeString, under } from "../frontend/types/index.ts";
import type { Type } from "../frontend/types/model.ts";
import type { FuncObj, Obj, VarObj } from "../frontend/types/objects.ts";
import { intrinsicFor } from "../middle/lower/intrinsics.ts";
import { checkLibraryLayouts } from "../middle/metadata/library-layouts.ts";
import { displayName, globalSymbol } from "../middle/metadata/names.ts";
import { shapeOf } from "../middle/metadata/shape.ts";
import { go, inputOf, listPackages, unpatchedLibrary } from "./go-library.ts";

const root = fileURLToPath(new URL("..", import.meta.url));

// The driver finds its own files through what the bundler gives it.
Object.assign(globalThis, {
  FUNCVAL_COMPILER: "",
  FUNCVAL_LINKER: "",
  FUNCVAL_GC_READER: "",
  __dirname: join(root, "dist"),
});
const { reselectFiles } = await import("../driver/load/patches.ts");

/** Lines of findings, by heading. */
export type Demands = Map<string, Set<string>>;

const textIn = (folder: string, names: RegExp): string =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => names.test(name))
    .map((name) => readFileSync(join(root, folder, name), "utf8"))
    .join("\n");

const captures = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1]);

/** Two packages often spell one hook with different types. What must agree is the size of each part. */
function partsOf(type: Type): string {
  if (type.kind !== "func") return `${shapeOf(type).size}`;
  const sizes = (variables: readonly VarObj[]) => variables.map((variable) => shapeOf(variable.type).size).join();
  return `${sizes(type.params)} ${sizes(type.results)}`;
}

class Survey {
  readonly demands: Demands = new Map();
  private readonly listings: ReadonlyMap<string, Listed>;
  private readonly release: number;
  /** The release whose patches and hooks are tried: this one, or else the newest that is supported. */
  private readonly supported: number;
  private readonly arch: Arch;
  /** Null for a package that did not pass the checker, or that imports one. */
  private readonly checked = new Map<string, CheckedPackage | null>();
  private readonly session: Session;

  constructor(private readonly goroot: string) {
    const [version, arch] = go(["env", "GOVERSION", "GOARCH"], goroot).split("\n");
    this.release = minorOf(version);
    this.supported = releases.find(({ minor }) => minor === this.release)?.minor ?? releases[releases.length - 1].minor;
    this.arch = arch as Arch;
    this.session = new Session((path) => this.checked.get(path)?.exportData ?? null, this.release);
    const listed = listPackages(["std"], goroot);
    this.listings = new Map(listed.map((pkg) => [pkg.ImportPath, pkg]));
    if (this.supported !== this.release)
      this.add("Release", `Go 1.${this.release} is not in driver/toolchain/releases.ts`);
  }

  run(): Demands {
    for (const path of this.listings.keys()) if (!/(^|\/)(internal|vendor)(\/|$)/.test(path)) this.check(path);
    this.hooks();
    this.runtimeInterface();
    this.settings();
    return this.demands;
  }

  private add(heading: string, line: string): void {
    const lines = this.demands.get(heading) ?? new Set();
    this.demands.set(heading, lines.add(line.replaceAll(this.goroot, "$GOROOT")));
  }

  /** Gives null, and notes each line of the error, if the work finds fault with the library. */
  private attempt<T>(heading: string, work: () => T): T | null {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof CompileError || error instanceof UserError)) throw error;
      for (const line of error.message.split("\n").slice(0, 10)) this.add(heading, line);
      return null;
    }
  }

  private check(path: string): boolean {
    const listed = this.listings.get(path);
    if (path === "unsafe" || listed?.GoFiles === undefined) return true;
    if (this.checked.has(path)) return this.checked.get(path) !== null;
    const chosen = this.attempt("Patches that no longer match", () => reselectFiles(listed, this.arch, this.supported));
    const upstream = inputOf(listed, this.release);
    const input = chosen === null ? upstream : { ...upstream, files: readSources(chosen) };
    const imports = chosen === null ? (listed.Imports ?? []) : outline(input.files).imports;
    const isReady = imports.filter((other) => !this.check(other)).length === 0;
    const heading = "Errors, which hide what the packages above them ask";
    const pkg = isReady ? this.attempt(heading, () => this.session.check(input)) : null;
    this.checked.set(path, pkg);
    if (pkg !== null) this.attempt("Layouts that differ", () => checkLibraryLayouts(this.session, pkg));
    return pkg !== null;
  }

  private hooks(): void {
    const inAssembly = new Set(textIn("runtime-c", /\.S$/).match(/\b\w+\.\w+/g));
    const defined = new Map<string, FuncObj | VarObj>();
    const wanted: (FuncObj | VarObj)[] = [];
    for (const { pkg, files } of [...this.checked.values()].filter((checked) => checked !== null)) {
      const references =
        pkg instanceof PackageState ? [...pkg.references.values()].map(({ entities }) => entities) : [];
      const used = new Set<Obj>(references.flatMap((entities) => [...entities]));
      const isUsed = (obj: Obj) => used.has(obj) || isExported(obj.name);
      for (const decl of files.flatMap(({ decls }) => decls)) {
        if (decl.kind === "Var") {
          for (const { obj } of decl.names) {
            if (obj?.kind !== "var") continue;
            const symbol = globalSymbol(obj);
            if (obj.linkname === null || pkg.path === "runtime") defined.set(symbol, obj);
            else if (symbol.startsWith("runtime.") && isUsed(obj)) wanted.push(obj);
          }
        }
        const fn = decl.kind === "Func" && (decl.receiver === null || decl.body === null) ? decl.obj : null;
        if (fn?.hasBody) defined.set(globalSymbol(fn), fn);
        else if (fn && isUsed(fn) && intrinsicFor(fn, globalSymbol(fn)) === null) wanted.push(fn);
      }
      for (const { name } of files.flatMap(({ directives }) => directives)) {
        if (name.startsWith("go:") && !this.knownDirectives.has(name)) this.add("Directives that we ignore", name);
      }
    }
    for (const obj of wanted) {
      const symbol = globalSymbol(obj);
      const definition = defined.get(symbol);
      const line = `${symbol} ${typeString(obj.type, obj.pkg)}`;
      if (definition !== undefined && partsOf(definition.type) !== partsOf(obj.type)) {
        this.add("Hooks with another signature", `${line}, but is ${typeString(definition.type, definition.pkg)}`);
      } else if (definition === undefined && !inAssembly.has(symbol) && !/\.\(/.test(symbol)) {
        this.add(this.isAssembly(obj) ? "Functions in assembly" : "Hooks that nothing defines", line);
      }
    }
  }

  private readonly knownDirectives = new Set(
    captures(textIn("frontend", /\.ts$/) + textIn("middle", /\.ts$/), /\b(go:\w+)/g),
  );

  private isAssembly({ pkg, name }: Obj): boolean {
    const { Dir = "", SFiles = [] } = this.listings.get(pkg?.path ?? "") ?? {};
    return SFiles.some((file) => new RegExp(`·${name}[(<]`).test(readFileSync(join(Dir, file), "utf8")));
  }

  /** Upstream's runtime needs its imports as they are, without our patches. */
  private runtimeInterface(): void {
    const ours = this.checked.get("runtime");
    const read = unpatchedLibrary(this.listings, this.release);
    const heading = "The exported interface of package runtime";
    const theirs = this.attempt(heading, () => read("runtime"));
    if (!ours || theirs === null) return;
    const supplied = new Set(interfaceOf(ours));
    for (const line of interfaceOf(theirs)) if (!supplied.has(line)) this.add(heading, line);
  }

  /** A setting or a metric counts as supplied if the runtime's source has its name in a string. */
  private settings(): void {
    const source = (path: string) => readFileSync(join(this.goroot, "src", path), "utf8");
    const runtime = textIn("runtime-go", /\.go$/);
    const settings = [
      ...captures(source("runtime/runtime1.go"), /\{name: "(\w+)"/g),
      ...captures(source("internal/godebugs/table.go"), /\{Name: "(\w+)", Package: "runtime"/g),
    ];
    for (const name of settings) if (!runtime.includes(`"${name}"`)) this.add("GODEBUG settings of the runtime", name);
    for (const name of captures(source("runtime/metrics/description.go"), /Name: +"([^"]+:[^"]+)",/g)) {
      if (!runtime.includes(`"${name}"`)) this.add("Metrics", name);
    }
    const tags = go(["list", "-f", '{{join context.ToolTags " "}}', "unsafe"], this.goroot).split(" ");
    for (const name of captures(source("internal/goexperiment/flags.go").toLowerCase(), /^\t(\w+) +bool$/gm))
      this.add("Experiments", `${name}, ${tags.includes(`goexperiment.${name}`) ? "on" : "off"} by default`);
  }
}

/** One line for each exported name, field and method. */
function interfaceOf({ files }: CheckedPackage): string[] {
  const names = files.flatMap(({ decls }) =>
    decls.flatMap((decl) => {
      if (decl.kind === "Import" || (decl.kind === "Func" && decl.receiver !== null)) return [];
      return "names" in decl ? decl.names : [decl.name];
    }),
  );
  const describe = ({ name, type }: { readonly name: string; readonly type: Type }) =>
    type.kind === "func" && type.typeParams.length > 0 ? name : `${name} ${displayName(type)}`;
  return names.flatMap(({ name, obj }) => {
    if (!isExported(name) || obj === null || !("type" in obj)) return [];
    if (obj.kind !== "typeName") return [obj.kind === "const" ? name : describe(obj)];
    const underlying = under(obj.type);
    const members = [
      ...(obj.type.kind === "named" ? obj.type.methods : []),
      ...(underlying.kind === "struct" ? underlying.fields : underlying.kind === "interface" ? underlying.methods : []),
    ];
    return [
      name,
      ...members.filter((member) => isExported(member.name)).map((member) => `${name}.${describe(member)}`),
    ];
  });
}

export const demandsOf = (goroot: string): Demands => new Survey(goroot).run();

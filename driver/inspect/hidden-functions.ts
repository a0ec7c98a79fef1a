// Functions that a package's ordinary build does not have: those of its test files, and instances that nothing uses.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { splitReceiver } from "../../frontend/check/function.ts";
import type { Decl, File } from "../../frontend/syntax/ast.ts";
import { parseFile } from "../../frontend/syntax/parser/file.ts";
import { SourceFile } from "../../frontend/syntax/source.ts";
import { splitTypeArgs } from "../../inspect/names.ts";
import { UserError } from "../errors.ts";
import type { Listed } from "../load/go-list.ts";
import type { Addition, Package } from "../load/packages.ts";

/** Mistakes are reported when it is compiled. */
function treesOf({ Dir = "" }: Listed, names: readonly string[] = []): File[] {
  const files = names.filter((name) => name.endsWith(".go")).map((name) => resolve(Dir, name));
  return files.map((file) => parseFile(new SourceFile(file, 1, readFileSync(file)), () => {}));
}

interface Declared {
  /** As in `Stack.Push`. */
  readonly name: string;
  readonly ownParams: number;
  readonly receiverParams: number;
}

function functionIn(decl: Decl): Declared[] {
  if (decl.kind !== "Func") return [];
  const { base, params } = decl.receiver === null ? { base: null, params: [] } : splitReceiver(decl.receiver.typeExpr);
  const name = `${base?.kind === "Ident" ? `${base.name}.` : ""}${decl.name.name}`;
  return [{ name, ownParams: decl.typeParams.length, receiverParams: params.length }];
}

/** The declaration that a name on the command line means, or that holds the closure which it means. */
function find(wanted: string, trees: readonly File[]): Declared | undefined {
  const name = splitTypeArgs(wanted)
    .bare.replace(/\(\*(.*)\)\./, "$1.")
    .replace(/([.-](func|range|gowrap|deferwrap)?\d+)+$/, "");
  const declared = trees.flatMap(({ decls }) => decls.flatMap(functionIn));
  return declared.find((fn) => fn.name === name) ?? declared.find((fn) => name.endsWith(`.${fn.name}`));
}

const testFilesOf = ({ TestGoFiles = [], XTestGoFiles = [] }: Listed): string[] => [...TestGoFiles, ...XTestGoFiles];

export function declaresInTests(listed: Listed, names: readonly string[]): boolean {
  const trees = treesOf(listed, testFilesOf(listed));
  return names.some((name) => find(name, trees) !== undefined);
}

const bracketed = (args: readonly string[]): string => (args.length === 0 ? "" : `[${args.join(", ")}]`);

/** Writes a file that uses each instance named, for the package that declares it. */
export function instancesFor(names: readonly string[]): Addition {
  const instances = names.filter((name) => splitTypeArgs(name).args.length > 0);
  return (listed) => {
    const trees =
      instances.length === 0 ? [] : treesOf(listed, [...(listed.GoFiles ?? []), ...(listed.CgoFiles ?? [])]);
    const uses = instances.flatMap((wanted) => {
      const fn = find(wanted, trees);
      if (fn === undefined) return [];
      const args = splitTypeArgs(wanted).args.map((arg) => arg.replaceAll(new RegExp(`\\b${listed.Name}\\.`, "g"), ""));
      const [receiver, method] = fn.name.split(".");
      if (method === undefined) return `${fn.name}${bracketed(args)}`;
      return `(*${receiver}${bracketed(args.slice(0, fn.receiverParams))}).${method}${bracketed(args.slice(fn.receiverParams))}`;
    });
    if (uses.length === 0) return null;
    const qualifiers = new Set([...uses.join().matchAll(/(\w+)\.\w/g)].map(([, name]) => name));
    const imports = [...qualifiers].flatMap((name) => {
      const path = listed.Imports?.map((each) => each.replace(/ .*/, "")).find(
        (each) =>
          each
            .replace(/\/v\d+$/, "")
            .split("/")
            .at(-1) === name,
      );
      return path === undefined ? [] : `import ${name} ${JSON.stringify(path)}\n`;
    });
    const lines = uses.map((use, index) => `//line --func:1:1\nvar FuncvalInstance${index} any = ${use}\n`);
    return `package ${listed.Name}\n${imports.join("")}${lines.join("")}`;
  };
}

export function refuseBareGeneric(name: string, packages: readonly Package[]): void {
  for (const { listed } of packages) {
    const fn = find(name, treesOf(listed, [...(listed.GoFiles ?? []), ...testFilesOf(listed)]));
    if (fn === undefined || fn.ownParams + fn.receiverParams === 0 || splitTypeArgs(name).args.length > 0) continue;
    const ints = (count: number) => bracketed(new Array(count).fill("int"));
    const example = `${fn.name.replace(".", `${ints(fn.receiverParams)}.`)}${ints(fn.ownParams)}`;
    throw new UserError(`${name} is generic, and has no instance here: give it type arguments, as in '${example}'`);
  }
}

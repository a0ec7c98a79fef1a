// Spares `go list`. Its answer is used again while all that it depends on is as it was: the module's files, the names in
// each folder, and each source file as far as its imports. Where more than that could matter, as with workspaces
// and patterns that reach beyond the folders below, nothing is remembered.

import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { hashOf } from "../cache/cache.ts";
import type { Observations } from "../cache/observations.ts";
import { absent } from "../cache/stamp.ts";
import type { LoadContext } from "../context.ts";
import { isSystemError } from "../errors.ts";
import { linkerBuild } from "../installation.ts";
import { goList, type Listed, type Listing } from "./go-list.ts";

interface Remembered {
  readonly packages: readonly Listed[];
  readonly inputs: string;
}

/** Comments, strings and words, up to the first keyword of a declaration other than an import. */
const headingToken = /\/\/[^\n]*|\/\*.*?\*\/|"(?:\\.|[^"\\])*"|`[^`]*`|[\w\x80-\xff]+/gs;
/** The files whose constraints go reads. */
const sourceName = /\.(go|[sS]|sx|c|cc|cpp|cxx|h|hh|hpp|hxx|m|f|F|for|f90|swig|swigcxx)$/;
const folderTree = /^(\.\.?(\/[^/]+)*?)\/\.\.\.$/;

function headingOf(text: string): string {
  const embeds = text.includes("go:embed") ? text.match(/go:embed.*/g) : null;
  for (const { 0: token, index } of text.matchAll(headingToken)) {
    if (token === "func" || token === "type" || token === "var" || token === "const")
      return text.slice(0, index) + embeds;
  }
  return text;
}

class Inputs {
  readonly parts: string[] = [];
  readonly paths: string[] = [];
  private readonly searched = new Set<string>();
  private readonly added = new Set<string>();

  constructor(private readonly observations: Observations) {}

  addPackage({ Dir = "", Standard, GoFiles = [], Module, EmbedPatterns = [] }: Listed): void {
    if (Standard || (Module?.Version !== undefined && Dir.includes("@"))) {
      // These are many, and are not edited in the usual course of things.
      for (const path of [Dir, ...GoFiles.map((name) => `${Dir}/${name}`)]) this.parts.push(this.look(path));
      return;
    }
    this.addModuleAbove(Dir);
    this.addSources(Dir);
    this.addEmbedded(Dir, EmbedPatterns);
  }

  /** The main package of tests lists what the test files declare. go keeps its text, and may clear that away. */
  addTests({ Dir = "", TestEmbedPatterns = [], XTestEmbedPatterns = [] }: Listed, main: Listed | undefined): void {
    const names = this.observations.list(Dir).filter((name) => name.endsWith("_test.go"));
    this.parts.push(...names.map((name) => this.look(join(Dir, name))), `${main?.GoFiles?.map(existsSync)}`);
    this.addEmbedded(Dir, [...TestEmbedPatterns, ...XTestEmbedPatterns]);
  }

  /** The names below the part of each pattern that has no wildcard. */
  addEmbedded(directory: string, patterns: readonly string[]): void {
    for (const pattern of patterns) {
      const path = join(directory, pattern.replace(/^all:/, "").replace(/[^/]*[*?[\\].*/, ""));
      const parent = this.observations.list(dirname(path));
      this.parts.push(this.look(path) === absent ? absent : "", parent.includes("go.mod") ? "go.mod" : "");
      if (this.isFolder(path))
        this.addTree(path, true, (folder) => this.parts.push(this.observations.list(folder).join("/")));
    }
  }

  addSources(directory: string): void {
    if (this.added.has(directory)) return;
    this.added.add(directory);
    this.look(directory);
    for (const name of this.observations.list(directory)) {
      if (sourceName.test(name)) this.addFile(join(directory, name));
      else if (name.endsWith(".syso") || name === "go.mod") this.parts.push(join(directory, name));
    }
  }

  /** A pattern of packages passes over the folders that go hides. */
  addTree(directory: string, takesHidden: boolean, add: (folder: string) => void): void {
    this.look(directory);
    add(directory);
    for (const entry of readdirSync(directory, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const isHidden = /^[._]|^testdata$/.test(entry.name);
      if (entry.isDirectory() && (takesHidden ? entry.name !== ".git" : !isHidden))
        this.addTree(join(directory, entry.name), takesHidden, add);
    }
  }

  addFile(path: string): void {
    const text = this.look(path) === absent ? null : this.observations.read(path).toString("latin1");
    this.parts.push(path, text === null ? absent : `:${path.endsWith(".go") ? headingOf(text) : text}`);
  }

  /** A new go.mod takes the folders below it out of their module. */
  private addModuleAbove(directory: string): void {
    if (this.searched.has(directory)) return;
    this.searched.add(directory);
    this.addFile(join(directory, "go.mod"));
    if (this.look(join(directory, "go.mod")) === absent) this.addModuleAbove(dirname(directory));
  }

  private isFolder(path: string): boolean {
    return this.observations.isPresent(`${path}/.`);
  }

  private look(path: string): string {
    this.paths.push(path);
    return this.observations.look(path);
  }
}

/** Null if something that the listing names has gone. */
function readInputs(
  { go, cwd, observations, listFlags }: LoadContext,
  patterns: readonly string[],
  packages: readonly Listed[],
) {
  const inputs = new Inputs(observations);
  try {
    const root = dirname(go.settings.GOMOD);
    for (const name of ["go.mod", "go.sum", "vendor/modules.txt"]) inputs.addFile(join(root, name));
    for (const [, top] of patterns.map((pattern) => folderTree.exec(pattern) ?? [])) {
      if (top !== undefined) inputs.addTree(resolve(cwd, top), false, (folder) => inputs.addSources(folder));
    }
    for (const listed of packages) {
      if (listFlags.includes("-test") && listed.Match !== undefined && listed.Dir !== undefined)
        inputs.addTests(
          listed,
          packages.find(({ ImportPath }) => ImportPath === `${listed.ImportPath}.test`),
        );
      if (listed.ImportPath !== "command-line-arguments") inputs.addPackage(listed);
      else {
        for (const pattern of patterns) inputs.addFile(resolve(cwd, pattern));
        inputs.addEmbedded(listed.Dir ?? cwd, listed.EmbedPatterns ?? []);
      }
    }
    return { digest: hashOf(JSON.stringify(inputs.parts)), paths: inputs.paths };
  } catch (error) {
    if (isSystemError(error)) return null;
    throw error;
  }
}

function dependsOnLittle(
  { go: { settings }, listFlags, observations }: LoadContext,
  patterns: readonly string[],
): boolean {
  const { GOMOD, GOWORK, GOFLAGS } = settings;
  if (GOMOD === "" || !["", "off"].includes(GOWORK) || GOFLAGS.includes("-modfile")) return false;
  const isWide = (word: string) => /\.\.\.|^(all|std|cmd|tool|work)$/.test(word.replace(folderTree, "$1"));
  if (listFlags.includes("-test") && patterns.some((word) => word.endsWith(".go"))) return false;
  if (listFlags.some((flag) => /^-(modfile|overlay)/.test(flag)) || patterns.some(isWide)) return false;
  // A module that is replaced by a folder has requirements of its own, which may change.
  return !/=>\s*["`]?[./]/.test(observations.read(GOMOD).toString("latin1"));
}

export async function listOrRecall(context: LoadContext, patterns: readonly string[]): Promise<Listing> {
  const { cache, go, cwd, listFlags, observations } = context;
  if (!dependsOnLittle(context, patterns)) {
    observations.spoil();
    return goList(context, patterns);
  }
  const question = [go.settings, cwd, process.env.PWD, context.tags, listFlags, patterns];
  const key = hashOf("listing", linkerBuild, JSON.stringify(question));
  const known = cache.recall<Remembered>(key);
  if (known !== null && known.inputs === readInputs(context, patterns, known.packages)?.digest) {
    return { packages: known.packages, warnings: "" };
  }

  const started = Date.now();
  const listing = await goList(context, patterns);
  const { packages, warnings } = listing;
  const isPlain = warnings === "" && packages.every((listed) => listed.Error === undefined);
  const inputs = isPlain ? readInputs(context, patterns, packages) : null;
  // Of a change made while it ran, `go list` may have seen either side.
  if (inputs?.paths.every((path) => observations.isOlderThan(path, started) && observations.isUnchanged(path))) {
    cache.keep<Remembered>(key, { packages, inputs: inputs.digest });
  } else observations.spoil();
  return listing;
}

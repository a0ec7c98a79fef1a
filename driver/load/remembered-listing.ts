// Spares `go list`, which takes a sixth of the time of a build after an edit. Its answer is used again while all that it
// depends on is as it was: the module's files, the names in each folder, and each source file as far as its imports.
// Where more than that could matter, as with wildcards, workspaces and embedded files, nothing is remembered.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { hashOf } from "../cache/cache.ts";
import type { LoadContext } from "../context.ts";
import { isSystemError } from "../errors.ts";
import { linkerBuild } from "../installation.ts";
import { goList, type Listed, type Listing } from "./go-list.ts";

interface Remembered {
  readonly packages: readonly Listed[];
  readonly inputs: string;
}

/** A file's time may lag behind the clock by this much. */
const tickMilliseconds = 20;

/** Comments, strings and words, up to the first keyword of a declaration other than an import. */
const headingToken = /\/\/[^\n]*|\/\*.*?\*\/|"(?:\\.|[^"\\])*"|`[^`]*`|[\w\x80-\xff]+/gs;

function headingOf(text: string): string {
  if (text.includes("go:embed")) return text;
  for (const { 0: token, index } of text.matchAll(headingToken)) {
    if (token === "func" || token === "type" || token === "var" || token === "const") return text.slice(0, index);
  }
  return text;
}

class Inputs {
  readonly parts: string[] = [];
  /** When the latest change to any of them was made. */
  changed = 0;
  private readonly searched = new Set<string>();

  addPackage({ Dir = "", Standard, GoFiles = [], Module }: Listed): void {
    if (Standard || (Module?.Version !== undefined && Dir.includes("@"))) {
      // These are many, and are not edited in the usual course of things.
      this.addStatus(Dir);
      for (const name of GoFiles) this.addStatus(`${Dir}/${name}`);
      return;
    }
    this.addModuleAbove(Dir);
    this.noteChange(Dir);
    for (const name of readdirSync(Dir).sort()) {
      if (/\.(go|s|S|sx|c|syso)$/.test(name)) this.addFile(join(Dir, name));
    }
  }

  addFile(path: string): void {
    const text = this.noteChange(path) ? readFileSync(path, "latin1") : null;
    this.parts.push(path, text === null ? "absent" : `:${path.endsWith(".go") ? headingOf(text) : text}`);
  }

  /** A new go.mod takes the folders below it out of their module. */
  addModuleAbove(directory: string): void {
    if (this.searched.has(directory)) return;
    this.searched.add(directory);
    this.addFile(join(directory, "go.mod"));
    if (!existsSync(join(directory, "go.mod"))) this.addModuleAbove(dirname(directory));
  }

  private addStatus(path: string): void {
    const { size, mtimeMs } = statSync(path);
    this.changed = Math.max(this.changed, mtimeMs);
    this.parts.push(`${size} ${mtimeMs}`);
  }

  private noteChange(path: string): boolean {
    const stats = statSync(path, { throwIfNoEntry: false });
    this.changed = Math.max(this.changed, stats?.ctimeMs ?? 0);
    return stats !== undefined;
  }
}

/** Null if something that the listing names has gone. */
function readInputs({ go, cwd }: LoadContext, patterns: readonly string[], packages: readonly Listed[]) {
  const inputs = new Inputs();
  try {
    const root = dirname(go.settings.GOMOD);
    for (const name of ["go.mod", "go.sum", "vendor/modules.txt"]) inputs.addFile(join(root, name));
    for (const listed of packages) {
      if (listed.ImportPath !== "command-line-arguments") inputs.addPackage(listed);
      else for (const pattern of patterns) inputs.addFile(resolve(cwd, pattern));
    }
    return { digest: hashOf(JSON.stringify(inputs.parts)), changed: inputs.changed };
  } catch (error) {
    if (isSystemError(error)) return null;
    throw error;
  }
}

function dependsOnLittle({ go: { settings }, listFlags }: LoadContext, patterns: readonly string[]): boolean {
  const { GOMOD, GOWORK, GOFLAGS } = settings;
  if (GOMOD === "" || !["", "off"].includes(GOWORK) || GOFLAGS.includes("-modfile")) return false;
  if (listFlags.includes("-test") || patterns.some((word) => /\.\.\.|^(all|std|cmd|tool|work)$/.test(word)))
    return false;
  // A module that is replaced by a folder has requirements of its own, which may change.
  return !/=>\s*["`]?[./]/.test(readFileSync(GOMOD, "latin1"));
}

const isPlain = ({ Error: error, Standard, EmbedPatterns }: Listed): boolean =>
  error === undefined && (Standard === true || EmbedPatterns === undefined);

export async function listOrRecall(context: LoadContext, patterns: readonly string[]): Promise<Listing> {
  if (!dependsOnLittle(context, patterns)) return goList(context, patterns);
  const { cache, go, cwd, tags, listFlags } = context;
  const question = [go.settings, cwd, process.env.PWD, tags, listFlags, patterns];
  const key = hashOf("listing", linkerBuild, JSON.stringify(question));
  const known = cache.recall<Remembered>(key);
  if (known !== null && known.inputs === readInputs(context, patterns, known.packages)?.digest) {
    return { packages: known.packages, warnings: "" };
  }

  const started = Date.now();
  const listing = await goList(context, patterns);
  const { packages, warnings } = listing;
  const inputs = warnings === "" && packages.every(isPlain) ? readInputs(context, patterns, packages) : null;
  // Of a change made while it ran, `go list` may have seen either side.
  if (inputs !== null && inputs.changed < started - tickMilliseconds) {
    cache.keep<Remembered>(key, { packages, inputs: inputs.digest });
  }
  return listing;
}

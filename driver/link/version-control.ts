// What git knows of a program's source: the settings `vcs.*`, and the version of the main module.

import { dirname, join } from "node:path";
import type { Observations } from "../cache/observations.ts";
import { absent } from "../cache/stamp.ts";
import type { BuildContext } from "../context.ts";
import { UserError } from "../errors.ts";
import type { Listed } from "../load/go-list.ts";
import { findProgram } from "../toolchain/tools.ts";

export interface Revision {
  readonly version: string | undefined;
  readonly settings: Readonly<Record<string, string>>;
}

const semanticVersion = /^v(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[\w.-]+)?$/;

/** A release comes after its prereleases. */
const sortable = (version: string): string => (version.includes("-") ? version.replace("-", ".0-") : `${version}.1`);
const latestOf = (versions: readonly string[]): string | undefined =>
  versions.toSorted((a, b) => sortable(a).localeCompare(sortable(b), "en", { numeric: true })).at(-1);

/** The tag of the commit, or else a pseudo-version after the latest tag before it. https://go.dev/ref/mod has the forms. */
export function versionOf(
  modulePath: string,
  here: readonly string[],
  before: readonly string[],
  stamp: string,
): string {
  const major = /[/.]v([2-9]|[1-9]\d+)$/.exec(modulePath)?.[1];
  const fits = (tag: string) =>
    (major === undefined ? ["0", "1"] : [major]).includes(semanticVersion.exec(tag)?.[1] ?? "");
  const [exact, base] = [here, before].map((tags) => latestOf(tags.filter(fits)));
  if (exact !== undefined) return exact;
  if (base === undefined) return `v${major ?? 0}.0.0-${stamp}`;
  return base.includes("-")
    ? `${base}.0.${stamp}`
    : `${base.replace(/\d+$/, (patch) => `${Number(patch) + 1}`)}-0.${stamp}`;
}

/** go knows Mercurial, Subversion, Bazaar and Fossil too. */
function otherRepositoryAbove(folder: string, observations: Observations): string | null {
  const marks = [".hg", ".svn", ".bzr", ".fslckout", "_FOSSIL_"].map((name) => join(folder, name));
  const found = marks.find((path) => observations.isPresent(path));
  return found ?? (folder === "/" ? null : otherRepositoryAbove(dirname(folder), observations));
}

/** Null where go would stamp nothing: the program, its module and the current folder must be in one repository. */
export function revisionOf(
  { observations, cwd, stampsRevision }: BuildContext,
  { Dir = "", Module, ImportPath }: Listed,
): Revision | null {
  if (
    stampsRevision === "false" ||
    !Module?.Main ||
    Module.Dir === undefined ||
    ImportPath === "command-line-arguments"
  )
    return null;
  const rootOf = (folder: string): string | null =>
    observations.look(join(folder, ".git/HEAD")) !== absent ? folder : folder === "/" ? null : rootOf(dirname(folder));
  const root = rootOf(Dir);
  const refuse = (cause: string): null => {
    if (stampsRevision === "true") throw new UserError(`cannot stamp the revision, as ${cause}: use -buildvcs=false`);
    return null;
  };
  if (root === null) {
    const other = stampsRevision === "true" ? otherRepositoryAbove(Dir, observations) : null;
    return other === null ? null : refuse(`${other} is not git's`);
  }
  if (rootOf(Module.Dir) !== root || rootOf(cwd) !== root)
    return refuse(`the module and the current folder are not both in ${root}`);
  const git = findProgram("git", (path) => observations.look(path));
  if (git === null) return refuse("git is not on PATH");
  const ask = (...words: string[]) => observations.ask([git, "-C", root, "--no-optional-locks", ...words]);
  const changes = ask("status", "--porcelain");
  if (changes === null) return refuse(`git status fails in ${root}`);
  const modified = { "vcs.modified": `${changes !== ""}` };
  // The tags are among the decorations, so this one answer changes whenever the version might.
  const log = ask(
    "-c",
    "log.showsignature=false",
    "log",
    "--simplify-by-decoration",
    "--decorate-refs=refs/tags",
    "--decorate-refs=HEAD",
    "--format=%H %ct %D",
  );
  if (!log) return { version: undefined, settings: { vcs: "git", ...modified } };

  const commits = log.trim().split("\n");
  const [hash, seconds] = commits[0].split(" ");
  const time = new Date(Number(seconds) * 1000).toISOString().replace(".000", "");
  const tagsIn = (lines: readonly string[]) => Array.from(lines.join().matchAll(/tag: ([^,\s]+)/g), ([, tag]) => tag);
  const stamp = `${time.replace(/\D/g, "")}-${hash.slice(0, 12)}`;
  const version =
    versionOf(Module.Path, tagsIn(commits.slice(0, 1)), tagsIn(commits), stamp) + (changes === "" ? "" : "+dirty");
  // go looks for a module's versions only at the top of its repository.
  return {
    version: Module.Dir === root ? version : undefined,
    settings: { vcs: "git", "vcs.revision": hash, "vcs.time": time, ...modified },
  };
}

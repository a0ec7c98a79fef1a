// The files from outside the build that a link depends on: libraries, objects and scripts that flags name or lead to.
// A link's result stands only while they do.

import { basename, delimiter, dirname, join, resolve } from "node:path";
import { hashOf } from "../cache/cache.ts";
import type { BuildContext } from "../context.ts";

/** Has the linker print each file that it reads. The second time adds the members of archives, which may lie outside. */
export const traceFlag = "-Wl,-t,-t";

/** `trace` is what the linker printed. The paths include those where a new library would be taken instead. */
export function librariesIn(trace: string, flags: readonly string[], { cache, work }: BuildContext): string[] {
  const isOurs = (path: string) => [cache.directory, work.path].some((folder) => path.startsWith(`${folder}/`));
  // A member is "(archive)name" or "archive(name)", and older linkers print a library as "-lname (path)".
  const read = trace.split("\n").flatMap((line) => [line, ...(/\(/.test(line) ? line.split(/[()]/) : [])]);
  const words = flags.flatMap((flag) => (flag.startsWith("-Wl,") ? flag.split(",").slice(1) : flag));
  const operandsOf = (option: string) =>
    words.flatMap((word, at) => (word.startsWith(option) ? word.slice(option.length) || (words[at + 1] ?? []) : []));
  const files = read.filter((path) => /\.(a|o|so[.\d]*)$/.test(path) && !isOurs(path));
  const libraries = files.filter((path) => basename(path).startsWith("lib"));
  const folders = [
    ...operandsOf("-L"),
    ...(process.env.LIBRARY_PATH?.split(delimiter) ?? []),
    ...libraries.map(dirname),
  ];
  const names = operandsOf("-l").flatMap((name) =>
    name.startsWith(":") ? name.slice(1) : [`lib${name}.so`, `lib${name}.a`],
  );
  const rivals = [...new Set(folders)].flatMap((folder) => names.map((name) => join(folder, name)));
  // Such as a version script, which the trace leaves out.
  const scripts = words.flatMap((word, at) =>
    /^-(-?rpath|[LR]$)/.test(words[at - 1] ?? "")
      ? []
      : (/^(?:--?(?!rpath)[\w-]+=|-T|@|(?!-))(.+)/.exec(word)?.[1] ?? []),
  );
  return [...new Set([...files, ...rivals, ...scripts])];
}

/** What one link has read, under the key of all else that went into it. */
export class LinkedLibraries {
  private readonly started = Date.now();
  private readonly listKey: string;

  constructor(
    private readonly context: BuildContext,
    private readonly key: string,
  ) {
    this.listKey = hashOf("libraries", key);
  }

  /** The key of the result, with the libraries as they are now. Null if no such link is known. */
  recall(): string | null {
    const paths = this.context.cache.recall<string[]>(this.listKey);
    return paths === null ? null : this.keyWith(paths);
  }

  /** The same after a link. Null if the linker may have seen either side of a change. */
  keep(paths: readonly string[]): string | null {
    const { cache, observations, cwd } = this.context;
    const isSettled = (path: string) => observations.isOlderThan(path, this.started) && observations.isUnchanged(path);
    if (paths.every((path) => isSettled(resolve(cwd, path)))) return this.keyWith(cache.keep(this.listKey, paths));
    observations.spoil();
    return null;
  }

  private keyWith(paths: readonly string[]): string {
    const { observations, cwd } = this.context;
    return hashOf(this.key, ...paths.flatMap((path) => [path, observations.look(resolve(cwd, path))]));
  }
}

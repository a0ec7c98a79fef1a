// Compiles a package's own C, C++ and assembly. A result stands while every header that the compiler read is unchanged.

import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { hashOf } from "../cache/cache.ts";
import { writeEntry } from "../cache/entry.ts";
import { absent } from "../cache/stamp.ts";
import type { BuildContext } from "../context.ts";
import { SourceErrors } from "../errors.ts";
import { type Listed, withoutVariant } from "../load/go-list.ts";
import type { CCompiler } from "../toolchain/c-compiler.ts";
import type { CgoFlags } from "./flags.ts";

export interface Compiled {
  /** The keys of the objects in the cache. */
  readonly objects: readonly string[];
  readonly inputs: readonly string[];
}

/** A tool's report of mistakes in the user's source. */
export const toolMistakes = (listed: Listed, complaint: string): SourceErrors =>
  new SourceErrors([
    {
      diagnostics: [{ file: "", line: 0, column: 0, message: complaint }],
      lines: [`# ${listed.ImportPath}`, complaint],
      importPath: listed.ImportPath,
    },
  ]);

export async function recallOrCompile<T extends Compiled>(
  context: BuildContext,
  key: string,
  compile: () => Promise<T>,
) {
  const { cache, shared, observations } = context;
  const digestOf = ({ inputs }: Compiled) =>
    hashOf(...inputs.map((path) => (observations.isPresent(path) ? observations.digestOf(path) : absent)));
  const filesOf = ({ objects }: Compiled) => objects.map((object) => cache.path(object, "o"));
  await shared.fetch([cache.path(key, "json")]);
  const known = cache.recall<{ result: T; digest: string }>(key);
  if (known !== null) await shared.fetch(filesOf(known.result));
  const isWhole = known !== null && filesOf(known.result).every((file) => cache.has(file));
  if (isWhole && known.digest === digestOf(known.result)) return known.result;
  const started = Date.now();
  const result = await compile();
  const isSettled = result.inputs.every(
    (path) => observations.isOlderThan(path, started) && observations.isUnchanged(path),
  );
  if (isSettled) cache.keep(key, { result, digest: digestOf(result) });
  else observations.spoil();
  shared.offer(cache.path(key, "json"), filesOf(result));
  return result;
}

/** The words of a rule for make, after its target. */
const prerequisitesIn = (rule: string): string[] =>
  (rule.slice(rule.indexOf(":") + 1).match(/(?:\\[ #]|[^\s\\]|\\(?!\n))+/g) ?? []).map((word) =>
    word.replace(/\\([ #])|\$(\$)/g, "$1$2"),
  );

const includeFolders = (words: readonly string[]): string[] =>
  words.flatMap((word, at) => (/^-(I|isystem|iquote)$/.test(word) ? words[at + 1] : (/^-I(.+)/.exec(word)?.[1] ?? [])));

/** The places in these folders where a new header might be found instead of one of these. */
function rivalsOf(headers: readonly string[], folders: readonly string[]): string[] {
  const names = headers.flatMap((path) => [
    ...folders.flatMap((folder) => (path.startsWith(`${folder}/`) ? path.slice(folder.length) : [])),
    ...(/.*\/include(?:\/\w+-linux-\w+)?(\/.*)/.exec(path)?.slice(1) ?? []),
  ]);
  return folders.flatMap((folder) => names.map((name) => folder + name)).filter((path) => !existsSync(path));
}

/** `generated` is the folder of what cgo wrote, which is gone after the build. */
export async function compileFile(
  context: BuildContext,
  cc: CCompiler,
  listed: Listed,
  flags: CgoFlags,
  generated: string,
  file: string,
): Promise<Compiled> {
  const { cache, tools, work, trimsPaths, observations } = context;
  const directory = listed.Dir ?? "";
  const isCxx = /\.(cc|cpp|cxx)$/.test(file);
  const output = join(mkdtempSync(join(work.path, "c-")), "out");
  const words = [
    ...(isCxx ? cc.cxxCommand() : cc.command),
    ...["-I", directory, "-I", generated, "-fPIC", "-pthread", "-gno-record-gcc-switches"],
    `-ffile-prefix-map=${generated}=/cgo`,
    ...(trimsPaths ? [`-ffile-prefix-map=${directory}=/_/${withoutVariant(listed.ImportPath)}`] : []),
    ...(/\.[sS]x?$/.test(file) ? [] : [`-frandom-seed=${hashOf(listed.ImportPath, basename(file))}`]),
    ...flags.CPPFLAGS,
    ...(isCxx ? flags.CXXFLAGS : flags.CFLAGS),
    ...(file.endsWith(".s") ? [] : ["-MD", "-MT", "out", "-MF", `${output}.d`]),
    ...["-c", "-o", output, resolve(directory, file)],
  ];
  const { ok, complaint } = await tools.run(words, { cwd: directory });
  if (!ok) throw toolMistakes(listed, complaint);
  if (complaint !== "" && !listed.DepOnly) {
    observations.spoil();
    console.error(`# ${listed.ImportPath}\n${complaint}`);
  }
  const read = file.endsWith(".s") ? [file] : prerequisitesIn(readFileSync(`${output}.d`, "utf8"));
  const isLasting = (path: string) => !`${path}/`.startsWith(`${generated}/`);
  const inputs = read.map((path) => resolve(directory, path)).filter(isLasting);
  const folders = includeFolders(words).map((folder) => resolve(directory, folder));
  return {
    objects: [writeEntry((digest) => cache.path(digest, "o"), readFileSync(output))],
    inputs: [...inputs, ...(listed.Standard ? [] : rivalsOf(inputs, folders.filter(isLasting)))],
  };
}

// Builds a package's test binary with either compiler, for the commands that measure one beside the other.

import { mkdtempSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { CompilerName } from "../../inspect/account/causes.ts";
import { emulatorFor } from "../commands/run.ts";
import { type BuildContext, withBuildContext } from "../context.ts";
import { SourceErrors, UserError } from "../errors.ts";
import type { BuildFlags } from "../flags/build.ts";
import { prepareLinker } from "../link/link.ts";
import { goList, type Listed } from "../load/go-list.ts";
import { loadPackages } from "../load/packages.ts";
import { describeListError } from "../load/refusals.ts";
import { installExecutable } from "../output.ts";

export interface TestedPackage {
  readonly listed: Listed;
  /** They name it alone. */
  readonly patterns: readonly string[];
}

export const testBinaryStrings: ReadonlyMap<string, string> = new Map([["testing.testBinary", "1"]]);

/** Those of the packages that have test files. */
export async function testedPackages(context: BuildContext, patterns: readonly string[]): Promise<TestedPackage[]> {
  const named = (await goList(context, patterns)).packages.filter(({ DepOnly }) => !DepOnly);
  for (const listed of named)
    if (listed.Error !== undefined)
      throw new SourceErrors([describeListError(listed, listed.Error, false, context.cwd)]);
  return named
    .filter(({ TestGoFiles, XTestGoFiles }) => (TestGoFiles ?? XTestGoFiles) !== undefined)
    .map((listed) => ({
      listed,
      patterns: listed.ImportPath === "command-line-arguments" ? patterns : [listed.ImportPath],
    }));
}

/** The flags that mean the same to go. */
function goFlagsOf(flags: BuildFlags): string[] {
  const names = ["asmflags", "buildmode", "cover", "covermode", "coverpkg", "gcflags", "ldflags", "mod"] as const;
  return [...names, ...(["modfile", "overlay", "pgo", "race", "trimpath"] as const)]
    .flatMap((name) => [flags[name] || []].flat().map((value) => `-${name}=${value}`))
    .concat(`-tags=${flags.tags ?? []}`);
}

/** Gives its path, in the work directory. */
export async function buildTestBinary(
  outer: BuildContext,
  { listed: { ImportPath: path }, patterns }: TestedPackage,
  compiler: CompilerName,
  more: BuildFlags = {},
): Promise<string> {
  const name = `${basename(path)}.test`;
  const executable = join(mkdtempSync(join(outer.work.path, `${compiler}-`)), name);
  await withBuildContext({ ...outer.given, ...more }, async (context) => {
    if (compiler === "gc") {
      const command = [context.go.command, "test", "-c", "-vet=off", "-o", executable, ...goFlagsOf(context.given)];
      const { ok, complaint } = await context.tools.run([...command, ...patterns]);
      if (!ok) throw new UserError(`gc cannot build the tests of ${path}:\n${complaint}`);
      return;
    }
    const workspace = await loadPackages(context, patterns, path);
    const linker = await prepareLinker(context, workspace);
    installExecutable(await linker.link(workspace.named[0], name, testBinaryStrings), executable);
  });
  return executable;
}

/** Runs no tests, and gives what it prints. */
export async function runBenchmarks(
  context: BuildContext,
  { listed: { ImportPath, Dir: cwd = "" } }: TestedPackage,
  executable: string,
  words: readonly string[],
  env: Readonly<Record<string, string>> = {},
): Promise<string> {
  const command = [...emulatorFor(context, true), executable, "-test.run=^$", ...words];
  const { ok, stdout, complaint } = await context.tools.run(command, { cwd, env: { PWD: cwd, ...env } });
  if (ok) return stdout;
  const compiler = basename(dirname(executable)).split("-")[0];
  throw new UserError(`the benchmarks of ${ImportPath} fail with ${compiler}:\n${stdout}\n${complaint}`);
}

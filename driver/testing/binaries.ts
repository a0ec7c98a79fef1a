// Builds a package's test binary with either compiler, for the commands that measure one beside the other.

import { mkdtempSync } from "node:fs";
import { basename, join } from "node:path";
import type { CompilerName } from "../../inspect/account/causes.ts";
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
function goFlagsOf({ gcflags = [], tags = [], ...flags }: BuildFlags): string[] {
  const names = ["ldflags", "mod", "modfile", "overlay", "race", "trimpath", "buildmode", "pgo"] as const;
  return [
    ...names.flatMap((name) => (flags[name] ? `-${name}=${flags[name]}` : [])),
    ...gcflags.map((rule) => `-gcflags=${rule}`),
    `-tags=${tags}`,
  ];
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

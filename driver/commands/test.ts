// funcval test. `go list -test` writes each package's main function and says which packages must be compiled again
// with its test files. Those share import paths with their originals, so each test binary is a build of its own.

import { basename, join, resolve } from "node:path";
import { LinkError } from "../../link/reachability.ts";
import { type BuildContext, withBuildContext } from "../context.ts";
import { SourceErrors, UsageError, UserError } from "../errors.ts";
import { splitWords } from "../flags/words.ts";
import { prepareLinker } from "../link/link.ts";
import { goList, type Listed } from "../load/go-list.ts";
import { loadPackages } from "../load/packages.ts";
import { installExecutable } from "../output.ts";
import { executeTests, reportSkipped } from "../testing/execute.ts";
import { asksForProfile, type TestFlags } from "../testing/flags.ts";
import { hostArch } from "../toolchain/architectures.ts";
import { emulatorFor } from "./run.ts";

export async function test(patterns: readonly string[], flags: TestFlags): Promise<void> {
  if ((flags.vet ?? "off") !== "off")
    throw new UsageError("-vet is supported only as -vet=off: run 'go vet' separately");
  await withBuildContext(flags, async (context) => {
    context.pool.close();
    const { packages } = await goList(context, patterns);
    const place = ({ Match = [] }: Listed) => patterns.indexOf(Match[0]);
    const named = packages
      .filter((listed) => !listed.DepOnly)
      .sort((a, b) => place(a) - place(b) || (a.ImportPath < b.ImportPath ? -1 : 1));
    if (named.length === 0) throw new UserError("no packages to test");
    if (named.length > 1 && flags.o !== undefined && !flags.o.endsWith("/") && flags.o !== "/dev/null") {
      throw new UserError(`cannot write several test binaries to ${flags.o}: give -o a directory, ending in /`);
    }
    if (named.length > 1 && asksForProfile(flags))
      throw new UsageError("cannot profile several packages at once: name one");
    const converter = flags.json && !flags.c ? await buildConverter(context) : null;
    let passed = true;
    for (const listed of named) passed = (await testPackage(listed, patterns, flags, converter)) && passed;
    if (!passed && patterns.length > 0 && !flags.json && !flags.c) console.log("FAIL");
    if (!passed) process.exitCode = 1;
  });
}

/** Go's own converter, which runs on this machine whatever the target is. */
function buildConverter(outer: BuildContext): Promise<string> {
  const { GOARCH } = process.env;
  process.env.GOARCH = hostArch;
  return withBuildContext({}, async (context) => {
    const workspace = await loadPackages(context, ["cmd/test2json"]);
    const path = join(outer.work.path, "test2json");
    installExecutable(await (await prepareLinker(context, workspace)).link(workspace.named[0], "test2json"), path);
    return path;
  }).finally(() => {
    process.env.GOARCH = GOARCH ?? "";
  });
}

async function testPackage(
  listed: Listed,
  patterns: readonly string[],
  flags: TestFlags,
  converter: string | null,
): Promise<boolean> {
  const path = listed.ImportPath;
  const isJson = flags.json ?? false;
  try {
    return await withBuildContext(flags, async (context) => {
      const workspace = await loadPackages(context, path === "command-line-arguments" ? patterns : [path], path);
      const [program] = workspace.named;
      if (program === undefined) {
        reportSkipped(path, "no test files", isJson);
        return true;
      }
      const name = `${basename(path)}.test`;
      const executable = await (await prepareLinker(context, workspace)).link(
        program,
        name,
        new Map([["testing.testBinary", "1"]]),
      );
      const output = flags.o?.endsWith("/")
        ? join(flags.o, name)
        : (flags.o ?? (flags.c || asksForProfile(flags) ? name : null));
      if (output !== null) installExecutable(executable, resolve(output));
      if (flags.c) return true;
      const through =
        flags.exec === undefined ? emulatorFor(context.go.arch, program) : splitWords(flags.exec, "-exec");
      // The tests run in their package's folder, and profiles belong in the user's.
      const args = [...(asksForProfile(flags) ? [`-test.outputdir=${resolve()}`] : []), ...(flags.pass ?? [])];
      const isVerbose = patterns.length === 0 || args.some((word) => /^-test\.(v=true|bench=|list=)/.test(word));
      return executeTests({ listed, command: [...through, executable], args, isVerbose, converter });
    });
  } catch (error) {
    if (!(error instanceof SourceErrors || error instanceof LinkError)) throw error;
    console.error(`# ${path}\n${error.message}`);
    reportSkipped(path, "build failed", isJson);
    return false;
  }
}

// Has the C compiler join a program's objects into what the build mode asks for.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dropMadeUpNames } from "../../link/elf.ts";
import { toolMistakes } from "../cgo/c-objects.ts";
import type { BuildContext } from "../context.ts";
import { UserError } from "../errors.ts";
import type { Listed } from "../load/go-list.ts";
import type { CCompiler } from "../toolchain/c-compiler.ts";
import { userSetting } from "../toolchain/user-settings.ts";
import type { Foreign } from "./foreign.ts";
import { librariesIn, traceFlag } from "./libraries.ts";

export interface LinkJob {
  readonly program: Listed;
  /** The linker keeps their order in both the code and section fv_funcs, whose records therefore ascend. */
  readonly objects: readonly string[];
  readonly foreign: Foreign;
  readonly folder: string;
  readonly output: string;
}

const modeFlags: Readonly<Record<string, readonly string[]>> = {
  exe: ["-no-pie"],
  pie: ["-pie", "-Wl,-z,text"],
  // The runtime's threads go on after dlclose.
  "c-shared": ["-shared", "-Wl,-z,text", "-Wl,-Bsymbolic", "-Wl,-z,nodelete"],
};

/** By default a partial link joins sections of one name, which would change the order of the functions. */
const partialScript = "SECTIONS { .text 0 : { *(.text .text.*) } }\n";

/** Gives the files from outside the build that the result depends on. */
export async function linkObjects(context: BuildContext, cc: CCompiler, job: LinkJob): Promise<string[]> {
  const { omitsSymbols, omitsDebugData, compressesDebugData } = context.linkerFlags;
  if (context.buildMode.name === "c-archive") {
    await archive(context, cc, job, omitsSymbols || omitsDebugData);
    return [];
  }
  if (omitsSymbols) return link(context, cc, job, "-s");
  const compression = `--compress-debug-sections=${compressesDebugData ? "zlib" : "none"}`;
  const libraries = await link(context, cc, job, `-Wl,${omitsDebugData ? "--strip-debug" : compression}`);
  writeFileSync(job.output, dropMadeUpNames(readFileSync(job.output)));
  return libraries;
}

async function link(context: BuildContext, cc: CCompiler, job: LinkJob, debugFlag: string): Promise<string[]> {
  const { buildMode, tools } = context;
  const { objects, foreign, folder, output } = job;
  const words = [
    ...modeFlags[buildMode.name],
    ...(foreign.isHosted ? ["-Wl,-z,relro"] : buildMode.isRelocatable ? ["-nostdlib"] : ["-nostdlib", "-static"]),
    ...["-Wl,--build-id=none", "-Wl,-z,noexecstack", debugFlag, "-o", output, ...objects, ...foreign.objects],
  ];
  const mayBeQuick = foreign.isStandard && !buildMode.isRelocatable;
  if (mayBeQuick && !foreign.isHosted) {
    await cc.run("link", [...cc.quickLinkFlags, ...words], folder);
    return [];
  }

  const command = foreign.hasCxx ? cc.cxxCommand() : cc.command;
  const linkWith = (flags: readonly string[]) =>
    tools.run([...command, ...flags, ...words, traceFlag, ...foreign.flags]);
  // gold is no longer kept up, so it may not understand a newer libc.
  const quick = mayBeQuick ? await linkWith(cc.quickLinkFlags) : null;
  const { ok, stdout, complaint } = quick?.ok ? quick : await linkWith([]);
  if (ok) return librariesIn(stdout, foreign.flags, context);
  // A failure is now likely the user's: a missing library, or a function that nothing defines.
  const library = /(?:cannot find|unable to find library) -l([^\s:]+)/.exec(complaint)?.[1];
  if (library === undefined) throw toolMistakes(job.program, complaint);
  throw new UserError(
    `cannot find the C library ${library}: install its development package, or add -L to CGO_LDFLAGS`,
  );
}

/** Go and the runtime are one member, so that a program that uses any of it gets all of it, in order. */
async function archive({ tools }: BuildContext, cc: CCompiler, job: LinkJob, isStripped: boolean): Promise<void> {
  const { objects, foreign, folder, output } = job;
  writeFileSync(join(folder, "partial.ld"), partialScript);
  const flags = ["-r", "-nostdlib", "-no-pie", "-Wl,--build-id=none", ...(isStripped ? ["-Wl,--strip-debug"] : [])];
  await cc.run("link", [...flags, "-Wl,-T,partial.ld", "-o", "go.o", ...objects], folder);
  const archiver = userSetting("AR") || (await tools.run([...cc.command, "-print-prog-name=ar"])).stdout;
  const { ok, complaint } = await tools.run([archiver, "rcsD", output, "go.o", ...foreign.objects], { cwd: folder });
  if (!ok) throw new UserError(`${archiver} failed (${complaint}): install the target's binutils, or set AR`);
}

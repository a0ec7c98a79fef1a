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

export async function linkObjects(context: BuildContext, cc: CCompiler, job: LinkJob): Promise<void> {
  const { omitsSymbols, omitsDebugData, compressesDebugData } = context.linkerFlags;
  if (context.buildMode.name === "c-archive") return archive(context, cc, job, omitsSymbols || omitsDebugData);
  if (omitsSymbols) return link(context, cc, job, "-s");
  const compression = `--compress-debug-sections=${compressesDebugData ? "zlib" : "none"}`;
  await link(context, cc, job, `-Wl,${omitsDebugData ? "--strip-debug" : compression}`);
  writeFileSync(job.output, dropMadeUpNames(readFileSync(job.output)));
}

async function link(context: BuildContext, cc: CCompiler, job: LinkJob, debugFlag: string): Promise<void> {
  const { buildMode } = context;
  const { objects, foreign, folder, output } = job;
  const words = [
    ...modeFlags[buildMode.name],
    ...(foreign.isHosted ? [] : buildMode.isRelocatable ? ["-nostdlib"] : ["-nostdlib", "-static"]),
    ...["-Wl,--build-id=none", "-Wl,-z,noexecstack", debugFlag, "-o", output, ...objects, ...foreign.objects],
  ];
  const isAllOurs = !foreign.isHosted && foreign.objects.length === 0 && !buildMode.isRelocatable;
  if (isAllOurs) return cc.run("link", [...cc.quickLinkFlags, ...words], folder);

  // A failure is now likely the user's: a missing library, or a function that nothing defines.
  const command = foreign.hasCxx ? cc.cxxCommand() : cc.command;
  const { ok, complaint } = await context.tools.run([...command, ...words, ...foreign.flags]);
  if (ok) return;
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

// Has the C compiler join a program's objects into what the build mode asks for.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fillInBuildIds, systemIdStyle } from "../../link/build-id.ts";
import { ElfFile } from "../../link/elf.ts";
import { addPclntab } from "../../link/pclntab.ts";
import { toolMistakes } from "../cgo/c-objects.ts";
import type { LinkContext } from "../context.ts";
import { UserError } from "../errors.ts";
import type { Listed } from "../load/go-list.ts";
import { type CCompiler, cCommandFor } from "../toolchain/c-compiler.ts";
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
export async function linkObjects(context: LinkContext, cc: CCompiler, job: LinkJob): Promise<string[]> {
  const { omitsSymbols, omitsDebugData, compressesDebugData } = context.linkerFlags;
  if (context.buildMode.name === "c-archive") {
    await archive(context, cc, job, omitsSymbols || omitsDebugData);
    return [];
  }
  const compression = `--compress-debug-sections=${compressesDebugData ? "zlib" : "none"}`;
  const libraries = await link(
    context,
    cc,
    job,
    omitsSymbols ? "-s" : `-Wl,${omitsDebugData ? "--strip-debug" : compression}`,
  );
  const elf = new ElfFile(readFileSync(job.output));
  fillInBuildIds(elf, context.linkerFlags);
  addPclntab(elf, context.go.arch === "amd64" ? 1 : 4, context.buildMode.isRelocatable);
  writeFileSync(job.output, elf.write());
  return libraries;
}

/** Adds the flag that keeps read-only data out of the executable segment, which gold spells in its own way. */
const withOwnSegment = (flags: readonly string[]): string[] => [
  flags.includes("-fuse-ld=gold") ? "-Wl,--rosegment" : "-Wl,-z,separate-code",
  ...flags,
];

async function link(context: LinkContext, cc: CCompiler, job: LinkJob, debugFlag: string): Promise<string[]> {
  const { buildMode, tools, linkerFlags } = context;
  const { objects, foreign, folder, output } = job;
  const words = [
    ...modeFlags[buildMode.name],
    ...(foreign.isHosted ? ["-Wl,-z,relro"] : buildMode.isRelocatable ? ["-nostdlib"] : ["-nostdlib", "-static"]),
    ...[
      `-Wl,--build-id=${systemIdStyle(linkerFlags)}`,
      "-Wl,-z,noexecstack",
      debugFlag,
      "-o",
      output,
      ...objects,
      ...foreign.objects,
    ],
  ];
  const [chosen, ...itsFlags] = linkerFlags.externalLinker;
  const mayBeQuick = foreign.isStandard && !buildMode.isRelocatable && chosen === undefined;
  if (mayBeQuick && !foreign.isHosted) {
    await cc.run("link", [...withOwnSegment(cc.quickLinkFlags), ...words], folder);
    return [];
  }

  const usual = foreign.hasCxx ? cc.cxxCommand() : cc.command;
  const command = chosen === undefined ? usual : cCommandFor(context.go.arch, undefined, [chosen, ...itsFlags]);
  const linkWith = (flags: readonly string[]) =>
    tools.run([...command, ...words, traceFlag, ...withOwnSegment([...flags, ...foreign.flags])]);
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
async function archive({ tools }: LinkContext, cc: CCompiler, job: LinkJob, isStripped: boolean): Promise<void> {
  const { objects, foreign, folder, output } = job;
  writeFileSync(join(folder, "partial.ld"), partialScript);
  const flags = ["-r", "-nostdlib", "-no-pie", "-Wl,--build-id=none", ...(isStripped ? ["-Wl,--strip-debug"] : [])];
  await cc.run("link", [...flags, "-Wl,-T,partial.ld", "-o", "go.o", ...objects], folder);
  const archiver = userSetting("AR") || (await tools.run([...cc.command, "-print-prog-name=ar"])).stdout;
  const { ok, complaint } = await tools.run([archiver, "rcsD", output, "go.o", ...foreign.objects], { cwd: folder });
  if (!ok) throw new UserError(`${archiver} failed (${complaint}): install the target's binutils, or set AR`);
}

// The C compiler, which also assembles and links: gcc, a cross gcc, or clang with --target.

import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute } from "node:path";
import { type Cache, hashOf } from "../cache/cache.ts";
import { DamagedEntry } from "../cache/entry.ts";
import type { Observations } from "../cache/observations.ts";
import { cCompilerVariables } from "../cache/stamp.ts";
import { InternalError, UnsupportedError, UserError } from "../errors.ts";
import { splitWords } from "../flags/words.ts";
import { type Arch, architectures, hostArch } from "./architectures.ts";
import { findProgram, finishAll, oneLine, type Tools } from "./tools.ts";
import { userSetting } from "./user-settings.ts";

/** The first versions that have every flag and intrinsic that the runtime's C needs. */
const oldestVersions = { gcc: 9, clang: 10 };

type Family = keyof typeof oldestVersions;

/** The command that `words` or CC asks for, or the default. It may not be installed. */
export function cCommandFor(
  arch: Arch,
  find: (name: string) => string | null = findProgram,
  words = splitWords(userSetting("CC"), "CC"),
): string[] {
  const { triple } = architectures[arch];
  const gcc = arch === hostArch ? "gcc" : `${triple}-gcc`;
  if (words.length === 0) words.push(find(gcc) === null && find("clang") !== null ? "clang" : gcc);
  // One gcc serves one target, so the plain name stands for whichever serves ours.
  if (words[0] === "gcc") words[0] = gcc;
  const isClang = words.some((word) => basename(word).includes("clang"));
  if (isClang && !words.some((word) => /^--?target/.test(word))) words.push(`--target=${triple}`);
  return words;
}

export class CCompiler {
  constructor(
    private readonly tools: Tools,
    private readonly cache: Cache,
    readonly command: readonly string[],
    /** Changes whenever the objects that it makes might. */
    readonly identity: string,
    private readonly family: Family,
    private readonly version: number,
    /** Chooses gold where the target's binutils have it, since it takes half the time. */
    readonly quickLinkFlags: readonly string[],
    private readonly find: (name: string) => string | null,
  ) {}

  /** Those of the target's flags for C that this version takes. */
  flagsFor(arch: Arch): string[] {
    const { cFlags, recentCFlags } = architectures[arch];
    return [...cFlags, ...recentCFlags.filter((row) => this.version >= row[this.family]).map(({ flag }) => flag)];
  }

  /** CXX, or the C++ compiler that goes with this one. */
  cxxCommand(): string[] {
    const [program, ...options] = this.command;
    const given = splitWords(userSetting("CXX"), "CXX");
    const own = basename(program).replace(/clang/, "clang++").replace(/gcc/, "g++").replace(/^cc$/, "c++");
    const [name, ...rest] = given.length > 0 ? given : [own, ...options];
    const found = this.find(name);
    if (found === null) throw new UserError(`cannot find the C++ compiler ${name}: install it, or set CXX`);
    return [found, ...rest];
  }

  cxxIdentity(): string {
    return identityOf(this.cxxCommand());
  }

  /** gcc passes a flag on to a separate assembler, and clang takes it as its own. */
  forAssembler(flag: string): string {
    return this.family === "gcc" ? `-Wa,${flag}` : flag;
  }

  /** What it is given is all ours, so a failure is our fault unless the machine is lacking. */
  async run(purpose: string, words: readonly string[], cwd: string): Promise<void> {
    const { ok, complaint } = await this.tools.run([...this.command, ...words], { cwd });
    if (ok) return;
    const name = basename(this.command[0]);
    if (/No space left on device|Disk quota exceeded|File size limit exceeded|File too large/.test(complaint)) {
      throw new UserError(`${name} ran out of disk space in ${cwd}: free some, or set GOTMPDIR`);
    }
    const lost = words.find((word) => dirname(word) === this.cache.directory && !existsSync(word));
    if (lost !== undefined) throw new DamagedEntry(`${lost} was removed during the build`);
    if (/unrecognized option .-mbranches-within/.test(complaint)) {
      throw new UserError(`the assembler of ${name} is too old: install binutils 2.34 or later`);
    }
    if (/cannot execute|cannot find .ld|unable to execute|unrecognised emulation/.test(complaint)) {
      throw new UserError(`${name} lacks an assembler or linker for this target: install the target's binutils`);
    }
    const header = /fatal error: '?(\w+\.h)/.exec(complaint)?.[1];
    if (header !== undefined) throw new UserError(`${name} lacks libc's ${header}: install the target's libc6-dev`);
    const firstLines = complaint.split("\n", 20).join("\n");
    throw new InternalError(`${name} failed to ${purpose} (-work keeps its input):\n${firstLines}`, complaint);
  }
}

export async function findCCompiler(
  arch: Arch,
  tools: Tools,
  cache: Cache,
  observations?: Observations,
): Promise<CCompiler> {
  const find = (name: string) => findProgram(name, (path) => observations?.look(path));
  const { triple, crossPackage } = architectures[arch];
  const [name, ...options] = cCommandFor(arch, find);
  const program = find(name);
  if (program === null) {
    const gccPackage = arch === hostArch ? "gcc" : crossPackage;
    const remedy = `install it (apt install ${name.includes("clang") ? "clang" : gccPackage}), or set CC to gcc or clang`;
    throw new UnsupportedError(`cannot find the C compiler ${name}: ${remedy}`);
  }
  const command = [program, ...options];
  const driver = identityOf(command);
  const ask = async (question: string): Promise<string> => {
    const { ok, stdout, complaint } = await tools.run([...command, question]);
    if (ok) return oneLine(stdout);
    throw new UserError(`the C compiler ${name} does not work (${oneLine(complaint)}): set CC to gcc or clang`);
  };
  const questions = [
    "-dumpmachine",
    "-dumpversion",
    ...["cc1", "as", "ld", "ld.gold"].map((helper) => `-print-prog-name=${helper}`),
  ];
  const [machine, version, ...helpers] = await cache.remember(hashOf(driver, ...questions), () =>
    finishAll(questions.map(ask)),
  );
  if (machine.split("-")[0] !== triple.split("-")[0]) {
    throw new UserError(`${name} compiles for "${machine}", not for ${arch}: set CC to ${triple}-gcc or clang`);
  }
  const identity = hashOf(driver, JSON.stringify(helpers.map((helper) => statusOf(find(helper)))));
  // Whatever it is called, only gcc has cc1 as a program of its own.
  const family = isAbsolute(helpers[0]) ? "gcc" : "clang";
  const major = Number.parseInt(version, 10);
  if (major < oldestVersions[family]) {
    throw new UserError(`${name} is ${family} ${version}: set CC to ${family} ${oldestVersions[family]} or later`);
  }
  // A bare name may be the host's linker, which the compiler would not use for another target.
  const hasGold = (isAbsolute(helpers[3]) || arch === hostArch) && find(helpers[3]) !== null;
  const quickLinkFlags = [
    ...(hasGold ? ["-fuse-ld=gold"] : []),
    ...(family === "gcc" ? ["-fno-use-linker-plugin"] : []),
  ];
  return new CCompiler(tools, cache, command, identity, family, major, quickLinkFlags, find);
}

function identityOf(command: readonly string[]): string {
  return JSON.stringify([command, statusOf(command[0]), cCompilerVariables.map((name) => process.env[name])]);
}

/** Tells one version of a program from another. */
function statusOf(program: string | null): string {
  if (program === null) return "";
  const { size, mtimeMs } = statSync(program);
  return `${realpathSync.native(program)} ${size} ${mtimeMs}`;
}

// funcval run: builds a program and stands in for it, passing on its arguments, input, signals and exit status.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { type BuildContext, withBuildContext } from "../context.ts";
import { messageOf, UsageError, UserError } from "../errors.ts";
import type { BuildFlags } from "../flags/build.ts";
import { refuseLibrary } from "../flags/build-mode.ts";
import { splitWords } from "../flags/words.ts";
import { prepareLinker } from "../link/link.ts";
import { withImports } from "../load/graph.ts";
import { isHosted, isProgram, type Package } from "../load/packages.ts";
import { loadAnyVersion } from "../load/versioned.ts";
import { executableName } from "../output.ts";
import { type Arch, architectures, hostArch } from "../toolchain/architectures.ts";
import { findProgram } from "../toolchain/tools.ts";
import { inheritedDescriptors, startingCommand } from "./inheritance.ts";

/** A terminal sends these to its whole foreground process group. */
const terminalSignals: readonly NodeJS.Signals[] = ["SIGINT", "SIGQUIT", "SIGWINCH"];
const otherSignals: readonly NodeJS.Signals[] = ["SIGHUP", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGABRT"];

type Ending = { readonly status: number } | { readonly signal: NodeJS.Signals };

export async function run(words: readonly string[], flags: BuildFlags & { readonly exec?: string }): Promise<void> {
  if (words.length === 0)
    throw new UsageError("nothing to run: name a package, .go files or a .gs file, as in 'funcval run .'");
  const firstOther = words.findIndex((word) => !word.endsWith(".go"));
  const patterns = firstOther < 0 ? words : words.slice(0, Math.max(firstOther, 1));

  const descriptors = inheritedDescriptors();
  const ending = await withBuildContext(flags, async (context) => {
    refuseLibrary(context.buildMode, "run");
    // A missing emulator is told before the build.
    if (flags.exec === undefined) emulatorFor(context);
    const workspace = await loadAnyVersion(context, patterns);
    const program = onlyProgram(workspace.named, patterns[0]);
    const linker = await prepareLinker(context, { ...workspace, named: [program] });
    const executable = await linker.link(program, executableName(program.listed));
    const through =
      flags.exec === undefined ? emulatorFor(context, isDynamic(context, program)) : wrapperOf(flags.exec);
    const [args, env] = [words.slice(patterns.length), toolchainFirst(context)];
    context.tools.noteCommand([...through, executable, ...args]);
    if (context.given.n) return { status: 0 };
    const command = await startingCommand(context, [...through, executable], args, env);
    return supervise(command, () => context.work.ignoreSignals(), { env, descriptors });
  });
  endAs(ending);
}

export function endAs(ending: Ending): void {
  if ("status" in ending) {
    process.exitCode = ending.status;
  } else {
    // The status is what a shell would report, in case this process survives the signal: Node ignores SIGPIPE.
    process.exitCode = 128 + constants.signals[ending.signal];
    process.kill(process.pid, ending.signal);
  }
}

function onlyProgram(named: readonly Package[], pattern: string): Package {
  const programs = named.filter((pkg) => isProgram(pkg.listed));
  if (programs.length === 1) return programs[0];
  if (programs.length === 0) throw new UserError(`${pattern} is not a main package: only package main can be run`);
  const paths = programs.map((pkg) => pkg.listed.ImportPath).join(", ");
  throw new UserError(`${pattern} matches several programs (${paths}): name one of them`);
}

/** Whether it needs the system's loader. */
export const isDynamic = ({ buildMode }: BuildContext, program: Package): boolean =>
  buildMode.isRelocatable || isHosted(withImports([program]));

/** As with go, a program that runs `go` gets the toolchain that built it. */
export const toolchainFirst = ({ go }: BuildContext) => ({
  PATH: `${go.settings.GOROOT}/bin:${process.env.PATH ?? ""}`,
});

/** The command of -exec. It may run in the package's folder, which only a name with a slash may refer to. */
export function wrapperOf(setting: string): string[] {
  const [name, ...words] = splitWords(setting, "-exec");
  if (name === undefined) return [];
  const program = name.includes("/") ? name : findProgram(name);
  if (program === null) throw new UserError(`cannot find ${name}, which -exec names: put it on PATH`);
  return [program, ...words];
}

export function emulatorFor(
  { go: { arch }, given }: { go: { arch: Arch }; given: BuildFlags },
  isDynamic = false,
): string[] {
  if (arch === hostArch) return [];
  if (given.race)
    throw new UserError(
      `-race cannot work under qemu-user, which lacks the addresses that it needs: run this on an ${arch} machine`,
    );
  const { emulator, triple } = architectures[arch];
  const path = findProgram(emulator) ?? findProgram(`${emulator}-static`);
  if (path === null) {
    throw new UserError(`cannot find ${emulator} to run an ${arch} program here: install it (apt install qemu-user)`);
  }
  // This is where a cross compiler keeps the target's libc.
  const needsLibraries = isDynamic && !process.env.QEMU_LD_PREFIX;
  return needsLibraries ? [path, "-L", `/usr/${triple}`] : [path];
}

/** `descriptors` are passed on beside the first three. */
export async function supervise(
  [file, ...words]: readonly string[],
  onStart: () => void,
  { env = {}, descriptors = [] }: { env?: Readonly<Record<string, string>>; descriptors?: readonly number[] } = {},
): Promise<Ending> {
  const stdio = Array.from({ length: Math.max(2, ...descriptors) + 1 }, (_, at) =>
    at <= 2 || descriptors.includes(at) ? at : "ignore",
  );
  const child = spawn(file, words, { stdio, env: { ...process.env, ...env } });
  const forward = (signal: NodeJS.Signals): void => {
    if (!terminalSignals.includes(signal) || !isInForeground()) child.kill(signal);
  };
  const signals = [...terminalSignals, ...otherSignals];
  for (const signal of signals) process.on(signal, forward);
  onStart();
  try {
    const [status, signal] = await once(child, "exit");
    return signal === null ? { status } : { signal };
  } catch (error) {
    throw new UserError(
      `cannot start the program (${messageOf(error)}): set GOTMPDIR to a folder that allows execution`,
    );
  } finally {
    for (const signal of signals) process.off(signal, forward);
  }
}

/** Whether the terminal has already sent the program any signal that it sent us. */
function isInForeground(): boolean {
  if (![0, 1, 2].some(isatty)) return false;
  const stat = readFileSync("/proc/self/stat", "utf8");
  const [, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return group === foregroundGroup;
}

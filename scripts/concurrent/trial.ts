// Builds generated programs with the perturbed runtime, many to an executable, and runs each in a process of its own.

import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { perturbingTag } from "../../abi/runtime.ts";
import { type Arch, architectures, hostArch } from "../../driver/toolchain/architectures.ts";
import { generate, hasC, type Program } from "./program.ts";

export interface Setting {
  /** funcval's entry file. */
  readonly entry: string;
  readonly arch: Arch;
  /** Where to put the sources and the executables. */
  readonly folder: string;
  /** How long a program goes on starting rounds. */
  readonly milliseconds: number;
  /** The seconds after which it counts as hanging. */
  readonly patience: number;
}

export interface Outcome {
  readonly program: Program;
  /** In milliseconds, from when the executables were built. */
  readonly elapsed: number;
  /** All that it printed, or null if it ended well. */
  readonly failure: string | null;
}

const library = fileURLToPath(new URL("library", import.meta.url));

async function build({ entry, arch, folder }: Setting, programs: readonly Program[]): Promise<string> {
  const withC = hasC(programs[0].seed);
  const cwd = join(folder, withC ? "hosted" : "bare");
  mkdirSync(cwd, { recursive: true });
  cpSync(library, cwd, { recursive: true });
  writeFileSync(join(cwd, "go.mod"), "module concurrent\n\ngo 1.26\n");
  writeFileSync(join(cwd, "programs.go"), `package main\n\n${programs.map(({ source }) => source).join("\n")}`);
  const env = { GOARCH: arch, CGO_ENABLED: withC ? "1" : "0", FUNCVAL_RESIDENT: "0" };
  const linking = withC && arch !== hostArch ? ["-ldflags=-extldflags=-static"] : [];
  await execa(process.execPath, [entry, "build", `-tags=${perturbingTag}`, ...linking, "-o", "program", "."], {
    cwd,
    env,
  });
  return join(cwd, "program");
}

async function run({ arch, folder, milliseconds, patience }: Setting, executable: string, program: Program) {
  const emulator = arch === hostArch ? [] : [architectures[arch].emulator];
  const [file, ...words] = [...emulator, executable, `${program.seed}`, `${milliseconds}ms`];
  const { all, timedOut, exitCode, signal } = await execa(file, words, {
    env: { GODEBUG: `perturb=${program.seed}`, GOMAXPROCS: `${program.processors}`, TMPDIR: folder },
    all: true,
    reject: false,
    timeout: 1000 * patience,
    killSignal: "SIGQUIT",
    forceKillAfterDelay: 5000,
  });
  const ending = timedOut ? `it hung for ${patience} s` : `it ended with ${signal ?? `status ${exitCode}`}`;
  return exitCode === 0 && all === "ok" ? null : `${ending}\n${all}`;
}

/** Gives each outcome as it comes. The seeds may repeat. `together` programs run at once. */
export async function* tryPrograms(setting: Setting, seeds: readonly number[], together = 2): AsyncGenerator<Outcome> {
  const programs = [...new Set(seeds)].map(generate);
  const groups = [false, true].map((withC) => programs.filter(({ seed }) => hasC(seed) === withC));
  const executables = await Promise.all(groups.map((group) => (group.length === 0 ? "" : build(setting, group))));
  const running = new Set<Promise<void>>();
  const ended: Outcome[] = [];
  const began = Date.now();
  const start = (program: Program) => {
    const outcome = run(setting, executables[Number(hasC(program.seed))], program).then((failure) => {
      running.delete(outcome);
      ended.push({ program, failure, elapsed: Date.now() - began });
    });
    running.add(outcome);
  };
  try {
    for (const seed of seeds) {
      start(generate(seed));
      if (running.size >= together) await Promise.race(running);
      yield* ended.splice(0);
    }
  } finally {
    await Promise.all(running);
  }
  yield* ended;
}

export function describe({ program: { seed, features, processors }, failure }: Outcome, lines: number): string {
  const report = (failure ?? "").split("\n").slice(0, lines).join("\n");
  return `seed ${seed}, with ${processors} processors and ${features.join(", ") || "no feature"}: ${report}`;
}

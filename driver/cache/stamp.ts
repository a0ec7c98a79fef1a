// The record of a command that left nothing to do: every path that it looked at, with the status of each. While they all
// stand, the same command need not even load the compiler. This runs before every build, so it imports little.

import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { toolEnvironment } from "../toolchain/search-paths.ts";
import { commandWords } from "../toolchain/stand-in.ts";

export interface Stamp {
  readonly question: string;
  readonly statuses: readonly (readonly [path: string, status: string])[];
  /** Commands whose output the build used, such as `git status`. */
  readonly answers: readonly (readonly [command: readonly string[], answer: string | null, cwd?: string])[];
  readonly replay?: Replay;
}

/** What `test` prints when it has only to recall results, and the variables that those tests read. */
export interface Replay {
  readonly output: string;
  readonly variables: readonly (readonly [name: string, value: string | null])[];
}

export const absent = "absent";

export function cacheDirectory(): string {
  const { FUNCVAL_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(FUNCVAL_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "funcval"));
}

/** It starts with the time of the last change, which no program can set back. */
export function statusOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats === undefined ? absent : `${stats.ctimeMs} ${stats.mtimeMs} ${stats.size} ${stats.ino}`;
  } catch (error) {
    return `${(error as NodeJS.ErrnoException).code}`;
  }
}

/** What it prints, less the last newline, or null if it fails. */
export function answerTo([program, ...words]: readonly string[], cwd?: string): string | null {
  const { spawnSync }: typeof import("node:child_process") = require("node:child_process");
  const { status, stdout } = spawnSync(program, words, {
    cwd,
    env: toolEnvironment(),
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: ["ignore", "pipe", "ignore"],
  });
  return status === 0 ? stdout.replace(/\n$/, "") : null;
}

/** These change what gcc, clang or the linker makes of the same command. */
export const cCompilerVariables = [
  ...["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH", "SOURCE_DATE_EPOCH"],
  ...["COMPILER_PATH", "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS"],
];

const settingName = new RegExp(
  `^(GO|CGO_|FUNCVAL_|PKG_CONFIG|XDG_|(PATH|PWD|HOME|CC|CXX|AR|${cCompilerVariables.join("|")})$)`,
);

/** The variables that go, the C compiler or funcval may read. */
export const settingsInEnvironment = (): string[] =>
  Object.entries(process.env)
    .filter(([name]) => settingName.test(name))
    .map((setting) => setting.join("="))
    .sort();

export const commandQuestion = (): string =>
  JSON.stringify([process.argv.slice(1), process.cwd(), settingsInEnvironment()]);

/** Two questions that share a hash only displace each other, so a weak one will do, and node:crypto stays unloaded. */
export function weakHash(question: string): string {
  let hash = 0;
  for (let i = 0; i < question.length; i++) hash = Math.imul(hash ^ question.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16);
}

export const stampFile = (question: string): string =>
  join(cacheDirectory(), `${weakHash(question).padStart(32, "0")}.stamp`);

/** What has become of all that this command looked at, the last time that it was run. If nothing, it prints as it did. */
export function sinceLastRun(): "unchanged" | "changed" | "never run" {
  if (!["build", "install", "test"].includes(commandWords()[0])) return "never run";
  try {
    const question = commandQuestion();
    const stamp: Stamp = JSON.parse(readFileSync(stampFile(question), "utf8"));
    if (stamp.question !== question) return "never run";
    const stands =
      (stamp.replay?.variables ?? []).every(([name, value]) => (process.env[name] ?? null) === value) &&
      stamp.statuses.every(([path, status]) => statusOf(path) === status) &&
      stamp.answers.every(([command, answer, cwd]) => answerTo(command, cwd) === answer);
    if (stands && stamp.replay !== undefined) process.stdout.write(stamp.replay.output);
    return stands ? "unchanged" : "changed";
  } catch {
    return "never run";
  }
}

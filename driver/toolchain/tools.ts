// Finds and runs other programs, never through a shell.

import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { resolve } from "node:path";
import { programFolders, toolEnvironment } from "./search-paths.ts";

export interface ToolResult {
  readonly ok: boolean;
  readonly stdout: string;
  /** What it printed on stderr, or why it did not run. */
  readonly complaint: string;
}

export interface ToolOptions {
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
}

export class Tools {
  /** With `echo`, which is -x, commands are printed as they run. `defaults` hold for every command. */
  constructor(
    private readonly echo: boolean,
    private readonly defaults: ToolOptions = {},
  ) {}

  with({ cwd, env }: ToolOptions): Tools {
    return new Tools(this.echo, { cwd, env: { ...this.defaults.env, ...env } });
  }

  note(line: string): void {
    if (this.echo) console.error(line);
  }

  noteCommand(command: readonly string[], { cwd, env = {} }: ToolOptions = {}): void {
    const settings = Object.entries(env).map(([name, value]) => `${name}=${shellWord(value)}`);
    const line = [...settings, ...command.map(shellWord)].join(" ");
    this.note(cwd === undefined ? line : `(cd ${shellWord(cwd)} && ${line})`);
  }

  run(command: readonly string[], options: ToolOptions = {}): Promise<ToolResult> {
    this.noteCommand(command, options);
    const { cwd = this.defaults.cwd } = options;
    const env = { ...toolEnvironment(), ...this.defaults.env, ...options.env };
    const program = findProgram(command[0]);
    if (program === null) return Promise.resolve({ ok: false, stdout: "", complaint: `cannot find ${command[0]}` });
    return new Promise((resolve) => {
      const child = execFile(program, command.slice(1), { cwd, env, maxBuffer: 2 ** 30 }, (error, stdout, stderr) =>
        resolve({
          ok: error === null,
          stdout: stdout.replace(/\n$/, ""),
          complaint: stderr.replace(/\n$/, "") || (error?.message ?? ""),
        }),
      );
      child.stdin?.end();
    });
  }
}

export const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

const shellWord = (text: string): string => (/^[\w@%+=:,./-]+$/.test(text) ? text : shellQuote(text));

/** The absolute path of a program, from the absolute entries of PATH. `notice` is told of each place that is tried. */
export function findProgram(name: string, notice: (path: string) => void = () => {}): string | null {
  const directories = name.includes("/") ? ["."] : programFolders();
  for (const directory of directories) {
    const path = resolve(directory, name);
    notice(path);
    if (isExecutable(path)) return path;
  }
  return null;
}

export function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Joins what a tool printed into one line. */
export const oneLine = (text: string): string => text.trim().replace(/\s*\n\s*/g, " ");

/** Like `Promise.all`, but lets everything finish before it fails, so that no tool outlives the work directory. */
export async function finishAll<T extends readonly unknown[] | []>(tasks: T) {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}

/** Runs a few tasks at a time, and lets all that have started finish before it fails. */
export async function inTurns<T>(tasks: readonly (() => Promise<T>)[], parallelism: number): Promise<T[]> {
  const results: T[] = [];
  const queue = tasks.entries();
  const workers = Array.from({ length: parallelism }, async () => {
    for (const [at, task] of queue) results[at] = await task();
  });
  await finishAll(workers);
  return results;
}

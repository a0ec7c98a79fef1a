// Finds and runs other programs, never through a shell. execa is slow to import, so it is loaded on first use.

import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";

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

  note(line: string): void {
    if (this.echo) console.error(line);
  }

  noteCommand(command: readonly string[], { cwd, env = {} }: ToolOptions = {}): void {
    const settings = Object.entries(env).map(([name, value]) => `${name}=${shellWord(value)}`);
    const line = [...settings, ...command.map(shellWord)].join(" ");
    this.note(cwd === undefined ? line : `(cd ${shellWord(cwd)} && ${line})`);
  }

  async run(command: readonly string[], options: ToolOptions = {}): Promise<ToolResult> {
    this.noteCommand(command, options);
    const { execa } = await import("execa");
    const { cwd = this.defaults.cwd } = options;
    const env = { ...this.defaults.env, ...options.env };
    const result = await execa(command[0], command.slice(1), { cwd, env, stdin: "ignore", reject: false });
    return { ok: !result.failed, stdout: result.stdout, complaint: result.stderr || (result.shortMessage ?? "") };
  }
}

export const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

const shellWord = (text: string): string => (/^[\w@%+=:,./-]+$/.test(text) ? text : shellQuote(text));

/** The absolute path of a program, found as a shell would find it. */
export function findProgram(name: string): string | null {
  const directories = name.includes("/") ? ["."] : (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return directories.map((directory) => resolve(directory, name)).find(isExecutable) ?? null;
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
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

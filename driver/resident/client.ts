// A command that is repeated after an edit is handed to a resident process, which has the compiler loaded and warm. That
// process serves one command in one setting, and keeps no result from one build to the next. Whenever anything is amiss,
// the command is run here instead. This is loaded before the compiler, so it imports little.

import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";
import { statusOf, weakHash } from "../cache/stamp.ts";

export const idleMilliseconds = 5 * 60_000;
/** Tells a new process to be a resident one, and where to listen. */
export const socketVariable = "FUNCVAL_RESIDENT_SOCKET";
const mostResidents = 3;
/** unix(7) allows 107 bytes, and Node cuts a longer path short. */
const longestPath = 100;

export interface Request {
  readonly setting: string;
  readonly isTerminal: boolean;
  readonly columns: number | undefined;
}

/** One line of JSON each. */
export type Reply = { readonly stream: "stdout" | "stderr"; readonly text: string } | { readonly status: number };

/** All that the resident process inherits from the one that starts it, and the code that it runs. */
export function settingOf(): string {
  const { _, OLDPWD, SHLVL, ...environment } = process.env;
  const identity = readFileSync("/proc/self/status", "latin1").match(/^(Umask|[UG]id|Groups|Cap|Seccomp|Cpus_).*/gm);
  return JSON.stringify([
    process.argv,
    process.execArgv,
    process.cwd(),
    Object.entries(environment).sort(),
    identity,
    ["limits", "cgroup"].map((name) => readFileSync(`/proc/self/${name}`, "latin1")),
    ["root", "ns/mnt", "ns/net", "ns/user"].map((name) => readlinkSync(`/proc/self/${name}`)),
    [process.execPath, join(__dirname, "command.js"), join(__dirname, "compiler.js")].map(statusOf),
  ]);
}

/** Only this user can enter it. */
function socketFolder(): string | null {
  const folder = join(process.env.XDG_RUNTIME_DIR || tmpdir(), `funcval-resident-${process.getuid?.()}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(folder);
  return uid === process.getuid?.() && (mode & 0o77) === 0 && Buffer.byteLength(folder) < longestPath - 9
    ? folder
    : null;
}

/** Gives the exit status, "absent" if nothing listens, or null if the request was not seen through. */
function ask(path: string, setting: string): Promise<number | "absent" | null> {
  return new Promise((resolve) => {
    const isTerminal = isatty(2);
    const request: Request = { setting, isTerminal, columns: isTerminal ? process.stderr.columns : undefined };
    const socket = connect(path).setEncoding("utf8");
    socket.write(`${JSON.stringify(request)}\n`);
    let pending = "";
    socket.on("data", (text: string) => {
      const lines = (pending + text).split("\n");
      pending = lines.pop() ?? "";
      for (const reply of lines.map((line): Reply => JSON.parse(line))) {
        if ("status" in reply) resolve(reply.status);
        else process[reply.stream].write(reply.text);
      }
    });
    socket.on("error", ({ syscall }: NodeJS.ErrnoException) => resolve(syscall === "connect" ? "absent" : null));
    socket.on("close", () => resolve(null));
  });
}

/** Resolves once it listens, or has given up. */
async function start(path: string): Promise<void> {
  const { spawn } = await import("node:child_process");
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    env: { ...process.env, [socketVariable]: path },
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  await new Promise((resolve) => child.on("error", resolve).stdout.once("data", resolve).once("end", resolve));
  child.stdout.destroy();
  child.unref();
}

/** Gives the exit status, or null if the command is still to be run. */
export async function askResident(): Promise<number | null> {
  // Such a name means another file in another process.
  if (process.argv.some((word) => /\/dev\/(fd\/|std|tty)|\/proc\/self\//.test(word))) return null;
  const folder = socketFolder();
  if (folder === null) return null;
  const setting = settingOf();
  const path = join(folder, weakHash(setting));
  let answer = await ask(path, setting);
  if (answer === "absent") {
    rmSync(path, { force: true });
    // One that was killed has left its socket behind.
    const isLive = (name: string) => lstatSync(join(folder, name)).mtimeMs > Date.now() - idleMilliseconds;
    if (readdirSync(folder).filter(isLive).length >= mostResidents) return null;
    await start(path);
    answer = await ask(path, setting);
  }
  return answer === "absent" ? null : answer;
}

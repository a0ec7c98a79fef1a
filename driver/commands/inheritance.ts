// What a program under `run` should get from funcval's caller, and Node does not pass on: further descriptors, bytes that
// are not UTF-8, and ignored signals. For the last two it starts through runtime-std/starter.

import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import type { BuildContext } from "../context.ts";
import { runtimeStdDirectory } from "../installation.ts";
import { buildHostTool } from "../toolchain/host-tools.ts";

/** The mask of /proc/PID/status. */
export const ignoredSignalsVariable = "FUNCVAL_IGNORED_SIGNALS";

/** To be called before anything is opened. Node's own are its event loops', pipes to itself, and terminals. */
export function inheritedDescriptors(): number[] {
  const targets = new Map<number, string>();
  for (const name of readdirSync("/proc/self/fd")) {
    try {
      targets.set(Number(name), readlinkSync(`/proc/self/fd/${name}`));
    } catch {
      // It was that of the listing itself.
    }
  }
  const isOwn = (descriptor: number, target: string) =>
    /^(anon_inode:|\/dev\/(null|pts\/|tty))/.test(target) ||
    (target.startsWith("pipe:") &&
      [descriptor - 1, descriptor + 1].some((next) => next > 2 && targets.get(next) === target));
  return [...targets].flatMap(([descriptor, target]) =>
    descriptor > 2 && !isOwn(descriptor, target) ? descriptor : [],
  );
}

/** Without the shim's word, the parent's are the best guide to those that a shell does not ignore just for itself. */
function ignoredSignals(): number[] {
  const told = process.env[ignoredSignalsVariable];
  const { SIGHUP, SIGINT, SIGUSR1, SIGUSR2 } = constants.signals;
  const candidates =
    told === undefined ? [SIGHUP, SIGINT, SIGUSR1, SIGUSR2] : Array.from({ length: 31 }, (_, at) => at + 1);
  let mask = told;
  try {
    mask ??= /^SigIgn:\s*(\w+)/m.exec(readFileSync(`/proc/${process.ppid}/status`, "latin1"))?.[1];
  } catch {
    // The parent is another user's, or has gone.
  }
  const low = Number.parseInt(mask?.slice(-8) ?? "0", 16);
  return candidates.filter((signal) => (low >>> (signal - 1)) & 1);
}

/** With one character for each byte. */
const rawStrings = (name: string): string[] => readFileSync(`/proc/self/${name}`, "latin1").split("\0").slice(0, -1);
const raw = (text: string): string => Buffer.from(text).toString("latin1");

/** The command that starts the program. `args` are the last of funcval's own, and `changes` go over its environment. */
export async function startingCommand(
  context: BuildContext,
  program: readonly string[],
  args: readonly string[],
  changes: Readonly<Record<string, string>>,
): Promise<string[]> {
  const signals = ignoredSignals();
  delete process.env[ignoredSignalsVariable];
  const [words, environment] = [rawStrings("cmdline"), rawStrings("environ")];
  if (signals.length === 0 && isUtf8(Buffer.from([...words, ...environment].join(), "latin1")))
    return [...program, ...args];
  // A variable that funcval has not changed keeps its bytes.
  const original = new Map(environment.map((setting) => [Buffer.from(setting, "latin1").toString(), setting]));
  const settings = Object.entries({ ...process.env, ...changes }).map(
    (pair) => original.get(pair.join("=")) ?? raw(pair.join("=")),
  );
  const command = [...program.map(raw), ...words.slice(words.length - args.length)];
  const orders = join(context.work.path, "orders");
  writeFileSync(orders, [signals.join(" "), command.length, ...command, ...settings].join("\0"), {
    encoding: "latin1",
    mode: 0o600,
  });
  return [await buildHostTool(context, join(runtimeStdDirectory, "starter/main.go")), orders];
}

// The resident process: runs its own command line again for each client, with the output sent to that client.

import { once } from "node:events";
import { closeSync, existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { WorkerPool } from "../compile/pool.ts";
import { idleMilliseconds, type Reply, type Request, settingOf } from "./client.ts";

/** It ends when it has grown this large, and the next command starts another. */
const mostBytes = 1 << 30;

const closeOnExec = 0o2000000;

/** A descriptor from the caller may hold a lock, or a pipe that someone reads to its end. Node's own close on exec. */
function closeInheritedDescriptors(): void {
  for (const descriptor of readdirSync("/proc/self/fd").map(Number)) {
    const path = `/proc/self/fdinfo/${descriptor}`;
    // The listing's own is gone by now.
    if (descriptor <= 2 || !existsSync(path)) continue;
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(path, "latin1"))?.[1] ?? "0";
    if ((Number.parseInt(flags, 8) & closeOnExec) === 0) closeSync(descriptor);
  }
}

export function serve(path: string, runCommand: () => Promise<number>): void {
  closeInheritedDescriptors();
  const setting = settingOf();
  const cwd = process.cwd();
  const server = createServer();
  const end = () => {
    server.close();
    // Whatever is under way clears up as it does after an interrupt.
    process.kill(process.pid, "SIGTERM");
  };
  let idle = setTimeout(end, idleMilliseconds);

  async function answer(socket: Socket, request: Request): Promise<void> {
    if (request.setting !== setting || socket.destroyed) return void socket.destroy();
    const reply = (message: Reply) => socket.write(`${JSON.stringify(message)}\n`);
    clearTimeout(idle);
    socket.once("close", end);
    // The folder may have been replaced by another of its name.
    process.chdir(cwd);
    utimesSync(path, new Date(), new Date());
    Object.assign(process.stderr, { isTTY: request.isTerminal, columns: request.columns });
    for (const stream of ["stdout", "stderr"] as const)
      process[stream].write = (text: string | Uint8Array) => reply({ stream, text: Buffer.from(text).toString() });
    const status = await runCommand();
    socket.off("close", end);
    reply({ status });
    socket.end();
    idle = setTimeout(end, process.memoryUsage.rss() < mostBytes && status < 3 ? idleMilliseconds : 0);
  }

  let turn = Promise.resolve();
  server.on("connection", async (socket) => {
    socket.on("error", () => {});
    const [line] = await once(createInterface(socket), "line");
    turn = turn.then(() => answer(socket, JSON.parse(line))).catch(end);
  });
  WorkerPool.keepAThread();
  server.listen(path, () => process.stdout.write("listening\n"));
}

// One run of a program's work, in a new folder. What it records must be the same for both compilers' builds.

import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";

const patience = 300_000;

export class Job {
  readonly transcript: string[] = [];

  constructor(
    private readonly executable: string,
    readonly folder: string,
    readonly goroot: string,
  ) {}

  note(text: string): void {
    this.transcript.push(text.replaceAll(this.folder, "."));
  }

  private start(args: readonly string[], input = "") {
    const env = { XDG_CONFIG_HOME: this.folder, XDG_DATA_HOME: this.folder, RESTIC_PASSWORD: "secret" };
    const caches = Object.fromEntries(
      ["GOPLSCACHE", "STATICCHECK_CACHE", "RESTIC_CACHE_DIR"].map((name) => [name, `${this.folder}/.cache`]),
    );
    const options = { cwd: this.folder, reject: false, timeout: patience, input };
    return execa(this.executable, args, { ...options, env: { ...env, ...caches } });
  }

  /** Gives the standard output. Fails unless the program ends with that status. */
  async quietly(args: readonly string[], { input = "", status = 0 } = {}): Promise<string> {
    const { exitCode, stdout, stderr } = await this.start(args, input);
    if (exitCode !== status) throw new Error(`${args.join(" ")}: status ${exitCode}: ${stderr.slice(0, 2000)}`);
    return stdout;
  }

  async run(args: readonly string[], options: { input?: string; status?: number } = {}): Promise<void> {
    const output = await this.quietly(args, options);
    if (output === "") throw new Error(`${args.join(" ")} printed nothing`);
    this.note(output);
  }

  /** Runs the client once the server listens on the port, and then asks the server to stop. */
  async serve(args: readonly string[], port: number, client: () => Promise<void>): Promise<void> {
    const server = this.start(args);
    try {
      (await dial(port)).destroy();
      await client();
    } finally {
      server.kill("SIGINT");
    }
    this.note(`the server ended with status ${(await server).exitCode}`);
  }
}

export async function dial(port: number): Promise<Socket> {
  for (let attempt = 1; ; attempt++) {
    const socket = connect(port, "127.0.0.1");
    try {
      await once(socket, "connect");
      return socket;
    } catch (error) {
      if (attempt === 300) throw error;
      await sleep(100);
    }
  }
}

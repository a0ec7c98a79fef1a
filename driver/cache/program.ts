// Talks to the program that GOCACHEPROG names, in go's protocol: lines of JSON, whose answers may come in any order.

import { type ChildProcessByStdio, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { UserError } from "../errors.ts";
import { toolEnvironment } from "../toolchain/search-paths.ts";

interface Answer {
  readonly ID?: number;
  readonly Err?: string;
  readonly KnownCommands?: readonly string[];
  readonly Miss?: boolean;
  readonly DiskPath?: string;
}

const sha256 = (data: string | Buffer): string => createHash("sha256").update(data).digest("base64");

export class CacheProgram {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private readonly greeting: Promise<Answer>;
  /** Rejected once the program can answer no more. */
  private readonly gone: Promise<never>;
  private lastID = 0;

  constructor([file, ...words]: readonly string[]) {
    this.child = spawn(file, words, { env: toolEnvironment(), stdio: ["pipe", "pipe", "inherit"] });
    this.gone = new Promise((_, reject) => {
      const fail = (cause: string) =>
        reject(new UserError(`GOCACHEPROG ${file} ${cause}: mend it, or unset GOCACHEPROG`));
      this.child.on("error", ({ message }) => fail(`cannot be started (${message})`));
      this.child.on("close", (status, signal) => fail(`ended early (${signal ?? `exit status ${status}`})`));
      // Its end is reported above.
      this.child.stdin.on("error", () => {});
      createInterface({ input: this.child.stdout }).on("line", (line) => {
        try {
          const answer: Answer | null = line.trim() === "" ? null : JSON.parse(line);
          if (answer !== null) this.waiting.get(answer.ID ?? 0)?.(answer);
        } catch {
          fail(`printed a line that is not JSON (${line.slice(0, 80)})`);
          this.child.kill();
        }
      });
    });
    this.greeting = this.answerTo(0);
  }

  /** The path of a file with what was put under this name, or null. */
  async get(name: string): Promise<string | null> {
    const answer = await this.ask("get", { ActionID: sha256(name) });
    return answer.Miss || answer.Err ? null : (answer.DiskPath ?? null);
  }

  /** Gives the program's complaint, if it has one. */
  async put(name: string, body: Buffer): Promise<string | undefined> {
    const fields = { ActionID: sha256(name), OutputID: sha256(body), BodySize: body.length };
    return (await this.ask("put", fields, `"${body.toString("base64")}"\n`)).Err;
  }

  /** Waits until the program has finished its uploads. */
  async close(): Promise<void> {
    await this.ask("close", {}).catch(() => {});
    this.child.stdin.end();
    await this.gone.catch(() => {});
  }

  private async ask(Command: string, fields: object, body = ""): Promise<Answer> {
    if (!(await this.greeting).KnownCommands?.includes(Command)) return {};
    const ID = ++this.lastID;
    this.child.stdin.write(`${JSON.stringify({ ID, Command, ...fields })}\n${body}`);
    return this.answerTo(ID);
  }

  private async answerTo(id: number): Promise<Answer> {
    const answer = await Promise.race([new Promise<Answer>((resolve) => this.waiting.set(id, resolve)), this.gone]);
    this.waiting.delete(id);
    return answer;
  }
}

// The threads that compile. Even one package goes to a thread, as only there can the stack be made large.
// One thread starts ahead of need, which hides its start-up; others start only when all are busy.

import { totalmem } from "node:os";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { messageOf, traceOf } from "../errors.ts";
import { workerFile } from "../installation.ts";
import type { Job, Outcome, Update } from "./job.ts";

const resourceLimits = {
  stackSizeMb: 256,
  maxYoungGenerationSizeMb: 48,
  maxOldGenerationSizeMb: Math.max(2048, Math.floor(totalmem() / 2 ** 21)),
};

/** Those of V8's optimiser that cost a build more than they give it. */
const costlyPhases = ["loop-peeling", "load-elimination", "store-elimination", "move-optimization"];

/**
 * V8 optimises on other threads, and takes them to be free. In a build they are not, and each worker has the compiler
 * optimised afresh: these make it wait longer and inline less, which saves a third of a cold build's processor time.
 */
const thriftyFlags = [
  "--no-parallel-scavenge",
  // Little stays alive, and V8 would let the heap grow to four times that.
  "--heap-growing-percent=150",
  // Only this budget may change while V8 is optimising. A change of the limit for one function fails its checks.
  "--max-inlined-bytecode-size-cumulative=100",
  ...(process.versions.node.startsWith("20.")
    ? ["--interrupt-budget=300000", ...costlyPhases.map((name) => `--no-turbo-${name}`)]
    : []),
  ...(process.env.VF?.split(" ") ?? []),
];
/** Other flags make V8 refuse saved bytecode, so they are set only once a build has proved long. */
const jobsOfAShortBuild = 8;

class Thread {
  hasAnswered = false;
  private readonly worker = new Worker(workerFile, { resourceLimits });
  private answer: (outcome: Outcome) => void = () => {};
  /** Set once the thread has died, of a lack of memory for example. */
  private death: Outcome | null = null;

  /** The list of updates that it is following, and how many it has been sent. */
  private heard: { readonly updates: readonly Update[]; readonly count: number } | null = null;

  constructor() {
    this.worker.on("message", (outcome: Outcome) => {
      this.hasAnswered = true;
      this.answer(outcome);
    });
    this.worker.on("error", (error) => {
      this.death = { kind: "fault", message: messageOf(error), trace: traceOf(error) };
      this.answer(this.death);
    });
  }

  run(updates: readonly Update[], job: Job): Promise<Outcome> {
    if (this.death !== null) return Promise.resolve(this.death);
    this.worker.postMessage({ updates: updates.slice(this.heard?.updates === updates ? this.heard.count : 0), job });
    this.heard = { updates, count: updates.length };
    return new Promise((resolve) => {
      this.answer = resolve;
    });
  }

  get isAlive(): boolean {
    return this.death === null;
  }

  stop(): void {
    void this.worker.terminate();
  }
}

export class WorkerPool {
  /** Null unless the process makes one build after another. */
  private static spare: Thread[] | null = null;

  /** From now on a pool leaves one thread to the next. It forgets each build, but its code stays warm. */
  static keepAThread(): void {
    WorkerPool.spare = [new Thread()];
  }

  /** The process could not end while the thread is kept. */
  static releaseThread(): void {
    for (const thread of WorkerPool.spare ?? []) thread.stop();
    WorkerPool.spare = null;
  }

  private readonly threads = [WorkerPool.spare?.pop() ?? new Thread()];
  private readonly idle = [...this.threads];
  private jobs = 0;
  private isThrifty = false;

  /** `updates` are all that there have been. They start with the settings, and a thread that hears those starts afresh. */
  async run(updates: readonly Update[], job: Job): Promise<Outcome> {
    // A thread that has answered has loaded its bytecode.
    if (++this.jobs > jobsOfAShortBuild && !this.isThrifty && this.threads.every(({ hasAnswered }) => hasAnswered)) {
      for (const flag of thriftyFlags) setFlagsFromString(flag);
      this.isThrifty = true;
    }
    const thread = this.idle.pop() ?? this.startThread();
    const outcome = await thread.run(updates, job);
    this.idle.push(thread);
    return outcome;
  }

  /** A later job starts a thread afresh. */
  close(): void {
    const { spare } = WorkerPool;
    for (const thread of this.threads.splice(0)) {
      if (spare?.length === 0 && this.idle.includes(thread) && thread.isAlive) spare.push(thread);
      else thread.stop();
    }
    this.idle.length = 0;
  }

  private startThread(): Thread {
    const thread = new Thread();
    this.threads.push(thread);
    return thread;
  }
}

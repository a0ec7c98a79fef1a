// The settings and services that every step of one build shares, and the clearing up after it.

import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Cache } from "./cache.ts";
import { WorkerPool } from "./compile/pool.ts";
import { type BuildFlags, withGoFlags } from "./flags.ts";
import type { FlagRule } from "./gcflags.ts";
import { type GoEnv, readGoEnv } from "./go-env.ts";
import { type LinkerFlags, parseLinkerFlags } from "./ldflags.ts";
import { Progress } from "./progress.ts";
import { Tools } from "./tools.ts";

/** What loading packages needs. */
export interface LoadContext {
  readonly go: GoEnv;
  readonly tools: Tools;
  readonly cache: Cache;
  readonly tags: readonly string[];
  /** More flags for `go list`. */
  readonly listFlags: readonly string[];
}

export interface BuildContext extends LoadContext {
  readonly flagRules: readonly FlagRule[];
  readonly linkerFlags: LinkerFlags;
  readonly trimsPaths: boolean;
  readonly parallelism: number;
  readonly pool: WorkerPool;
  readonly progress: Progress;
  readonly work: WorkDirectory;
}

const interruptions: readonly NodeJS.Signals[] = ["SIGHUP", "SIGINT", "SIGTERM"];

export class WorkDirectory {
  readonly path = mkdtempSync(join(resolve(process.env.GOTMPDIR || tmpdir()), "funcval-"));

  constructor(readonly kept: boolean) {
    for (const signal of interruptions) process.on(signal, this.interrupted);
  }

  /** Leaves signals to the caller, who must then see to `remove`. */
  ignoreSignals(): void {
    for (const signal of interruptions) process.off(signal, this.interrupted);
  }

  remove(): void {
    this.ignoreSignals();
    if (!this.kept) rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }

  private readonly interrupted = (signal: NodeJS.Signals): void => {
    this.remove();
    process.kill(process.pid, signal);
  };
}

export async function withBuildContext<T>(given: BuildFlags, use: (context: BuildContext) => Promise<T>): Promise<T> {
  // Made first, so that its first thread starts up while the packages are listed.
  const pool = new WorkerPool();
  const progress = new Progress();
  let work: WorkDirectory | null = null;
  try {
    const go = await readGoEnv(new Tools(given.x ?? false));
    const flags = withGoFlags(given, go.settings.GOFLAGS);
    const cache = new Cache();
    cache.trim();
    work = new WorkDirectory(flags.work ?? false);
    if (flags.work || flags.x) console.error(`WORK=${work.path}`);
    if (!flags.x) progress.enable();
    return await use({
      go,
      tools: new Tools(flags.x ?? false),
      cache,
      tags: flags.tags ?? [],
      listFlags: flags.mod === undefined ? [] : [`-mod=${flags.mod}`],
      linkerFlags: flags.ldflags ?? parseLinkerFlags(""),
      trimsPaths: flags.trimpath ?? false,
      flagRules: flags.gcflags ?? [],
      parallelism: flags.p ?? availableParallelism(),
      pool,
      progress,
      work,
    });
  } finally {
    progress.clear();
    pool.close();
    work?.remove();
  }
}

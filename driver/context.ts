// The settings and services that every step of one build shares, and the clearing up after it.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Cache } from "./cache/cache.ts";
import { DamagedEntry } from "./cache/entry.ts";
import { Observations } from "./cache/observations.ts";
import { SharedCache } from "./cache/shared.ts";
import { cacheDirectory } from "./cache/stamp.ts";
import { WorkerPool } from "./compile/pool.ts";
import { UserError } from "./errors.ts";
import { type BuildFlags, withGoFlags } from "./flags/build.ts";
import { type BuildMode, buildModeOf } from "./flags/build-mode.ts";
import { type FlagRule, parseAssemblerFlags, parseCompilerFlags, parseRule, ruleFor } from "./flags/gcflags.ts";
import { type LinkerFlags, parseLinkerFlags } from "./flags/ldflags.ts";
import { splitWords } from "./flags/words.ts";
import { commandFile } from "./installation.ts";
import type { Listed } from "./load/go-list.ts";
import { readOverlay } from "./load/overlay.ts";
import { Progress } from "./report/progress.ts";
import { Timings } from "./report/timings.ts";
import { type GoEnv, readGoEnv } from "./toolchain/go-env.ts";
import { availableProcessors } from "./toolchain/processors.ts";
import { Tools } from "./toolchain/tools.ts";
import { userSetting } from "./toolchain/user-settings.ts";

/** What loading packages needs. */
export interface LoadContext {
  readonly go: GoEnv;
  readonly tools: Tools;
  readonly cache: Cache;
  readonly observations: Observations;
  /** What relative paths start from. */
  readonly cwd: string;
  readonly tags: readonly string[];
  /** More flags for `go list`. */
  readonly listFlags: readonly string[];
}

export interface BuildContext extends LoadContext {
  readonly flagRules: readonly FlagRule[];
  readonly assemblerRules: readonly FlagRule<string>[];
  readonly linkerRules: readonly FlagRule<LinkerFlags>[];
  readonly buildMode: BuildMode;
  readonly shared: SharedCache;
  readonly trimsPaths: boolean;
  readonly stampsRevision: string;
  /** As they were written, with those of GOFLAGS. */
  readonly given: BuildFlags;
  readonly parallelism: number;
  readonly pool: WorkerPool;
  readonly progress: Progress;
  readonly timings: Timings;
  readonly work: WorkDirectory;
  /** Work that goes on beside the build. Whoever needs it awaits it, and the clearing up waits for it in any case. */
  meanwhile(task: Promise<unknown>): void;
}

/** With the -ldflags of one program. */
export interface LinkContext extends BuildContext {
  readonly linkerFlags: LinkerFlags;
}

/** The main package of tests has the flags of the package that is tested. */
export function linkContextFor(context: BuildContext, program: Listed): LinkContext {
  const listed = { ...program, ImportPath: program.ImportPath.replace(/\.test$/, "") };
  return { ...context, linkerFlags: ruleFor(listed, context.linkerRules, context.cwd) ?? parseLinkerFlags("") };
}

const mostAttempts = 3;
const interruptions: readonly NodeJS.Signals[] = ["SIGHUP", "SIGINT", "SIGTERM"];

export class WorkDirectory {
  readonly path = mkdtempSync(join(resolve(userSetting("GOTMPDIR") || tmpdir()), "funcval-"));

  kept = false;

  constructor() {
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
    // Whoever else listens decides what becomes of the process.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
}

/** A build that meets a damaged entry starts again, and this time checks each entry before it relies on it. */
export async function withBuildContext<T>(flags: BuildFlags, use: (context: BuildContext) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await attemptBuild(flags, attempt > 1, use);
    } catch (error) {
      if (!(error instanceof DamagedEntry)) throw error;
      if (attempt === mostAttempts) throw new UserError(`${error.message}: check the disk, or set FUNCVAL_CACHE`);
    }
  }
}

async function attemptBuild<T>(given: BuildFlags, suspect: boolean, use: (context: BuildContext) => Promise<T>) {
  // Made first, so that its first thread starts up while the packages are listed.
  const pool = new WorkerPool();
  const progress = new Progress();
  const timings = new Timings();
  timings.add("starting", performance.now());
  const tasks: Promise<unknown>[] = [];
  let cache: Cache | null = null;
  let shared: SharedCache | null = null;
  let work: WorkDirectory | null = null;
  try {
    const cwd = resolve(given.cwd ?? ".");
    const defaults = { cwd, env: given.arch === undefined ? undefined : { GOARCH: given.arch } };
    work = new WorkDirectory();
    cache = new Cache(resolve(cwd, given.cacheDirectory ?? cacheDirectory()), suspect, work.path);
    const observations = new Observations(cache, cwd);
    const memory = { cache, observations, cwd, arch: given.arch };
    const go = await timings.measure("asking go for its settings", () =>
      readGoEnv(new Tools(given.x ?? false, defaults), [], memory),
    );
    const merged = withGoFlags(given, go.settings.GOFLAGS);
    const flags = merged.n ? { ...merged, x: true } : merged;
    if (flags.a) {
      cache.close();
      cache = new Cache(join(work.path, "cache"));
    }
    shared = new SharedCache(cache, flags.a ? [] : splitWords(go.settings.GOCACHEPROG, "GOCACHEPROG"));
    work.kept = flags.work ?? false;
    observations.look(commandFile);
    if (flags.work || flags.x || flags.timings || flags.a) observations.spoil();
    if (flags.overlay) observations.overlay = readOverlay(flags.overlay, cwd, observations);
    if (flags.work || flags.x) console.error(`WORK=${work.path}`);
    if (!flags.x && flags.progress !== false) progress.enable();
    const linkerRules = [flags.ldflags ?? []].flat().map((rule) => parseRule("ldflags", rule, parseLinkerFlags));
    const result = await use({
      go,
      tools: new Tools(flags.x ?? false, defaults),
      cache,
      shared,
      observations,
      cwd,
      tags: [...(flags.tags ?? []), ...(flags.race ? ["race"] : [])],
      listFlags: (["mod", "modfile", "modcacherw", "overlay"] as const).flatMap((name) =>
        flags[name] ? `-${name}=${flags[name]}` : [],
      ),
      stampsRevision: flags.buildvcs ?? "auto",
      given: flags,
      linkerRules,
      assemblerRules: (flags.asmflags ?? []).map((rule) => parseRule("asmflags", rule, parseAssemblerFlags)),
      buildMode: buildModeOf(
        flags,
        linkerRules.map((rule) => rule.flags),
      ),
      trimsPaths: flags.trimpath ?? false,
      flagRules: (flags.gcflags ?? []).map((rule) =>
        parseRule("gcflags", rule, (text) => parseCompilerFlags(text, go.release)),
      ),
      parallelism: flags.p ?? availableProcessors(),
      pool,
      progress,
      timings,
      work,
      meanwhile: (task) => void tasks.push(task.catch(() => {})),
    });
    await shared.handOver();
    observations.save(given.stamps === true);
    // Last, since a cache that has just been restored may look old until it is used.
    cache.trim();
    progress.clear();
    if (flags.timings) timings.print();
    return result;
  } finally {
    progress.clear();
    pool.close();
    await Promise.all(tasks);
    await shared?.close();
    cache?.close();
    work?.remove();
  }
}

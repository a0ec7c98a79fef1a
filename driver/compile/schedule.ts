// Runs a job for each of some packages, a few at a time. Of those that wait for nothing, the one with the most work
// behind it goes first. A package with mistakes stops only those that wait for it, so every independent one is shown.

import { DamagedEntry } from "../cache/entry.ts";
import type { BuildContext } from "../context.ts";
import { InternalError, type Mistakes, SourceErrors, UserError } from "../errors.ts";
import type { Package } from "../load/packages.ts";
import { describeMistakes } from "../report/diagnostics.ts";
import type { Outcome } from "./job.ts";

export interface Plan {
  readonly verb: string;
  /** Each comes after those that it waits for. */
  readonly packages: readonly Package[];
  /** Those that have no job count for what they wait for in turn. */
  awaited(pkg: Package): Iterable<Package>;
  weightOf(pkg: Package): number;
  run(pkg: Package): Promise<Outcome>;
}

/** Gives the nearest packages below each that have a job. */
function nearestBelow({ packages, awaited }: Plan): (pkg: Package) => readonly Package[] {
  const hasJob = new Set(packages);
  const known = new Map<Package, readonly Package[]>();
  const find = (pkg: Package): readonly Package[] => {
    const found = known.get(pkg) ?? [
      ...new Set([...awaited(pkg)].flatMap((other) => (hasJob.has(other) ? other : find(other)))),
    ];
    known.set(pkg, found);
    return found;
  };
  return find;
}

function byCriticalPath({ packages, weightOf }: Plan, below: (pkg: Package) => readonly Package[]): Package[] {
  const behind = new Map<Package, number>();
  const weighed = packages.toReversed().map((pkg) => {
    const weight = weightOf(pkg) + (behind.get(pkg) ?? 0);
    for (const other of below(pkg)) behind.set(other, Math.max(weight, behind.get(other) ?? 0));
    return { pkg, weight };
  });
  return weighed.sort((a, b) => b.weight - a.weight).map(({ pkg }) => pkg);
}

export async function runJobs({ progress, parallelism }: BuildContext, plan: Plan): Promise<void> {
  const outcomes = new Map<Package, Outcome>();
  const below = nearestBelow(plan);
  const queue = byCriticalPath(plan, below);
  const unfinished = new Set(plan.packages);
  const running = new Map<Package, Promise<void>>();
  const run = async (pkg: Package): Promise<void> => {
    progress.show(`${plan.verb} ${outcomes.size + running.size + 1}/${plan.packages.length} ${pkg.listed.ImportPath}`);
    const outcome = await plan.run(pkg);
    outcomes.set(pkg, outcome);
    running.delete(pkg);
    if (outcome.kind === "done") unfinished.delete(pkg);
    else if (outcome.kind !== "mistakes") queue.length = 0;
  };
  for (;;) {
    const ready =
      running.size < parallelism ? queue.findIndex((pkg) => !below(pkg).some((other) => unfinished.has(other))) : -1;
    if (ready >= 0) {
      const [pkg] = queue.splice(ready, 1);
      running.set(pkg, run(pkg));
    } else if (running.size > 0) await Promise.race(running.values());
    else break;
  }
  progress.clear();
  throwFailures(plan.packages, outcomes);
}

function throwFailures(packages: readonly Package[], outcomes: ReadonlyMap<Package, Outcome>): void {
  // A thread that has met damage may go wrong afterwards, so this comes before any other failure.
  for (const outcome of outcomes.values()) if (outcome.kind === "damage") throw new DamagedEntry(outcome.message);
  const mistakes: Mistakes[] = [];
  for (const pkg of packages) {
    const outcome = outcomes.get(pkg);
    if (outcome?.kind === "obstacle") throw new UserError(outcome.message);
    if (outcome?.kind === "fault") {
      throw new InternalError(`package ${pkg.listed.ImportPath}: ${outcome.message}`, outcome.trace);
    }
    if (outcome?.kind === "mistakes")
      mistakes.push({
        ...describeMistakes(outcome.diagnostics, pkg.flags.allErrors),
        importPath: pkg.listed.ImportPath,
      });
  }
  if (mistakes.length > 0) throw new SourceErrors(mistakes);
}

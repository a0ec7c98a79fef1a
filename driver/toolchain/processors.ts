// How many jobs to run at once. Node counts the CPUs that the process may use, but not a container's quota of them.

import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

/** The least quota of the process's control group and those above it, in either version. cgroups(7) has the files. */
export function cpuQuota(membership: string, mount: string): number {
  let least = Number.POSITIVE_INFINITY;
  for (const [, controllers, group] of membership.matchAll(/^\d+:((?:[^:]*,)?cpu(?:,[^:]*)?|):(\/.*)$/gm)) {
    const files = controllers === "" ? ["cpu.max"] : ["cpu.cfs_quota_us", "cpu.cfs_period_us"];
    for (let path = group, isTop = false; !isTop; isTop = path === "/", path = dirname(path)) {
      const text = files.map((file) => readOrEmpty(join(mount, controllers, path, file))).join(" ");
      const [quota, period] = text.trim().split(/\s+/).map(Number);
      if (quota > 0 && period > 0) least = Math.min(least, Math.ceil(quota / period));
    }
  }
  return least;
}

export const availableProcessors = (): number =>
  Math.min(availableParallelism(), cpuQuota(readOrEmpty("/proc/self/cgroup"), "/sys/fs/cgroup"));

// funcval build: compiles packages, and links those that are programs.

import { LinkError } from "../../link/reachability.ts";
import { build as buildPackages } from "../api/build.ts";
import { isRefusal, SourceErrors } from "../errors.ts";
import type { BuildFlags } from "../flags/build.ts";
import { buildEventsOf } from "../report/events.ts";

/** Under -json, the mistakes that stop a build are events on standard output. */
export async function withBuildEvents(patterns: readonly string[], flags: BuildFlags, work: () => Promise<unknown>) {
  try {
    await work();
  } catch (error) {
    if (!flags.json || isRefusal(error) || !(error instanceof SourceErrors || error instanceof LinkError)) throw error;
    process.stdout.write(buildEventsOf(error, patterns[0] ?? ".").text);
    process.exitCode = 1;
  }
}

export function build(patterns: readonly string[], flags: BuildFlags): Promise<void> {
  const options = { ...flags, output: flags.o, progress: true, stamps: true };
  return withBuildEvents(patterns, flags, () => buildPackages(patterns, options));
}

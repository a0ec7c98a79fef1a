// funcval build: compiles packages, and links those that are programs.

import { build as buildPackages } from "../api/build.ts";
import type { BuildFlags } from "../flags/build.ts";

export async function build(patterns: readonly string[], flags: BuildFlags): Promise<void> {
  const options = { ...flags, output: flags.o, progress: true, stamps: true };
  await buildPackages(patterns, options);
}

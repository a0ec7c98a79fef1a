// What -buildmode asks for.

import { UsageError } from "../errors.ts";

export const buildModes = ["default", "exe", "pie", "c-archive", "c-shared"];

export interface BuildMode {
  readonly name: string;
  /** Whether the output may be loaded at any address. */
  readonly isRelocatable: boolean;
  /** Whether a C program takes it in, in which case `main` does not run. */
  readonly isLibrary: boolean;
}

export function buildModeOf({ buildmode = "exe", race }: { buildmode?: string; race?: boolean }): BuildMode {
  const name = buildmode === "default" ? "exe" : buildmode;
  if (!buildModes.includes(name)) throw new UsageError(`-buildmode=${name} is not supported`);
  if (race && name !== "exe") throw new UsageError(`-buildmode=${name} is not supported with -race: leave one out`);
  return { name, isRelocatable: name !== "exe", isLibrary: name.startsWith("c-") };
}

export function refuseLibrary({ name, isLibrary }: BuildMode, verb: string): void {
  if (isLibrary) throw new UsageError(`-buildmode=${name} is not supported by ${verb}: use 'funcval build'`);
}

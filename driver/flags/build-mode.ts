// What -buildmode asks for.

import { UnsupportedFlag } from "../errors.ts";
import type { BuildOptions } from "../options.ts";
import type { LinkerFlags } from "./ldflags.ts";

export const buildModes = ["default", "exe", "pie", "c-archive", "c-shared"];

export interface BuildMode {
  readonly name: string;
  /** Whether the output may be loaded at any address. */
  readonly isRelocatable: boolean;
  /** Whether a C program takes it in, in which case `main` does not run. */
  readonly isLibrary: boolean;
}

export function buildModeOf({ buildmode = "exe", race }: BuildOptions, linkerFlags: readonly LinkerFlags[]): BuildMode {
  const name = buildmode === "default" ? "exe" : buildmode;
  if (!buildModes.includes(name)) throw new UnsupportedFlag(`-buildmode=${name} is not supported`);
  if (race && name !== "exe")
    throw new UnsupportedFlag(`-buildmode=${name} is not supported with -race: leave one out`);
  if (name === "c-archive" && linkerFlags.some(({ externalFlags }) => externalFlags.length > 0))
    throw new UnsupportedFlag(
      "-extldflags is not supported with -buildmode=c-archive: give them when the archive is linked",
    );
  return { name, isRelocatable: name !== "exe", isLibrary: name.startsWith("c-") };
}

export function refuseLibrary({ name, isLibrary }: BuildMode, verb: string): void {
  if (isLibrary) throw new UnsupportedFlag(`-buildmode=${name} is not supported by ${verb}: use 'funcval build'`);
}

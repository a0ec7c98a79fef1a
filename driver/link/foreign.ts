// What a program's packages bring to the link beside Go: C through cgo, and .syso objects.

import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { readSymbols } from "../../link/elf.ts";
import type { LinkContext } from "../context.ts";
import { UnsupportedError, UserError } from "../errors.ts";
import { isHosted, type Package } from "../load/packages.ts";
import { finishAll } from "../toolchain/tools.ts";

export interface Foreign {
  /** Whether libc starts the program. */
  readonly isHosted: boolean;
  readonly hasCxx: boolean;
  /** Whether all of it is the standard library's, such as the C of package `net`. */
  readonly isStandard: boolean;
  readonly objects: readonly string[];
  /** For the C compiler, after the objects. */
  readonly flags: readonly string[];
  /** The symbols that Go declares only to take their addresses. */
  readonly imported: readonly string[];
  /** Determines the objects and the flags. */
  readonly identity: unknown;
}

/** ThreadSanitizer, as Go ships it. */
const raceLibraries = { amd64: "internal/amd64v1/race_linux.syso", arm64: "race_linux_arm64.syso" };

/** Without libc nothing would start such a program, or it would not be what -buildmode asks for. */
export function refuseExternalFlags({ linkerFlags, buildMode }: LinkContext, packages: readonly Package[]): void {
  const needsLibc = (flag: string) =>
    /^--?(static-pie|shared)$/.test(flag) || (buildMode.isRelocatable ? /^--?(static|no-pie)$/ : /^--?pie$/).test(flag);
  const flag = linkerFlags.externalFlags.find(needsLibc);
  if (flag !== undefined && !isHosted(packages))
    throw new UnsupportedError(
      `-extldflags=${flag} is not supported for a program without libc in -buildmode=${buildMode.name}: add -linkmode=external`,
    );
}

export async function foreignOf(
  { observations, linkerFlags, go, given: { race } }: LinkContext,
  packages: readonly Package[],
): Promise<Foreign> {
  // A library must come after those that use it.
  const withC = packages.toReversed().flatMap(({ cgo }) => cgo ?? []);
  const compiled = (await finishAll(withC.map((cgo) => cgo.objects()))).flat();
  const given = packages.flatMap(({ listed: { Dir = "", SysoFiles = [], Standard } }) =>
    Standard ? [] : SysoFiles.map((name) => resolve(Dir, name)),
  );
  if (race) given.push(resolve(go.settings.GOROOT, "src/runtime/race", raceLibraries[go.arch]));
  for (const path of given) {
    if (observations.read(path).toString("latin1", 0, 5) !== "\x7fELF\x02")
      throw new UserError(
        `${path} is not an ELF64 object: if it is for another system, say so in its name, as in x_windows.syso`,
      );
  }
  const flags = withC.flatMap(({ exported, linkerFlags: own }) => [
    ...exported.map((name) => `-Wl,--export-dynamic-symbol=${name}`),
    ...own,
  ]);
  flags.push(...(isHosted(packages) ? ["-pthread"] : []), ...linkerFlags.externalFlags);
  if (linkerFlags.bindsNow) flags.push("-Wl,-z,now");
  return {
    isHosted: isHosted(packages),
    hasCxx: withC.some(({ hasCxx }) => hasCxx),
    isStandard:
      given.length + linkerFlags.externalFlags.length === 0 &&
      packages.every(({ cgo, listed }) => cgo === null || listed.Standard),
    objects: [...compiled, ...given],
    flags,
    imported: withC.flatMap(({ imported }) => imported),
    identity: [compiled.map((path) => basename(path)), given.map((path) => observations.digestOf(path)), flags],
  };
}

/** What the objects define, and what they leave to others. */
export function symbolsOf(objects: readonly string[]): { defined: Set<string>; wanted: string[] } {
  const tables = objects.map((path) => readSymbols(readFileSync(path)));
  const defined = new Set(tables.flatMap((table) => table.defined));
  return { defined, wanted: [...new Set(tables.flatMap(({ wanted }) => wanted))].filter((name) => !defined.has(name)) };
}

// Sets our code beside gc's, function by function.

import { isAbsolute, relative, resolve } from "node:path";
import type { Pair } from "../../inspect/diff/pairs.ts";
import type { Heat } from "../../inspect/profile.ts";
import { withBuildContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { checkPagePath, compare, writePage } from "../inspect/comparison.ts";
import { scriptIn } from "../inspect/gc.ts";
import { inspectPackages } from "../inspect/inspection.ts";
import { loadProfile } from "../inspect/reports.ts";
import type { Package } from "../load/packages.ts";
import type { InspectionOptions } from "../options.ts";
import { shortPath } from "../report/diagnostics.ts";
import type { Arch } from "../toolchain/architectures.ts";

export interface DiffOptions extends InspectionOptions {
  /** Keeps the real registers and stack offsets. */
  readonly registers?: boolean;
  /** A file for a page with the source, the rewritten Go and both listings. */
  readonly html?: string;
  /** Gives each side its `allocating` lines and its `places`, less those whose causes are among `allow`. */
  readonly allocates?: boolean;
  readonly allow?: readonly string[];
  /** A file with a profile, by which the pairs are ranked. */
  readonly profile?: string;
}

export interface Difference {
  readonly arch: Arch;
  /** The version of gc, as in `go1.27.3`. */
  readonly goVersion: string;
  readonly pairs: readonly Pair[];
  /** Gives a name for a source file that is the same on any machine. */
  portablePath(file: string): string;
  /** The lines of gc's listing that were not understood. */
  readonly unparsed: readonly string[];
  /** The shares of the profile, if there is one. */
  readonly heat: Heat | null;
}

function refuseScript(pkg: Package): void {
  const script = scriptIn(pkg);
  if (script === undefined) return;
  throw new UserError(
    `gc cannot compile a .gs file, so there is nothing to compare ${shortPath(script)} with: use 'funcval asm'`,
  );
}

export async function diff(packages: readonly string[], options: DiffOptions = {}): Promise<Difference> {
  const { cwd, html } = options;
  const page = html === undefined || cwd === undefined ? html : resolve(cwd, html);
  checkPagePath(page);
  const samples = await loadProfile(options.profile && resolve(cwd ?? "", options.profile));
  return withBuildContext({ progress: false, ...options }, async (context) => {
    const request = { code: true, rewritten: page !== undefined, ssa: null };
    const inspection = await inspectPackages(context, packages, request, { ...options, accept: refuseScript });
    const comparison = await compare(inspection, { ...options, samples });
    if (page !== undefined) await writePage(page, inspection, comparison);
    const { pairs, unparsed, heat } = comparison;
    const { arch, settings } = context.go;
    const portablePath = (file: string): string => {
      const root = ["GOROOT", "GOMODCACHE"].find((name) => file.startsWith(`${settings[name]}/`));
      if (root !== undefined) return `$${root}${file.slice(settings[root].length)}`;
      return isAbsolute(file) ? relative(context.cwd, file) : file;
    };
    return { arch, goVersion: settings.GOVERSION, pairs, portablePath, unparsed, heat };
  });
}

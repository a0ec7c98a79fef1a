// -pgo: chooses the profile for each named package, and gives it to all that the package imports. The runtime and what
// lies below it take none, so they stay in the cache.

import { join, resolve } from "node:path";
import type { PackageProfile } from "../../middle/profile.ts";
import { absent } from "../cache/stamp.ts";
import type { BuildContext } from "../context.ts";
import { messageOf, UserError } from "../errors.ts";
import { shortPath } from "../report/diagnostics.ts";
import { isEdgeProfile, readEdges } from "./edge-profile.ts";
import type { Listed } from "./go-list.ts";
import { withImports } from "./graph.ts";
import type { Workspace } from "./packages.ts";
import { readProfile } from "./pprof.ts";

export function profileFileFor({ given, cwd, observations }: BuildContext, { Name, Dir }: Listed): string | null {
  const { pgo = "auto" } = given;
  if (pgo !== "auto") return pgo === "off" || pgo === "" ? null : resolve(cwd, pgo);
  const file = Name === "main" && Dir !== undefined ? join(Dir, "default.pgo") : null;
  return file === null || observations.look(file) === absent ? null : file;
}

function read({ observations }: BuildContext, file: string): Buffer {
  try {
    return observations.read(file);
  } catch (error) {
    throw new UserError(`-pgo: cannot read the profile: ${messageOf(error)}`);
  }
}

/** `owner` is the package whose default.pgo counts, if that is not the named one itself. */
export async function withProfiles(context: BuildContext, workspace: Workspace, owner?: Listed): Promise<Workspace> {
  const files = workspace.named.map(({ listed }) => profileFileFor(context, owner ?? listed));
  const named = [...workspace.named];
  for (const file of new Set(files)) {
    if (file === null) continue;
    const bytes = read(context, file);
    const profiles: ReadonlyMap<string, PackageProfile> = await (isEdgeProfile(bytes) ? readEdges : readProfile)(
      bytes,
      shortPath(file),
    );
    const copies = new Map(withImports([await workspace.loadRuntime()]).map((pkg) => [pkg, pkg]));
    for (const pkg of withImports(named.filter((_, at) => files[at] === file))) {
      if (copies.has(pkg)) continue;
      const imports = pkg.imports.map((other) => copies.get(other) ?? other);
      copies.set(pkg, { ...pkg, imports, profile: profiles.get(pkg.path), profileFile: file });
    }
    for (const [at, pkg] of named.entries()) if (files[at] === file) named[at] = copies.get(pkg) ?? pkg;
  }
  return { ...workspace, named };
}

/** One compilation has each package once, so programs with different profiles are built apart. */
export function splitByProfile(workspace: Workspace): Workspace[] {
  const files = new Set(workspace.named.map(({ profileFile }) => profileFile));
  if (files.size <= 1) return [workspace];
  return [...files].map((file) => ({ ...workspace, named: workspace.named.filter((pkg) => pkg.profileFile === file) }));
}

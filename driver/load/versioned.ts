// `path@version` on the command line. It ignores the current module, so the packages are found from an empty one.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { BuildContext } from "../context.ts";
import { UsageError, UserError } from "../errors.ts";
import { oneLine } from "../toolchain/tools.ts";
import { loadPackages, type Workspace } from "./packages.ts";

const isVersioned = (pattern: string): boolean => /^[^./][^@]*@/.test(pattern) && !/\.g[os]$/.test(pattern);

export async function loadAnyVersion(context: BuildContext, patterns: readonly string[]): Promise<Workspace> {
  if (!patterns.some(isVersioned)) return loadPackages(context, patterns);
  if (new Set(patterns.map((pattern) => pattern.split("@")[1])).size > 1)
    throw new UsageError("all arguments must refer to the same version");
  const cwd = join(context.work.path, "module");
  mkdirSync(cwd);
  // `go get` raises this version to the module's, from which the GODEBUG defaults follow.
  writeFileSync(join(cwd, "go.mod"), "module funcval.invalid\n\ngo 1.17\n");
  const tools = context.tools.with({ cwd, env: { GOWORK: "off" } });
  const { ok, complaint } = await tools.run([context.go.command, "get", "--", ...patterns]);
  if (!ok) throw new UserError(oneLine(complaint.replace(/^go: downloading .*\n/gm, "")).replace(/^go: /, ""));
  context.observations.spoil();
  const go = { ...context.go, settings: { ...context.go.settings, GOMOD: join(cwd, "go.mod"), GOWORK: "off" } };
  const paths = patterns.map((pattern) => pattern.split("@")[0]);
  return loadPackages({ ...context, go, tools, cwd, listFlags: ["-mod=mod"] }, paths);
}

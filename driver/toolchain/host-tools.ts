// Builds the few Go programs that funcval runs itself. They are for this machine, whatever the target is.

import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { type BuildContext, withBuildContext } from "../context.ts";
import { prepareLinker } from "../link/link.ts";
import { loadPackages } from "../load/packages.ts";
import { installExecutable } from "../output.ts";
import { hostArch } from "./architectures.ts";
import { findProgram } from "./tools.ts";

/** Sets the variables while `use` runs, for the builds that it starts. */
export async function withEnvironment<T>(
  settings: Readonly<Record<string, string>>,
  use: () => Promise<T>,
): Promise<T> {
  const before = { ...process.env };
  Object.assign(process.env, settings);
  return use().finally(() => {
    for (const name of Object.keys(settings))
      if (name in before) process.env[name] = before[name];
      else delete process.env[name];
  });
}

/** Gives its path, in the work directory. */
export function buildHostTool(outer: BuildContext, pattern: string): Promise<string> {
  const path = join(mkdtempSync(join(outer.work.path, "tool-")), "tool");
  const settings = {
    // An empty value would leave one from `go env -w` in force.
    GOFLAGS: "-buildvcs=false",
    CGO_ENABLED: "0",
    GOARCH: hostArch,
    ...(outer.go.arch !== hostArch && { CC: findProgram("gcc") === null ? "clang" : "gcc" }),
  };
  return withEnvironment(settings, () =>
    withBuildContext({}, async (context) => {
      const workspace = await loadPackages(context, [pattern]);
      installExecutable(await (await prepareLinker(context, workspace)).link(workspace.named[0], "tool"), path);
      return path;
    }),
  );
}

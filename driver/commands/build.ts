// funcval build: compiles packages, and links those that are programs.

import { compilePackages } from "../compile/schedule.ts";
import { withBuildContext } from "../context.ts";
import type { BuildFlags } from "../flags.ts";
import { prepareLinker } from "../link/link.ts";
import { loadPackages } from "../load/packages.ts";
import { executableName, installExecutable, planOutputs } from "../output.ts";

export function build(patterns: readonly string[], flags: BuildFlags & { readonly o?: string }): Promise<void> {
  return withBuildContext(flags, async (context) => {
    const workspace = await loadPackages(context, patterns);
    const outputs = planOutputs(workspace.named, flags.o);
    if (outputs.length === 0) {
      await compilePackages(context, workspace.named);
      return;
    }
    const linker = await prepareLinker(context, workspace);
    for (const { program, path } of outputs) {
      const executable = await linker.link(program, executableName(program.listed));
      if (path === null) continue;
      context.tools.noteCommand(["cp", executable, path]);
      installExecutable(executable, path);
    }
  });
}

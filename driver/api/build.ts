// Builds packages, or only looks for mistakes in them.

import type { Diagnostic } from "../../frontend/syntax/source.ts";
import { checkPackages } from "../compile/compilation.ts";
import { type BuildContext, withBuildContext } from "../context.ts";
import { SourceErrors } from "../errors.ts";
import { prepareLinker } from "../link/link.ts";
import { withImports } from "../load/graph.ts";
import { loadPackages, type Workspace } from "../load/packages.ts";
import { splitByProfile } from "../load/profiles.ts";
import type { BuildOptions } from "../options.ts";
import { executableName, installHeader, planOutputs } from "../output.ts";

export interface Executable {
  readonly importPath: string;
  /** Absolute. */
  readonly path: string;
  /** False if the file was up to date, and was left alone. */
  readonly written: boolean;
}

async function compileWhole(context: BuildContext, workspace: Workspace): Promise<void> {
  for (const part of splitByProfile(workspace))
    await (await checkPackages(context, part)).supply({ whole: part.named });
}

/** Compiles the packages, and links those that are programs. `output` is a file, or a folder for several. */
export function build(
  packages: readonly string[],
  options: BuildOptions & { readonly output?: string } = {},
): Promise<Executable[]> {
  return withBuildContext({ progress: false, ...options }, async (context) => {
    const workspace = await loadPackages(context, packages);
    const outputs = planOutputs(workspace.named, options.output ?? context.given.o, context);
    // Only the C compiler can find the mistakes in C and in assembly.
    const hasForeignCode = withImports(workspace.named).some(
      ({ cgo, assembly, listed }) => !listed.Standard && (cgo ?? assembly) !== null,
    );
    if (outputs.length === 0 && !hasForeignCode) {
      await compileWhole(context, workspace);
      return [];
    }
    const executables: Executable[] = [];
    for (const part of splitByProfile(workspace)) {
      const linker = await prepareLinker(context, part);
      for (const { program, path } of outputs.filter(({ program }) => part.named.includes(program))) {
        const importPath = program.listed.ImportPath;
        if (path === null) await linker.link(program, executableName(program.listed));
        else executables.push({ importPath, path, written: await linker.update(program, path) });
        if (path !== null && context.buildMode.isLibrary && !context.given.n) installHeader(context, program, path);
      }
    }
    return executables;
  });
}

/** The mistakes in the packages and in what they import. Nothing is linked. */
export async function check(packages: readonly string[], options: BuildOptions = {}): Promise<readonly Diagnostic[]> {
  try {
    await withBuildContext({ progress: false, ...options }, async (context) => {
      await compileWhole(context, await loadPackages(context, packages));
    });
    return [];
  } catch (error) {
    if (error instanceof SourceErrors) return error.diagnostics;
    throw error;
  }
}

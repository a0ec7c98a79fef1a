// An empty or relative entry in a search path means the folder that a tool runs in. That is often a package's, whose
// files must never be taken for a program or a library. This runs before every build, so it imports little.

import { delimiter, isAbsolute, resolve } from "node:path";

export const programFolders = (): string[] => (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);

/** For the tools of a build, which start others in turn, as gcc does the assembler. */
export function toolEnvironment(): NodeJS.ProcessEnv {
  const environment: NodeJS.ProcessEnv = { ...process.env, PATH: programFolders().join(delimiter) || undefined };
  for (const name of ["COMPILER_PATH", "LD_LIBRARY_PATH"]) {
    const folders = process.env[name]?.split(delimiter).filter(Boolean) ?? [];
    environment[name] = folders.map((folder) => resolve(folder)).join(delimiter) || undefined;
  }
  return environment;
}

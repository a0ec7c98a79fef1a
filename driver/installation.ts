// Where funcval's own files are, and which build of it this is. The bundles in dist/ are as deep as this file.

import { readFileSync } from "node:fs";
import { join } from "node:path";

declare const FUNCVAL_COMPILER: string;
declare const FUNCVAL_LINKER: string;
declare const FUNCVAL_GC_READER: string;

/** A hash of the code that compiles a package, which the bundler fills in. */
export const compilerBuild = FUNCVAL_COMPILER;
/** The same for the code that loads packages, and makes objects and executables of them. */
export const linkerBuild = FUNCVAL_LINKER;
/** And for the code that reads what gc prints. */
export const gcReaderBuild = FUNCVAL_GC_READER;

const beside = (path: string): string => join(__dirname, path);

export const runtimeCDirectory = beside("../runtime-c");
export const runtimeGoDirectory = beside("../runtime-go");
export const runtimeStdDirectory = beside("../runtime-std");
export const runtimeGScriptDirectory = beside("../runtime-gscript");
export const gdbScript = beside("../runtime-gdb/funcval.py");
export const launcherFile = beside("./funcval.js");
export const commandFile = beside("./command.js");
export const workerFile = beside("./worker.js");

export function funcvalVersion(): string {
  const manifest: { version: string } = JSON.parse(readFileSync(beside("../package.json"), "utf8"));
  return manifest.version;
}

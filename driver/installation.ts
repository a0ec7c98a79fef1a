// Where funcval's own files are, and which build of it this is. The bundles in dist/ are as deep as this file.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

declare const FUNCVAL_BUILD: string;

/** A hash of the compiler's sources, which the bundler fills in. */
export const compilerBuild = FUNCVAL_BUILD;

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export const runtimeCDirectory = beside("../runtime-c");
export const runtimeGoDirectory = beside("../runtime-go");
export const runtimeGScriptDirectory = beside("../runtime-gscript");
export const workerFile = beside("./worker.js");

export function funcvalVersion(): string {
  const manifest: { version: string } = JSON.parse(readFileSync(beside("../package.json"), "utf8"));
  return manifest.version;
}

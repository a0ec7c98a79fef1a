// Finds the real go command. What is first on PATH under that name may be funcval's shim, a link to funcval or a wrapper.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { launcherFile } from "../installation.ts";
import { programFolders } from "./search-paths.ts";
import { asGoFlag, probeStatus, probeVariable } from "./stand-in.ts";
import { isExecutable } from "./tools.ts";

const longestShim = 8192;
const verdicts = new Map<string, boolean>();

export const isShim = (path: string): boolean =>
  statSync(path).size < longestShim && readFileSync(path, "utf8").includes(` ${asGoFlag} "$@"`);

function leadsBack(path: string): boolean {
  const real = realpathSync.native(path);
  if (real === launcherFile || isShim(real)) return true;
  if (existsSync(join(dirname(real), "../pkg/tool"))) return false;
  // Only running it can tell a wrapper of ours from a version manager's.
  const env = { ...process.env, [probeVariable]: "1", GOTOOLCHAIN: "local" };
  return spawnSync(path, ["env", "GOROOT"], { env, stdio: "ignore" }).status === probeStatus;
}

/** `notice` is told of each place that is tried. */
export function findGo(notice: (path: string) => void = () => {}): string | null {
  for (const path of programFolders().map((folder) => join(folder, "go"))) {
    notice(path);
    if (!isExecutable(path)) continue;
    const key = `${path} ${statSync(path).ctimeMs}`;
    if (!verdicts.has(key)) verdicts.set(key, leadsBack(path));
    if (!verdicts.get(key)) return path;
  }
  return null;
}

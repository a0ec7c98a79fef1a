// Runs the built compiler, and the programs that it makes, as a user would.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const entry = join(root, "dist/funcval.js");
export const arches = ["amd64", "arm64"];
export const isLong = process.env.LONG === "1";
/** scripts/prepare.sh fetches them. */
export const [go127, go128] = ["go1.27.3", "go1.28rc1"];

// No process may outlive the tests.
process.env.FUNCVAL_RESIDENT = "0";

const scratch = mkdtempSync(join(tmpdir(), "funcval-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files, by relative path. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, "t"));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export function run(command, args, { env = {}, ...options } = {}) {
  const settings = {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    timeout: 300_000,
    env: { ...process.env, ...env },
    ...options,
  };
  const { status, signal, stdout, stderr, error } = spawnSync(command, args, settings);
  if (error) throw error;
  return { status, signal, stdout, stderr };
}

/** The SSA verifier and the allocation checker are on. */
export function funcval(args, { env = {}, ...options } = {}) {
  return run(process.execPath, [entry, ...args], { env: { FUNCVAL_VERIFY: "1", ...env }, ...options });
}

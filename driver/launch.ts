// The entry of the command and of each worker thread. It runs a bundle with the bytecode that was saved beside it, so
// that V8 need not parse it. Bytecode from another version of Node is refused by V8, which then parses as usual.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { sinceLastRun } from "./cache/stamp.ts";
import { commandWords, probeStatus, probeVariable } from "./toolchain/stand-in.ts";

/** The bundle's name, which the bundler fills in. */
declare const FUNCVAL_BUNDLE: string;

// execa needs `events.addAbortListener`. This runs before the bundle is parsed, which an older Node may not manage.
const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 5)) {
  console.error(`funcval: this is Node ${process.versions.node}: install Node 20.5 or later`);
  process.exit(1);
}

if (process.env[probeVariable]) process.exit(probeStatus);

function runBundle(): void {
  const filename = join(__dirname, `${FUNCVAL_BUNDLE}.js`);
  const source = readFileSync(filename, "latin1");
  const saved = readFileSync(join(__dirname, `${FUNCVAL_BUNDLE}.bytecode`));
  // Both files open with the same line, unless they are being replaced. V8 itself compares only the source's length.
  const heading = source.slice(0, source.indexOf("\n") + 1);
  const isCurrent = saved.toString("latin1", 0, heading.length) === heading;
  new Script(source, {
    filename,
    cachedData: isCurrent ? saved.subarray(heading.length) : undefined,
  }).runInThisContext()(require, __dirname);
}

async function runAgain(): Promise<void> {
  const { askResident } = await import("./resident/client.ts");
  const status = await askResident().catch(() => null);
  if (status === null) runBundle();
  else process.exitCode = status;
}

const state = FUNCVAL_BUNDLE === "command" && !process.env.FUNCVAL_RESIDENT_SOCKET ? sinceLastRun() : "never run";
if (state === "changed" && commandWords()[0] !== "test" && process.env.FUNCVAL_RESIDENT !== "0") void runAgain();
else if (state !== "unchanged") runBundle();

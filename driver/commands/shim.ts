// funcval shim: writes a `go` that runs funcval. Under that name, whatever funcval does not do goes to the real go.

import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { replaceAtomically } from "../cache/files.ts";
import { WorkDirectory } from "../context.ts";
import { UsageError, UserError } from "../errors.ts";
import { funcvalVersion, launcherFile } from "../installation.ts";
import { isShim } from "../toolchain/find-go.ts";
import { readSettings, toolchainCommand } from "../toolchain/go-env.ts";
import { asGoFlag } from "../toolchain/stand-in.ts";
import { shellQuote, Tools } from "../toolchain/tools.ts";
import { ignoredSignalsVariable } from "./inheritance.ts";
import { endAs, supervise } from "./run.ts";

/** Node forgets which signals were ignored, so for `run` the script looks first. */
function writeShim(path: string, settings: Readonly<Record<string, string>> = {}): void {
  const text = `#!/bin/sh
# Written by 'funcval shim'. Delete this file to go back to go.
${Object.entries(settings)
  .map(([name, value]) => `export ${name}=${shellQuote(value)}\n`)
  .join("")}if [ "$1" = run ] && [ -r /proc/$$/status ]; then
  while read -r name mask; do [ "$name" != SigIgn: ] || export ${ignoredSignalsVariable}="$mask"; done </proc/$$/status
fi
exec ${shellQuote(process.execPath)} ${shellQuote(launcherFile)} ${asGoFlag} "$@"
`;
  replaceAtomically(path, (temporary) => {
    writeFileSync(temporary, text);
    chmodSync(temporary, 0o755);
  });
}

export function shim(words: readonly string[]): void {
  if (words.length !== 1) throw new UsageError("name one folder for the shim, as in 'funcval shim ~/.funcval/bin'");
  const folder = resolve(words[0]);
  const path = join(folder, "go");
  if (existsSync(path) && !isShim(path)) throw new UserError(`${path} exists and is not a shim: choose another folder`);
  mkdirSync(folder, { recursive: true });
  writeShim(path);
  console.log(`export PATH=${shellQuote(folder)}:"$PATH"`);
}

export async function versionAsGo(): Promise<void> {
  const tools = new Tools(false);
  const { stdout } = await tools.run([(await readSettings(tools)).command, "version"]);
  console.log(`${stdout} (funcval ${funcvalVersion()})`);
}

/** go runs a generator's `go` from its own root, whatever PATH says. So it gets a root whose `go` is a shim. */
export async function generateAsGo(words: readonly string[]): Promise<void> {
  const { settings } = await readSettings(new Tools(false));
  const { GOROOT } = settings;
  const work = new WorkDirectory();
  try {
    const root = join(work.path, "root");
    mkdirSync(join(root, "bin"), { recursive: true });
    const names = [...readdirSync(GOROOT), ...readdirSync(join(GOROOT, "bin")).map((name) => `bin/${name}`)];
    for (const name of names)
      if (name !== "bin" && name !== "bin/go") symlinkSync(join(GOROOT, name), join(root, name));
    writeShim(join(root, "bin/go"), { GOROOT, PATH: `${join(GOROOT, "bin")}:${process.env.PATH}` });
    const command = [toolchainCommand(settings), "generate", ...words];
    endAs(await supervise(command, () => work.ignoreSignals(), { env: { GOROOT: root, GOTOOLCHAIN: "local" } }));
  } finally {
    work.remove();
  }
}

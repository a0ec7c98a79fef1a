// funcval doctor: checks each tool that a build or a run may need. Every refusal already names its remedy.

import { isAbsolute, resolve } from "node:path";
import { Cache } from "../cache/cache.ts";
import { cacheDirectory } from "../cache/stamp.ts";
import { UserError } from "../errors.ts";
import { type Arch, architectures, hostArch } from "../toolchain/architectures.ts";
import { cCommandFor, findCCompiler } from "../toolchain/c-compiler.ts";
import { readGoEnv, toolchainCommand } from "../toolchain/go-env.ts";
import { findProgram, Tools } from "../toolchain/tools.ts";
import { userSetting } from "../toolchain/user-settings.ts";
import { emulatorFor } from "./run.ts";

async function report(subject: string, find: () => string | Promise<string>, isOptional = false): Promise<void> {
  try {
    console.log(`ok       ${subject}: ${await find()}`);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.log(`${isOptional ? "optional" : "missing "} ${subject}: ${error.message}`);
    if (!isOptional) process.exitCode = 1;
  }
}

async function findLibc(tools: Tools, arch: Arch): Promise<string> {
  const { ok, stdout } = await tools.run([...cCommandFor(arch), "-print-file-name=libc.so"]);
  if (ok && isAbsolute(stdout)) return resolve(stdout);
  throw new UserError(`install it (apt install ${arch === hostArch ? "libc6-dev" : `libc6-dev-${arch}-cross`})`);
}

function findTool(variable: string, usual: string): string {
  const name = userSetting(variable).split(" ")[0] || usual;
  const path = findProgram(name);
  if (path === null) throw new UserError(`cannot find ${name} (apt install ${usual})`);
  return path;
}

const otherSystems = `missing  Linux: funcval makes only Linux executables, and is tested only there.
On macOS, run it in a Linux container or virtual machine, with your module's folder mounted. On Windows, run it in WSL 2.
Both can build for amd64 and for arm64. Keep go itself for programs that must run on this system.`;

export async function doctor(): Promise<void> {
  const tools = new Tools(false);
  if (process.platform !== "linux") {
    console.log(otherSystems);
    process.exitCode = 1;
    return;
  }
  await report("Go", async () => {
    const { settings } = await readGoEnv(tools);
    return `${settings.GOVERSION} at ${toolchainCommand(settings)}`;
  });
  await report("cache", () => new Cache() && cacheDirectory());
  for (const arch of Object.keys(architectures) as Arch[]) {
    await report(`C compiler for ${arch}`, async () => {
      await findCCompiler(arch, tools, new Cache());
      return cCommandFor(arch).join(" ");
    });
    await report(`C library for ${arch}, for cgo`, () => findLibc(tools, arch), true);
    if (arch !== hostArch)
      await report(`emulator for ${arch}`, () => emulatorFor({ go: { arch }, given: {} }).join(" "));
  }
  await report("C++ compiler, for cgo", () => findTool("CXX", "g++"), true);
  await report("pkg-config, for cgo", () => findTool("PKG_CONFIG", "pkg-config"), true);
}

// funcval doctor: checks each tool that a build or a run may need. Every refusal already names its remedy.

import { isAbsolute, resolve } from "node:path";
import { Cache } from "../cache/cache.ts";
import { cacheDirectory } from "../cache/stamp.ts";
import { UserError } from "../errors.ts";
import { type Arch, architectures, hostArch } from "../toolchain/architectures.ts";
import { cCommandFor, findCCompiler } from "../toolchain/c-compiler.ts";
import { readGoEnv, toolchainCommand } from "../toolchain/go-env.ts";
import { findProgram, Tools } from "../toolchain/tools.ts";
import { emulatorFor } from "./run.ts";

async function report(subject: string, find: () => string | Promise<string>): Promise<void> {
  try {
    console.log(`ok       ${subject}: ${await find()}`);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.log(`missing  ${subject}: ${error.message}`);
    process.exitCode = 1;
  }
}

async function findLibc(tools: Tools, arch: Arch): Promise<string> {
  const { ok, stdout } = await tools.run([...cCommandFor(arch), "-print-file-name=libc.so"]);
  if (ok && isAbsolute(stdout)) return resolve(stdout);
  throw new UserError(`install it (apt install ${arch === hostArch ? "libc6-dev" : `libc6-dev-${arch}-cross`})`);
}

/** Only some packages need these, so their absence is no failure. */
function reportOptional(subject: string, name: string, remedy: string): void {
  const path = findProgram(name);
  console.log(
    path === null ? `optional ${subject}: cannot find ${name} (apt install ${remedy})` : `ok       ${subject}: ${path}`,
  );
}

export async function doctor(): Promise<void> {
  const tools = new Tools(false);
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
    await report(`C library for ${arch}, for cgo`, () => findLibc(tools, arch));
    if (arch !== hostArch) await report(`emulator for ${arch}`, () => emulatorFor(arch).join(" "));
  }
  reportOptional("C++ compiler, for cgo", process.env.CXX?.split(" ")[0] || "g++", "g++");
  reportOptional("pkg-config, for cgo", process.env.PKG_CONFIG?.split(" ")[0] || "pkg-config", "pkg-config");
}

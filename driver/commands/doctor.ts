// funcval doctor: checks each tool that a build or a run may need. Every refusal already names its remedy.

import { Cache } from "../cache/cache.ts";
import { cacheDirectory } from "../cache/stamp.ts";
import { UserError } from "../errors.ts";
import { type Arch, architectures, hostArch } from "../toolchain/architectures.ts";
import { cCommandFor, findCCompiler } from "../toolchain/c-compiler.ts";
import { readGoEnv, toolchainCommand } from "../toolchain/go-env.ts";
import { Tools } from "../toolchain/tools.ts";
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
    if (arch !== hostArch) await report(`emulator for ${arch}`, () => emulatorFor(arch).join(" "));
  }
}

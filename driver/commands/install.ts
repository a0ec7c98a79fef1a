// funcval install: builds programs into the folder where `go install` would put them.

import { delimiter, join } from "node:path";
import { withBuildContext } from "../context.ts";
import { UserError } from "../errors.ts";
import type { BuildFlags } from "../flags/build.ts";
import { refuseLibrary } from "../flags/build-mode.ts";
import { prepareLinker } from "../link/link.ts";
import { isProgram } from "../load/packages.ts";
import { splitByProfile } from "../load/profiles.ts";
import { loadAnyVersion } from "../load/versioned.ts";
import { executableName } from "../output.ts";
import { hostArch } from "../toolchain/architectures.ts";
import { readGoEnv } from "../toolchain/go-env.ts";
import { withBuildEvents } from "./build.ts";

export const install = (patterns: readonly string[], flags: BuildFlags): Promise<void> =>
  withBuildEvents(patterns, flags, () => installPrograms(patterns, flags));

function installPrograms(patterns: readonly string[], flags: BuildFlags): Promise<void> {
  return withBuildContext({ ...flags, stamps: true }, async (context) => {
    refuseLibrary(context.buildMode, "install");
    const { GOBIN, GOPATH } = (await readGoEnv(context.tools, ["GOBIN", "GOPATH"])).settings;
    const isForeign = context.go.arch !== hostArch;
    if (isForeign && GOBIN !== "")
      throw new UserError("cannot install cross-compiled programs when GOBIN is set: use 'funcval build -o'");
    const folder = GOBIN || join(GOPATH.split(delimiter)[0], "bin", isForeign ? `linux_${context.go.arch}` : "");
    for (const workspace of splitByProfile(await loadAnyVersion(context, patterns))) {
      const linker = await prepareLinker(context, workspace);
      for (const program of workspace.named.filter((pkg) => isProgram(pkg.listed))) {
        await linker.update(program, join(folder, executableName(program.listed)));
      }
    }
  });
}

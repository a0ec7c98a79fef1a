// funcval env: prints the settings that a build would use. Names that are not ours are answered by go.

import { cacheDirectory } from "../cache/stamp.ts";
import { gdbScript } from "../installation.ts";
import { hostArch, isArch } from "../toolchain/architectures.ts";
import { cCommandFor } from "../toolchain/c-compiler.ts";
import { readSettings } from "../toolchain/go-env.ts";
import { shellQuote, Tools } from "../toolchain/tools.ts";

const usualNames = "CC CGO_ENABLED FUNCVAL_CACHE FUNCVAL_GDB GOARCH GOFLAGS GOHOSTARCH GOOS GOROOT GOVERSION".split(
  " ",
);

export async function env(names: readonly string[], flags: { readonly json?: boolean }): Promise<void> {
  const go = await readSettings(new Tools(false), [...names, "CC"]);
  const { GOARCH, GOOS } = go.settings;
  const settings: Record<string, string> = {
    ...go.settings,
    ...(GOOS === "linux" && isArch(GOARCH) && { CC: cCommandFor(GOARCH).join(" ") }),
    FUNCVAL_CACHE: cacheDirectory(),
    FUNCVAL_GDB: gdbScript,
    GOHOSTARCH: hostArch,
  };
  const entries = (names.length > 0 ? names : usualNames).map((name) => [name, settings[name]]);
  if (flags.json) console.log(JSON.stringify(Object.fromEntries(entries), null, "\t"));
  else for (const [name, value] of entries) console.log(names.length > 0 ? value : `${name}=${shellQuote(value)}`);
}

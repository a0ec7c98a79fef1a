// The overlay with which either compiler builds tests that record every allocation of their benchmarks.

import { mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { CompilerName } from "../../inspect/account/causes.ts";
import type { BuildContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { runtimeStdDirectory } from "../installation.ts";

interface Edit {
  readonly folder: string;
  readonly files: RegExp;
  readonly pattern: RegExp;
  /** It adds no line, so positions stay as they are. */
  readonly replacement: string;
}

const ofTesting: Edit = {
  folder: "testing",
  files: /^benchmark\.go$/,
  pattern: /^func \(b \*B\) (?=(StartTimer|StopTimer|ResetTimer|runN)\()/gm,
  replacement: "$&plain",
};

const ofGc: readonly Edit[] = [
  {
    folder: "runtime",
    files: /^mprof\.go$/,
    pattern: /^func mProf_Malloc\(.*\{$/gm,
    replacement: "$& if memProfilePaused { return };",
  },
  // An object that shares a block with earlier ones counts for -benchmem, though the profile passes over it.
  {
    folder: "runtime",
    files: /^malloc(_generated)?\.go$/,
    pattern: /c\.tinyAllocs\+\+[^}]*?releasem\(mp\)/g,
    replacement: "$&; profilealloc(mp, x, 0)",
  },
];

/** go takes no overlay for its module cache, where a toolchain that it downloaded lies. */
export function overlayableRoot({ go: { settings }, cache }: BuildContext): string {
  if (!settings.GOROOT.startsWith(`${settings.GOMODCACHE}/`)) return settings.GOROOT;
  const link = join(cache.directory, basename(settings.GOROOT));
  try {
    symlinkSync(settings.GOROOT, link);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  return link;
}

/** Gives the file for -overlay. It takes in the user's own. */
export function writeMeasuringOverlay(
  { work, observations }: BuildContext,
  compiler: CompilerName,
  root: string,
): string {
  const place = mkdtempSync(join(work.path, "overlay-"));
  const replaced = new Map(observations.overlay);
  for (const { folder, files, pattern, replacement } of compiler === "gc" ? [ofTesting, ...ofGc] : [ofTesting]) {
    const directory = join(root, "src", folder);
    const names = readdirSync(directory).filter((name) => files.test(name));
    const texts = names.map((name) => readFileSync(join(directory, name), "utf8"));
    if (texts.every((text) => text.search(pattern) < 0))
      throw new UserError(`${directory} is not as funcval expects: use an unmodified release of Go`);
    for (const [at, name] of names.entries()) {
      writeFileSync(join(place, name), texts[at].replace(pattern, replacement));
      replaced.set(join(directory, name), join(place, name));
    }
    replaced.set(join(directory, "funcval_measuring.go"), join(runtimeStdDirectory, "measuring", `${folder}.go`));
  }
  writeFileSync(join(place, "overlay.json"), JSON.stringify({ Replace: Object.fromEntries(replaced) }));
  return join(place, "overlay.json");
}

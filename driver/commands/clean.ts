// funcval clean: removes the executables that `build` left in the packages' folders, or with -cache empties the cache.

import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { Cache, emptyCache } from "../cache/cache.ts";
import { Observations } from "../cache/observations.ts";
import { SourceErrors, UsageError } from "../errors.ts";
import { goList } from "../load/go-list.ts";
import { isProgram } from "../load/packages.ts";
import { describeListError } from "../load/refusals.ts";
import { executableName, isElfFile } from "../output.ts";
import { forgetResults } from "../testing/results.ts";
import { readGoEnv } from "../toolchain/go-env.ts";
import { Tools } from "../toolchain/tools.ts";
import { forward } from "./forward.ts";

export async function clean(
  patterns: readonly string[],
  flags: { readonly cache?: boolean; readonly testcache?: boolean; readonly modcache?: boolean },
): Promise<void> {
  if (flags.modcache) await forward(["clean", "-modcache", ...patterns]);
  if (flags.modcache && !flags.cache && !flags.testcache) return;
  if (flags.cache || flags.testcache) {
    if (patterns.length > 0)
      throw new UsageError(
        `clean -${flags.cache ? "cache" : "testcache"} takes no packages: it empties the whole cache`,
      );
    return flags.cache ? emptyCache() : forgetResults(new Cache());
  }
  const cwd = process.cwd();
  const tools = new Tools(false);
  const go = await readGoEnv(tools);
  // Outside a module, the current folder is not a package.
  if (patterns.length === 0 && go.settings.GOMOD === "/dev/null") return;

  const cache = new Cache();
  const context = { go, tools, cache, observations: new Observations(cache, cwd), cwd, tags: [], listFlags: [] };
  for (const listed of (await goList(context, patterns)).packages) {
    if (listed.DepOnly) continue;
    if (listed.Name === undefined && listed.Error !== undefined && patterns.length > 0) {
      throw new SourceErrors([describeListError(listed, listed.Error, false, cwd)]);
    }
    if (listed.Dir === undefined || !isProgram(listed)) continue;
    // A program may have been built as a package, or from any one of its files.
    for (const name of [executableName(listed), ...(listed.GoFiles ?? []).map((file) => basename(file, ".go"))]) {
      const path = join(listed.Dir, name);
      if (isElfFile(path)) rmSync(path);
    }
  }
}

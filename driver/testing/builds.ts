// Builds the test binaries of one command. Those that can be are built together, in one graph, and linked side by side.
// Any other is built alone when its turn comes. So is each of them after a mistake, which then stops only its own tests.

import { mkdtempSync } from "node:fs";
import { basename, join } from "node:path";
import { LinkError } from "../../link/reachability.ts";
import { isDynamic } from "../commands/run.ts";
import { type BuildContext, withBuildContext } from "../context.ts";
import { SourceErrors, UserError } from "../errors.ts";
import { type Linker, prepareLinker } from "../link/link.ts";
import type { Listed } from "../load/go-list.ts";
import { loadPackages, loadTests, type Package } from "../load/packages.ts";
import { installExecutable } from "../output.ts";
import { inTurns } from "../toolchain/tools.ts";
import { testBinaryStrings } from "./binaries.ts";
import type { TestFlags } from "./flags.ts";

export interface TestBinary {
  /** In a folder of its own, which lasts as long as the command. */
  readonly path: string;
  readonly isDynamic: boolean;
}

export class TestBuilds {
  /** By the import path of the tests' main package. Null stands for one that is left to be built alone. */
  private readonly results = new Map<string, Promise<TestBinary | null>>();
  private readonly resolvers = new Map<string, (binary: TestBinary | null) => void>();
  /** Settles once those that are built together are. */
  readonly together: Promise<void>;

  constructor(
    private readonly outer: BuildContext,
    private readonly patterns: readonly string[],
    private readonly flags: TestFlags,
    named: readonly Listed[],
  ) {
    for (const { ImportPath } of named)
      this.results.set(
        `${ImportPath}.test`,
        new Promise((resolve) => this.resolvers.set(`${ImportPath}.test`, resolve)),
      );
    const building = named.filter(({ Standard }) => !Standard).length > 1 ? this.buildTogether() : Promise.resolve();
    this.together = building.finally(() => {
      for (const resolve of this.resolvers.values()) resolve(null);
    });
    outer.meanwhile(this.together);
  }

  /** Null for a package without tests, which is compiled all the same. */
  async binaryOf({ ImportPath: path }: Listed, patterns: readonly string[]): Promise<TestBinary | null> {
    const built = await this.results.get(`${path}.test`);
    if (built) return built;
    await this.together;
    return this.within(async (context) => {
      const workspace = await loadPackages(context, patterns, path);
      const [program] = workspace.named;
      return program === undefined ? null : this.link(context, await prepareLinker(context, workspace), program);
    });
  }

  private async buildTogether(): Promise<void> {
    try {
      await this.within(async (context) => {
        const workspace = await loadTests(context, this.patterns);
        if (workspace.named.length === 0) return;
        const linker = await prepareLinker(context, workspace);
        await linker.compileForeseen(workspace.named);
        const [first, ...others] = workspace.named.map((program) => async () => {
          this.resolvers.get(program.listed.ImportPath)?.(await this.link(context, linker, program));
        });
        // The first leaves most of the library's objects in the cache.
        await first();
        await inTurns(others, context.parallelism + 1);
      });
    } catch (error) {
      if (!(error instanceof SourceErrors || error instanceof LinkError || error instanceof UserError)) throw error;
    }
  }

  private within<T>(build: (context: BuildContext) => Promise<T>): Promise<T> {
    return withBuildContext(this.flags, async (context) => {
      const result = await build(context);
      this.outer.observations.absorb(context.observations);
      return result;
    });
  }

  private async link(context: BuildContext, linker: Linker, program: Package): Promise<TestBinary> {
    const name = basename(program.listed.ImportPath);
    const strings = new Map(testBinaryStrings);
    if (this.flags.fuzz !== undefined) strings.set("internal/fuzz.hasCounters", "1");
    const path = join(mkdtempSync(join(this.outer.work.path, "test-")), name);
    const linked = await linker.link(program, name, strings);
    if (!context.given.n) installExecutable(linked, path, context.work.kept);
    return { path, isDynamic: isDynamic(context, program) };
  }
}

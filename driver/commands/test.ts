// funcval test. `go list -test` writes each package's main function and says which packages must be compiled again
// with its test files. Tests run while the next binaries are built, and are reported in order.

import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { LinkError } from "../../link/reachability.ts";
import { writeAtomically } from "../cache/files.ts";
import { WorkerPool } from "../compile/pool.ts";
import { type BuildContext, withBuildContext } from "../context.ts";
import { SourceErrors, UsageError, UserError } from "../errors.ts";
import { refuseLibrary } from "../flags/build-mode.ts";
import { coverModeOf, emptyProfileOf, type GeneratedFile, isCovered, statementListOf } from "../load/coverage.ts";
import type { Listed } from "../load/go-list.ts";
import { listOrRecall } from "../load/remembered-listing.ts";
import { installExecutable } from "../output.ts";
import { buildEventsOf } from "../report/events.ts";
import { buildTestBinary } from "../testing/binaries.ts";
import { type TestBinary, TestBuilds } from "../testing/builds.ts";
import { executeTests, type Report, recalledText, reportOfSkipped } from "../testing/execute.ts";
import { asksForProfile, type TestFlags } from "../testing/flags.ts";
import { RememberedResult } from "../testing/results.ts";
import { type Complaints, parseChecks, vet } from "../testing/vet.ts";
import { hostArch } from "../toolchain/architectures.ts";
import { fallsBack } from "../toolchain/fallback.ts";
import { buildHostTool } from "../toolchain/host-tools.ts";
import { emulatorFor, toolchainFirst, wrapperOf } from "./run.ts";

export async function test(patterns: readonly string[], given: TestFlags): Promise<void> {
  const flags = given.coverprofile === undefined ? given : { ...given, cover: true };
  await withBuildContext({ ...flags, stamps: true }, async (context) => {
    refuseLibrary(context.buildMode, "test");
    // A missing emulator is told before the build.
    if (!flags.c && flags.exec === undefined) emulatorFor(context);
    context.pool.close();
    const { packages } = await listOrRecall(context, patterns);
    const place = ({ Match = [] }: Listed) => patterns.indexOf(Match[0]);
    const named = packages
      .filter((listed) => !listed.DepOnly)
      .sort((a, b) => place(a) - place(b) || (a.ImportPath < b.ImportPath ? -1 : 1));
    if (named.length === 0) throw new UserError("no packages to test");
    if (named.length > 1 && flags.o !== undefined && !flags.o.endsWith("/") && flags.o !== "/dev/null") {
      throw new UserError(`cannot write several test binaries to ${flags.o}: give -o a directory, ending in /`);
    }
    if (named.length > 1 && asksForProfile(flags))
      throw new UsageError("cannot profile several packages at once: name one");
    if (flags.fuzz !== undefined) checkFuzzed(named, flags);
    const checks = parseChecks(given.vet, context.go.release);
    const complaints = checks === null ? null : vet(context, patterns, checks);
    if (complaints !== null) context.meanwhile(complaints);
    const converter = flags.json && !flags.c ? await buildHostTool(context, "cmd/test2json") : null;
    const isTogether = context.given.coverpkg !== undefined && named.length > 1 && !flags.c;
    const covered = isTogether ? named.filter((listed) => isCovered(context, listed, null)) : [];
    const statements = isTogether ? await statementListOf(context, covered) : null;
    const allFlags = { ...flags, coveredTogether: covered.map(({ ImportPath }) => ImportPath) };
    const passed = await new Tests(context, patterns, allFlags, named, converter, complaints, statements).run();
    if (!passed && patterns.length > 0 && !flags.json && !flags.c) console.log("FAIL");
    if (!passed) process.exitCode = 1;
  });
}

function checkFuzzed(named: readonly Listed[], flags: TestFlags): void {
  if (named.length > 1) throw new UsageError("cannot use -fuzz with several packages: name one");
  if (asksForProfile(flags) || flags.coverprofile !== undefined)
    throw new UsageError("cannot use -fuzz with a profile");
  // A failing input is saved in the package's folder.
  if (named[0].Module !== undefined && !named[0].Module.Main)
    throw new UserError("cannot use -fuzz outside the main module");
}

type Run = () => Promise<Report> | Report;

class Tests {
  private readonly args: readonly string[];
  private readonly isVerbose: boolean;
  /** Output is printed as it comes, so one package runs at a time, with no build beside it. */
  private readonly isLive: boolean;
  /** By the package's place. */
  private readonly profiles: string[] = [];
  /** Likewise: what the same command would print if nothing had changed. */
  private readonly replays = new Map<number, string>();
  private readonly variables = new Set<string>();

  constructor(
    private readonly context: BuildContext,
    private readonly patterns: readonly string[],
    private readonly flags: TestFlags,
    private readonly named: readonly Listed[],
    private readonly converter: string | null,
    private readonly complaints: Promise<Complaints> | null,
    private readonly statements: GeneratedFile | null,
  ) {
    // The tests run in their package's folder, and profiles belong in the user's.
    this.args = [...(asksForProfile(flags) ? [`-test.outputdir=${resolve()}`] : []), ...(flags.pass ?? [])];
    if (flags.fuzz !== undefined) {
      const corpus = join(context.cache.directory, "fuzz", named[0].ImportPath);
      this.args = [...this.args, `-test.fuzz=${flags.fuzz}`, `-test.fuzzcachedir=${corpus}`];
    }
    this.isVerbose =
      patterns.length === 0 || this.args.some((word) => /^-test\.(v=true|bench=|list=|fuzz=)/.test(word));
    this.isLive = named.length === 1 || converter !== null || this.args.some((word) => word.startsWith("-test.bench="));
  }

  /** Tells whether all passed. */
  async run(): Promise<boolean> {
    const { context, flags, named } = this;
    const running = new Set<Promise<unknown>>();
    let passed = Promise.resolve(true);
    if (named.length > 1) WorkerPool.keepAThread();
    const builds = new TestBuilds(context, this.patterns, flags, named);
    try {
      if (this.isLive) await builds.together;
      for (const [place, listed] of named.entries()) {
        const report = Promise.resolve((await this.build(builds, listed, place))());
        const ended: Promise<unknown> = report.catch(() => {}).then(() => running.delete(ended));
        running.add(ended);
        passed = passed.then(async (before) => {
          const { isPass, text } = await report;
          process.stdout.write(text);
          return before && isPass;
        });
        if (this.isLive) await passed;
        else if (running.size >= context.parallelism) await Promise.race(running);
      }
    } finally {
      await builds.together.catch(() => {});
      WorkerPool.releaseThread();
      await passed;
    }
    if (flags.coverprofile !== undefined && !flags.c) {
      const folder = this.args.findLast((word) => word.startsWith("-test.outputdir="))?.replace(/.*?=/, "") ?? "";
      const blocks = this.profiles.map((text) => text.replace(/^mode: .*\n/, "")).join("");
      writeAtomically(resolve(folder, flags.coverprofile), `mode: ${coverModeOf(context)}\n${blocks}`);
    }
    this.offerReplay();
    return passed;
  }

  private offerReplay(): void {
    const { context, flags, named, replays } = this;
    if (replays.size < named.length || flags.c || flags.json || flags.coverprofile !== undefined)
      return context.observations.spoil();
    context.observations.replay = {
      output: named.map((_, place) => replays.get(place)).join(""),
      variables: [...this.variables].map((name) => [name, process.env[name] ?? null]),
    };
  }

  private async build(builds: TestBuilds, listed: Listed, place: number): Promise<Run> {
    const path = listed.ImportPath;
    const patterns = path === "command-line-arguments" ? this.patterns : [path];
    try {
      const binary = await builds.binaryOf(listed, patterns);
      const complaint = (await this.complaints)?.(path);
      if (complaint) return this.failed(path, new Error(binary === null ? complaint : `# [${path}]\n${complaint}`));
      return binary === null ? await this.withoutTests(listed, place) : this.deliver(listed, place, binary);
    } catch (error) {
      if (fallsBack(error)) {
        this.context.observations.spoil();
        const built = await buildTestBinary(this.context, { listed, patterns }, "gc");
        return this.deliver(listed, place, { path: built, isDynamic: true });
      }
      if (!(error instanceof SourceErrors || error instanceof LinkError)) throw error;
      return this.failed(path, error);
    }
  }

  private deliver(listed: Listed, place: number, { path: built, isDynamic }: TestBinary): Run {
    const { context, flags } = this;
    const name = `${basename(listed.ImportPath)}.test`;
    const keeps = flags.c || asksForProfile(flags);
    const output = flags.o?.endsWith("/") ? join(flags.o, name) : (flags.o ?? (keeps ? name : null));
    if (output !== null && !context.given.n) installExecutable(built, resolve(output));
    if (flags.c || context.given.n) return () => ({ isPass: true, text: "" });
    const through = flags.exec === undefined ? emulatorFor(context, isDynamic) : wrapperOf(flags.exec);
    return () => this.execute(listed, place, through, built);
  }

  private failed(path: string, error: Error): Run {
    if (!this.flags.json) {
      console.error(`# ${path}\n${error.message}`);
      return () => reportOfSkipped(path, "build failed", false);
    }
    const { text, failed } = buildEventsOf(error, path);
    return () => ({ isPass: false, text: text + reportOfSkipped(path, "build failed", true, failed).text });
  }

  private async withoutTests(listed: Listed, place: number): Promise<Run> {
    const { context, flags } = this;
    const isCounted = coverModeOf(context) !== null && !flags.c && isCovered(context, listed, listed.ImportPath);
    this.profiles[place] = isCounted ? await emptyProfileOf(context, listed) : "";
    const outcome = this.profiles[place] === "" ? "no test files" : "nothing covered";
    this.replays.set(place, reportOfSkipped(listed.ImportPath, outcome, false).text);
    return () => reportOfSkipped(listed.ImportPath, outcome, flags.json ?? false);
  }

  private async execute(listed: Listed, place: number, through: readonly string[], executable: string) {
    const { context, flags, converter, statements, isVerbose, isLive } = this;
    const folder = dirname(executable);
    const profile = join(folder, "profile");
    const root = listed.Module?.Dir ?? (listed.Standard ? context.go.settings.GOROOT : null);
    const mayRemember =
      flags.edgeprofile === undefined &&
      this.patterns.length > 0 &&
      (converter ?? statements) === null &&
      (flags.exec ?? flags.coverprofile ?? flags.o) === undefined;
    const remembered =
      mayRemember && root !== null
        ? RememberedResult.of(context.cache, executable, listed.Dir ?? "", root, this.args)
        : null;
    const counts = coverModeOf(context) === null ? null : mkdtempSync(join(folder, "cover-"));
    if (counts !== null && statements !== null) writeFileSync(join(counts, statements[0]), statements[1]);
    const args = [
      ...(counts === null ? [] : [`-test.gocoverdir=${counts}`]),
      ...(flags.coverprofile === undefined ? [] : [`-test.coverprofile=${profile}`]),
      ...this.args,
    ];
    const report = await executeTests({
      listed,
      command: [...through, executable],
      args,
      environment: toolchainFirst(context),
      isEmulated: context.go.arch !== hostArch,
      outputFile: join(mkdtempSync(join(folder, "output-")), "text"),
      isVerbose,
      isLive,
      converter,
      remembered,
    });
    if (existsSync(profile)) this.profiles[place] = readFileSync(profile, "utf8");
    const standing = remembered?.standing ?? null;
    if (standing === null) return report;
    for (const [path, status] of standing.statuses) context.observations.note(path, status);
    for (const name of standing.variables) this.variables.add(name);
    this.replays.set(place, recalledText(listed.ImportPath, standing.output, isVerbose));
    return report;
  }
}

// Asks the user's go command for its settings, and refuses a version or a target that funcval cannot serve.
// The answer is used again while the files that go reads for it are as they were. A version manager's stand-in for go
// may read any, so it is asked each time.

import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Cache, hashOf } from "../cache/cache.ts";
import type { Observations } from "../cache/observations.ts";
import { absent, settingsInEnvironment } from "../cache/stamp.ts";
import { UnsupportedError, UserError } from "../errors.ts";
import { type Arch, isArch } from "./architectures.ts";
import { changedExperiments, refuseUnheeded } from "./experiments.ts";
import { findGo } from "./find-go.ts";
import { minorOf, releases, supportedReleases } from "./releases.ts";
import { findProgram, oneLine, type Tools } from "./tools.ts";

/** Together, these decide which files make up the standard library. */
export const librarySettings = [
  "GOARCH",
  "GOOS",
  "GOROOT",
  "GOVERSION",
  "GOFLAGS",
  "GOEXPERIMENT",
  "GOAMD64",
  "GOARM64",
  "GOFIPS140",
  "CGO_ENABLED",
];

const cgoSettings = ["CGO_CPPFLAGS", "CGO_CFLAGS", "CGO_CXXFLAGS", "CGO_LDFLAGS", "PKG_CONFIG"];

/** And these, where other packages are found. */
const moduleSettings = ["GOMOD", "GOWORK", "GOMODCACHE"];

const usualSettings = [...librarySettings, ...moduleSettings, ...cgoSettings, "GOTOOLCHAIN", "GOENV", "GOCACHEPROG"];

export interface GoEnv {
  /** The path of the go command. */
  readonly command: string;
  readonly arch: Arch;
  /** The N of Go 1.N, for the toolchain that the command hands over to in the working directory. */
  readonly release: number;
  /** Those that GOEXPERIMENT changes from the default. */
  readonly experiments: readonly string[];
  readonly settings: Readonly<Record<string, string>>;
}

/** The go command that does the work. The one on PATH runs another if GOTOOLCHAIN, go.work or go.mod asks for that. */
export const toolchainCommand = ({ GOROOT }: GoEnv["settings"]): string => join(GOROOT, "bin", "go");

function releaseRefusal(command: string, settings: GoEnv["settings"]): UserError {
  const { GOVERSION = "", GOROOT = "", GOTOOLCHAIN = "", GOWORK = "", GOMOD = "" } = settings;
  const isNewer = releases.every(({ minor }) => minor < minorOf(GOVERSION));
  const nearest = `1.${releases[isNewer ? releases.length - 1 : 0].minor}`;
  const found = `${GOROOT === "" ? command : toolchainCommand(settings)} is ${GOVERSION || "older"}`;
  const file = [GOWORK, GOMOD].find((path) => /\.(work|mod)$/.test(path));
  const advice = [
    // A GOTOOLCHAIN that names a version overrides PATH.
    ...(GOTOOLCHAIN.startsWith("go") ? [] : [`put Go ${nearest} first on PATH`]),
    `set GOTOOLCHAIN=go${nearest}.0`,
  ].join(", or ");
  const lines = isNewer && file !== undefined ? `; the go and toolchain lines of ${file} must ask for no more` : "";
  return new UnsupportedError(`${supportedReleases} is needed, but ${found}: ${advice}${lines}`);
}

interface Memory {
  readonly cache: Cache;
  readonly observations: Observations;
  readonly cwd: string;
  readonly arch: string | undefined;
}

type Settings = GoEnv["settings"];

/** Null if the command is not itself part of a Go installation. */
function inputsOf(
  command: string,
  { GOENV, GOROOT, GOTOOLCHAIN }: Settings,
  { observations, cwd }: Memory,
): string[] | null {
  const home = dirname(dirname(realpathSync.native(command)));
  if (observations.look(join(home, "VERSION")) === absent || GOTOOLCHAIN.includes("path")) return null;
  const paths = [command, GOENV, ...[home, GOROOT].flatMap((root) => [join(root, "VERSION"), join(root, "go.env")])];
  for (let folder = cwd, isTop = false; !isTop; isTop = folder === "/", folder = dirname(folder)) {
    paths.push(join(folder, "go.mod"), join(folder, "go.work"));
  }
  return process.env.GOWORK ? [...paths, process.env.GOWORK] : paths;
}

async function askOrRecall(command: string, ask: () => Promise<Settings>, memory: Memory): Promise<Settings> {
  const { cache, observations, cwd, arch } = memory;
  // Whether cgo is on by default depends on it.
  const gcc = findProgram("gcc", (path) => observations.look(path));
  const key = hashOf("go env", JSON.stringify([usualSettings, command, cwd, arch, settingsInEnvironment(), gcc]));
  const statusesFor = (settings: Settings) =>
    inputsOf(command, settings, memory)
      ?.map((path) => observations.look(path))
      .join();
  const known = cache.recall<{ settings: Settings; statuses: string }>(key);
  if (known !== null && known.statuses === statusesFor(known.settings)) return known.settings;
  const started = Date.now();
  const settings = await ask();
  if (inputsOf(command, settings, memory)?.every((path) => observations.isOlderThan(path, started))) {
    cache.keep(key, { settings, statuses: statusesFor(settings) });
  } else observations.spoil();
  return settings;
}

/** For any target and any release. */
export async function readSettings(tools: Tools, otherNames: readonly string[] = [], memory?: Memory) {
  const command = findGo((path) => memory?.observations.look(path));
  if (command === null) {
    throw new UserError(
      `cannot find go, which supplies the standard library: install ${supportedReleases} and put it on PATH`,
    );
  }
  const ask = async (): Promise<Settings> => {
    const result = await tools.run([command, "env", "-json", ...usualSettings, ...otherNames]);
    if (!result.ok) throw new UserError(`go env failed: ${oneLine(result.complaint)}`);
    return { GOTOOLCHAIN: "", GOENV: "", GOROOT: "", GOCACHEPROG: "", ...JSON.parse(result.stdout) };
  };
  return { command, settings: await (memory === undefined ? ask() : askOrRecall(command, ask, memory)) };
}

export async function readGoEnv(tools: Tools, otherNames: readonly string[] = [], memory?: Memory): Promise<GoEnv> {
  const { command, settings } = await readSettings(tools, otherNames, memory);
  const { GOVERSION = "", GOOS, GOARCH, GOEXPERIMENT = "" } = settings;
  const release = releases.find(({ minor }) => minor === minorOf(GOVERSION));
  if (release === undefined) throw releaseRefusal(command, settings);
  if (GOOS !== "linux") throw new UnsupportedError(`GOOS=${GOOS} is not supported: set GOOS to linux`);
  if (!isArch(GOARCH)) throw new UnsupportedError(`GOARCH=${GOARCH} is not supported: set GOARCH to amd64 or arm64`);
  const experiments = changedExperiments(GOEXPERIMENT, release);
  refuseUnheeded(experiments, settings);
  return { command, arch: GOARCH, release: release.minor, experiments, settings };
}

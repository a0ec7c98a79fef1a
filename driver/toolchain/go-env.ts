// Asks the user's go command for its settings, and refuses a version or a target that funcval cannot serve.
// The answer is not cached: it takes milliseconds, and a version manager or go.mod can change it unseen.

import { join } from "node:path";
import { UserError } from "../errors.ts";
import { type Arch, isArch } from "./architectures.ts";
import { isExperimentOn, minorOf, releases, supportedReleases } from "./releases.ts";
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
];

/** And these, where other packages are found. */
const moduleSettings = ["GOMOD", "GOWORK", "GOMODCACHE"];

export interface GoEnv {
  /** The path of the go command. */
  readonly command: string;
  readonly arch: Arch;
  /** The N of Go 1.N, for the toolchain that the command hands over to in the working directory. */
  readonly release: number;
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
  return new UserError(`${supportedReleases} is needed, but ${found}: ${advice}${lines}`);
}

export async function readGoEnv(tools: Tools, otherNames: readonly string[] = []): Promise<GoEnv> {
  const command = findProgram("go");
  if (command === null) {
    throw new UserError(
      `cannot find go, which supplies the standard library: install ${supportedReleases} and put it on PATH`,
    );
  }
  const names = [...librarySettings, ...moduleSettings, "GOTOOLCHAIN", ...otherNames];
  const result = await tools.run([command, "env", "-json", ...names]);
  if (!result.ok) throw new UserError(`go env failed: ${oneLine(result.complaint)}`);
  const settings: Record<string, string> = JSON.parse(result.stdout);

  const { GOVERSION = "", GOOS, GOARCH, GOEXPERIMENT = "" } = settings;
  const release = releases.find(({ minor }) => minor === minorOf(GOVERSION));
  if (release === undefined) throw releaseRefusal(command, settings);
  const experiment = release.refusedExperiments.find((name) => isExperimentOn(GOEXPERIMENT, name));
  if (experiment !== undefined) throw new UserError(`GOEXPERIMENT=${experiment} is not supported: leave it out`);
  if (GOOS !== "linux") throw new UserError(`GOOS=${GOOS} is not supported: set GOOS to linux`);
  if (!isArch(GOARCH)) throw new UserError(`GOARCH=${GOARCH} is not supported: set GOARCH to amd64 or arm64`);
  return { command, arch: GOARCH, release: release.minor, settings };
}

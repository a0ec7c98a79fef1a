// Asks the user's go command for its settings, and refuses a version or a target that funcval cannot serve.
// The answer is not cached: it takes milliseconds, and a version manager or go.mod can change it unseen.

import { type Arch, isArch } from "./architectures.ts";
import { UserError } from "./errors.ts";
import { findProgram, oneLine, type Tools } from "./tools.ts";

/** The standard library's private interfaces change with each release, so exactly one is supported. */
export const goMinor = 26;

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
  readonly settings: Readonly<Record<string, string>>;
}

export async function readGoEnv(tools: Tools, otherNames: readonly string[] = []): Promise<GoEnv> {
  const command = findProgram("go");
  if (command === null) {
    throw new UserError(
      `cannot find go, which supplies the standard library: install Go 1.${goMinor} and put it on PATH`,
    );
  }
  const result = await tools.run([command, "env", "-json", ...librarySettings, ...moduleSettings, ...otherNames]);
  if (!result.ok) throw new UserError(`go env failed: ${oneLine(result.complaint)}`);
  const settings: Record<string, string> = JSON.parse(result.stdout);

  const { GOVERSION, GOOS, GOARCH } = settings;
  if (Number(/go1\.(\d+)/.exec(GOVERSION)?.[1]) !== goMinor) {
    throw new UserError(
      `Go 1.${goMinor} is needed, but ${command} is ${GOVERSION || "older"}: ` +
        `put Go 1.${goMinor} first on PATH, or set GOTOOLCHAIN=go1.${goMinor}.0`,
    );
  }
  if (GOOS !== "linux") throw new UserError(`GOOS=${GOOS} is not supported: set GOOS to linux`);
  if (!isArch(GOARCH)) throw new UserError(`GOARCH=${GOARCH} is not supported: set GOARCH to amd64 or arm64`);
  return { command, arch: GOARCH, settings };
}

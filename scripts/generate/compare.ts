// Builds generated programs with gc and with funcval, and compares what they print.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Program, source } from "./program.ts";

export interface Configuration {
  readonly arch: string;
  readonly gcflags: string;
}

export const configurations: readonly Configuration[] = ["amd64", "arm64"].flatMap((arch) =>
  ["", "-N -l"].map((gcflags) => ({ arch, gcflags })),
);

export class Comparer {
  constructor(
    /** funcval's entry file. */
    private readonly entry: string,
    private readonly folder: string,
    private readonly verifies = true,
  ) {}

  private lines(command: readonly string[], env: Record<string, string> = {}): string[] {
    const options = { cwd: this.folder, encoding: "utf8", timeout: 600_000, env: { ...process.env, ...env } } as const;
    return spawnSync(command[0], command.slice(1), options).stderr.trimEnd().split("\n");
  }

  /** Gives what gc's build prints, or null if gc rejects the programs. */
  expect(programs: readonly Program[]): string[] | null {
    writeFileSync(join(this.folder, "main.go"), source(programs));
    const lines = this.lines(["go", "run", "-gcflags=-N -l", "main.go"]);
    return lines.length === programs.length && lines.every((line) => /^\d+ \d+$/.test(line)) ? lines : null;
  }

  /** The indexes of the programs last given to `expect` whose lines differ. */
  differences(expected: readonly string[], { arch, gcflags }: Configuration): number[] {
    const env = { GOARCH: arch, FUNCVAL_VERIFY: this.verifies ? "1" : "" };
    const actual = this.lines([process.execPath, this.entry, "run", `-gcflags=${gcflags}`, "main.go"], env);
    return [...expected.keys()].filter((i) => actual[i] !== expected[i]);
  }

  disagrees(programs: readonly Program[], configuration: Configuration): boolean {
    const expected = this.expect(programs);
    return expected !== null && this.differences(expected, configuration).length > 0;
  }
}

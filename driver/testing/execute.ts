// Runs one package's test binary, and reports as `go test` does.

import type { Listed } from "../load/go-list.ts";

export interface TestRun {
  readonly listed: Listed;
  /** The binary, after whatever it runs through. */
  readonly command: readonly string[];
  readonly args: readonly string[];
  /** Output is shown as it comes, even if the tests pass. */
  readonly isVerbose: boolean;
  /** cmd/test2json, for -json. */
  readonly converter: string | null;
}

const defaultArguments = ["-test.paniconexit0", "-test.timeout=10m0s"];

/** Reports whether the tests passed. */
export async function executeTests({ listed, command, args, isVerbose, converter }: TestRun): Promise<boolean> {
  const { execa } = await import("execa");
  const path = listed.ImportPath;
  const options = { cwd: listed.Dir, env: { PWD: listed.Dir }, reject: false, stdin: "ignore" } as const;
  const words = [...command, ...defaultArguments, ...args];
  if (converter !== null) {
    const converted = await execa(converter, ["-t", "-p", path, ...words, "-test.v=test2json"], {
      ...options,
      stdout: "inherit",
      stderr: "inherit",
    });
    return !converted.failed;
  }
  const child = execa(words[0], words.slice(1), {
    ...options,
    all: true,
    stripFinalNewline: false,
    maxBuffer: 2 ** 29,
  });
  if (isVerbose) child.all.pipe(process.stdout, { end: false });
  const { failed, all = "", exitCode, signalDescription, durationMs, shortMessage } = await child;
  if (failed && !isVerbose) process.stdout.write(all);
  if (failed && (isVerbose || all === ""))
    console.log(exitCode === undefined ? (signalDescription ?? shortMessage) : `exit status ${exitCode}`);
  const note = !failed && all.includes("testing: warning: no tests to run\n") ? " [no tests to run]" : "";
  console.log(`${failed ? "FAIL" : "ok  "}\t${path}\t${(durationMs / 1000).toFixed(3)}s${note}`);
  return !failed;
}

/** For a package whose tests did not run. */
export function reportSkipped(path: string, outcome: "no test files" | "build failed", asJson: boolean): void {
  const line = outcome === "build failed" ? `FAIL\t${path} [${outcome}]` : `?   \t${path}\t[${outcome}]`;
  const events = [
    { Action: "start" },
    { Action: "output", Output: `${line}\n` },
    { Action: outcome === "build failed" ? "fail" : "skip", Elapsed: 0 },
  ];
  const json = events.map((event) => JSON.stringify({ Time: new Date().toISOString(), Package: path, ...event }));
  console.log(asJson ? json.join("\n") : line);
}

// Runs one package's test binary, and reports as `go test` does.

import { closeSync, openSync, readFileSync } from "node:fs";
import type { Listed } from "../load/go-list.ts";
import type { RememberedResult } from "./results.ts";

export interface TestRun {
  readonly listed: Listed;
  /** The binary, after whatever it runs through. */
  readonly command: readonly string[];
  readonly args: readonly string[];
  /** Output is shown even if the tests pass, and with `isLive` as it comes. */
  readonly isVerbose: boolean;
  readonly isLive: boolean;
  readonly remembered: RememberedResult | null;
  /** Takes both of its streams, which keeps their order. */
  readonly outputFile: string;
  /** cmd/test2json, for -json. */
  readonly converter: string | null;
}

const defaultArguments = ["-test.paniconexit0", "-test.timeout=10m0s"];

export interface Report {
  readonly isPass: boolean;
  /** What is still to be printed. */
  readonly text: string;
}

function lineOfPass(path: string, time: string, output: string): string {
  const coverage = /^coverage: .*/m.exec(output)?.[0];
  const note = output.includes("testing: warning: no tests to run\n") ? " [no tests to run]" : "";
  return `ok  \t${path}\t${time}${coverage === undefined ? "" : `\t${coverage}`}${note}\n`;
}

export const recalledText = (path: string, output: string, isVerbose: boolean): string =>
  (isVerbose ? output : "") + lineOfPass(path, "(cached)", output);

export async function executeTests({
  listed,
  command,
  args,
  isVerbose,
  isLive,
  converter,
  remembered,
  outputFile,
}: TestRun): Promise<Report> {
  const known = remembered?.recall() ?? null;
  if (known !== null) return { isPass: true, text: recalledText(listed.ImportPath, known, isVerbose) };
  const { execa } = await import("execa");
  const path = listed.ImportPath;
  const options = { cwd: listed.Dir, env: { PWD: listed.Dir }, reject: false, stdin: "ignore" } as const;
  const words = [
    ...command,
    // Fuzzing goes on until it is stopped.
    ...defaultArguments.slice(0, args.some((word) => word.startsWith("-test.fuzz=")) ? 1 : undefined),
    ...(remembered === null ? [] : [`-test.testlogfile=${remembered.logFile}`]),
    ...args,
  ];
  if (converter !== null) {
    const converted = await execa(converter, ["-t", "-p", path, ...words, "-test.v=test2json"], {
      ...options,
      stdout: "inherit",
      stderr: "inherit",
    });
    return { isPass: !converted.failed, text: "" };
  }
  const [writer, reader] = [openSync(outputFile, "a"), openSync(outputFile, "r")];
  const isShown = isVerbose && isLive;
  const showMore = () => isShown && process.stdout.write(readFileSync(reader));
  const timer = setInterval(showMore, 50);
  // execa passes on any descriptor, though its types know only the first ten.
  const both = writer as 3;
  const child = execa(words[0], words.slice(1), { ...options, stdout: both, stderr: both });
  const { failed, exitCode, signalDescription, durationMs, shortMessage } = await child;
  clearInterval(timer);
  showMore();
  for (const descriptor of [writer, reader]) closeSync(descriptor);
  const all = readFileSync(outputFile, "utf8");
  const output = (failed || isVerbose) && !isShown ? all : "";
  const time = `${(durationMs / 1000).toFixed(3)}s`;
  if (!failed) {
    remembered?.keep(all);
    return { isPass: true, text: output + lineOfPass(path, time, all) };
  }
  const ending = exitCode === undefined ? (signalDescription ?? shortMessage) : `exit status ${exitCode}`;
  return { isPass: false, text: `${output}${isShown || all === "" ? `${ending}\n` : ""}FAIL\t${path}\t${time}\n` };
}

/** For a package whose tests did not run. */
export function reportOfSkipped(
  path: string,
  outcome: "no test files" | "nothing covered" | "build failed",
  asJson: boolean,
): Report {
  const [line, action] = {
    "no test files": [`?   \t${path}\t[no test files]`, "skip"],
    "nothing covered": [`\t${path}\t\tcoverage: 0.0% of statements`, "pass"],
    "build failed": [`FAIL\t${path} [build failed]`, "fail"],
  }[outcome];
  const events = [{ Action: "start" }, { Action: "output", Output: `${line}\n` }, { Action: action, Elapsed: 0 }];
  const json = events.map((event) => JSON.stringify({ Time: new Date().toISOString(), Package: path, ...event }));
  return { isPass: action !== "fail", text: `${asJson ? json.join("\n") : line}\n` };
}

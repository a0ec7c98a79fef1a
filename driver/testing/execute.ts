// Runs one package's test binary, and reports as `go test` does.

import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { PassThrough, type Readable } from "node:stream";
import type { Listed } from "../load/go-list.ts";
import { eventLine } from "../report/events.ts";
import type { RememberedResult } from "./results.ts";

export interface TestRun {
  readonly listed: Listed;
  /** The binary, after whatever it runs through. */
  readonly command: readonly string[];
  readonly args: readonly string[];
  readonly environment: Readonly<Record<string, string>>;
  readonly isEmulated: boolean;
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

const unitSeconds: Readonly<Record<string, number>> = { ns: 1e-9, us: 1e-6, µs: 1e-6, ms: 1e-3, s: 1, m: 60, h: 3600 };

/** In seconds. A test that its own timer has not ended by then is hung. It is 0 where there is no limit. */
function patienceFor(words: readonly string[]): number {
  if (words.some((word) => /^-test\.(bench|fuzz)=/.test(word))) return 0;
  const timeout = words.findLast((word) => word.startsWith("-test.timeout="))?.slice("-test.timeout=".length) ?? "";
  const parts = Array.from(
    timeout.matchAll(/([\d.]+)([a-zµ]+)/g),
    ([, count, unit]) => Number(count) * unitSeconds[unit],
  );
  const seconds = timeout.startsWith("-") ? 0 : parts.reduce((sum, part) => sum + part, 0);
  // A timer of Node's lasts 24 days at most.
  return seconds > 0 && seconds < 1e6 ? seconds + Math.max(60, seconds / 10) : 0;
}

const hintOnEmulation =
  "funcval: a test that starts its own binary needs the kernel to know qemu: install qemu-user-binfmt, or test on the target\n";

function packageEvents(path: string, text: string, last: object): string {
  const events = [...text.split(/(?<=\n)/).map((Output) => ({ Action: "output", Output })), last];
  return events.map((event) => eventLine({ Time: new Date().toISOString(), Package: path, ...event })).join("");
}

/** Passes on the converter's events as they come, but for the package's verdict, which must follow go's last line. */
async function convert(converter: string, path: string, output: Readable): Promise<void> {
  const child = spawn(converter, ["-t", "-p", path], { stdio: ["pipe", "pipe", "inherit"] });
  output.pipe(child.stdin);
  for await (const line of createInterface({ input: child.stdout })) {
    const { Test, Action } = JSON.parse(line);
    if (Test !== undefined || Action === "output" || Action === "start") process.stdout.write(`${line}\n`);
  }
}

export async function executeTests(run: TestRun): Promise<Report> {
  const { listed, command, args, isVerbose, isLive, converter, remembered, outputFile, environment } = run;
  const known = remembered?.recall() ?? null;
  if (known !== null) return { isPass: true, text: recalledText(listed.ImportPath, known, isVerbose) };
  const { execa } = await import("execa");
  const path = listed.ImportPath;
  const words = [
    ...command,
    // Fuzzing goes on until it is stopped.
    ...defaultArguments.slice(0, args.some((word) => word.startsWith("-test.fuzz=")) ? 1 : undefined),
    ...(remembered === null ? [] : [`-test.testlogfile=${remembered.logFile}`]),
    ...(converter === null ? args : ["-test.v=test2json", ...args.filter((word) => !word.startsWith("-test.v="))]),
  ];
  const [writer, reader] = [openSync(outputFile, "a"), openSync(outputFile, "r")];
  const isShown = converter !== null || (isVerbose && isLive);
  const forConverter = new PassThrough();
  const converted = converter === null ? null : convert(converter, path, forConverter);
  const showMore = () => isShown && (converter === null ? process.stdout : forConverter).write(readFileSync(reader));
  const timer = setInterval(showMore, 50);
  // execa passes on any descriptor, though its types know only the first ten.
  const both = writer as 3;
  const patience = patienceFor(words);
  const child = execa(words[0], words.slice(1), {
    cwd: listed.Dir,
    env: { PWD: listed.Dir, ...environment },
    reject: false,
    stdio: ["ignore", both, both],
  });
  let isHung = false;
  const quit = () => {
    isHung = child.kill("SIGQUIT");
    setTimeout(() => child.kill("SIGKILL"), 5000).unref();
  };
  const alarm = patience === 0 ? undefined : setTimeout(quit, 1000 * patience);
  const { failed, exitCode, signalDescription, durationMs, shortMessage } = await child;
  clearInterval(timer);
  clearTimeout(alarm);
  showMore();
  forConverter.end();
  await converted;
  for (const descriptor of [writer, reader]) closeSync(descriptor);
  const all = readFileSync(outputFile, "utf8");
  const output = (failed || isVerbose) && !isShown ? all : "";
  const seconds = (durationMs / 1000).toFixed(3);
  if (!failed) remembered?.keep(all);
  const ending = exitCode === undefined ? (signalDescription ?? shortMessage) : `exit status ${exitCode}`;
  const lines = [
    isHung ? `*** Test killed with quit: ran too long (${Math.round(patience)}s).\n` : "",
    run.isEmulated && all.includes("exec format error") ? hintOnEmulation : "",
    (isShown && converter === null) || all === "" ? `${ending}\n` : "",
    `FAIL\t${path}\t${seconds}s\n`,
  ];
  const text = failed ? lines.join("") : lineOfPass(path, `${seconds}s`, all);
  const verdict = { Action: failed ? "fail" : "pass", Elapsed: Number(seconds) };
  return { isPass: !failed, text: converter === null ? output + text : packageEvents(path, text, verdict) };
}

/** For a package whose tests did not run. `FailedBuild` is the package that did not compile. */
export function reportOfSkipped(
  path: string,
  outcome: "no test files" | "nothing covered" | "build failed",
  asJson: boolean,
  FailedBuild?: string,
): Report {
  const [line, Action] = {
    "no test files": [`?   \t${path}\t[no test files]\n`, "skip"],
    "nothing covered": [`\t${path}\t\tcoverage: 0.0% of statements\n`, "pass"],
    "build failed": [`FAIL\t${path} [build failed]\n`, "fail"],
  }[outcome];
  const start = eventLine({ Time: new Date().toISOString(), Action: "start", Package: path });
  return {
    isPass: Action !== "fail",
    text: asJson ? start + packageEvents(path, line, { Action, Elapsed: 0, FailedBuild }) : line,
  };
}

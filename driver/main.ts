// The command line: the commands, their flags, and the exit status.

import { Command, Option } from "commander";
import { build } from "./commands/build.ts";
import { clean } from "./commands/clean.ts";
import { doctor } from "./commands/doctor.ts";
import { env } from "./commands/env.ts";
import { forward, goVerbs, isForGo, tool } from "./commands/forward.ts";
import { install } from "./commands/install.ts";
import { run } from "./commands/run.ts";
import { generateAsGo, shim, versionAsGo } from "./commands/shim.ts";
import { test } from "./commands/test.ts";
import { reportFailure, UsageError } from "./errors.ts";
import { addBuildFlags, addSwitch, respell } from "./flags/build.ts";
import { parseFlagWord } from "./flags/words.ts";
import { defineInspectionCommands, flagsFirst } from "./inspect/command-line.ts";
import { compilerBuild, funcvalVersion, linkerBuild } from "./installation.ts";
import { socketVariable } from "./resident/client.ts";
import { addTestFlags, arrangeTestWords, testWordsOf } from "./testing/flags.ts";
import { hostArch } from "./toolchain/architectures.ts";
import { fallsBack, isFallbackWanted } from "./toolchain/fallback.ts";
import { readSettings } from "./toolchain/go-env.ts";
import { commandWords, isStandingIn } from "./toolchain/stand-in.ts";
import { Tools } from "./toolchain/tools.ts";

const examples: Readonly<Record<string, readonly string[]>> = {
  build: ["funcval build -o server ./cmd/server", "GOARCH=arm64 funcval build -trimpath -ldflags=-s ."],
  run: ["funcval run main.go first second", "funcval run counter.gs"],
  test: ["funcval test ./...", "funcval test -v -run TestParse ./parser"],
  install: ["GOBIN=$HOME/bin funcval install ./cmd/..."],
  bench: ["funcval bench -bench Parse ./..."],
  shim: ["funcval shim ~/.funcval/bin"],
  explain: ["funcval explain main.go", "funcval explain -no-alloc Sum ./stats"],
  asm: ["funcval asm -func counter main.go"],
  diff: ["funcval diff -func counter main.go", "funcval diff -summary -fail-on allocs ./stats"],
  doctor: ["CC=clang funcval doctor"],
  env: ["funcval env FUNCVAL_CACHE"],
  clean: ["funcval clean -cache"],
  version: ["funcval version"],
};

const exampleText = (lines: readonly string[]): string => `\nExample:\n${lines.map((line) => `  ${line}`).join("\n")}`;

function defineCommands(): Command {
  const program = new Command("funcval")
    .description("A Go compiler for amd64 and arm64")
    .usage("<command> [flags] [arguments]")
    .addHelpOption(new Option("--help").hideHelp())
    .configureHelp({
      optionTerm: (option) => option.flags.slice(1),
      subcommandTerm: (command) => command.name(),
    });
  const define = (name: string, usage: string, description: string) =>
    program.command(name).usage(usage).description(description).argument("[arguments...]");

  const withEvents = (command: Command) => addSwitch(addBuildFlags(command), "json", "print mistakes as JSON events");
  withEvents(define("build", "[-o output] [flags] [packages or files]", "compile packages, and link programs"))
    .option("--o <output>", "the file to write, or a folder for several programs")
    .action(build);
  addBuildFlags(define("run", "[flags] package or files [arguments]", "compile and run a program"))
    .option("--exec <command>", "run the program through this command")
    .action(run);
  addTestFlags(define("test", "[flags] [packages] [test flags]", "compile and run tests")).action(test);
  addBuildFlags(define("bench", "[flags] [packages]", "run benchmarks with gc and with funcval, and compare them"))
    .option("--bench <pattern>", "only the benchmarks that match (default: all)")
    .option("--benchtime <time>", "how long each of them runs in a round (default: 100ms)")
    .option("--count <n>", "the number of rounds (default: 6)")
    .option("--save <folder>", "also write gc.txt and funcval.txt there, for benchstat")
    .action(async (patterns, flags) => (await import("./commands/bench.ts")).bench(patterns, flags));
  define("shim", "folder", "write a go into the folder that runs funcval").action(shim);
  withEvents(define("install", "[flags] [packages]", "build programs into GOBIN")).action(install);
  defineInspectionCommands(define);
  define("doctor", " ", "check the tools that builds need").action(doctor);
  addSwitch(define("env", "[-json] [names]", "print the settings that a build uses"), "json", "print JSON").action(env);
  const cleaning = define("clean", "[-cache] [-testcache] [packages]", "remove built programs, or the cache");
  addSwitch(cleaning, "modcache", "have go remove the modules that it has downloaded");
  addSwitch(cleaning, "testcache", "forget which tests have passed");
  addSwitch(cleaning, "cache", "empty the build cache").action(clean);
  program.command("version").usage(" ").description("print funcval's version").action(version);
  for (const command of program.commands) command.addHelpText("after", exampleText(examples[command.name()]));
  program.addHelpText(
    "after",
    `\n'tool' builds and runs a module's tool. These go to the go command: ${goVerbs.join(" ")}`,
  );
  return program.addHelpText("after", exampleText([examples.run[0], "funcval help build"]));
}

function version(): void {
  console.log(
    `funcval version ${funcvalVersion()} (${compilerBuild.slice(0, 6)}${linkerBuild.slice(0, 6)}) ${process.platform}/${hostArch}`,
  );
}

/** As with go, -C stands before or just after the verb. Gives the other words. */
function changeDirectory(words: readonly string[]): readonly string[] {
  const at = words.slice(0, 2).findIndex((word) => parseFlagWord(word)?.name === "C");
  if (at < 0) return words;
  const joined = parseFlagWord(words[at])?.value;
  const directory = joined ?? words[at + 1];
  if (directory === undefined) throw new UsageError("flag -C needs a folder");
  process.chdir(directory);
  process.env.PWD = process.cwd();
  return words.toSpliced(at, joined === undefined ? 2 : 1);
}

async function runOwn(name: string | undefined, words: string[]): Promise<void> {
  const program = defineCommands();
  const commandNamed = (wanted: string): Command => {
    const command = program.commands.find((candidate) => candidate.name() === wanted);
    if (command === undefined) throw new UsageError(`unknown command "${wanted}": 'funcval help' lists the commands`);
    return command;
  };
  if (name === undefined) {
    program.outputHelp({ error: true });
    process.exitCode = 2;
  } else if (/^(help|--?h|--?help)$/.test(name)) {
    if (goVerbs.includes(words[0])) await forward(["help", ...words]);
    else (words.length === 0 ? program : commandNamed(words[0])).outputHelp();
  } else if (isForGo(name, words)) {
    await forward([name, ...words]);
  } else if (name === "tool") {
    await tool(words);
  } else {
    const command = commandNamed(name);
    if (name === "test") words.unshift(...testWordsOf((await readSettings(new Tools(false))).settings.GOFLAGS));
    const arranged = name === "test" ? arrangeTestWords(command, words) : flagsFirst(command, words);
    await command.parseAsync(respell(command, arranged), { from: "user" });
  }
}

/** The verbs that compile are funcval's, until it refuses something. */
async function runAsGo(given: readonly string[]): Promise<void> {
  const [name, ...words] = given;
  if (name === "version" && words.length === 0) return versionAsGo();
  if (name === "generate") return generateAsGo(words);
  if (name === "clean" && words.some((word) => /^--?cache$/.test(word))) await clean([], { cache: true });
  if (name === "clean" && words.some((word) => /^--?testcache$/.test(word))) await clean([], { testcache: true });
  if (!["build", "install", "run", "test", "tool"].includes(name)) return forward(given);
  await runOwn(name, words).catch((error) => {
    // The caller of a resident process runs the command itself if it gets no answer.
    if (socket && isFallbackWanted(error)) process.kill(process.pid, "SIGTERM");
    else if (fallsBack(error)) return forward(given);
    else throw error;
    return new Promise<void>(() => {});
  });
}

async function main(given: readonly string[]): Promise<void> {
  const words = changeDirectory(given);
  await (isStandingIn() ? runAsGo(words) : runOwn(words[0], words.slice(1)));
}

// A reader that has gone, as in `funcval env | head -1`, is no failure of ours.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
process.on("uncaughtException", (error) => process.exit(reportFailure(error)));
const socket = process.env[socketVariable];
delete process.env[socketVariable];
const runCommand = (): Promise<number> => main(commandWords()).then(() => Number(process.exitCode ?? 0), reportFailure);
if (socket) void import("./resident/server.ts").then(({ serve }) => serve(socket, runCommand));
else {
  void runCommand().then((status) => {
    if (status !== 0) process.exitCode = status;
  });
}

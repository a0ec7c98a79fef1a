// Flags as go spells them. commander wants two dashes and has no `-flag=false`, so words are rewritten before it parses.

import { Command, Option } from "commander";
import { UnsupportedFlag, UsageError } from "../errors.ts";
import type { BuildOptions } from "../options.ts";
import { buildModes } from "./build-mode.ts";
import { parseFlagWord, splitWords, switchValue } from "./words.ts";

/** commander gives each flag under its name, which is that of the option. */
export interface BuildFlags extends BuildOptions {
  /** The command only leaves files, so that next time it may find that there is nothing to do. */
  readonly stamps?: boolean;
  /** The pattern of `test -fuzz`. */
  readonly fuzz?: string;
  /** Where the output goes. */
  readonly o?: string;
  readonly json?: boolean;
  /** The packages that one `test` names and -coverpkg matches. Each of its binaries counts the statements of all. */
  readonly coveredTogether?: readonly string[];
}

export function addSwitch(command: Command, name: string, description: string): Command {
  return command.option(`--${name}`, description).addOption(new Option(`--no-${name}`).hideHelp());
}

export function addBuildFlags(command: Command): Command {
  const addRule = (text: string, earlier: string[] = []) => [...earlier, text];
  command
    .option("--gcflags <[pattern=]flags>", "compiler flags: -N, -l, -lang=go1.N, -m, -S, -e, -trimpath", addRule)
    .option("--asmflags <[pattern=]flags>", "assembler flags: -trimpath", addRule)
    .option("--ldflags <[pattern=]flags>", "linker flags: -X import/path.name=value, -s, -w and others", addRule)
    .addOption(new Option("--installsuffix <suffix>").hideHelp())
    .addOption(new Option("--pkgdir <folder>").hideHelp())
    .option("--mod <mode>", "how modules are found: readonly, vendor or mod")
    .option("--tags <tag,list>", "build tags to satisfy", (text) => text.split(/[\s,]+/).filter(Boolean))
    .option("--p <n>", "how many packages to compile at once (default: the number of cores)", parseCount);
  command
    .option("--modfile <file>", "a file to use in place of go.mod")
    .option("--overlay <file>", "JSON that says where to read some source files from")
    .option(
      "--buildvcs <setting>",
      "stamp programs with git's revision: auto, true or false",
      oneOf("buildvcs", "auto", "true", "false"),
    )
    .option("--buildmode <mode>", "exe, pie, c-archive or c-shared", oneOf("buildmode", ...buildModes))
    .option(
      "--covermode <mode>",
      "what -cover counts: set, count or atomic",
      oneOf("covermode", "set", "count", "atomic"),
    )
    .option("--coverpkg <patterns>", "the packages that -cover counts, with commas between")
    .option("--pgo <file>", "a profile to optimise for, off, or auto for each program's default.pgo")
    .option("--edgeprofile <file>", "count branches and calls, and add the counts to this file for -pgo");
  addSwitch(command, "race", "report data races as the program runs");
  addSwitch(command, "cover", "count which statements run");
  addSwitch(command, "a", "build everything again");
  addSwitch(command, "modcacherw", "leave what is downloaded writable");
  // With `test`, -v is the test binary's.
  if (command.name() !== "test") addSwitch(command, "v", "print the packages as they are compiled");
  addSwitch(command, "trimpath", "keep this machine's paths out of the executable");
  addSwitch(command, "timings", "print the time that each phase took");
  addSwitch(command, "n", "print the commands, and neither write nor run the result");
  addSwitch(command, "x", "print the commands as they run");
  return addSwitch(command, "work", "print the name of the work directory, and keep it");
}

const oneOf =
  (flag: string, ...values: string[]) =>
  (text: string): string => {
    if (!values.includes(text))
      throw new UnsupportedFlag(`-${flag}=${text} is not supported: use ${values.join(" or ")}`);
    return text;
  };

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new UsageError(`invalid value "${text}" for -p: use a positive integer`);
  return Number(text);
}

const optionNamed = (command: Command, name: string): Option | undefined =>
  command.options.find((option) => option.long === `--${name}` && !option.negate);

/** Rewrites a command's flags. They end at the first other word, so a program's own arguments pass unchanged. */
export function respell(command: Command, words: readonly string[]): string[] {
  const flags: string[] = [];
  let at = 0;
  for (; at < words.length; at++) {
    const flag = parseFlagWord(words[at]);
    if (flag === null) break;
    if (flag.name === "h" || flag.name === "help") return ["--help"];
    const option = optionNamed(command, flag.name);
    if (option === undefined) {
      throw new UnsupportedFlag(
        `flag -${flag.name} is not supported: 'funcval help ${command.name()}' lists the flags`,
      );
    }
    if (option.required) {
      const value = flag.value ?? (flag.name === "buildvcs" ? "true" : words[++at]);
      if (value === undefined) throw new UsageError(`flag -${flag.name} needs a value: write -${flag.name}=value`);
      flags.push(`--${flag.name}`, value);
    } else {
      flags.push(switchValue(flag) ? `--${flag.name}` : `--no-${flag.name}`);
    }
  }
  return [...flags, "--", ...words.slice(words[at] === "--" ? at + 1 : at)];
}

/** Flags of go that would change the build. To pass over one of these would do something else than was asked. */
export const unsupportedFlags = new Set("asan compiler gccgoflags linkshared msan toolexec".split(" "));

/** Puts the command line's flags over those of GOFLAGS. The rest of GOFLAGS, such as -mod, is for `go list` to read. */
export function withGoFlags(flags: BuildFlags, goFlags: string): BuildFlags {
  if (goFlags === "") return flags;
  const command = addBuildFlags(new Command()).option("--o <output>");
  for (const word of splitWords(goFlags, "GOFLAGS")) {
    const flag = parseFlagWord(word);
    if (flag === null) throw new UsageError(`GOFLAGS: ${word} is not a flag: write each as -name or -name=value`);
    if (unsupportedFlags.has(flag.name) && flag.value !== "false") {
      throw new UnsupportedFlag(`GOFLAGS: -${flag.name} is not supported: remove it from GOFLAGS`);
    }
    // `test` has taken it as its own by now.
    if (flag.name === "json" && switchValue(flag) && flags.json === undefined)
      throw new UnsupportedFlag("GOFLAGS: -json is supported only for test: remove it from GOFLAGS");
    if (optionNamed(command, flag.name) !== undefined) command.parseOptions(respell(command, [word]));
  }
  const inherited = command.opts<BuildFlags>();
  const given = Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
  const rules = (name: "gcflags" | "asmflags" | "ldflags") => [inherited[name] ?? [], flags[name] ?? []].flat();
  return { ...inherited, ...given, gcflags: rules("gcflags"), asmflags: rules("asmflags"), ldflags: rules("ldflags") };
}

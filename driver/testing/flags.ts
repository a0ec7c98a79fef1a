// The flags of `funcval test`. As with go, they may follow the packages, and one that is unknown belongs to the tests.

import { resolve } from "node:path";
import type { Command } from "commander";
import { UnsupportedFlag } from "../errors.ts";
import { addBuildFlags, addSwitch, type BuildFlags, unsupportedFlags } from "../flags/build.ts";
import { parseFlagWord, splitWords } from "../flags/words.ts";

export interface TestFlags extends BuildFlags {
  readonly c?: boolean;
  readonly exec?: string;
  readonly vet?: string;
  readonly coverprofile?: string;
  /** For the test binary. */
  readonly pass?: readonly string[];
}

/** Those of package testing, which the binary takes with the prefix `test.`. */
const switches = new Set("artifacts benchmem failfast fullpath short v".split(" "));
const profiles = ["blockprofile", "cpuprofile", "memprofile", "mutexprofile", "trace"];
const settings = new Set([
  ..."bench benchtime count cpu fuzzminimizetime fuzztime list outputdir parallel run shuffle skip timeout".split(" "),
  ...[...profiles, "blockprofilerate", "memprofilerate", "mutexprofilefraction"],
]);

export const asksForProfile = ({ pass = [] }: TestFlags): boolean =>
  profiles.some((name) => pass.some((word) => word.startsWith(`-test.${name}=`)));

export function addTestFlags(command: Command): Command {
  addBuildFlags(command)
    .option("--o <file>", "write the test binary to this file")
    .option("--coverprofile <file>", "write the counts of -cover to this file")
    .option("--exec <command>", "run the test binary through this command")
    .option("--vet <list>", "the checks of go vet that come first: some names, all or off")
    .option("--fuzz <pattern>", "after the tests, fuzz the target that matches")
    .option("--pass <argument>", "give the test binary an argument", (word: string, earlier: string[] = []) => [
      ...earlier,
      word,
    ])
    .addHelpText(
      "after",
      `\nThe test binary's own flags work too: ${[...switches, ...settings].map((name) => `-${name}`).join(" ")} -args`,
    );
  addSwitch(command, "c", "build the test binary, and do not run it");
  return addSwitch(command, "json", "print events as JSON");
}

/** Those of GOFLAGS that only `test` knows. A build reads the others. */
export const testWordsOf = (goFlags: string): string[] =>
  splitWords(goFlags, "GOFLAGS").filter((word) => {
    const name = parseFlagWord(word)?.name.replace(/^test\./, "") ?? "";
    return switches.has(name) || settings.has(name) || /^(c|coverprofile|exec|fuzz|json|o|vet)$/.test(name);
  });

/**
 * Puts the flags before the packages, with those for the binary under -pass. The binary stops reading flags at its first
 * plain word, so those of package testing go first.
 */
export function arrangeTestWords(command: Command, words: readonly string[]): string[] {
  const flags: string[] = [];
  const packages: string[] = [];
  const others: string[] = [];
  const own = (setting: string) => flags.push(`-pass=-test.${setting}`);
  const pass = (word: string) => others.push(`-pass=${word}`);
  let [arePackagesOver, mayBeValue] = [false, false];
  for (let at = 0; at < words.length; at++) {
    const flag = parseFlagWord(words[at]);
    const name = flag?.name.replace(/^test\./, "") ?? "";
    const option = command.options.find(({ long }) => long === `--${name}`);
    const followsUnknown = mayBeValue;
    mayBeValue = false;
    arePackagesOver ||= flag !== null && packages.length > 0;
    if (name === "args" || words[at] === "--" || (flag === null && arePackagesOver && !followsUnknown)) {
      words.slice(name === "args" ? at + 1 : at).forEach(pass);
      break;
    }
    if (flag === null) (arePackagesOver ? pass : (word: string) => packages.push(word))(words[at]);
    else if (unsupportedFlags.has(name)) throw new UnsupportedFlag(`flag -${name} is not supported`);
    else if (switches.has(name)) own(`${name}=${flag.value ?? true}`);
    else if (name === "outputdir") own(`outputdir=${resolve(flag.value ?? words[++at] ?? "")}`);
    else if (settings.has(name)) own(`${name}=${flag.value ?? words[++at] ?? ""}`);
    else if (option?.required && flag.value === undefined && name !== "buildvcs")
      flags.push(words[at], words[++at] ?? "");
    else if (option !== undefined || name === "h" || name === "help") flags.push(words[at]);
    else {
      pass(words[at]);
      [arePackagesOver, mayBeValue] = [true, flag.value === undefined];
    }
  }
  return [...flags, ...others, ...packages];
}

// -gcflags: the compiler's own flags, and the packages that each use of it applies to.

import { relative, resolve } from "node:path";
import { UsageError } from "../errors.ts";
import { parseFlagWord, splitWords, switchValue } from "./words.ts";

export interface CompilerFlags {
  readonly optimise: boolean;
  readonly inline: boolean;
  readonly listing: boolean;
  readonly allErrors: boolean;
  /** By `test -fuzz`. */
  readonly isFuzzed?: boolean;
  /** By -edgeprofile. */
  readonly isCounted?: boolean;
  /** What -race tells the detector of the package: its calls and atomic operations, or its use of memory too. */
  readonly race?: "calls" | "memory";
  /** How many times -m was given. */
  readonly remarks: number;
  /** Overrides the version from go.mod. */
  readonly language: string | null;
}

export interface FlagRule {
  /** Null for the packages named on the command line. */
  readonly pattern: string | null;
  readonly flags: CompilerFlags;
}

export interface MatchablePackage {
  readonly importPath: string;
  readonly directory: string;
  readonly standard: boolean;
  readonly named: boolean;
  readonly inMainModule: boolean;
}

const defaults: CompilerFlags = {
  optimise: true,
  inline: true,
  listing: false,
  allErrors: false,
  remarks: 0,
  language: null,
};

/** Reads `[pattern=]flag list`. `release` bounds -lang. */
export function parseFlagRule(argument: string, release: number): FlagRule {
  const text = argument.trim();
  if (text === "" || text.startsWith("-")) return { pattern: null, flags: parseFlags(text, release) };
  const equals = text.indexOf("=");
  if (equals <= 0) throw new UsageError(`invalid value "${text}" for -gcflags: write -gcflags='[pattern=]-flag ...'`);
  return { pattern: text.slice(0, equals).trim(), flags: parseFlags(text.slice(equals + 1), release) };
}

function parseFlags(text: string, release: number): CompilerFlags {
  const flags = { ...defaults };
  const words = splitWords(text, "-gcflags");
  for (let at = 0; at < words.length; at++) {
    const flag = parseFlagWord(words[at]);
    switch (flag?.name) {
      case "N":
        flags.optimise = !switchValue(flag);
        break;
      case "l":
        flags.inline = !switchValue(flag);
        break;
      case "S":
        flags.listing = switchValue(flag);
        break;
      case "m":
        flags.remarks = /^\d+$/.test(flag.value ?? "") ? Number(flag.value) : switchValue(flag) ? flags.remarks + 1 : 0;
        break;
      case "e":
        flags.allErrors = switchValue(flag);
        break;
      case "lang":
        flags.language = parseLanguage(flag.value ?? words[++at] ?? "", release);
        break;
      default:
        throw new UsageError(
          `-gcflags: ${words[at]} is not supported: the compiler's flags are -N, -l, -lang, -m, -S and -e`,
        );
    }
  }
  return flags;
}

function parseLanguage(version: string, release: number): string {
  const match = /^go1(?:\.(0|[1-9]\d*))?$/.exec(version);
  const minor = Number(match?.[1] ?? 0);
  if (match === null || minor > release) {
    throw new UsageError(`-gcflags: invalid value "${version}" for -lang: use a version from go1.0 to go1.${release}`);
  }
  return `go1.${minor}`;
}

/** As with go, the last rule that matches replaces all earlier ones. */
export function flagsFor(pkg: MatchablePackage, rules: readonly FlagRule[], cwd: string): CompilerFlags {
  return rules.findLast(({ pattern }) => matches(pattern, pkg, cwd))?.flags ?? defaults;
}

export function matches(pattern: string | null, pkg: MatchablePackage, cwd: string): boolean {
  if (pattern === null) return pkg.named;
  if (pattern === "all") return true;
  if (pattern === "std") return pkg.standard;
  if (pattern === "work") return pkg.inMainModule;
  if (!/^\.\.?(\/|$)/.test(pattern)) return matchesWildcards(pattern, pkg.importPath);

  const wildcard = pattern.indexOf("...");
  if (wildcard < 0) return pkg.directory === resolve(cwd, pattern);
  const slash = pattern.lastIndexOf("/", wildcard);
  const below = relative(resolve(cwd, pattern.slice(0, slash)), pkg.directory);
  return !/^\.\.(\/|$)/.test(below) && matchesWildcards(pattern.slice(slash + 1), below);
}

/** `...` stands for any text, and a final `/...` also for nothing. */
function matchesWildcards(pattern: string, path: string): boolean {
  if (pattern.endsWith("/...") && matchesWildcards(pattern.slice(0, -"/...".length), path)) return true;
  const literals = pattern.split("...").map((part) => part.replace(/[^\w/]/g, "\\$&"));
  return new RegExp(`^${literals.join(".*")}$`).test(path);
}

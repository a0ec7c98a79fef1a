// -gcflags: the compiler's own flags, and the packages that each use of it applies to.

import { relative, resolve } from "node:path";
import { UnsupportedFlag, UsageError } from "../errors.ts";
import { type Listed, withoutVariant } from "../load/go-list.ts";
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
  /** The value of -trimpath. */
  readonly rewrites?: string;
}

export interface FlagRule<Flags = CompilerFlags> {
  /** Null for the packages named on the command line. */
  readonly pattern: string | null;
  readonly flags: Flags;
}

const defaults: CompilerFlags = {
  optimise: true,
  inline: true,
  listing: false,
  allErrors: false,
  remarks: 0,
  language: null,
};

/** Reads `[pattern=]flag list`, the value of the flag `name`. */
export function parseRule<Flags>(name: string, argument: string, parse: (text: string) => Flags): FlagRule<Flags> {
  const text = argument.trim();
  if (text === "" || text.startsWith("-")) return { pattern: null, flags: parse(text) };
  const equals = text.indexOf("=");
  if (equals <= 0) throw new UsageError(`invalid value "${text}" for -${name}: write -${name}='[pattern=]-flag ...'`);
  return { pattern: text.slice(0, equals).trim(), flags: parse(text.slice(equals + 1)) };
}

/** Gives the value of -trimpath, which is the only one that funcval takes. */
export function parseAssemblerFlags(text: string): string {
  const [first = "", ...rest] = splitWords(text, "-asmflags");
  const flag = parseFlagWord(first);
  const value = flag?.value ?? rest.shift() ?? "";
  if (first === "" || (flag?.name === "trimpath" && rest.length === 0)) return value;
  throw new UnsupportedFlag(`-asmflags=${text} is not supported: the assembler's only flag is -trimpath`);
}

/** `rewrites` has prefixes to remove, or to replace as in `old=>new`, with semicolons between them. */
export function rewritePath(path: string, rewrites: string): string {
  for (const [prefix, replacement = ""] of rewrites.split(";").map((rewrite) => rewrite.split("=>"))) {
    const folder = prefix.endsWith("/") ? prefix : `${prefix}/`;
    if (prefix !== "" && `${path}/`.startsWith(folder))
      return [replacement, path.slice(folder.length)].filter(Boolean).join("/");
  }
  return path;
}

/** `release` bounds -lang. */
export function parseCompilerFlags(text: string, release: number): CompilerFlags {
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
      case "trimpath":
        flags.rewrites = flag.value ?? words[++at] ?? "";
        break;
      default:
        throw new UnsupportedFlag(
          `-gcflags: ${words[at]} is not supported: the compiler's flags are -N, -l, -lang, -m, -S, -e and -trimpath`,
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
export function ruleFor<Flags>(listed: Listed, rules: readonly FlagRule<Flags>[], cwd: string): Flags | undefined {
  return rules.findLast(({ pattern }) => matches(pattern, listed, cwd))?.flags;
}

export const flagsFor = (listed: Listed, rules: readonly FlagRule[], cwd: string): CompilerFlags =>
  ruleFor(listed, rules, cwd) ?? defaults;

export function matches(pattern: string | null, listed: Listed, cwd: string): boolean {
  const { ImportPath, Dir = "", Standard = false, DepOnly, Module } = listed;
  if (pattern === null) return !DepOnly;
  if (pattern === "all") return true;
  if (pattern === "std") return Standard;
  if (pattern === "work") return Module?.Main ?? false;
  if (!/^\.\.?(\/|$)/.test(pattern)) return matchesWildcards(pattern, withoutVariant(ImportPath));

  const wildcard = pattern.indexOf("...");
  if (wildcard < 0) return Dir === resolve(cwd, pattern);
  const slash = pattern.lastIndexOf("/", wildcard);
  const below = relative(resolve(cwd, pattern.slice(0, slash)), Dir);
  return !/^\.\.(\/|$)/.test(below) && matchesWildcards(pattern.slice(slash + 1), below);
}

/** `...` stands for any text, and a final `/...` also for nothing. */
function matchesWildcards(pattern: string, path: string): boolean {
  if (pattern.endsWith("/...") && matchesWildcards(pattern.slice(0, -"/...".length), path)) return true;
  const literals = pattern.split("...").map((part) => part.replace(/[^\w/]/g, "\\$&"));
  return new RegExp(`^${literals.join(".*")}$`).test(path);
}

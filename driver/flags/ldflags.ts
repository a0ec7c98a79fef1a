// -ldflags: the few flags of gc's linker that builds commonly pass.

import { UsageError } from "../errors.ts";
import { parseFlagWord, splitWords, switchValue } from "./words.ts";

export interface LinkerFlags {
  /** Values for string variables, by `import/path.name`. */
  readonly strings: ReadonlyMap<string, string>;
  readonly omitsSymbols: boolean;
  readonly omitsDebugData: boolean;
  readonly compressesDebugData: boolean;
  /** False lets `//go:linkname` reach the names that the runtime does not mark. */
  readonly checksLinknames: boolean;
  /** Asks for libc. */
  readonly linksExternally: boolean;
  /** For the C compiler, when it links. */
  readonly externalFlags: readonly string[];
}

export function parseLinkerFlags(text: string): LinkerFlags {
  const flags = {
    strings: new Map<string, string>(),
    omitsSymbols: false,
    omitsDebugData: false,
    compressesDebugData: true,
    checksLinknames: true,
    linksExternally: false,
    externalFlags: [] as string[],
  };
  const words = splitWords(text.replace(/^all=/, ""), "-ldflags");
  for (let at = 0; at < words.length; at++) {
    const flag = parseFlagWord(words[at]);
    if (flag?.name === "s") flags.omitsSymbols = switchValue(flag);
    else if (flag?.name === "w") flags.omitsDebugData = switchValue(flag);
    else if (flag?.name === "compressdwarf") flags.compressesDebugData = switchValue(flag);
    else if (flag?.name === "checklinkname") flags.checksLinknames = switchValue(flag);
    else if (flag?.name === "extldflags")
      flags.externalFlags = splitWords(flag.value ?? words[++at] ?? "", "-extldflags");
    else if (flag?.name === "linkmode") {
      const mode = flag.value ?? words[++at];
      if (!/^(auto|internal|external)$/.test(mode))
        throw new UsageError("-ldflags: -linkmode is auto, internal or external");
      flags.linksExternally = mode === "external";
    } else if (flag?.name === "X") {
      const setting = flag.value ?? words[++at] ?? "";
      const [, name, value] = /^([^=]+\.[^=./]+)=(.*)$/s.exec(setting) ?? [];
      if (name === undefined)
        throw new UsageError(`-ldflags: invalid value "${setting}" for -X: write import/path.name=value`);
      flags.strings.set(name, value);
    } else
      throw new UsageError(
        `-ldflags: ${words[at]} is not supported: the linker's flags are -X, -s, -w, -checklinkname, -compressdwarf, -extldflags and -linkmode`,
      );
  }
  return flags;
}

// -ldflags: the few flags of gc's linker that builds commonly pass.

import type { BuildIds } from "../../link/build-id.ts";
import { UnsupportedFlag, UsageError } from "../errors.ts";
import { parseFlagWord, splitWords, switchValue } from "./words.ts";

export interface LinkerFlags extends BuildIds {
  /** Values for string variables, by `import/path.name`. */
  readonly strings: ReadonlyMap<string, string>;
  readonly omitsSymbols: boolean;
  readonly omitsDebugData: boolean;
  readonly compressesDebugData: boolean;
  /** False lets `//go:linkname` reach the names that the runtime does not mark. */
  readonly checksLinknames: boolean;
  /** Asks for libc. */
  readonly linksExternally: boolean;
  /** The C compiler that links, if not the usual one, and its flags. */
  readonly externalLinker: readonly string[];
  readonly externalFlags: readonly string[];
  /** The loader finds every symbol at the start. */
  readonly bindsNow: boolean;
}

const switches = {
  s: "omitsSymbols",
  w: "omitsDebugData",
  bindnow: "bindsNow",
  compressdwarf: "compressesDebugData",
  checklinkname: "checksLinknames",
} as const;

const isSwitch = (name: string): name is keyof typeof switches => Object.hasOwn(switches, name);

export function parseLinkerFlags(text: string): LinkerFlags {
  const flags = {
    strings: new Map<string, string>(),
    omitsSymbols: false,
    omitsDebugData: false,
    bindsNow: false,
    compressesDebugData: true,
    checksLinknames: true,
    linksExternally: false,
    externalLinker: [] as string[],
    externalFlags: [] as string[],
    buildId: null as string | null,
    systemBuildId: "gobuildid",
  };
  const words = splitWords(text, "-ldflags");
  for (let at = 0; at < words.length; at++) {
    const flag = parseFlagWord(words[at]) ?? { name: "", value: undefined };
    const { name } = flag;
    const value = (form = /^/, remedy = ""): string => {
      const given = flag.value ?? words[++at] ?? "";
      if (!form.test(given)) throw new UsageError(`-ldflags: invalid value "${given}" for -${name}: ${remedy}`);
      return given;
    };
    if (isSwitch(name)) flags[switches[name]] = switchValue(flag);
    else if (name === "extld") flags.externalLinker = splitWords(value(), "-extld");
    else if (name === "extldflags") flags.externalFlags = splitWords(value(), "-extldflags");
    else if (name === "buildid") flags.buildId = value();
    else if (name === "B")
      flags.systemBuildId = value(/^(gobuildid|none|0x([\da-f]{2}){1,32})$/i, "use gobuildid, none or 0x and digits");
    else if (name === "linkmode")
      flags.linksExternally = value(/^(auto|internal|external)$/, "use auto, internal or external") === "external";
    else if (name === "X") {
      const setting = value(/^[^=]+\.[^=./]+=/, "write import/path.name=value");
      flags.strings.set(setting.slice(0, setting.indexOf("=")), setting.slice(setting.indexOf("=") + 1));
    } else {
      const known = ["X", "B", "buildid", "extld", "extldflags", "linkmode", ...Object.keys(switches)];
      throw new UnsupportedFlag(
        `-ldflags: ${words[at]} is not supported: the linker's flags are -${known.join(", -")}`,
      );
    }
  }
  return flags;
}

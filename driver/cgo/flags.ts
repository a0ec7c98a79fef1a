// The flags for a package's C: the user's, those of its #cgo lines, and pkg-config's. Only the user's are trusted.

import type { LoadContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { parseGoPattern } from "../flags/go-pattern.ts";
import { splitWords } from "../flags/words.ts";
import type { Listed } from "../load/go-list.ts";
import { userSetting } from "../toolchain/user-settings.ts";
import { askPkgConfig } from "./pkg-config.ts";
import { findUnsafeFlag } from "./safe-flags.ts";

type FlagKind = "CPPFLAGS" | "CFLAGS" | "CXXFLAGS" | "FFLAGS" | "LDFLAGS";
export type CgoFlags = Readonly<Record<FlagKind, readonly string[]>>;

function refuseUnsafe(listed: Listed, kind: FlagKind, source: string, flags: readonly string[]): readonly string[] {
  const [allowed, forbidden] = [`CGO_${kind}_ALLOW`, `CGO_${kind}_DISALLOW`].map((name) => {
    const text = userSetting(name);
    return text === "" ? undefined : parseGoPattern(text, name);
  });
  const unsafe = findUnsafeFlag(kind === "LDFLAGS" ? "linker" : "compiler", flags, { allowed, forbidden });
  if (unsafe === null) return flags;
  const remedy = forbidden?.test(unsafe) ? `CGO_${kind}_DISALLOW forbids it` : `CGO_${kind}_ALLOW can allow it`;
  throw new UserError(`${listed.ImportPath}: invalid flag in ${source}: ${unsafe} (${remedy})`);
}

export async function cgoFlagsOf(context: LoadContext, listed: Listed): Promise<CgoFlags> {
  const flagsOf = (kind: FlagKind) => [
    ...splitWords(context.go.settings[`CGO_${kind}`] ?? "", `CGO_${kind}`),
    ...refuseUnsafe(listed, kind, `#cgo ${kind}`, listed[`Cgo${kind}`] ?? []),
  ];
  const foundFor = async (kind: FlagKind, question: string) =>
    refuseUnsafe(listed, kind, `pkg-config ${question}`, await askPkgConfig(context, listed, question));
  return {
    CFLAGS: flagsOf("CFLAGS"),
    CXXFLAGS: flagsOf("CXXFLAGS"),
    FFLAGS: flagsOf("FFLAGS"),
    CPPFLAGS: [...flagsOf("CPPFLAGS"), ...(await foundFor("CFLAGS", "--cflags"))],
    LDFLAGS: [...flagsOf("LDFLAGS"), ...(await foundFor("LDFLAGS", "--libs"))],
  };
}

// The flags for a package's C: the user's, those of its #cgo lines, and pkg-config's. Building a module must not run its
// code, so a module may give only flags that are known to load no plugin and to name no program.

import type { LoadContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { splitWords } from "../flags/words.ts";
import type { Listed } from "../load/go-list.ts";
import { findProgram, oneLine } from "../toolchain/tools.ts";

export type FlagKind = "CPPFLAGS" | "CFLAGS" | "CXXFLAGS" | "LDFLAGS";
export type CgoFlags = Readonly<Record<FlagKind, readonly string[]>>;

const anyOf = (text: string): RegExp => new RegExp(`^(?:${text.trim().split(/\s+/).join("|")})$`, "s");

const forBoth = String.raw`
  -O[\w]* -g[\w=-]* -m(?!llvm)[\w.+=-]+ -pthread -std=[\w+]+ --std=[\w+]+ --?stdlib=[\w+]+ --sysroot=[^@-].* -F[^@-].*
  --?static -pedantic(-errors)? -ansi -pipe -v -w -no-canonical-prefixes
  -f(?!plugin|pass-plugin|use-ld|module|profile|dump|opt-info|auto-profile|crash|lto-|load|compare|deps|diagnostics-add)[\w+-]+(=[\w,.+-]+)?
  -f(debug|file|macro)-prefix-map=[^@]+
`;
const safeFlags = {
  compiler:
    anyOf(String.raw`${forBoth} -[DU][A-Za-z_][\w()]*(=[^@]*)? -I[^@-].* -W[^,@]* -Wp,-[DU]\w+(=[^,@]*)? -Wa,-mbig-obj
    --param=[\w-]+=\d+ -x[a-z+-]+`),
  linker:
    anyOf(String.raw`${forBoth} -[lL][^@-].* -(no-)?(pie|pic|PIE|PIC) -rdynamic -shared -static[\w+-]* [^@-].*\.(a|o|so[\d.]*)
    -Wl(,(--(no-)?(as-needed|whole-archive|export-dynamic|undefined|gc-sections|allow-(multiple-definition|shlib-undefined))|--(start|end)-group|--(push|pop)-state|--(en|dis)able-new-dtags|-B(static|dynamic|symbolic[\w-]*)|-[dsE][ny]?|-O\d|--sort-common|--(no-)?warn-[\w-]+|--static|--(hash-style|unresolved-symbols|wrap|exclude-libs|build-id)=[\w.-]+|-z,?[\w=-]+|(-R|--?rpath(-link)?|-e|--wrap)[=,]?[^,@-][^,]*|-[lL][^,@-][^,]*))+`),
};
/** These take the next word. */
const withOperand = {
  compiler: anyOf("-[DUIFx] -arch -idirafter -include -iquote -isystem -isysroot --sysroot -target"),
  linker: anyOf("-[lLF] -arch -isysroot --sysroot -target -Wl,-(rpath|R|undefined)"),
};

function refuseUnsafe(listed: Listed, kind: FlagKind, source: string, flags: readonly string[]): readonly string[] {
  const tool = kind === "LDFLAGS" ? "linker" : "compiler";
  const matches = (setting: string, flag: string) => {
    const pattern = process.env[`CGO_${kind}_${setting}`];
    return Boolean(pattern) && new RegExp(`^(?:${pattern})$`).test(flag);
  };
  for (let at = 0; at < flags.length; at++) {
    const flag = flags[at];
    const hasOperand = withOperand[tool].test(flag) && /^(-Wl,[^,@-][^,]*$|[^@-])/.test(flags[at + 1] ?? "");
    if (matches("DISALLOW", flag) || !(hasOperand || matches("ALLOW", flag) || safeFlags[tool].test(flag)))
      throw new UserError(`${listed.ImportPath}: invalid flag in ${source}: ${flag} (CGO_${kind}_ALLOW can allow it)`);
    if (hasOperand) at++;
  }
  return flags;
}

async function askPkgConfig({ go, tools }: LoadContext, listed: Listed, question: string): Promise<string[]> {
  const words = listed.CgoPkgConfig ?? [];
  if (words.length === 0) return [];
  const [name, ...options] = splitWords(go.settings.PKG_CONFIG || "pkg-config", "PKG_CONFIG");
  if (findProgram(name) === null)
    throw new UserError(
      `${listed.ImportPath} needs ${name}, which is not on PATH: install it (apt install pkg-config)`,
    );
  const flags = words.filter((word) =>
    /^--(static|shared|(define|dont-define)-prefix|define-variable=[^@]+)$/.test(word),
  );
  const libraries = words.filter((word) => word !== "--" && !flags.includes(word));
  const odd = libraries.find((word) => /^[-@]/.test(word));
  if (odd !== undefined) throw new UserError(`${listed.ImportPath}: invalid flag in #cgo pkg-config: ${odd}`);
  const { ok, stdout, complaint } = await tools.run([name, ...options, question, ...flags, "--", ...libraries], {
    cwd: listed.Dir,
  });
  if (!ok)
    throw new UserError(`${listed.ImportPath}: ${name} failed for ${libraries.join(" ")}: ${oneLine(complaint)}`);
  // It quotes as a shell does.
  return (stdout.match(/(?:\\.|"[^"]*"|'[^']*'|\S)+/gs) ?? []).map((word) =>
    word.replace(/\\(.)|"([^"]*)"|'([^']*)'/gs, "$1$2$3"),
  );
}

export async function cgoFlagsOf(context: LoadContext, listed: Listed): Promise<CgoFlags> {
  const flagsOf = (kind: FlagKind, found: readonly string[] = []) => [
    ...splitWords(context.go.settings[`CGO_${kind}`] ?? "", `CGO_${kind}`),
    ...refuseUnsafe(listed, kind, `#cgo ${kind}`, listed[`Cgo${kind}`] ?? []),
    ...refuseUnsafe(listed, kind === "CPPFLAGS" ? "CFLAGS" : kind, "pkg-config's answer", found),
  ];
  return {
    CPPFLAGS: flagsOf("CPPFLAGS", await askPkgConfig(context, listed, "--cflags")),
    CFLAGS: flagsOf("CFLAGS"),
    CXXFLAGS: flagsOf("CXXFLAGS"),
    LDFLAGS: flagsOf("LDFLAGS", await askPkgConfig(context, listed, "--libs")),
  };
}

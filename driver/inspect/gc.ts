// Runs gc on one package for its listing. `go list -export` builds the imports, and tells where it put them.

import { writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import type { Body } from "../../inspect/account/causes.ts";
import { gcBodiesOf, gcPrintingFlags } from "../../inspect/account/gc-bodies.ts";
import { type GcListing, parseGcListing } from "../../inspect/diff/gc-listing.ts";
import { decisionsOnly } from "../../inspect/record/facts.ts";
import { hashOf } from "../cache/cache.ts";
import type { Compilation } from "../compile/compilation.ts";
import type { BuildContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { gcReaderBuild } from "../installation.ts";
import { withoutVariant } from "../load/go-list.ts";
import { additionName, type Package } from "../load/packages.ts";
import { type GoEnv, librarySettings } from "../toolchain/go-env.ts";
import { oneLine } from "../toolchain/tools.ts";

export const scriptIn = ({ files }: Package): string | undefined => files.find((name) => name.endsWith(".gs"));

/** From Go 1.28, `go list -export` gives the archives that gc reads only without an experiment, which both must agree on. */
function gcEnvironment({ arch, release, settings }: GoEnv): Record<string, string> {
  const experiments = `${settings.GOEXPERIMENT ?? ""},nogolistexportnewformat`;
  return { GOARCH: arch, GOOS: "linux", ...(release < 28 ? {} : { GOEXPERIMENT: experiments }) };
}

async function importConfiguration(context: BuildContext, { listed }: Package): Promise<string> {
  const { go, tools } = context;
  const imports = (listed.Imports ?? []).flatMap((path) =>
    path === "C" ? ["runtime/cgo", "syscall"] : path === "unsafe" ? [] : path,
  );
  const renamed = Object.entries(listed.ImportMap ?? {}).map(
    ([from, to]) => `importmap ${from}=${withoutVariant(to)}\n`,
  );
  if (imports.length === 0) return "";
  const format = "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}";
  const flags = ["-export", "-deps", "-trimpath=false", ...context.listFlags, `-tags=${context.tags}`, "-f", format];
  // A test may import packages that were compiled again for it. Those are listed later, and so count.
  const wanted = imports.some((path) => path.endsWith("]"))
    ? ["-test", "--", listed.ForTest ?? ""]
    : ["--", ...imports];
  const result = await tools.run([go.command, "list", ...flags, ...wanted], { env: gcEnvironment(go) });
  if (!result.ok)
    throw new UserError(`gc cannot compile the imports of ${listed.ImportPath}: ${oneLine(result.complaint)}`);
  const lines = result.stdout.split("\n").sort((a, b) => Number(a.includes(".test]=")) - Number(b.includes(".test]=")));
  return `${renamed.join("")}${lines.join("\n").replace(/ \[\S+\.test\]=/g, "=")}\n`;
}

/** gc wants each //go:embed pattern resolved. The contents are data and change no code, so one file stands for all. */
function embedConfiguration({ listed, files }: Package): string {
  const [name] = files;
  const file = relative(listed.Dir ?? "", name);
  const patterns = Object.fromEntries((listed.EmbedPatterns ?? []).map((pattern) => [pattern, [file]]));
  return JSON.stringify({ Patterns: patterns, Files: { [file]: name } });
}

/** gc must know which functions are written in assembly. The constants of go_asm.h do not matter for that. */
async function assemblyFlags({ go, tools, work }: BuildContext, { listed, path }: Package): Promise<string[]> {
  if (listed.SFiles === undefined || listed.CgoFiles !== undefined) return [];
  const [output, { GOROOT }] = [join(work.path, "symabis"), go.settings];
  writeFileSync(join(work.path, "go_asm.h"), "");
  const flags = [
    "-gensymabis",
    "-p",
    path,
    "-I",
    work.path,
    "-I",
    `${GOROOT}/pkg/include`,
    "-D",
    "GOOS_linux",
    "-D",
    `GOARCH_${go.arch}`,
  ];
  const files = listed.SFiles.map((name) => join(listed.Dir ?? "", name));
  const command = [go.command, "tool", "asm", ...flags, "-o", output, ...files];
  const result = await tools.run(command, { env: gcEnvironment(go) });
  if (!result.ok) throw new UserError(`gc cannot assemble ${listed.ImportPath}: ${oneLine(result.complaint)}`);
  return ["-symabis", output];
}

/** Gives what gc prints with these flags. */
async function runGc(context: BuildContext, pkg: Package, print: readonly string[]): Promise<string> {
  const { listed, flags } = pkg;
  const write = (name: string, contents: string): string => {
    writeFileSync(join(context.work.path, name), contents);
    return join(context.work.path, name);
  };
  const files = (listed.GoFiles ?? []).map((name) => join(listed.Dir ?? "", name));
  const actual = (file: string) => context.observations.actual(file);
  const replaced = files.filter((file) => actual(file) !== file);
  const words = [
    ...["-p", pkg.path, `-lang=${pkg.languageVersion}`],
    ...["-importcfg", write("importcfg", await importConfiguration(context, pkg))],
    ...["-embedcfg", write("embedcfg", embedConfiguration(pkg)), "-o", join(context.work.path, "gc.o")],
    ...(listed.Standard ? ["-std"] : []),
    ...(await assemblyFlags(context, pkg)),
    ...(flags.optimise ? [] : ["-N"]),
    ...(flags.inline ? [] : ["-l"]),
    ...(replaced.length === 0 ? [] : ["-trimpath", replaced.map((file) => `${actual(file)}=>${file}`).join(";")]),
    ...files.map(actual),
    ...(pkg.addition === null ? [] : [write(additionName, pkg.addition)]),
    ...(pkg.cgo?.goFiles ?? []).map(([name, text]) => write(name, text)),
  ];
  const command = [context.go.command, "tool", "compile", ...print, ...words];
  const result = await context.tools.run(command, { env: gcEnvironment(context.go) });
  if (!result.ok) {
    const errors = result.stdout.split("\n").filter((line) => /^\S+\.go:\d+/.test(line));
    throw new UserError(
      `gc cannot compile ${listed.ImportPath}: ${oneLine(errors.at(print.length > 1 ? -1 : 0) ?? result.complaint)}`,
    );
  }
  // gc shortens the paths of the library, in what it inlines from there.
  return result.stdout.replaceAll("$GOROOT/", () => `${context.go.settings.GOROOT}/`);
}

export async function gcListingOf(context: BuildContext, pkg: Package): Promise<GcListing> {
  return parseGcListing(await runGc(context, pkg, ["-S"]));
}

export function gcBodiesIn(context: BuildContext, { store }: Compilation, pkg: Package): Promise<[string, Body][]> {
  const settings = librarySettings.map((name) => context.go.settings[name]);
  const key = hashOf(
    "gc's bodies",
    gcReaderBuild,
    basename(store.recordFileOf(pkg, decisionsOnly)),
    JSON.stringify(settings),
  );
  return context.cache.remember(key, async () =>
    gcBodiesOf(await runGc(context, pkg, gcPrintingFlags), context.go.arch),
  );
}

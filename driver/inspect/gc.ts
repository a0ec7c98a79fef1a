// Runs gc on one package for its listing. `go list -export` builds the imports, and tells where it put them.

import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { type GcListing, parseGcListing } from "../../inspect/diff/gc-listing.ts";
import type { BuildContext } from "../context.ts";
import { UserError } from "../errors.ts";
import { tagsFor } from "../load/go-list.ts";
import type { Package } from "../load/packages.ts";
import { oneLine } from "../toolchain/tools.ts";

export const scriptIn = ({ files }: Package): string | undefined => files.find((name) => name.endsWith(".gs"));

async function importConfiguration(context: BuildContext, { listed }: Package): Promise<string> {
  const { go, tools } = context;
  const imports = (listed.Imports ?? []).flatMap((path) =>
    path === "C" ? ["runtime/cgo", "syscall"] : path === "unsafe" ? [] : path,
  );
  const renamed = Object.entries(listed.ImportMap ?? {}).map(([from, to]) => `importmap ${from}=${to}\n`);
  if (imports.length === 0) return "";
  const format = "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}";
  const flags = ["-export", "-deps", "-trimpath=false", `-tags=${tagsFor(context)}`, "-f", format];
  const result = await tools.run([go.command, "list", ...flags, "--", ...imports]);
  if (!result.ok)
    throw new UserError(`gc cannot compile the imports of ${listed.ImportPath}: ${oneLine(result.complaint)}`);
  return `${renamed.join("")}${result.stdout}\n`;
}

/** gc wants each //go:embed pattern resolved. The contents are data and change no code, so one file stands for all. */
function embedConfiguration({ listed, files }: Package): string {
  const [name] = files;
  const file = relative(listed.Dir ?? "", name);
  const patterns = Object.fromEntries((listed.EmbedPatterns ?? []).map((pattern) => [pattern, [file]]));
  return JSON.stringify({ Patterns: patterns, Files: { [file]: name } });
}

export async function gcListingOf(context: BuildContext, pkg: Package): Promise<GcListing> {
  const { listed, flags } = pkg;
  const write = (name: string, contents: string): string => {
    writeFileSync(join(context.work.path, name), contents);
    return join(context.work.path, name);
  };
  const command = [
    ...[context.go.command, "tool", "compile", "-S", "-p", pkg.path, `-lang=${pkg.languageVersion}`],
    ...["-importcfg", write("importcfg", await importConfiguration(context, pkg))],
    ...["-embedcfg", write("embedcfg", embedConfiguration(pkg)), "-o", join(context.work.path, "gc.o")],
    ...(listed.Standard ? ["-std"] : []),
    ...(flags.optimise ? [] : ["-N"]),
    ...(flags.inline ? [] : ["-l"]),
    ...(listed.GoFiles ?? []).map((name) => join(listed.Dir ?? "", name)),
    ...(pkg.cgo?.goFiles ?? []).map(([name, text]) => write(name, text)),
  ];
  const result = await context.tools.run(command, { env: { GOARCH: context.go.arch, GOOS: "linux" } });
  if (!result.ok) {
    const errors = result.stdout.split("\n").filter((line) => /^\S+\.go:\d+/.test(line));
    throw new UserError(`gc cannot compile ${listed.ImportPath}: ${oneLine(errors[0] ?? result.complaint)}`);
  }
  // gc shortens the paths of the library, in what it inlines from there.
  return parseGcListing(result.stdout.replaceAll("($GOROOT/", () => `(${context.go.settings.GOROOT}/`));
}

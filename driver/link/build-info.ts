// The strings that the link step gives the runtime: Go's version and root, the GODEBUG defaults, and the description of
// the build that runtime/debug.ReadBuildInfo parses.

import { utf8 } from "../../middle/metadata/names.ts";
import type { BuildContext } from "../context.ts";
import type { ListedModule } from "../load/go-list.ts";
import type { Package } from "../load/packages.ts";

/** Readers of the description expect it between these two marks. */
const startMark = Buffer.from("3077af0c9274080241e1c107e6d618e6", "hex").toString("latin1");
const endMark = Buffer.from("f932433186182072008242104116d8f2", "hex").toString("latin1");

/** By symbol, with one character for each byte. */
export function linkStrings(
  context: BuildContext,
  program: Package,
  packages: readonly Package[],
): Map<string, string> {
  return new Map([
    ["runtime.buildVersion", utf8(context.go.settings.GOVERSION)],
    ["runtime.defaultGOROOT", context.trimsPaths ? "" : utf8(context.go.settings.GOROOT)],
    ["runtime.godebugDefault", utf8(program.listed.DefaultGODEBUG ?? "")],
    ["runtime.modinfo", startMark + utf8(describeBuild(context, program, packages)) + endMark],
  ]);
}

function describeBuild(
  { go, tags, trimsPaths }: BuildContext,
  { listed }: Package,
  packages: readonly Package[],
): string {
  const dependencies = new Map<string, ListedModule>();
  for (const { Module } of packages.map((pkg) => pkg.listed)) {
    if (Module !== undefined && Module.Path !== listed.Module?.Path) dependencies.set(Module.Path, Module);
  }
  const settings = {
    "-buildmode": "exe",
    "-compiler": "funcval",
    "-tags": tags.join(","),
    "-trimpath": trimsPaths ? "true" : "",
    DefaultGODEBUG: listed.DefaultGODEBUG,
    CGO_ENABLED: go.settings.CGO_ENABLED,
    GOARCH: go.arch,
    GOOS: "linux",
  };
  return [
    `path\t${listed.ImportPath}\n`,
    listed.Module === undefined ? "" : describeModule("mod", listed.Module),
    ...[...dependencies].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, module]) => describeModule("dep", module)),
    ...Object.entries(settings).map(([name, value]) => (value ? `build\t${name}=${value}\n` : "")),
  ].join("");
}

function describeModule(role: string, { Path, Version = "(devel)", Sum = "", Replace }: ListedModule): string {
  const line = `${role}\t${Path}\t${Version}`;
  return Replace === undefined ? `${line}\t${Sum}\n` : `${line}\n${describeModule("=>", Replace)}`;
}

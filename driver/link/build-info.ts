// The strings that the link step gives the runtime: Go's version and root, the GODEBUG defaults, and the description of
// the build that runtime/debug.ReadBuildInfo parses.

import { basename, resolve } from "node:path";
import { asmBytes } from "../../backend/emit/spelling.ts";
import { utf8 } from "../../middle/metadata/names.ts";
import type { BuildContext } from "../context.ts";
import type { ListedModule } from "../load/go-list.ts";
import type { Package } from "../load/packages.ts";
import type { GoEnv } from "../toolchain/go-env.ts";
import { revisionOf } from "./version-control.ts";

/** Readers of the description expect it between these two marks. */
const startMark = Buffer.from("3077af0c9274080241e1c107e6d618e6", "hex").toString("latin1");
const endMark = Buffer.from("f932433186182072008242104116d8f2", "hex").toString("latin1");

function versionOf({ settings: { GOVERSION }, experiments }: GoEnv): string {
  // A toolchain that was itself built with experiments has them in its version.
  const version = GOVERSION.replace(/[ -]X:.*/, "");
  return experiments.length === 0 ? version : `${version}${version.includes("-") ? " " : "-"}X:${experiments}`;
}

/** By symbol, with one character for each byte. */
export function linkStrings(
  context: BuildContext,
  program: Package,
  packages: readonly Package[],
): Map<string, string> {
  const { edgeprofile } = context.given;
  return new Map([
    ["runtime.buildVersion", utf8(versionOf(context.go))],
    ["runtime.defaultGOROOT", context.trimsPaths ? "" : utf8(context.go.settings.GOROOT)],
    ["runtime.godebugDefault", utf8(program.listed.DefaultGODEBUG ?? "")],
    ["runtime.profileReader", packages.some(({ path }) => path === "runtime/pprof") ? "runtime/pprof" : ""],
    ["runtime.edgeProfile", edgeprofile === undefined ? "" : utf8(resolve(context.cwd, edgeprofile))],
    ["runtime.modinfo", startMark + utf8(describeBuild(context, program, packages)) + endMark],
  ]);
}

/** The section that `go version -m` and debug/buildinfo read: a heading of 32 bytes, then each string after its length. */
export function buildInfoSection(strings: ReadonlyMap<string, string>): string {
  const [pointerSize, hasStringsInLine] = ["\x08", "\x02"];
  const heading = `\xff Go buildinf:${pointerSize}${hasStringsInLine}`.padEnd(32, "\0");
  const texts = ["runtime.buildVersion", "runtime.modinfo"].map((name) => strings.get(name) ?? "");
  const body = texts.map((text) => `\t.uleb128 ${text.length}\n\t.ascii ${asmBytes(text)}\n`).join("");
  return `\t.section .go.buildinfo,"aw",%progbits\n\t.balign 16\n\t.ascii ${asmBytes(heading)}\n${body}\t.balign 16`;
}

function describeBuild(context: BuildContext, { listed, profileFile }: Package, packages: readonly Package[]): string {
  const { go, trimsPaths, given } = context;
  const isTest = listed.ImportPath.endsWith(".test");
  const revision = isTest && context.stampsRevision !== "true" ? null : revisionOf(context, listed);
  const level = go.arch === "amd64" ? "GOAMD64" : "GOARM64";
  const dependencies = new Map<string, ListedModule>();
  for (const { Module } of packages.map((pkg) => pkg.listed)) {
    if (Module !== undefined && Module.Path !== listed.Module?.Path) dependencies.set(Module.Path, Module);
  }
  const settings = {
    "-asmflags": given.asmflags?.at(-1),
    "-buildmode": context.buildMode.name,
    "-compiler": "funcval",
    "-gcflags": given.gcflags?.at(-1),
    // These may hold the machine's paths.
    "-ldflags": trimsPaths ? "" : [given.ldflags ?? []].flat().at(-1),
    "-pgo": trimsPaths && profileFile !== undefined ? basename(profileFile) : profileFile,
    "-race": given.race ? "true" : "",
    "-tags": given.tags?.join(","),
    "-trimpath": trimsPaths ? "true" : "",
    DefaultGODEBUG: listed.DefaultGODEBUG,
    CGO_ENABLED: go.settings.CGO_ENABLED,
    GOARCH: go.arch,
    GOEXPERIMENT: go.settings.GOEXPERIMENT,
    GOOS: "linux",
    [level]: go.settings[level],
    ...revision?.settings,
  };
  return [
    `path\t${listed.ImportPath}\n`,
    listed.Module === undefined ? "" : describeModule("mod", { Version: revision?.version, ...listed.Module }),
    ...[...dependencies].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, module]) => describeModule("dep", module)),
    ...Object.entries(settings).map(([name, value]) =>
      value ? `build\t${name}=${/[\s"`]/.test(value) ? JSON.stringify(value) : value}\n` : "",
    ),
  ].join("");
}

function describeModule(role: string, { Path, Version = "(devel)", Sum = "", Replace }: ListedModule): string {
  const line = `${role}\t${Path}\t${Version}`;
  return Replace === undefined ? `${line}\t${Sum}\n` : `${line}\n${describeModule("=>", Replace)}`;
}

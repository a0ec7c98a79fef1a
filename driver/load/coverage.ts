// -cover. `go tool cover` writes a package's source with counters. What gc's compiler would then add is written here as Go:
// each package registers its counters, and the main one has them saved at the exit.

import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { hashOf } from "../cache/cache.ts";
import type { BuildContext } from "../context.ts";
import { UnsupportedError, UserError } from "../errors.ts";
import { matches } from "../flags/gcflags.ts";
import { linkerBuild } from "../installation.ts";
import { toolchainCommand } from "../toolchain/go-env.ts";
import { inTurns, oneLine } from "../toolchain/tools.ts";
import { type Listed, withoutVariant } from "./go-list.ts";
import { refuseOverlaid } from "./overlay.ts";

export type GeneratedFile = readonly [name: string, text: string];

const prefix = "goCover_funcval_";
/** The numbers of internal/coverage. */
const modes = ["", "set", "count", "atomic"];
const perBlock = 1;
/** The runtime runs these before anything could register them. */
const belowTheRuntime =
  /^(runtime|runtime\/cgo|plugin|unsafe|sync\/atomic|math\/bits|internal\/(abi|asan|bytealg|byteorder|chacha8rand|coverage\/rtcov|cpu|go\w+|msan|profilerecord|race|runtime\/.*|strconv|stringslite))$/;

const pathOf = ({ ImportPath }: Listed): string => withoutVariant(ImportPath);
export const isTestFile = (name: string): boolean => name.endsWith("_test.go");

export const coverModeOf = ({ given }: BuildContext): string | null =>
  given.covermode ?? (given.cover || given.coverpkg !== undefined ? (given.race ? "atomic" : "set") : null);

/** `tested` is the import path of the package whose tests are being built. */
export function isCovered({ given, cwd }: BuildContext, listed: Listed, tested: string | null): boolean {
  const { Standard = false, DepOnly, Module, GoFiles = [], CgoFiles } = listed;
  const importPath = pathOf(listed);
  if (importPath === `${tested}.test` || (GoFiles.every(isTestFile) && CgoFiles === undefined)) return false;
  const isChosen =
    given.coverpkg?.split(",").some((pattern) => matches(pattern, listed, cwd)) ??
    (tested === null ? !DepOnly || Module?.Main === true : importPath === tested);
  const isRuntime = Standard && belowTheRuntime.test(importPath);
  if (isChosen && isRuntime && given.coverpkg === undefined)
    throw new UnsupportedError(
      `cannot cover ${importPath}, which is part of the runtime: choose other packages with -coverpkg`,
    );
  return isChosen && !isRuntime;
}

async function runCover(
  context: BuildContext,
  listed: Listed,
  folder: string,
  files: readonly string[],
  metaFile = "",
): Promise<string[]> {
  refuseOverlaid(context.observations, files, "go tool cover");
  const outputs = ["variables", ...files].map((_, at) => join(folder, `${at}.txt`));
  const configuration = {
    OutConfig: join(folder, "result.json"),
    PkgPath: pathOf(listed),
    PkgName: listed.Name,
    Granularity: "perblock",
    ModulePath: listed.Module?.Path ?? "",
    Local: pathOf(listed) === "command-line-arguments",
    EmitMetaFile: metaFile,
  };
  writeFileSync(join(folder, "package.json"), JSON.stringify(configuration));
  writeFileSync(join(folder, "outputs"), `${outputs.join("\n")}\n`);
  const words = [
    "-pkgcfg",
    "package.json",
    "-mode",
    `${coverModeOf(context)}`,
    "-var",
    prefix,
    "-outfilelist",
    "outputs",
  ];
  await goTool(context, folder, ["cover", ...words, ...files]);
  return [configuration.OutConfig, ...outputs].map((path) => readFileSync(path, "utf8"));
}

async function goTool({ go, tools }: BuildContext, cwd: string, words: readonly string[]): Promise<void> {
  const env = { GOTOOLCHAIN: "local", GOROOT: go.settings.GOROOT, GOFLAGS: "", GOARCH: "" };
  const { ok, complaint } = await tools.run([toolchainCommand(go.settings), "tool", ...words], { cwd, env });
  if (!ok) throw new UserError(`go tool ${words[0]} failed: ${oneLine(complaint)}`);
}

/** Gives what stands in for the files. The first registers the counters, before any other initialiser can count. */
export function instrument(context: BuildContext, listed: Listed, files: readonly string[]): Promise<GeneratedFile[]> {
  const { cache, observations, work, go } = context;
  const mode = coverModeOf(context);
  const inputs = [
    mode,
    go.settings.GOVERSION,
    pathOf(listed),
    listed.Module?.Path,
    files.map((file) => [file, observations.digestOf(file)]),
  ];
  return cache.remember(hashOf("cover", linkerBuild, JSON.stringify(inputs)), async () => {
    const [result, variables, ...texts] = await runCover(
      context,
      listed,
      mkdtempSync(join(work.path, "cover-")),
      files,
    );
    for (const file of files) observations.confirm(file);
    const { MetaLen, MetaHash }: { MetaLen: number; MetaHash: string } = JSON.parse(result);
    const counters = variables.matchAll(/^var (\w+) \[(\d+)\]uint32$/gm);
    const registration = `package ${listed.Name}
import (${prefix}rtcov "internal/coverage/rtcov"; ${prefix}unsafe "unsafe")
//go:linkname ${prefix}add runtime.addCoverageCounters
func ${prefix}add(*uint32, uint64)
var ${prefix}P = func() uint32 {
${Array.from(counters, ([, name, count]) => `${prefix}add(&${name}[0], ${count})\n`).join("")}
hash := [16]byte{${MetaHash.replace(/../g, "0x$&,")}}
return ${prefix}rtcov.AddMeta(${prefix}unsafe.Pointer(&${prefix}M), ${MetaLen}, hash, ${JSON.stringify(pathOf(listed))}, -1, ${modes.indexOf(`${mode}`)}, ${perBlock})
}()
${variables.replace(/^package .*/m, "").replace(`var ${prefix}P uint32`, "")}`;
    return [["covervars.go", registration], ...texts.map((text, at): GeneratedFile => [basename(files[at]), text])];
  });
}

/** For a main package. `covered` is null unless it is that of tests. */
export function coverageStart(context: BuildContext, covered: readonly Listed[] | null): GeneratedFile {
  const { coverpkg, coveredTogether = [] } = context.given;
  const quoted = [...new Set([...(covered?.map(pathOf) ?? []), ...coveredTogether])].map((path) =>
    JSON.stringify(path),
  );
  const forTests = `
${prefix}deps.CoverMode = "${coverModeOf(context)}"
${prefix}deps.Covered = ${JSON.stringify(coverpkg === undefined ? "" : ` in ${coverpkg.split(",").join(", ")}`)}
${prefix}deps.CoverSelectedPackages = []string{${quoted}}
${prefix}deps.CoverSnapshotFunc = ${prefix}file.Snapshot
${prefix}deps.CoverProcessTestDirFunc = ${prefix}file.ProcessCoverTestDir
${prefix}deps.CoverMarkProfileEmittedFunc = ${prefix}file.MarkProfileEmitted`;
  const text = `package main
import (${prefix}file "internal/coverage/cfile"; ${prefix}hook "internal/runtime/exithook"; _ "unsafe")
${covered === null ? "" : `import ${prefix}deps "testing/internal/testdeps"`}
//go:linkname ${prefix}setHooks runtime.setExitHooks
func ${prefix}setHooks(func(int)) (func(), func() uint64, func(string))
var _ = func() bool {
${prefix}hook.Gosched, ${prefix}hook.Goid, ${prefix}hook.Throw = ${prefix}setHooks(${prefix}hook.Run)
${prefix}file.InitHook(${covered !== null})${covered === null ? "" : forTests}
return true
}()
`;
  return ["coverstart.go", text];
}

/** A file with the package's statements, alone in its folder. Null if it has none. */
async function metaFileOf(context: BuildContext, listed: Listed): Promise<string | null> {
  const folder = mkdtempSync(join(context.work.path, "cover-"));
  const files = [...(listed.GoFiles ?? []), ...(listed.CgoFiles ?? [])].map((name) => resolve(listed.Dir ?? "", name));
  mkdirSync(join(folder, "data"));
  const metaFile = join(folder, "data", `covmeta.${hashOf(listed.ImportPath)}`);
  await runCover(context, listed, folder, files, metaFile);
  return readFileSync(metaFile).length === 0 ? null : metaFile;
}

/** The lines of a profile in which nothing ran, for a package without tests. */
export async function emptyProfileOf(context: BuildContext, listed: Listed): Promise<string> {
  const metaFile = await metaFileOf(context, listed);
  if (metaFile === null) return "";
  const folder = dirname(dirname(metaFile));
  await goTool(context, folder, ["covdata", "textfmt", "-i", "data", "-o", "profile"]);
  return readFileSync(join(folder, "profile"), "utf8");
}

/** The file by which a test binary learns of these packages' statements, and counts them though it lacks their code. */
export async function statementListOf(context: BuildContext, packages: readonly Listed[]): Promise<GeneratedFile> {
  const files = await inTurns(
    packages.map((listed) => () => metaFileOf(context, listed)),
    context.parallelism,
  );
  const ImportPaths = packages.filter((_, at) => files[at] !== null).map(pathOf);
  return ["metafiles.txt", JSON.stringify({ ImportPaths, MetaFileFragments: files.filter((file) => file !== null) })];
}

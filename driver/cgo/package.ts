// A package that imports "C". `go tool cgo` writes the glue, and the rest of its C is compiled when a link wants it.

import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { hashOf } from "../cache/cache.ts";
import type { BuildContext } from "../context.ts";
import { UnsupportedError } from "../errors.ts";
import { linkerBuild } from "../installation.ts";
import { type Listed, withoutVariant } from "../load/go-list.ts";
import { refuseOverlaid } from "../load/overlay.ts";
import { type CCompiler, findCCompiler } from "../toolchain/c-compiler.ts";
import { toolchainCommand } from "../toolchain/go-env.ts";
import { inTurns } from "../toolchain/tools.ts";
import { type Compiled, compileFile, recallOrCompile, toolMistakes } from "./c-objects.ts";
import { type CgoFlags, cgoFlagsOf } from "./flags.ts";

export interface CgoPackage {
  /** What stands in for the files that import "C". */
  readonly goFiles: readonly (readonly [name: string, text: string])[];
  /** The symbols of C's that its Go declares as variables, to take their addresses. */
  readonly imported: readonly string[];
  /** The functions that a shared library may call. */
  readonly exported: readonly string[];
  /** Declares them for a C program, if there are any. */
  readonly publicHeader: string | null;
  readonly linkerFlags: readonly string[];
  readonly hasCxx: boolean;
  /** The paths of its objects. */
  objects(): Promise<string[]>;
}

interface Glue extends Compiled {
  readonly goFiles: CgoPackage["goFiles"];
  readonly exportHeader: string;
  readonly publicHeader: string | null;
}

const exportHeaderName = "_cgo_export.h";
const publicHeaderName = "_cgo_public.h";

async function writeGlue(
  context: BuildContext,
  cc: CCompiler,
  listed: Listed,
  flags: CgoFlags,
  texts: CgoPackage["goFiles"],
): Promise<Glue> {
  const { go, tools, work, trimsPaths, parallelism } = context;
  const { Dir = "", CgoFiles = [] } = listed;
  const path = withoutVariant(listed.ImportPath);
  const folder = mkdtempSync(join(work.path, "cgo-"));
  const sources = mkdtempSync(join(work.path, "cgo-"));
  for (const [name, text] of texts) writeFileSync(join(sources, name), text);
  const rewrites = [
    ...(texts.length === 0 ? [] : [`${sources}=>${trimsPaths ? path : Dir}`]),
    ...(trimsPaths ? [`${Dir}=>${path}`] : []),
  ];
  const fileOf = (name: string) => resolve(texts.some(([given]) => given === name) ? sources : Dir, name);
  const words = [
    ...[toolchainCommand(go.settings), "tool", "cgo", "-objdir", folder, "-importpath", path],
    ...["-exportheader", join(folder, publicHeaderName)],
    ...(rewrites.length === 0 ? [] : ["-trimpath", rewrites.join(";")]),
    ...["--", "-I", folder, "-I", Dir, ...flags.CPPFLAGS, ...flags.CFLAGS, ...CgoFiles.map(fileOf)],
  ];
  const CC = cc.command.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ");
  const env = {
    CC,
    GOARCH: go.arch,
    GOTOOLCHAIN: "local",
    GO111MODULE: "off",
    GOFLAGS: "",
    CGO_LDFLAGS: "",
    TERM: "dumb",
  };
  const { ok, complaint } = await tools.run(words, { cwd: Dir, env: { ...env, GOROOT: go.settings.GOROOT } });
  if (!ok) throw toolMistakes(listed, complaint);

  const names = readdirSync(folder).sort();
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  const compiled = await inTurns(
    names
      .filter((name) => /\.cgo2\.c$|^_cgo_export\.c$/.test(name))
      .map((name) => () => compileFile(context, cc, listed, flags, folder, join(folder, name))),
    parallelism,
  );
  return {
    goFiles: names.filter((name) => name.endsWith(".go")).map((name) => [name, read(name)]),
    exportHeader: read(exportHeaderName),
    publicHeader: names.includes(publicHeaderName) ? read(publicHeaderName) : null,
    objects: compiled.flatMap(({ objects }) => objects),
    inputs: [...new Set([...CgoFiles.map((name) => resolve(Dir, name)), ...compiled.flatMap(({ inputs }) => inputs)])],
  };
}

/** `covered` stand in for some of its Go files. */
export async function loadCgo(
  context: BuildContext,
  listed: Listed,
  covered: CgoPackage["goFiles"],
): Promise<CgoPackage> {
  const { go, tools, cache, observations, work } = context;
  const { Dir = "", CFiles = [], CXXFiles = [], SFiles = [], HFiles, CgoFiles } = listed;
  const [foreign] = [listed.MFiles, listed.FFiles, listed.SwigFiles, listed.SwigCXXFiles].flatMap(
    (names) => names ?? [],
  );
  if (foreign !== undefined)
    throw new UnsupportedError(
      `${join(Dir, foreign)}: Objective-C, Fortran and SWIG are not supported: compile it to a library`,
    );
  const overlaid = (CgoFiles ?? []).filter((name) => observations.overlay.has(resolve(Dir, name)));
  const texts = [...overlaid.map((name) => [name, `${observations.read(resolve(Dir, name))}`] as const), ...covered];
  const ownFiles = [CFiles, CXXFiles, SFiles, HFiles ?? []].flat().map((name) => resolve(Dir, name));
  refuseOverlaid(observations, ownFiles, "the C compiler");
  const cc = await findCCompiler(go.arch, tools, cache, observations);
  const flags = await cgoFlagsOf(context, listed);
  const path = withoutVariant(listed.ImportPath);
  const question = JSON.stringify([
    path,
    Dir,
    CgoFiles,
    HFiles,
    context.trimsPaths,
    go.settings.GOVERSION,
    flags,
    texts,
  ]);
  const key = hashOf("cgo", linkerBuild, cc.identity, question);
  const glue = await recallOrCompile(context, key, () => writeGlue(context, cc, listed, flags, texts));

  const compileOthers = async (): Promise<string[]> => {
    const folder = mkdtempSync(join(work.path, "cgo-"));
    writeFileSync(join(folder, exportHeaderName), glue.exportHeader);
    const others = await inTurns(
      [...CFiles, ...CXXFiles, ...SFiles].map(
        (name) => () =>
          recallOrCompile(
            context,
            hashOf(key, glue.exportHeader, name, CXXFiles.includes(name) ? cc.cxxIdentity() : ""),
            () => compileFile(context, cc, listed, flags, folder, name),
          ),
      ),
      context.parallelism,
    );
    return [glue, ...others].flatMap(({ objects }) => objects.map((object) => cache.path(object, "o")));
  };
  let objects: Promise<string[]> | null = null;
  const declarations = glue.goFiles.find(([name]) => name === "_cgo_gotypes.go")?.[1] ?? "";
  const named = (directive: string) =>
    Array.from(declarations.matchAll(new RegExp(`^//go:${directive} ([^\\s,]+)`, "gm")), ([, name]) => name);
  return {
    goFiles: glue.goFiles,
    imported: named("cgo_import_static"),
    exported: named("cgo_export_dynamic"),
    publicHeader: glue.publicHeader,
    linkerFlags: flags.LDFLAGS,
    hasCxx: CXXFiles.length > 0,
    objects() {
      objects ??= compileOthers();
      return objects;
    },
  };
}

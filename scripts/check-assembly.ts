// Checks the translation of Go's assembly for one target:
//
// 1. Every assembly file of the standard library translates, and gcc and clang both assemble it.
// 2. The instructions of gc's own test data, whose encodings stand in its comments, disassemble as ours do.
//
// usage: check-assembly.ts ARCH [FOLDER...]    The folders hold more assembly, whose instructions count as used.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type AssemblyInput, translateAssembly } from "../assembler/package.ts";
import { mistakesIn, type TrialLine, trialOf, trialText } from "../driver/link/check-assembly.ts";
import { predefinedMacros } from "../driver/load/assembly.ts";
import type { Listed } from "../driver/load/go-list.ts";
import { type Arch, architectures } from "../driver/toolchain/architectures.ts";
import { type ExportData, Session } from "../frontend/session.ts";
import { CompileError, formatDiagnostic } from "../frontend/syntax/source.ts";

const [arch, ...folders] = process.argv.slice(2) as [Arch, ...string[]];
const { triple } = architectures[arch];
const cwd = mkdtempSync(join(tmpdir(), "funcval-assembly-"));
process.on("exit", () => rmSync(cwd, { recursive: true }));

const run = (command: string, ...words: string[]) =>
  spawnSync(command, words, {
    cwd,
    encoding: "utf8",
    maxBuffer: 1 << 30,
    env: { ...process.env, GOARCH: arch, CGO_ENABLED: "0" },
  });
const goroot = run("go", "env", "GOROOT").stdout.trim();
const textOf = (name: string) => ({ name, text: readFileSync(name, "utf8") });
const assemblyBelow = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".s"))
    .map((name) => join(folder, name));

const exported = new Map<string, ExportData>();
const session = new Session((path) => exported.get(path) ?? null);

function inputFor({ ImportPath: path, Dir = "", GoFiles = [], ImportMap = {} }: Listed): Omit<AssemblyInput, "files"> {
  const files = GoFiles.map((name) => ({ name, bytes: readFileSync(join(Dir, name)) }));
  const { pkg, exportData } = session.check({
    path,
    files,
    importMap: ImportMap,
    languageVersion: "go1.99",
    standard: true,
  });
  exported.set(path, exportData);
  const findHeader = (name: string) =>
    [resolve(Dir, name), join(goroot, "pkg/include", name)].filter(existsSync).map(textOf)[0] ?? null;
  const predefined = [...predefinedMacros({ arch, settings: { GOAMD64: "v1" } }), "GOEXPERIMENT_regabiargs"];
  return { arch, pkg, findHeader, predefined, findFunction: () => null };
}

const compilers = [[`${triple}-gcc`], ["clang", `--target=${triple}`]];

function assemble(lines: readonly TrialLine[], [command, ...options]: readonly string[]) {
  writeFileSync(join(cwd, "ours.s"), trialText(lines));
  const { status, stderr } = run(command, ...options, "-c", "ours.s");
  const mistakes = mistakesIn(stderr, lines);
  return status === 0 || mistakes.length > 0 ? mistakes : [{ file: command, line: 0, column: 0, message: stderr }];
}

function mistakesOf(translate: () => readonly TrialLine[]): string[] {
  try {
    const lines = translate();
    return compilers.flatMap((compiler) => assemble(lines, compiler)).map(formatDiagnostic);
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics.map(formatDiagnostic);
    throw error;
  }
}

const listing: Listed[] = JSON.parse(
  `[${run("go", "list", "-deps", "-json", "std").stdout.replaceAll("\n}\n{", "},{")}]`,
);
const needed = new Set(listing.filter(({ SFiles }) => SFiles).map(({ ImportPath }) => ImportPath));
for (const { ImportPath, Imports = [] } of listing.toReversed())
  if (needed.has(ImportPath)) for (const path of Imports) needed.add(path);
const inputs = listing
  .filter(({ ImportPath }) => needed.has(ImportPath) && ImportPath !== "unsafe")
  .map((listed) => ({
    input: inputFor(listed),
    paths: (listed.SFiles ?? []).map((name) => join(listed.Dir ?? "", name)),
  }));
const failures = inputs.flatMap(({ input, paths }) =>
  paths.map((path) => mistakesOf(() => trialOf(translateAssembly({ ...input, files: [textOf(path)] }).funcs))),
);
for (const line of new Set(failures.flat())) console.log(line);
const translated = failures.filter(({ length }) => length === 0).length;
console.log(`${translated} of ${failures.length} files of the standard library translate and assemble`);

const otherArches = /_(386|arm|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm|amd64|arm64)\b/;
const usedFiles = [
  ...inputs.flatMap(({ paths }) => paths),
  ...folders.flatMap(assemblyBelow).filter((path) => (otherArches.exec(path)?.[1] ?? arch) === arch),
];
const used = new Set(
  usedFiles.flatMap(
    (path) =>
      textOf(path)
        .text.replace(/\/\/.*/g, "")
        .match(/\b[A-Z][A-Z\d]+\b/g) ?? [],
  ),
);

const testdata = join(goroot, "src/cmd/asm/internal/asm/testdata");
const samples = assemblyBelow(testdata)
  .filter((path) => (arch === "amd64" ? /\/(amd64enc\w*|avx512enc\/\w+)\.s$/ : /\/arm64(enc)?\.s$/).test(path))
  .flatMap((path) => [
    ...textOf(path).text.matchAll(/^\t(([A-Z]\w*).*?)\s*\/\/ (?:.*\/\/ )?([\da-f]+(?: or [\da-f]+)*)\s*$/gm),
  ])
  .map(([, text, name, encodings]) => ({ text, name, encodings: encodings.split(" or ") }))
  // Branches and symbols are encoded for their place in that file.
  .filter(({ text }) => !/\((PC|SB|FP|SP)\)/.test(text.replace(/(?<![a-z][-+]\d+)\(SP\)/g, "")) && !/^RET/.test(text));

/** The instructions of each function of an object, by the number in its name. */
function disassemble(object: string): Map<number, string> {
  const { stdout } = run(`${triple}-objdump`, "-dz", "--no-show-raw-insn", "--no-addresses", object);
  return new Map(
    Array.from(stdout.matchAll(/^<f(\d+)>:\n((?:\t.*\n)*)/gm), ([, number, text]) => [
      Number(number),
      text
        .replace(/\s*(\/\/|# ).*/g, "")
        .replace(/\{evex\}|\b0x0(?=\()/g, "")
        .replace(/\s+/g, " ")
        .replace(/ (int3|udf #0)( .*)?$/, "")
        .trim(),
    ]),
  );
}

const [{ input }] = inputs;
const ours = samples.flatMap(({ text }, at) => {
  try {
    const files = [{ name: `${at}`, text: `TEXT f${at}(SB),516,$0\n${text}\n` }];
    return translateAssembly({ ...input, files }).funcs;
  } catch (error) {
    if (error instanceof CompileError) return [];
    throw error;
  }
});
const refused = new Set(assemble(trialOf(ours), compilers[0]).map(({ file }) => `f${file}`));
assemble(trialOf(ours.filter(({ name }) => !refused.has(name))), compilers[0]);
const bytesOf = (encoding: string) => encoding.replace(/../g, "0x$&,").slice(0, -1);
const directive = (encoding: string) =>
  arch === "amd64"
    ? `.byte ${bytesOf(encoding)}`
    : `.inst ${encoding.match(/.{8}/g)?.map((word) => Buffer.from(word, "hex").readUInt32LE())}`;
writeFileSync(
  join(cwd, "gc.s"),
  samples
    .map(({ encodings }, at) =>
      encodings.map((each, way) => `f${at + way * samples.length}: ${directive(each)}\n`).join(""),
    )
    .join(""),
);
run(...(compilers[0] as [string]), "-c", "gc.s");
const [ourTexts, gcTexts] = ["ours.o", "gc.o"].map(disassemble);

const differing = samples
  .map((sample, at) => ({ ...sample, ours: ourTexts.get(at), gc: gcTexts.get(at) }))
  .filter((each, at) => !each.encodings.some((_, way) => each.ours === gcTexts.get(at + way * samples.length)));
const isUsed = ({ name }: { name: string }) => used.has(name);
for (const { text, ours: mine = "refused", gc } of differing.filter((each) => process.env.ALL === "1" || isUsed(each)))
  console.log(`${text.replace(/\s+/g, " ")}: gc has ${gc}; ours ${mine}`);
const [usedCount, usedDiffering] = [samples, differing].map((list) => list.filter(isUsed).length);
console.log(
  `${usedCount - usedDiffering} of ${usedCount} samples of used instructions disassemble as gc's do, and ${samples.length - differing.length} of all ${samples.length}`,
);
process.exitCode = translated === failures.length && usedDiffering <= usedCount / 100 ? 0 : 1;

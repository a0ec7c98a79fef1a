// Runs the checker on every package of the standard library, for both targets. It must find no error.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ExportData, Session } from "../frontend/session.ts";
import { CompileError } from "../frontend/source.ts";

interface Listed {
  readonly ImportPath: string;
  readonly Dir: string;
  readonly GoFiles?: readonly string[];
  readonly ImportMap?: Readonly<Record<string, string>>;
}

function listStd(arch: string): Listed[] {
  const env = { ...process.env, GOARCH: arch, CGO_ENABLED: "0" };
  const args = ["list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap", "std"];
  const text = execFileSync("go", args, { env, encoding: "utf8", maxBuffer: 1 << 26 });
  return JSON.parse(`[${text.replaceAll("}\n{", "},{")}]`);
}

let passed = 0;
let failed = 0;
for (const arch of ["amd64", "arm64"]) {
  const exported = new Map<string, ExportData>();
  const session = new Session((path) => exported.get(path) ?? null);
  for (const { ImportPath: path, Dir, GoFiles = [], ImportMap: importMap = {} } of listStd(arch)) {
    if (path === "unsafe" || GoFiles.length === 0) continue;
    const files = GoFiles.map((name) => ({ name: join(Dir, name), bytes: readFileSync(join(Dir, name)) }));
    try {
      exported.set(
        path,
        session.check({ path, files, importMap, languageVersion: "go1.26", standard: true }).exportData,
      );
      passed++;
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      if (failed++ < 5) console.error(`${arch} ${path}\n${error.message.split("\n").slice(0, 10).join("\n")}`);
    }
  }
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;

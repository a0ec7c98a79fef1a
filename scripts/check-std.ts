// Runs the checker on every package of the standard library, for both targets. It must find no error.

import { minorOf } from "../driver/toolchain/releases.ts";
import { type ExportData, Session } from "../frontend/session.ts";
import { CompileError } from "../frontend/syntax/source.ts";
import { go, inputOf, listPackages } from "./go-library.ts";

const release = minorOf(go(["env", "GOVERSION"]));
let passed = 0;
let failed = 0;
for (const arch of ["amd64", "arm64"]) {
  process.env.GOARCH = arch;
  const exported = new Map<string, ExportData>();
  const session = new Session((path) => exported.get(path) ?? null, release);
  for (const listed of listPackages(["std"])) {
    const path = listed.ImportPath;
    if (path === "unsafe" || listed.GoFiles === undefined) continue;
    try {
      exported.set(path, session.check(inputOf(listed, release)).exportData);
      passed++;
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      if (failed++ < 5) console.error(`${arch} ${path}\n${error.message.split("\n").slice(0, 10).join("\n")}`);
    }
  }
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;

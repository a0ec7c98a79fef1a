// A program is made again when something that the C compiler or the linker reads from outside the module has changed.

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, run } from "../support/funcval.ts";

function moduleWith(preamble: string, value: string) {
  const main = `package main\n\n/*\n${preamble}\n*/\nimport "C"\n\nfunc main() { println(${value}) }\n`;
  return folderWith({ "go.mod": "module m\n\ngo 1.26\n", "main.go": main });
}

/** A build remembers nothing of a file that has only just changed, so this first lets the files settle. */
async function printedBy(verb: string, cwd: string, env = {}) {
  await sleep(50);
  const words = verb === "run" ? ["run", "."] : ["build", "-o", `${cwd}.exe`, "."];
  const { stderr } = funcval(words, { cwd, env: { CGO_ENABLED: "1", ...env } });
  return verb === "run" ? stderr : stderr + run(`${cwd}.exe`, []).stderr;
}

function writeObject(path: string, name: string, value: number) {
  assert.is(run("gcc", ["-c", "-xc", "-o", path, "-"], { input: `int ${name} = ${value};` }).status, 0);
}

function writeArchive(folder: string, value: number) {
  writeObject(join(folder, "a.o"), "a", value);
  rmSync(join(folder, "liba.a"), { force: true });
  assert.is(run("ar", ["rcs", "liba.a", "a.o"], { cwd: folder }).status, 0);
}

for (const verb of ["run", "build"]) {
  test(`${verb} sees a changed library or object, and a library that is found before the old one`, async () => {
    const [first, second] = [folderWith(), folderWith()];
    const cwd = moduleWith(`#cgo LDFLAGS: -L${first} -L${second} -la ${second}/b.o\nextern int a, b;`, "C.a, C.b");
    writeArchive(second, 1);
    writeObject(join(second, "b.o"), "b", 1);
    assert.is(await printedBy(verb, cwd), "1 1\n");
    writeArchive(second, 2);
    assert.is(await printedBy(verb, cwd), "2 1\n");
    writeObject(join(second, "b.o"), "b", 2);
    assert.is(await printedBy(verb, cwd), "2 2\n");
    writeArchive(first, 3);
    assert.is(await printedBy(verb, cwd), "3 2\n");
    const { stderr } = funcval(["build", "-x", "-o", `${cwd}.exe`, "."], { cwd, env: { CGO_ENABLED: "1" } });
    assert.is(stderr.includes("-la"), verb === "run", "an output that is up to date is not linked again");
  });
}

test("build sees a new answer of pkg-config, a header that is found before the old one, and CPATH", async () => {
  const [first, second] = [folderWith(), folderWith({ "b.h": "#define B 1\n" })];
  const describe = (a: number) =>
    writeFileSync(
      join(first, "a.pc"),
      `Name: a\nDescription: a\nVersion: 1\nCflags: -DA=${a} -I${first} -I${second}\n`,
    );
  const cwd = moduleWith(
    "#cgo pkg-config: a\n#include <b.h>\n#if __has_include(<d.h>)\n#define D 2\n#else\n#define D 1\n#endif",
    "C.A, C.B, C.D",
  );
  const env = { PKG_CONFIG_PATH: first };
  describe(1);
  assert.is(await printedBy("build", cwd, env), "1 1 1\n");
  describe(2);
  assert.is(await printedBy("build", cwd, env), "2 1 1\n");
  writeFileSync(join(first, "b.h"), "#define B 2\n");
  assert.is(await printedBy("build", cwd, env), "2 2 1\n");
  assert.is(await printedBy("build", cwd, { ...env, CPATH: folderWith({ "d.h": "" }) }), "2 2 2\n");
});

test.run();

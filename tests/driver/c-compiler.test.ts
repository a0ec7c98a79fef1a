import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Cache } from "../../driver/cache/cache.ts";
import { architectures } from "../../driver/toolchain/architectures.ts";
import { cCommandFor, findCCompiler } from "../../driver/toolchain/c-compiler.ts";
import { findProgram, Tools } from "../../driver/toolchain/tools.ts";
import { entry, folderWith, run } from "../support/funcval.ts";

for (const name of ["gcc", "clang"]) {
  test(`${name} takes the assembler's flags when it is called cc`, async () => {
    const folder = folderWith({ "unit.c": "int unit;\n" });
    process.env.CC = name;
    const [program, ...options] = cCommandFor("amd64");
    symlinkSync(findProgram(program), join(folder, "cc"));
    process.env.CC = [join(folder, "cc"), ...options].join(" ");
    const cc = await findCCompiler("amd64", new Tools(false), new Cache(join(folder, "cache")));
    const flags = architectures.amd64.cAssemblerFlags.map((flag) => cc.forAssembler(flag));
    await cc.run("compile", [...flags, "-c", "unit.c"], folder);
    assert.ok(existsSync(join(folder, "unit.o")));
  });
}

/** A stand-in for clang that reports this version. */
async function clangOfVersion(version, arch) {
  const script = `#!/bin/sh\ncase "$*" in *-dumpversion) echo ${version} ;; *) exec clang "$@" ;; esac\n`;
  const folder = folderWith({ "old-clang": script });
  chmodSync(join(folder, "old-clang"), 0o755);
  process.env.CC = join(folder, "old-clang");
  return findCCompiler(arch, new Tools(false), new Cache(join(folder, "cache")));
}

test("clang gets only the flags that its version knows", async () => {
  assert.equal((await clangOfVersion("11.1.0", "arm64")).flagsFor("arm64"), architectures.arm64.cFlags);
  assert.ok((await clangOfVersion("12.0.0", "arm64")).flagsFor("arm64").includes("-mno-outline-atomics"));
});

for (const [arch, newer, macro] of [
  ["amd64", "-march=haswell", "__AVX2__"],
  ["arm64", "-march=armv8.2-a", "__ARM_FEATURE_ATOMICS"],
]) {
  test(`the runtime is for any ${arch} processor, though the C compiler prefers a newer one`, async () => {
    process.env.CC = `gcc ${newer}`;
    const cc = await findCCompiler(arch, new Tools(false), new Cache(folderWith()));
    const [program, ...words] = [...cc.command, "-dM", "-E", "-xc", "/dev/null"];
    assert.match(run(program, words).stdout, macro);
    assert.not.match(run(program, [...words, ...cc.flagsFor(arch)]).stdout, macro);
  });
}

test("a clang that is too old is refused with the version that is needed", async () => {
  const failure = await clangOfVersion("9.0.1", "amd64").catch((error) => error);
  assert.match(failure.message, /is clang 9\.0\.1: set CC to clang 10 or later/);
});

test("a Node that is too old is refused with the version that is needed", () => {
  const pretend = 'Object.defineProperty(process.versions, "node", { value: "20.1.0" });';
  const preload = join(folderWith({ "old.cjs": pretend }), "old.cjs");
  const { status, stderr } = run(process.execPath, ["--require", preload, entry, "version"]);
  assert.equal([status, stderr], [1, "funcval: this is Node 20.1.0: install Node 20.5 or later\n"]);
});

test.run();

import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { architectures } from "../../driver/architectures.ts";
import { Cache } from "../../driver/cache.ts";
import { cCommandFor, findCCompiler } from "../../driver/link/c-compiler.ts";
import { findProgram, Tools } from "../../driver/tools.ts";
import { folderWith } from "../support/funcval.ts";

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

test.run();

// Which release of Go a build follows, and what happens when its library is not as expected.

import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, go127, run } from "../support/funcval.ts";

const main = 'package main\n\nimport "runtime"\n\nfunc main() { println(runtime.Version()[:6]) }\n';
const moduleWith = (lines, files = {}) => folderWith({ "go.mod": `module m\n\n${lines}\n`, "main.go": main, ...files });
const runIn = (cwd, env, flags = []) => funcval(["run", ...flags, "."], { cwd, env }).stderr;

test("one folder and one cache serve both releases, as the toolchain line and GOTOOLCHAIN say", () => {
  const cwd = moduleWith("go 1.26");
  assert.is(runIn(cwd, { GOTOOLCHAIN: "auto" }), "go1.26\n");
  assert.is(runIn(cwd, { GOTOOLCHAIN: go127 }), "go1.27\n");
  writeFileSync(join(cwd, "go.mod"), `module m\n\ngo 1.26\n\ntoolchain ${go127}\n`);
  assert.is(runIn(cwd, { GOTOOLCHAIN: "auto" }), "go1.27\n");
  assert.is(runIn(cwd, { GOTOOLCHAIN: "local" }), "go1.26\n");
});

test("a generic method needs both the release and the language version", () => {
  const cwd = moduleWith("go 1.26", { "t.go": "package main\n\ntype T int\n\nfunc (T) M[P any]() {}\n" });
  const env = { GOTOOLCHAIN: go127 };
  assert.match(runIn(cwd, {}), "t.go:5:11: syntax error: method must have no type parameters");
  assert.match(runIn(cwd, env), "t.go:5:12: generic method requires go1.27 or later");
  assert.is(runIn(cwd, env, ["-gcflags=-lang=go1.27"]), "go1.27\n");
  assert.match(runIn(cwd, {}, ["-gcflags=-lang=go1.27"]), "use a version from go1.0 to go1.26");
});

test("a newer release is refused, by the name of the go that would do the work", () => {
  const settings = { GOVERSION: "go1.29.1", GOROOT: "/fetched", GOTOOLCHAIN: "auto", GOMOD: "/m/go.mod", GOWORK: "" };
  const folder = folderWith({ go: `#!/bin/sh\necho '${JSON.stringify(settings)}'\n` });
  chmodSync(join(folder, "go"), 0o755);
  const { status, stderr } = funcval(["build"], { env: { PATH: folder } });
  assert.match(
    stderr,
    /Go 1\.26 to 1\.28 is needed, but \/fetched\/bin\/go is go1\.29\.1: .*GOTOOLCHAIN=go1\.28\.0.*\/m\/go\.mod/,
  );
  assert.is(status, 1);
});

test("an experiment that changes the layout of maps is refused", () => {
  const cwd = moduleWith("go 1.26");
  const withExperiment = (GOEXPERIMENT) => runIn(cwd, { GOTOOLCHAIN: go127, GOEXPERIMENT });
  assert.match(withExperiment("mapsplitgroup"), "GOEXPERIMENT=mapsplitgroup is not supported");
  assert.is(withExperiment("mapsplitgroup,nomapsplitgroup"), "go1.27\n");
});

test("a patch that matches nothing is an error", () => {
  const go = run("which", ["go"]).stdout.trim();
  const folder = folderWith({ go: `#!/bin/sh\n${go} "$@" | sed s/crc32_a[mr][dm]64.go/crc32_renamed.go/\n` });
  chmodSync(join(folder, "go"), 0o755);
  const cwd = moduleWith("go 1.26", { "hash.go": 'package main\n\nimport _ "hash/crc32"\n' });
  // A cache of its own keeps the false listing from other tests.
  const env = { PATH: `${folder}:${process.env.PATH}`, FUNCVAL_CACHE: folderWith() };
  assert.match(runIn(cwd, env), /hash\/crc32 is not as funcval expects, since no file there matches .*crc32_/);
});

test.run();

// Each of go's settings either works or is refused by name, and funcval adds none of its own.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { changedExperiments, refuseUnheeded } from "../../driver/toolchain/experiments.ts";
import { minorOf, releases } from "../../driver/toolchain/releases.ts";
import { folderWith, funcval, go127, run } from "../support/funcval.ts";

const hello = 'package main\n\nimport "runtime"\n\nfunc main() { println(runtime.Version()) }\n';
const moduleWith = (files = {}) => folderWith({ "go.mod": "module m\n\ngo 1.26\n", "main.go": hello, ...files });

for (const [GOTOOLCHAIN, heeded] of [
  ["local", "nodwarf5 jsonv2 nogreenteagc goroutineleakprofile"],
  [go127, "nodwarf5 nojsonv2 nogreenteagc nosizespecializedmalloc"],
]) {
  test(`of the experiments of the ${GOTOOLCHAIN} toolchain, a change to any but a few is refused by name`, () => {
    const ask = (...words) => run("go", words, { env: { GOTOOLCHAIN, GOEXPERIMENT: "" } }).stdout.trim();
    const [root, version] = ask("env", "GOROOT", "GOVERSION").split("\n");
    const release = releases.find(({ minor }) => minor === minorOf(version));
    const usual = ask("list", "-f", "{{context.ToolTags}}", "unsafe").match(/(?<=goexperiment\.)\w+/g);
    const source = readFileSync(join(root, "src/internal/goexperiment/flags.go"), "utf8").toLowerCase();
    const names = source.match(/(?<=^\t)\w+(?= +bool$)/gm).filter((name) => !name.startsWith("regabi"));
    const accepted = names.flatMap((name) => {
      const [same, GOEXPERIMENT] = usual.includes(name) ? [name, `no${name}`] : [`no${name}`, name];
      assert.equal(changedExperiments(`${GOEXPERIMENT},${same}`, release), []);
      try {
        refuseUnheeded(changedExperiments(GOEXPERIMENT, release), { GOEXPERIMENT });
        return GOEXPERIMENT;
      } catch ({ message }) {
        assert.match(message, `GOEXPERIMENT=${GOEXPERIMENT} is not supported`);
        return [];
      }
    });
    assert.is(accepted.join(" "), heeded);
  });
}

test("an experiment that is heeded chooses files, and shows in the version", () => {
  const cwd = moduleWith({
    "a.go": '//go:build goexperiment.jsonv2\n\npackage main\n\nfunc init() { print("v2 ") }\n',
  });
  const { stderr } = funcval(["run", "."], { cwd, env: { GOEXPERIMENT: "nogreenteagc,jsonv2" } });
  assert.match(stderr, /^v2 go1\.26\.\d+-X:jsonv2,nogreenteagc\n$/);
});

for (const [message, env, flags = [], files = {}] of [
  ["GOEXPERIMENT=loopvar is not supported", { GOEXPERIMENT: "loopvar" }],
  ["GOEXPERIMENT=none is not supported", { GOEXPERIMENT: "none" }],
  ["GOFIPS140=latest is not supported", { GOFIPS140: "latest" }],
  ["GO_EXTLINK_ENABLED=0 is not supported", { GO_EXTLINK_ENABLED: "0" }],
  ["fips140=on is not supported", {}, [], { "main.go": `//go:debug fips140=on\n${hello}` }],
  ["-extldflags=-static-pie is not supported", {}, ["-buildmode=pie", "-ldflags=-extldflags=-static-pie"]],
  ["-extldflags is not supported with -buildmode=c-archive", {}, ["-buildmode=c-archive", "-ldflags=-extldflags=-s"]],
  [".hg is not git's", {}, ["-buildvcs=true"], { ".hg/requires": "" }],
]) {
  test(message, () => {
    const { status, stderr } = funcval(["build", ...flags, "."], { cwd: moduleWith(files), env });
    assert.match(stderr, message);
    assert.is.not(status, 0);
  });
}

test("a program that is started in FIPS 140 mode says why it cannot run", () => {
  const cwd = moduleWith({ "hash.go": 'package main\n\nimport _ "crypto/sha256"\n' });
  assert.is(funcval(["build", "-o", "program"], { cwd }).stderr, "");
  assert.is(run("./program", [], { cwd }).status, 0);
  const { stderr } = run("./program", [], { cwd, env: { GODEBUG: "fips140=on" } });
  assert.match(stderr, "GODEBUG=fips140 is not supported in a program built by funcval");
});

test("-extldflags reaches the linker of a program without libc, and -o may come from GOFLAGS", () => {
  const [cwd, env] = [moduleWith(), { GOFLAGS: "-o=program" }];
  assert.is(funcval(["build", "-ldflags=-extldflags '-static -Wl,--build-id=0xf00df00d'"], { cwd, env }).stderr, "");
  assert.match(run("readelf", ["-n", "program"], { cwd }).stdout, "Build ID: f00df00d");
  assert.match(run("./program", [], { cwd }).stderr, /^go1/);
});

test("only the user's tags choose files", () => {
  const cwd = moduleWith({ "a.go": '//go:build netgo || osusergo\n\npackage main\n\nfunc init() { print("tag ") }\n' });
  const printed = (...flags) => funcval(["run", ...flags, "."], { cwd, env: { CGO_ENABLED: "1" } }).stderr;
  assert.match(printed(), /^go1/);
  assert.match(printed("-tags=netgo"), /^tag go1/);
});

test.run();

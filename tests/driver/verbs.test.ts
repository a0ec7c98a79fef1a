// The parts of go's command line that are about modules, versions and other tools.

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, run } from "../support/funcval.ts";

const hello = 'package main\n\nfunc main() { println("hello") }\n';
const moduleWith = (files = {}) =>
  folderWith({ "go.mod": "module example.com/m\n\ngo 1.26\n", "main.go": hello, ...files });

test("verbs that compile nothing are go's, with its status", () => {
  const cwd = moduleWith();
  assert.is(funcval(["-C", cwd, "list", "-m"]).stdout, "example.com/m\n");
  assert.is(funcval(["mod", "nonsense"], { cwd }).status, run("go", ["mod", "nonsense"], { cwd }).status);
});

test("-C, -v and -modfile work, and a mode that is not built is refused", () => {
  const cwd = moduleWith({ "other.mod": "module example.com/other\n\ngo 1.26\n" });
  assert.match(funcval(["build", "-C", cwd, "-v", "-modfile", "other.mod"]).stderr, /^example\.com\/other$/m);
  assert.ok(existsSync(join(cwd, "other")));
  assert.match(funcval(["build", "-buildmode=plugin"], { cwd }).stderr, "-buildmode=plugin is not supported");
  assert.match(funcval(["test", "-buildvcs=false", "."], { cwd }).stdout, "no test files");
});

test("tool builds a module's own", () => {
  const goMod = "module example.com/m\n\ngo 1.26\n\ntool example.com/m/cmd/greet\n";
  const cwd = moduleWith({ "go.mod": goMod, "cmd/greet/main.go": hello });
  assert.is(funcval(["tool", "greet"], { cwd }).stderr, "hello\n");
});

test("install takes a version, whatever the current module", () => {
  const cwd = moduleWith();
  const { status, stderr } = funcval(["install", "golang.org/x/sys/windows/mkwinsyscall@v0.29.0"], {
    cwd,
    env: { GOBIN: cwd },
  });
  assert.is(status, 0, stderr);
  assert.match(funcval(["version", "-m", "mkwinsyscall"], { cwd }).stdout, /mod\tgolang\.org\/x\/sys\tv0\.29\.0\th1:/);
});

test("go version -m shows the same modules and stamps as for go's build, as the repository changes", () => {
  const [cwd, outputs] = [moduleWith(), folderWith()];
  const git = (...words) =>
    assert.is(run("git", ["-c", "user.name=n", "-c", "user.email=n@example.com", ...words], { cwd }).status, 0);
  const stampsOf = (build, name) => {
    assert.is(build(["build", "-o", join(outputs, name)], { cwd }).status, 0);
    return run("go", ["version", "-m", join(outputs, name)]).stdout.match(/^\t(path|mod|dep|build\tvcs).*/gm);
  };
  const steps = [
    () => git("init"),
    () => [git("add", "."), git("commit", "-m", "first")],
    () => git("tag", "v1.2.3"),
    () => git("commit", "--allow-empty", "-m", "second"),
    () => git("tag", "v1.10.0-rc.1"),
    () => git("commit", "--allow-empty", "-m", "third"),
    () => writeFileSync(join(cwd, "notes.txt"), ""),
  ];
  for (const step of steps) {
    step();
    assert.equal(
      stampsOf(funcval, "ours"),
      stampsOf((...args) => run("go", ...args), "theirs"),
    );
  }
});

test.run();

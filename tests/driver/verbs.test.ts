// The parts of go's command line that are about modules, versions and other tools.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, root, run } from "../support/funcval.ts";

const hello = 'package main\n\nfunc main() { println("hello") }\n';
const moduleWith = (files = {}) =>
  folderWith({ "go.mod": "module example.com/m\n\ngo 1.26\n", "main.go": hello, ...files });

test("verbs that compile nothing are go's, with its status", () => {
  const cwd = moduleWith();
  assert.is(funcval(["-C", cwd, "list", "-m"]).stdout, "example.com/m\n");
  assert.is(funcval(["mod", "nonsense"], { cwd }).status, run("go", ["mod", "nonsense"], { cwd }).status);
});

test("the manual has every verb and flag of go help, and each flag is taken or refused as it says", () => {
  const manual = readFileSync(join(root, "docs/commands.md"), "utf8");
  const named = (pattern, ...topics) =>
    [...new Set(topics.flatMap((topic) => run("go", ["help", ...topic]).stdout.match(pattern)))].filter(Boolean);
  const isIn = (text) => (word) => new RegExp(`\`${word}\\b`).test(text);
  const verbs = named(/(?<=commands are:\n\n(\t.*\n)*\t)\w+/g, []);
  const flags = named(/(?<=^\t)-\w+/gm, ["build"], ["test"], ["testflag"]);
  assert.ok(verbs.includes("vet") && flags.includes("-fuzz"));
  assert.equal(
    [...verbs, ...flags].filter((word) => !isIn(manual)(word)),
    [],
  );

  const isRefused = isIn(/are refused:.*?\.\s/s.exec(manual)[0]);
  const values = { "-buildmode": "exe", "-covermode": "set", "-p": "1", "-pgo": "off", "-mod": "mod", "-vet": "off" };
  Object.assign(values, { "-ldflags": "-w", "-gcflags": "-N", "-overlay": "", "-asmflags": "-trimpath=/a" });
  const wordOf = (flag) => `${flag}=${values[flag] ?? "true"}`;
  const cwd = moduleWith();
  for (const flag of flags.filter(isRefused))
    assert.match(funcval(["test", wordOf(flag), "."], { cwd }).stderr, `flag ${flag} is not supported`);
  // A flag that was unknown would take the package with it to the test binary.
  const taken = flags.filter((flag) => !isRefused(flag) && !["-C", "-args", "-modfile"].includes(flag));
  assert.match(funcval(["test", ...taken.map(wordOf), "./absent"], { cwd }).stderr, "absent");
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

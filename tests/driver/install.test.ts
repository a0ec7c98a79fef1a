import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, root, run } from "../support/funcval.ts";

// Each installation builds from an empty cache, where fmt would take three times as long.
const counter = readFileSync(join(root, "examples/counter.go"), "utf8")
  .replace('import "fmt"', "")
  .replace("fmt.Println", "println");
const expected = "1 2 10 3 20\n";

function succeed(command, args, options) {
  const result = run(command, args, options);
  assert.is(result.status, 0, result.stdout + result.stderr);
  return result.stdout;
}

/** The working tree as a repository of its own, so that packing it disturbs no other test. */
const repository = folderWith();
for (const name of succeed("git", ["ls-files", "-zco", "--exclude-standard"], { cwd: root }).split("\0")) {
  if (name !== "" && existsSync(join(root, name))) cpSync(join(root, name), join(repository, name));
}
const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
for (const words of [["init"], ["add", "."], [...author, "commit", "-m", "All"]]) {
  succeed("git", words, { cwd: repository });
}

const npmFlags = ["--no-audit", "--no-fund", "--prefer-offline"];

function install(source) {
  const cwd = folderWith({ "package.json": '{ "type": "module" }', "counter.go": counter });
  succeed("npm", ["install", ...npmFlags, source], { cwd });
  return cwd;
}

const fromGit = install(`git+file://${repository}`);

test("the package from a git URL runs a closure program", () => {
  const { status, stderr } = run("node_modules/.bin/funcval", ["run", "counter.go"], { cwd: fromGit });
  assert.is(stderr, expected);
  assert.is(status, 0);
});

test("the package has all of the runtime's sources", () => {
  for (const folder of readdirSync(root).filter((name) => name.startsWith("runtime-"))) {
    const filesIn = (base) => readdirSync(join(base, folder), { recursive: true }).sort();
    assert.equal(filesIn(join(fromGit, "node_modules/funcval")), filesIn(repository));
  }
});

test("the tarball runs one from a read-only folder, without privileges", () => {
  succeed("npm", ["ci", "--ignore-scripts", ...npmFlags], { cwd: repository });
  const tarball = succeed("npm", ["pack"], { cwd: repository }).trim().split("\n").at(-1);
  const [cwd, home] = [install(join(repository, tarball)), folderWith()];
  const env = { HOME: home, XDG_CACHE_HOME: "", FUNCVAL_CACHE: "", GOCACHE: "", GOPATH: "" };
  // Root may write anywhere, but not once it has given up its capabilities.
  const powerless = process.getuid() === 0 ? ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] : ["env"];
  const unprivileged = (...words) => run(powerless[0], [...powerless.slice(1), ...words], { cwd, env });
  succeed("chmod", ["-R", "a-w", cwd]);
  try {
    assert.is(unprivileged("touch", "node_modules/funcval/dist/probe").status, 1);
    assert.is(unprivileged("node_modules/.bin/funcval", "run", "counter.go").stderr, expected);
    assert.match(unprivileged("node_modules/.bin/funcval", "asm", "counter.go").stdout, "main.main");
  } finally {
    succeed("chmod", ["-R", "u+w", cwd]);
  }
});

test("the example in the library's page has types and prints what the page says", () => {
  const page = readFileSync(join(root, "docs/api.md"), "utf8");
  const [[, program], [, output]] = page.matchAll(/```(?:js|text)\n(.*?)```/gs);
  cpSync(folderWith({ "use.js": program, "bad.go": "package main\n\nfunc main() { missing() }\n" }), fromGit, {
    recursive: true,
  });
  assert.is(succeed(process.execPath, ["use.js"], { cwd: fromGit }), output);
  const types = ["--typeRoots", join(root, "node_modules/@types"), "--types", "node"];
  const strictly = ["--noEmit", "--strict", "--allowJs", "--checkJs", "--module", "nodenext", "--target", "esnext"];
  succeed(join(root, "node_modules/.bin/tsc"), [...types, ...strictly, "use.js"], { cwd: fromGit });
});

test("each command's help has an example of it", () => {
  const commands = [...funcval(["--help"]).stdout.matchAll(/^ {2}([a-z]+) {2}/gm)].map(([, name]) => name);
  assert.ok(commands.length > 10);
  for (const name of commands.filter((name) => name !== "help")) {
    assert.match(funcval([name, "--help"]).stdout, new RegExp(`Example:\\n.*funcval ${name}`));
  }
});

test.run();

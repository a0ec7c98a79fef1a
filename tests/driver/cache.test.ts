import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  cpSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Random } from "../../scripts/generate/random.ts";
import { firstSettings, knobs, writeModule } from "../support/edited-module.ts";
import { entry, folderWith, funcval, isLong, run } from "../support/funcval.ts";

const edits = isLong ? 100 : Object.keys(knobs).length;
const kills = isLong ? 100 : 2;

const environment = (cache) => ({ FUNCVAL_CACHE: cache, FUNCVAL_VERIFY: "", GOTMPDIR: folderWith() });

function newModule() {
  const cwd = folderWith();
  writeModule(cwd, firstSettings());
  return cwd;
}

function build(cwd, cache, flags = [], path = join(folderWith(), "program")) {
  const { status, stderr } = funcval(["build", "-trimpath", ...flags, "-o", path, "."], {
    cwd,
    env: environment(cache),
  });
  assert.is(status, 0, stderr);
  return { path, bytes: readFileSync(path), log: stderr };
}

function start(cwd, cache, path) {
  const env = { ...process.env, ...environment(cache) };
  const words = [entry, "build", "-trimpath", "-o", path, "."];
  const child = spawn(process.execPath, words, { cwd, env, detached: true, stdio: "ignore" });
  return { child, ended: once(child, "exit") };
}

function copyOf(cache) {
  const copy = folderWith();
  cpSync(cache, copy, { recursive: true });
  return copy;
}

const compiledIn = (log) => [...log.matchAll(/^# compile (.*)/gm)].map(([, path]) => path);

const warm = folderWith();
const started = performance.now();
const clean = build(newModule(), warm).bytes;
const coldMilliseconds = performance.now() - started;

/** A cache with the standard packages that the module needs, and none of its own. */
const library = folderWith();
const other = { "go.mod": "module other\n", "main.go": 'package main\nimport _ "embed"\nfunc main() {}\n' };
build(folderWith(other), library);

test(`each of ${edits} edits builds as it does where the module has never been seen`, () => {
  const [cwd, cache, random, settings] = [newModule(), copyOf(warm), new Random(1), firstSettings()];
  const output = join(folderWith(), "program");
  const names = Object.keys(knobs);
  for (let edit = 0; edit < edits; edit++) {
    const knob = names[edit] ?? random.pick(names);
    settings[knob] = (settings[knob] + 1 + random.below(knobs[knob] - 1)) % knobs[knob];
    writeModule(cwd, settings);
    assert.ok(build(cwd, cache, [], output).bytes.equals(build(cwd, copyOf(library)).bytes), `edit ${edit}: ${knob}`);
  }
  assert.is(run(output, []).stderr, run("go", ["run", "."], { cwd }).stderr);
});

test("a read-only cache serves what it has, and the rest is built without it", () => {
  const [cwd, cache, path] = [newModule(), copyOf(library), join(folderWith(), "program")];
  const before = readdirSync(cache);
  chmodSync(cache, 0o555);
  // In a user namespace of its own, even root must heed the folder's mode.
  const words = ["--user", process.execPath, entry, "build", "-trimpath", "-x", "-o", path, "."];
  const { status, stderr } = run("unshare", words, { cwd, env: environment(cache) });
  chmodSync(cache, 0o755);
  assert.is(status, 0, stderr);
  assert.ok(compiledIn(stderr).includes("example.com/m/leaf") && !compiledIn(stderr).includes("runtime"));
  assert.ok(readFileSync(path).equals(clean));
  assert.equal(readdirSync(cache), before);
});

test("an edit that importers cannot see compiles one package, and no edit compiles none", () => {
  const [cwd, cache] = [newModule(), copyOf(warm)];
  const { path } = build(cwd, cache);
  writeModule(cwd, { ...firstSettings(), opaque: 1 });
  assert.equal(compiledIn(build(cwd, cache, ["-x"], path).log), ["example.com/m/leaf"]);
  const written = statSync(path).mtimeMs;
  assert.equal(compiledIn(build(cwd, cache, ["-x"], path).log), []);
  assert.is(statSync(path).mtimeMs, written);
});

test("a cache works at another path", () => {
  const { bytes, log } = build(newModule(), copyOf(warm), ["-x"]);
  assert.equal(compiledIn(log), []);
  assert.ok(bytes.equals(clean));
});

test("the number of workers changes nothing", () => {
  assert.ok(build(newModule(), folderWith(), ["-p", "1"]).bytes.equals(clean));
});

test("eight builds fill one cache", async () => {
  const [cwd, cache, outputs] = [newModule(), isLong ? folderWith() : copyOf(library), folderWith()];
  const paths = Array.from({ length: 8 }, (_, i) => join(outputs, `program${i}`));
  const ends = await Promise.all(paths.map((path) => start(cwd, cache, path).ended));
  assert.equal(ends, Array(8).fill([0, null]));
  for (const path of paths) assert.ok(readFileSync(path).equals(clean));
  assert.ok(build(cwd, cache).bytes.equals(clean));
});

test(`${kills} builds killed at random moments leave nothing wrong behind`, async () => {
  const [cwd, random, path] = [newModule(), new Random(2), join(folderWith(), "program")];
  let cache = folderWith();
  for (let killed = 0; killed < kills; ) {
    const { child, ended } = start(cwd, cache, path);
    const timer = setTimeout(() => process.kill(-child.pid, "SIGKILL"), random.below(coldMilliseconds / 2));
    const [status, signal] = await ended;
    clearTimeout(timer);
    if (signal === "SIGKILL") {
      killed++;
      continue;
    }
    // It got to the end, on what the killed ones left. A warm cache would leave no time for a kill.
    assert.is(status, 0);
    assert.ok(readFileSync(path).equals(clean));
    cache = folderWith();
  }
  assert.ok(build(cwd, cache).bytes.equals(clean));
});

test("damaged entries are rebuilt", () => {
  const [cache, random] = [copyOf(warm), new Random(3)];
  for (const name of readdirSync(cache).sort()) {
    const path = join(cache, name);
    const bytes = readFileSync(path);
    if (bytes.length === 0 || random.oneIn(2)) continue;
    bytes[random.below(bytes.length)] ^= 1;
    if (random.oneIn(2)) writeFileSync(path, bytes);
    else truncateSync(path, random.below(bytes.length));
  }
  assert.ok(build(newModule(), cache).bytes.equals(clean));
});

test("a full disk is named, and the next build is whole", () => {
  const [cwd, disk, cache] = [newModule(), folderWith(), folderWith()];
  const script = 'mount -t tmpfs -o size=300k none "$FUNCVAL_CACHE" && "$@"; echo $?; cp "$FUNCVAL_CACHE"/* "$SAVED"';
  const words = ["-rm", "sh", "-c", script, "sh", process.execPath, entry, "build", "-trimpath", "-o", "program", "."];
  const { stdout, stderr } = run("unshare", words, { cwd, env: { ...environment(disk), SAVED: cache } });
  assert.match(stderr, /^funcval: .*no space left.*\n$/);
  assert.is(stdout, "1\n");
  assert.ok(build(cwd, cache).bytes.equals(clean));
});

test("entries that have gone unused are trimmed, and other files stay", () => {
  const cache = copyOf(warm);
  const unused = `${"0".repeat(32)}.package`;
  for (const name of [unused, "notes.txt"]) writeFileSync(join(cache, name), "");
  const weekAgo = new Date(Date.now() - 7 * 86_400_000);
  for (const name of readdirSync(cache)) utimesSync(join(cache, name), weekAgo, weekAgo);
  const cwd = newModule();
  build(cwd, cache);
  assert.equal(
    [unused, "notes.txt"].map((name) => readdirSync(cache).includes(name)),
    [false, true],
  );
  assert.equal(compiledIn(build(cwd, cache, ["-x"]).log), []);
});

test.run();

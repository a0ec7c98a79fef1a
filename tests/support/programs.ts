// Builds folders of programs, and compares what each prints with its .out file.

import { closeSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, funcval, root, run } from "./funcval.ts";

const emulators = { amd64: "qemu-x86_64", arm64: "qemu-aarch64" };
const hostArch = process.arch === "x64" ? "amd64" : process.arch;

export function build(source, { arch = hostArch, flags = [], env = {} } = {}) {
  const executable = join(folderWith(), "program");
  const { status, stderr } = funcval(["build", ...flags, "-o", executable, source], { env: { GOARCH: arch, ...env } });
  assert.is(status, 0, stderr);
  return executable;
}

/** Standard output and standard error go to one file, so their order is kept. */
export function execute(executable, { arch = hostArch, env = {}, args = [] } = {}) {
  const log = join(folderWith(), "output");
  const descriptor = openSync(log, "w");
  const [command, ...words] = [...(arch === hostArch ? [] : [emulators[arch]]), executable, ...args];
  const { status, signal } = run(command, words, { env, stdio: ["ignore", descriptor, descriptor] });
  closeSync(descriptor);
  return { status, signal, output: readFileSync(log, "utf8") };
}

/** With only loopback in reach, and with the verifier. */
export function offline(command, arch, env = {}) {
  const script = 'ip link set lo up && exec "$@"';
  return run("unshare", ["-rn", "sh", "-c", script, "sh", ...command], {
    cwd: root,
    env: { GOARCH: arch, FUNCVAL_VERIFY: "1", ...env },
    timeout: 900_000,
  });
}

export function testCases(folder, label, options = {}) {
  const directory = join(root, "tests/cases", folder);
  for (const name of readdirSync(directory).filter((file) => file.endsWith(".go"))) {
    test(`${folder}/${name} ${label}`, () => {
      const { status, output } = execute(build(join(directory, name), options), options);
      assert.fixture(output, readFileSync(join(directory, name.replace(/go$/, "out")), "utf8"));
      assert.is(status, 0);
    });
  }
}

/** The folders of cases that run on both targets. */
export const portableFolders = [
  "model",
  "captures",
  "closures",
  "evaluation",
  "language",
  "pointers",
  "stacks",
  "runtime-api",
];

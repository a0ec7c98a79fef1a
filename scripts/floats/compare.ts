// Builds generated functions for arm64 with gc and with funcval, and finds those whose results differ in any bit.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { architectures, hostArch } from "../../driver/toolchain/architectures.ts";
import type { Sample } from "./functions.ts";

const read = (name: string) => readFileSync(new URL(name, import.meta.url), "utf8");
const prelude = read("prelude.go") + read("geometry.go").replace(/^[\s\S]*?\nimport .*/, "");

export function sourceOf(samples: readonly Sample[]): string {
  const calls = samples.map(({ call }) => `${call}\n`).join("");
  return `${prelude}\n${samples.map(({ text }) => text).join("\n\n")}\n\nfunc main() {\n${calls}}\n`;
}

function execute(folder: string, [file, ...words]: readonly string[]): string {
  const env = { ...process.env, GOARCH: "arm64", CGO_ENABLED: "0", FUNCVAL_RESIDENT: "0" };
  const { status, stderr } = spawnSync(file, words, { cwd: folder, env, encoding: "utf8", maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`${file} ${words.join(" ")} failed: ${stderr}`);
  return stderr;
}

/** `entry` is funcval's entry file. */
export function differing(folder: string, entry: string, samples: readonly Sample[], gcflags = ""): Sample[] {
  writeFileSync(join(folder, "main.go"), sourceOf(samples));
  const emulator = hostArch === "arm64" ? [] : [architectures.arm64.emulator];
  const [expected, actual] = [["go"], [process.execPath, entry]].map((compiler, i) => {
    execute(folder, [...compiler, "build", `-gcflags=${gcflags}`, "-o", `program${i}`, "main.go"]);
    const hashes = execute(folder, [...emulator, join(folder, `program${i}`)]).match(/^\d+$/gm) ?? [];
    if (hashes.length !== samples.length) throw new Error(`${hashes.length} of ${samples.length} functions ran`);
    return hashes;
  });
  return samples.filter((_, i) => expected[i] !== actual[i]);
}

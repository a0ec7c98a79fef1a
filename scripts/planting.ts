// Plants one fault at a time in a copy of the project, to see whether a check finds it.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Arch } from "../driver/toolchain/architectures.ts";

export interface Fault {
  readonly name: string;
  readonly file: string;
  /** It occurs once in the file. */
  readonly right: string;
  readonly wrong: string;
  /** If it shows on only one target. */
  readonly arch?: Arch;
}

export function faultsNamed(faults: readonly Fault[], words = ""): Fault[] {
  const chosen = faults.filter(({ name }) => name.includes(words));
  if (chosen.length === 0) throw new Error(`no fault's name has "${words}"`);
  return chosen;
}

export const buildCopy = (copy: string): void => void execFileSync(process.execPath, [join(copy, "scripts/build.mjs")]);

/** Gives the folder, which is built, and goes when the process ends. */
export function copyProject(): string {
  const root = fileURLToPath(new URL("..", import.meta.url));
  const copy = mkdtempSync(join(tmpdir(), "funcval-planted-"));
  process.on("exit", () => rmSync(copy, { recursive: true }));
  for (const name of readdirSync(root).filter((entry) => !/^(\.|node_modules|dist|tests|bench|docs)/.test(entry)))
    cpSync(join(root, name), join(copy, name), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
  buildCopy(copy);
  return copy;
}

/** Builds the copy with the fault, and gives a function that puts the source right again. */
export function plant(copy: string, { file, right, wrong }: Fault): () => void {
  const source = readFileSync(join(copy, file), "utf8");
  if (!source.includes(right)) throw new Error(`${file} no longer has: ${right}`);
  writeFileSync(join(copy, file), source.replace(right, wrong));
  buildCopy(copy);
  return () => writeFileSync(join(copy, file), source);
}

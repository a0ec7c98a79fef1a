// Writing files so that a reader, or a crash, sees the old contents or the new and never a part.

import { randomUUID } from "node:crypto";
import { renameSync, rmSync, writeFileSync } from "node:fs";

export function writeAtomically(path: string, contents: string | Uint8Array): void {
  replaceAtomically(path, (temporary) => writeFileSync(temporary, contents));
}

export function replaceAtomically(path: string, write: (temporary: string) => void): void {
  const temporary = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    write(temporary);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

// The build cache: one folder of files, each named by a hash of everything that determines its contents.
// Entries are written atomically and never change, so any number of builds may share the folder without locks.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf, UserError } from "./errors.ts";
import { writeAtomically } from "./files.ts";

const hour = 3_600_000;
const trimInterval = 24 * hour;
const lifetime = 5 * 24 * hour;

/** Only files named like this are ever removed, in case the folder holds something else too. */
const entryName = /^[0-9a-f]{32}\.(package|o|json|stamp)(\.\w+\.tmp)?$/;

export function hashOf(...parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 32);
}

export function cacheDirectory(): string {
  const { FUNCVAL_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(FUNCVAL_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "funcval"));
}

export class Cache {
  private readonly directory = cacheDirectory();

  constructor() {
    try {
      mkdirSync(this.directory, { recursive: true });
    } catch (error) {
      throw new UserError(
        `cannot create the build cache (${messageOf(error)}): set FUNCVAL_CACHE to a writable folder`,
      );
    }
  }

  path(key: string, kind: "package" | "o" | "json" | "stamp"): string {
    return join(this.directory, `${key}.${kind}`);
  }

  /** Whether the entry exists. Asking counts as a use, which keeps it from being trimmed. */
  has(path: string): boolean {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats === undefined) return false;
    const now = new Date();
    if (now.getTime() - stats.mtimeMs > hour) utimesSync(path, now, now);
    return true;
  }

  async remember<T>(key: string, compute: () => T | Promise<T>): Promise<T> {
    const path = this.path(key, "json");
    if (this.has(path)) return JSON.parse(readFileSync(path, "utf8"));
    const value = await compute();
    writeAtomically(path, JSON.stringify(value));
    return value;
  }

  /** Once a day, removes what has gone unused for five. */
  trim(): void {
    const stamp = this.path(hashOf("trimmed"), "stamp");
    if (!isOlderThan(stamp, trimInterval)) return;
    writeFileSync(stamp, "");
    for (const path of entriesIn(this.directory)) if (isOlderThan(path, lifetime)) rmSync(path, { force: true });
  }
}

export function emptyCache(): void {
  for (const path of entriesIn(cacheDirectory())) rmSync(path, { force: true });
}

function entriesIn(directory: string): string[] {
  const names = existsSync(directory) ? readdirSync(directory) : [];
  return names.filter((name) => entryName.test(name)).map((name) => join(directory, name));
}

function isOlderThan(path: string, age: number): boolean {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > age;
}

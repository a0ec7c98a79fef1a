// The build cache: one folder of files, each named by a hash of everything that determines its contents.
// Entries are sealed and written atomically, so any number of builds may share the folder without locks, and one that
// is damaged counts as missing.

import { createHash } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { isSystemError, messageOf, UserError } from "../errors.ts";
import { Entry, readEntry, writeEntry } from "./entry.ts";
import { cacheDirectory } from "./stamp.ts";

const hour = 3_600_000;
const trimInterval = 24 * hour;
const lifetime = 5 * 24 * hour;

/** Only files named like this are ever removed, in case the folder holds something else too. */
const entryName = /^[0-9a-f]{32}\.(package|code|record|o|exe|json|stamp)(\.\w+\.tmp)?$/;

export function hashOf(...parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 32);
}

export class Cache {
  private readonly intact = new Set<string>();
  private readonly opened: Entry[] = [];

  readonly isWritable: boolean;

  /**
   * Packages are large and mostly go unread, so they are checked as they are read, unless the cache is `suspect`.
   * If the folder cannot be written, what it lacks goes in `scratch`, and lasts for one build.
   */
  constructor(
    readonly directory = cacheDirectory(),
    private readonly suspect = false,
    private readonly scratch = directory,
  ) {
    try {
      mkdirSync(this.directory, { recursive: true });
    } catch (error) {
      throw new UserError(
        `cannot create the build cache (${messageOf(error)}): set FUNCVAL_CACHE to a writable folder`,
      );
    }
    this.isWritable = isWritable(this.directory);
  }

  path(key: string, kind: "package" | "code" | "record" | "o" | "exe" | "json" | "stamp"): string {
    const path = join(this.directory, `${key}.${kind}`);
    return this.isWritable || this.has(path) ? path : join(this.scratch, `${key}.${kind}`);
  }

  /** Where new entries go. */
  get destination(): string {
    return this.isWritable ? this.directory : this.scratch;
  }

  /** Asking counts as a use, which keeps the entry from being trimmed. */
  has(path: string): boolean {
    if (/\.(package|code)$/.test(path) && !this.suspect) return markUsed(path);
    return this.intact.has(path) || this.read(path) !== null;
  }

  read(path: string): Buffer | null {
    const contents = markUsed(path) ? readEntry(path) : null;
    if (contents !== null) this.intact.add(path);
    return contents;
  }

  /** For reading in parts, until the cache is closed. */
  open(path: string): Entry {
    const entry = new Entry(path);
    this.opened.push(entry);
    return entry;
  }

  close(): void {
    for (const entry of this.opened.splice(0)) entry.close();
  }

  recall<T>(key: string): T | null {
    return JSON.parse(this.read(this.path(key, "json"))?.toString() ?? "null");
  }

  keep<T>(key: string, value: T): T {
    if (this.isWritable) writeEntry(this.path(key, "json"), JSON.stringify(value));
    return value;
  }

  async remember<T>(key: string, compute: () => T | Promise<T>): Promise<T> {
    return this.recall<T>(key) ?? this.keep(key, await compute());
  }

  /** Once a day, removes what has gone unused for five. */
  trim(): void {
    const stamp = this.path(hashOf("trimmed"), "stamp");
    if (!this.isWritable || !isOlderThan(stamp, trimInterval)) return;
    writeFileSync(stamp, "");
    for (const path of entriesIn(this.directory)) if (isOlderThan(path, lifetime)) rmSync(path, { force: true });
  }
}

function isWritable(directory: string): boolean {
  try {
    accessSync(directory, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Tells whether the file exists. */
function markUsed(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) return false;
  const now = new Date();
  try {
    if (now.getTime() - stats.mtimeMs > hour) utimesSync(path, now, now);
  } catch (error) {
    // It belongs to another user, or another build has just trimmed it. Reading will tell.
    if (!isSystemError(error)) throw error;
  }
  return true;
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

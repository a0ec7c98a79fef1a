// The cache that machines share through GOCACHEPROG. It stands behind the local one: a build fetches what that lacks, and
// at its end hands over what it had to make. Entries travel with their seals, so a damaged one counts as missing.

import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { inTurns } from "../toolchain/tools.ts";
import type { Cache } from "./cache.ts";
import { readEntry, writeEntry } from "./entry.ts";
import { CacheProgram } from "./program.ts";

const requestsAtOnce = 16;

const nameOf = (path: string): string => `funcval ${basename(path)}`;

export class SharedCache {
  private started: CacheProgram | null = null;
  private readonly fetched = new Set<string>();
  private readonly outgoing = new Set<string>();

  /** Without a command it does nothing. */
  constructor(
    private readonly local: Cache,
    private readonly command: readonly string[],
  ) {}

  get isOn(): boolean {
    return this.command.length > 0;
  }

  private get program(): CacheProgram {
    this.started ??= new CacheProgram(this.command);
    return this.started;
  }

  /** Takes paths in the local cache. Those that it cannot supply are handed over, if the build makes them. */
  async fetch(paths: readonly string[]): Promise<void> {
    if (!this.isOn) return;
    const tasks = paths
      .filter((path) => !this.outgoing.has(path) && !this.local.has(path))
      .map((path) => async () => {
        const file = await this.program.get(nameOf(path));
        const contents = file === null ? null : readEntry(file);
        (contents === null ? this.outgoing : this.fetched).add(path);
        if (contents !== null) writeEntry(path, contents);
      });
    await inTurns(tasks, requestsAtOnce);
  }

  /** Notes an entry that has just been written, and those that it names. */
  offer(path: string, named: readonly string[]): void {
    if (!this.isOn) return;
    for (const other of named) if (!this.fetched.has(other)) this.outgoing.add(other);
    this.outgoing.add(path);
  }

  /** A build has succeeded even if its results could not be shared. */
  async handOver(): Promise<void> {
    const tasks = [...this.outgoing]
      .filter((path) => existsSync(path))
      .map((path) => () => this.program.put(nameOf(path), readFileSync(path)));
    this.outgoing.clear();
    const complaint = (await inTurns(tasks, requestsAtOnce)).find(Boolean);
    if (complaint !== undefined) console.error(`funcval: GOCACHEPROG did not store everything: ${complaint}`);
  }

  async close(): Promise<void> {
    await this.started?.close();
  }
}

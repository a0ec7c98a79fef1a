// Everything outside the cache that one build has looked at. A file whose status is what it was in the last build here
// is not read again for its digest, and if nothing else has a say in the build, the whole list becomes its stamp.

import { createHash } from "node:crypto";
import { closeSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { type Cache, hashOf } from "./cache.ts";
import { DamagedEntry } from "./entry.ts";
import { writeAtomically } from "./files.ts";
import { answerTo, commandQuestion, type Replay, type Stamp, stampFile, statusOf } from "./stamp.ts";

/** A file's time may lag behind the clock by this much, so a second change so soon might leave it the same. */
const tickMilliseconds = 20;
const chunkSize = 1 << 20;

type Digests = Record<string, readonly [status: string, digest: string]>;

/** The build then starts again, as it does after damage. */
export const changedMeanwhile = (path: string): DamagedEntry => new DamagedEntry(`${path} changed during the build`);

export const digestOfBytes = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

let chunk: Buffer | null = null;

function digestOfFile(path: string): string {
  const hash = createHash("sha256");
  const descriptor = openSync(path, "r");
  chunk ??= Buffer.allocUnsafe(chunkSize);
  try {
    for (let count = readSync(descriptor, chunk); count > 0; count = readSync(descriptor, chunk))
      hash.update(chunk.subarray(0, count));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest("hex");
}

export class Observations {
  private readonly statuses = new Map<string, string>();
  /** The paths that had changed too lately for their status to vouch for them. */
  private readonly unsettled = new Set<string>();
  private readonly digests: Digests = {};
  private readonly answers = new Map<string, Stamp["answers"][number]>();
  private known: Digests | null = null;
  private newDigestBytes = 0;
  private isComplete = true;
  replay: Replay | undefined;
  /** The files that stand in for others. */
  overlay: ReadonlyMap<string, string> = new Map();

  constructor(
    private readonly cache: Cache,
    private readonly cwd: string,
  ) {}

  /** Where the contents of a file are. */
  actual(path: string): string {
    return this.overlay.get(path) ?? path;
  }

  /** The status that the path had when the build first looked. */
  look(named: string): string {
    const path = this.actual(named);
    let status = this.statuses.get(path);
    if (status === undefined) {
      status = statusOf(path);
      this.statuses.set(path, status);
      if (Number.parseFloat(status) > Date.now() - tickMilliseconds) this.unsettled.add(path);
    }
    return status;
  }

  /** The present status of a file that only builds write. */
  lookAtOwn(path: string): string {
    const status = statusOf(path);
    this.statuses.set(path, status);
    return status;
  }

  /** Whether a tool that started at that time saw the path as the build does. */
  isOlderThan(path: string, time: number): boolean {
    return !(Number.parseFloat(this.look(path)) > time - tickMilliseconds);
  }

  isPresent(path: string): boolean {
    return this.look(path).includes(" ");
  }

  sizeOf(path: string): number {
    return Number(this.look(path).split(" ")[2]);
  }

  isUnchanged(path: string): boolean {
    return statusOf(this.actual(path)) === this.look(path);
  }

  confirm(path: string): void {
    if (!this.isUnchanged(path)) throw changedMeanwhile(path);
  }

  read(path: string): Buffer {
    this.look(path);
    return readFileSync(this.actual(path));
  }

  /** Sorted. With `isDeep`, the files of the folders in it are given in their place, by their relative paths. */
  list(directory: string, isDeep = false): string[] {
    this.look(directory);
    const entries = readdirSync(directory, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    return entries.flatMap((entry) =>
      isDeep && entry.isDirectory()
        ? this.list(join(directory, entry.name), true).map((name) => `${entry.name}/${name}`)
        : entry.name,
    );
  }

  /** SHA-256, in hexadecimal. */
  digestOf(named: string): string {
    const path = this.actual(named);
    const status = this.look(path);
    this.known ??= this.cache.recall<Digests>(this.digestsKey) ?? {};
    const [knownStatus, knownDigest] = this.digests[path] ?? this.known[path] ?? [];
    const digest = knownStatus === status && knownDigest !== undefined ? knownDigest : digestOfFile(path);
    if (knownStatus !== status) this.newDigestBytes += 4096 + this.sizeOf(path);
    if (!this.unsettled.has(path)) this.digests[path] = [status, digest];
    return digest;
  }

  /** What a command prints, or null if it fails. It is run once in a build. */
  ask(command: readonly string[]): string | null {
    const entry = this.answers.get(command.join()) ?? [command, answerTo(command)];
    this.answers.set(command.join(), entry);
    return entry[1];
  }

  /** An answer that was had in another way. */
  noteAnswer(command: readonly string[], answer: string, cwd: string): void {
    this.answers.set([cwd, ...command].join(), [command, answer, cwd]);
  }

  /** The build depends on something that is not among these, or has more to do than to leave its outputs. */
  spoil(): void {
    this.isComplete = false;
  }

  /** Takes in what a build within this one has looked at. */
  absorb(inner: Observations): void {
    for (const [path, status] of inner.statuses) this.note(path, status);
    for (const [command, answer] of inner.answers) this.answers.set(command, answer);
    if (!inner.isComplete || inner.unsettled.size > 0) this.spoil();
  }

  /** A status that was found in another way. */
  note(path: string, status: string): void {
    if ((this.statuses.get(path) ?? status) !== status) this.spoil();
    this.statuses.set(path, status);
  }

  /** After a build that succeeded. */
  save(isCommand: boolean): void {
    // Rewriting the list takes longer than reading a few edited files.
    if (this.newDigestBytes > chunkSize / 4) {
      const mayGrow = Object.keys(this.known ?? {}).length < 4 * Object.keys(this.digests).length;
      this.cache.keep(this.digestsKey, mayGrow ? { ...this.known, ...this.digests } : this.digests);
    }
    if (!isCommand || !this.isComplete || this.unsettled.size > 0 || !this.cache.isWritable) return;
    // What changed last is the likeliest to change again, and the first change ends the next command's search.
    const ageOf = ([, status]: readonly string[]) => -Number.parseFloat(status) || 0;
    const stamp: Stamp = {
      question: commandQuestion(),
      answers: [...this.answers.values()],
      replay: this.replay,
      statuses: [...this.statuses].sort((a, b) => ageOf(a) - ageOf(b)),
    };
    writeAtomically(stampFile(stamp.question), JSON.stringify(stamp));
  }

  private get digestsKey(): string {
    return hashOf("digests", this.cwd);
  }
}

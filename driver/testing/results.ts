// Remembers the output of tests that passed. It stands while the binary and its arguments are the same, and so are the
// variables and the module's files that the tests looked at, which package testing logs.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Cache, hashOf } from "../cache/cache.ts";
import { writeAtomically } from "../cache/files.ts";
import { statusOf } from "../cache/stamp.ts";

/** With any other flag, such as -count=1, the tests are run. */
const cacheable = /^-test\.(benchtime|cpu|failfast|fullpath|list|parallel|run|short|skip|timeout|v)=/;
/** A file's time may lag behind the clock. */
const tickMilliseconds = 20;

/** Every result depends on the status of this file. */
const eraFile = (cache: Cache): string => join(cache.directory, "test-era");

export function forgetResults(cache: Cache): void {
  writeAtomically(eraFile(cache), `${Date.now()}\n`);
}

interface Result {
  readonly output: string;
  readonly log: string;
  readonly inputs: string;
}

interface Inputs {
  readonly digest: string;
  readonly latest: number;
  readonly statuses: ReadonlyMap<string, string>;
  readonly variables: readonly string[];
}

export class RememberedResult {
  private readonly key: string;
  private readonly started = Date.now();
  /** Once a result has been recalled or kept: its output, and what it stands on. */
  standing: (Inputs & { readonly output: string }) | null = null;

  private constructor(
    private readonly cache: Cache,
    private readonly executable: string,
    private readonly directory: string,
    private readonly root: string,
    words: readonly string[],
  ) {
    this.key = hashOf("test result", readFileSync(executable), JSON.stringify([directory, words]));
  }

  /** `root` is the folder of the package's module. */
  static of(cache: Cache, executable: string, directory: string, root: string, args: readonly string[]) {
    return args.every((word) => cacheable.test(word))
      ? new RememberedResult(cache, executable, directory, root, args)
      : null;
  }

  get logFile(): string {
    return `${this.executable}.log`;
  }

  recall(): string | null {
    const known = this.cache.recall<Result>(this.key);
    if (known === null) return null;
    const inputs = this.inputsOf(known.log);
    if (known.inputs === inputs.digest) this.standing = { ...inputs, output: known.output };
    return this.standing?.output ?? null;
  }

  keep(output: string): void {
    if (!existsSync(this.logFile)) return;
    const log = readFileSync(this.logFile, "utf8");
    const inputs = this.inputsOf(log);
    // The tests may have seen either side of a change that was made while they ran.
    if (inputs.latest >= this.started - tickMilliseconds) return;
    this.cache.keep<Result>(this.key, { output, log, inputs: inputs.digest });
    this.standing = { ...inputs, output };
  }

  private inputsOf(log: string): Inputs {
    let cwd = this.directory;
    const paths = new Set([eraFile(this.cache)]);
    const variables = new Set(["GODEBUG"]);
    for (const [, verb, subject] of log.matchAll(/^(getenv|chdir|stat|open) (.*)$/gm)) {
      const path = resolve(cwd, subject);
      if (verb === "getenv") variables.add(subject);
      else if (verb === "chdir") cwd = path;
      else if (`${path}/`.startsWith(`${this.root}/`)) {
        paths.add(path);
        if (verb === "open" && existsSync(path) && statSync(path).isDirectory())
          for (const name of readdirSync(path)) paths.add(join(path, name));
      }
    }
    const statuses = [...paths].map(statusOf);
    return {
      digest: hashOf(JSON.stringify([statuses, [...variables].map((name) => process.env[name])])),
      latest: statuses.reduce((latest, status) => Math.max(latest, Number.parseFloat(status) || 0), 0),
      statuses: new Map([...paths].map((path, index) => [path, statuses[index]])),
      variables: [...variables],
    };
  }
}

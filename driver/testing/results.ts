// Remembers the output of tests that passed. It stands while the binary and its arguments are the same, and so are the
// variables and the module's files that the tests looked at, which package testing logs.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Cache, hashOf } from "../cache/cache.ts";
import { statusOf } from "../cache/stamp.ts";

/** With any other flag, such as -count=1, the tests are run. */
const cacheable = /^-test\.(benchtime|cpu|failfast|fullpath|list|parallel|run|short|skip|timeout|v)=/;
/** A file's time may lag behind the clock. */
const tickMilliseconds = 20;

interface Result {
  readonly output: string;
  readonly log: string;
  readonly inputs: string;
}

export class RememberedResult {
  private readonly key: string;
  private readonly started = Date.now();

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
    return known !== null && known.inputs === this.inputsOf(known.log).digest ? known.output : null;
  }

  keep(output: string): void {
    if (!existsSync(this.logFile)) return;
    const log = readFileSync(this.logFile, "utf8");
    const { digest, latest } = this.inputsOf(log);
    // The tests may have seen either side of a change that was made while they ran.
    if (latest < this.started - tickMilliseconds) this.cache.keep<Result>(this.key, { output, log, inputs: digest });
  }

  private inputsOf(log: string): { digest: string; latest: number } {
    let cwd = this.directory;
    const paths = new Set<string>();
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
    };
  }
}

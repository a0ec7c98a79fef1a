// What may be asked of any build, by a flag of the same name or through the library.

import type { Arch } from "./toolchain/architectures.ts";

export interface BuildOptions {
  /** What relative paths start from. The default is the current folder. */
  readonly cwd?: string;
  /** The build cache's folder. The default is FUNCVAL_CACHE. */
  readonly cacheDirectory?: string;
  /** The default is go's GOARCH. */
  readonly arch?: Arch;
  /** Each is `[pattern=]flags`. */
  readonly gcflags?: readonly string[];
  readonly asmflags?: readonly string[];
  readonly ldflags?: string | readonly string[];
  readonly tags?: readonly string[];
  readonly trimpath?: boolean;
  /** `readonly`, `vendor` or `mod`. */
  readonly mod?: string;
  /** A file to use in place of go.mod. */
  readonly modfile?: string;
  /** A file in go's format, which says where to read some source files from. */
  readonly overlay?: string;
  /** Leaves what is downloaded writable. */
  readonly modcacherw?: boolean;
  /** Whether to stamp programs with git's revision: `auto`, `true` or `false`. */
  readonly buildvcs?: string;
  /** Each of these three turns coverage on. The mode is `set`, `count` or `atomic`. */
  readonly cover?: boolean;
  readonly covermode?: string;
  readonly coverpkg?: string;
  /** `exe`, `pie`, `c-archive` or `c-shared`. */
  readonly buildmode?: string;
  /** A profile to optimise for, `off`, or `auto` for each program's default.pgo. */
  readonly pgo?: string;
  /** Makes the program count its branches and calls, and add the counts to this file when it exits. */
  readonly edgeprofile?: string;
  /** Adds the race detector. */
  readonly race?: boolean;
  /** Builds everything again, and leaves the cache alone. */
  readonly a?: boolean;
  /** Prints each package's path when it is compiled. */
  readonly v?: boolean;
  /** How many packages to compile at once. */
  readonly p?: number;
  /** These print on standard error: the commands, the work directory, which is kept, and each phase's time. */
  readonly x?: boolean;
  /** Like `x`, but leaves no output. */
  readonly n?: boolean;
  readonly work?: boolean;
  readonly timings?: boolean;
  /** Whether a long build shows its progress, if standard error is a terminal. */
  readonly progress?: boolean;
}

export interface InspectionOptions extends BuildOptions {
  /** Only these functions and their closures. */
  readonly func?: readonly string[];
  /** Takes in the packages' test files. */
  readonly tests?: boolean;
}

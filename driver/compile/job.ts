// The messages between the scheduler and the threads that compile.

import type { PackageInput } from "../../frontend/session.ts";
import type { Diagnostic } from "../../frontend/syntax/source.ts";
import type { RecordRequest } from "../../inspect/record/facts.ts";
import type { Embeds } from "../load/embeds.ts";
import type { PhaseTimes } from "../report/timings.ts";
import type { Arch } from "../toolchain/architectures.ts";

/** With the input and the dependencies, these determine a package's artifact. */
export interface CompileOptions {
  readonly arch: Arch;
  /** The N of Go 1.N. */
  readonly release: number;
  readonly optimise: boolean;
  readonly inline: boolean;
  readonly listing: boolean;
  readonly verify: boolean;
}

export interface Job {
  readonly input: PackageInput & { readonly embeds: Embeds };
  readonly options: CompileOptions;
  /** Every package that it imports, directly or not, with the file of its artifact. */
  readonly dependencies: readonly { readonly path: string; readonly file: string; readonly standard: boolean }[];
  /** The paths of those that it imports directly. */
  readonly imports: readonly string[];
  /** The file of an artifact that was made from the same input and options, against other imports. */
  readonly earlier: string | null;
  /** The file for the artifact, or null when only a record is wanted. */
  readonly output: string | null;
  /** What to record of the compiler's decisions, and in which file. */
  readonly record: { readonly request: RecordRequest; readonly file: string } | null;
}

export type Outcome =
  | { readonly kind: "compiled"; readonly reused: boolean; readonly stages: PhaseTimes }
  | { readonly kind: "damage"; readonly message: string }
  | { readonly kind: "mistakes"; readonly diagnostics: readonly Diagnostic[] }
  /** Neither the source nor the compiler is at fault: a full disk, say. */
  | { readonly kind: "obstacle"; readonly message: string }
  | { readonly kind: "fault"; readonly message: string; readonly trace: string };

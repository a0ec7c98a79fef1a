// The messages between the scheduler and the threads that compile.

import type { NamedSource } from "../../frontend/session.ts";
import type { Diagnostic } from "../../frontend/syntax/source.ts";
import type { RecordRequest } from "../../inspect/record/facts.ts";
import type { Embeds } from "../../middle/lower/embed.ts";
import type { Item } from "../../middle/metadata/items.ts";
import type { PackageProfile } from "../../middle/profile.ts";
import type { AssemblySources } from "../load/assembly.ts";
import type { PhaseTimes } from "../report/timings.ts";
import type { Arch } from "../toolchain/architectures.ts";

/** The same for all the jobs of a build. */
export interface Settings {
  readonly arch: Arch;
  /** The N of Go 1.N. */
  readonly release: number;
  readonly isRelocatable: boolean;
  readonly verify: boolean;
}

/** With its source, its imports and the settings, this determines what a package compiles to. */
export interface PackageFacts {
  readonly path: string;
  readonly standard: boolean;
  readonly hasForeignCode: boolean;
  readonly importMap: Readonly<Record<string, string>>;
  readonly languageVersion: string;
  /** `FuncFlag` bits for -N and -l. */
  readonly flags: number;
  readonly embeds: Embeds;
  readonly profile?: PackageProfile;
}

/** What a thread must be told before its next job. Packages are numbered in the order of their updates. */
export type Update =
  | { readonly kind: "settings"; readonly settings: Settings; readonly shardDirectory: string }
  | {
      readonly kind: "package";
      readonly facts: PackageFacts;
      readonly imports: readonly number[];
      readonly file: string;
    }
  | { readonly kind: "shard"; readonly pkg: number; readonly digest: string; readonly file: string };

export type Job = { readonly pkg: number } & (
  | {
      readonly kind: "check";
      readonly files: readonly NamedSource[];
      readonly assembly: AssemblySources | null;
      /** The entry that was made from the same source and facts, against other imports. */
      readonly earlier: string | null;
    }
  | {
      readonly kind: "code";
      readonly items: readonly Item[];
      /** The files of the shards that were made likewise. */
      readonly earlier: readonly string[];
    }
  | { readonly kind: "record"; readonly request: RecordRequest; readonly file: string }
);

export interface Message {
  readonly updates: readonly Update[];
  readonly job: Job;
}

export interface ShardRecord {
  readonly digest: string;
  /** The digests of the shards whose symbols it relies on. */
  readonly uses: readonly string[];
  readonly hasInit: boolean;
}

export interface Success {
  readonly kind: "done";
  /** The packages that were checked or compiled, rather than found to be as they were. */
  readonly worked: readonly number[];
  /** A job may make shards of the packages that it imports too. Each comes after those that it uses. */
  readonly shards: readonly (readonly [pkg: number, record: ShardRecord])[];
  readonly stages: PhaseTimes;
}

export type Outcome =
  | Success
  | { readonly kind: "damage"; readonly message: string }
  | { readonly kind: "mistakes"; readonly diagnostics: readonly Diagnostic[] }
  /** Neither the source nor the compiler is at fault: a full disk, say. */
  | { readonly kind: "obstacle"; readonly message: string }
  | { readonly kind: "fault"; readonly message: string; readonly trace: string };

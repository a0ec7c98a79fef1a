// The ways a command fails, and what the user sees of each: never a stack trace, unless FUNCVAL_DEBUG asks.

import type { Diagnostic } from "../frontend/syntax/source.ts";
import { LinknameError } from "../link/linknames.ts";
import { LinkError } from "../link/reachability.ts";

/** Something that the user can put right. The message is one line, with the cause and the remedy. */
export class UserError extends Error {}

/** A mistake on the command line. */
export class UsageError extends UserError {}

/** Something that go can do and funcval cannot. The shim hands such a command to go. */
export class UnsupportedError extends UserError {}

/** Likewise, on the command line. */
export class UnsupportedFlag extends UsageError {}

export const isRefusal = (error: unknown): error is Error =>
  error instanceof UnsupportedError || error instanceof UnsupportedFlag || error instanceof LinknameError;

/** Mistakes as data, and the lines that report them. */
export interface Mistakes {
  readonly diagnostics: readonly Diagnostic[];
  readonly lines: readonly string[];
  /** The package that they are in, where that is known. */
  readonly importPath?: string;
}

/** Mistakes in the source. The message has a line `file:line:column: message` for each, up to a limit. */
export class SourceErrors extends Error {
  /** All of them. One that has no place has an empty `file`. */
  readonly diagnostics: readonly Diagnostic[];

  constructor(readonly mistakes: readonly Mistakes[]) {
    super(mistakes.flatMap(({ lines }) => lines).join("\n"));
    this.diagnostics = mistakes.flatMap(({ diagnostics }) => diagnostics);
  }
}

/** A bug of ours. */
export class InternalError extends Error {
  constructor(
    message: string,
    readonly trace: string,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function traceOf(error: unknown): string {
  if (!(error instanceof Error)) return "";
  return error.cause === undefined ? (error.stack ?? "") : `${error.stack}\ncaused by ${traceOf(error.cause)}`;
}

/** A failed system call, such as a write to a full disk. */
export const isSystemError = (error: unknown): error is NodeJS.ErrnoException =>
  error instanceof Error && "syscall" in error;

/** Prints the failure, and gives the exit status. */
export function reportFailure(error: unknown): number {
  if (error instanceof SourceErrors) {
    console.error(error.message);
    return 1;
  }
  if (error instanceof UserError || error instanceof LinkError || isSystemError(error)) {
    console.error(`funcval: ${error.message}`);
    return error instanceof UsageError ? 2 : 1;
  }
  console.error(`funcval: internal error: ${messageOf(error)}`);
  if (process.env.FUNCVAL_DEBUG === "1") console.error(error instanceof InternalError ? error.trace : traceOf(error));
  else console.error("This is a bug in funcval, not in your program. Set FUNCVAL_DEBUG=1 to see where it arose.");
  return 3;
}

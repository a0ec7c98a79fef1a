// What each target supplies: its registers, its instructions, and the two bridges between ABI0 and our convention.

import type { Body } from "./body.ts";
import type { Border, Crossing } from "./crossing.ts";
import type { Text } from "./file.ts";
import type { RegisterNames } from "./parser.ts";

export interface Dialect {
  readonly registerNamed: RegisterNames;
  /** The directives before each function. */
  readonly heading: string;
  /** Prints a function with its frame. */
  translate(text: Text, argumentSize: number, out: Body): void;
  /** Prints a function in our convention that calls `callee`, which is `text`. */
  enterAssembly(crossing: Crossing, text: Text, border: Border, callee: string, out: Body): void;
  /** Prints a function in ABI0 that calls `callee`, which is Go. */
  enterGo(crossing: Crossing, callee: string, out: Body): void;
  /** The instructions that read the running goroutine's record at a constant offset, with the offset. */
  readsOfGoroutine(text: Text): Iterable<readonly [place: Text["instructions"][number], offset: number]>;
}

/** The stack's slack has room for a frame of this size, and for the chain of NOSPLIT calls that gc would allow. */
export const largestUncheckedFrame = 1024;

// What the shared back end needs from a machine: its registers, hooks that select instructions, and hooks that print
// the code which the allocator and the frame add.

import type { Value } from "../middle/ssa/ir.ts";
import type { Ty } from "../middle/ssa/ops.ts";
import type { Arch } from "../middle/ssa/signature.ts";
import type { InstructionTable } from "./emit/lines.ts";
import type { Printer } from "./emit/printer.ts";
import type { Location, MachineBlock, Move, Operand, Print, Recipe, RegisterSet, RegisterSets } from "./machine.ts";
import type { Cover } from "./select/block-moves.ts";
import type { Place, Selector } from "./select/selector.ts";
import type { SimdSelection } from "./select/simd.ts";

/** In each bank, Go's argument registers are numbered from 0 in order. The allocator tries high numbers first. */
export interface RegisterFile {
  readonly allocatable: RegisterSets;
  /** Integer registers only. */
  readonly calleeSaved: RegisterSet;
  /** Those that need no saving, and that a failed stack check preserves. */
  readonly withoutFrame: RegisterSets;
  readonly context: Location;
  readonly goroutine: Location;
  /** Holds a value of each bank while a cycle of moves is broken. Not allocatable. */
  readonly scratch: readonly [Location, Location];
  readonly canSwap: boolean;
  readonly cArguments: readonly Location[];
  readonly cResult: Location;
  readonly destroyedByC: RegisterSets;
  /** By `runtime.alloc`, which keeps all others. */
  readonly destroyedByAllocator: RegisterSet;
}

/** Prints a test, and a jump to `label` that is taken if the outcome equals `sense`. */
export type Branch = (out: Printer, sense: boolean, label: string) => void;

/** Puts the operands of a failed bounds check in the first two argument registers, and `kind` in the third. */
export type BoundsArguments = (out: Printer, kind: number) => void;

export interface Selection {
  /** Any operation on registers alone, and the atomic ones. */
  compute(s: Selector, value: Value): void;
  /** Whether the instruction selected for a narrow integer clears the rest of its register. */
  clearsUpperBits(value: Value): boolean;
  /** Zero-extends. */
  load(s: Selector, result: Value, from: Place): void;
  store(s: Selector, to: Place, value: Value, type: Ty): void;
  /** Of at most `largestInlineBlock` bytes. Reads them all before it writes any. */
  copy(s: Selector, to: Place, from: Place, pieces: Cover): void;
  zero(s: Selector, to: Place, size: number): void;
  markCard(s: Selector, of: Place): void;
  nilCheck(s: Selector, pointer: Value): void;
  guard(s: Selector, deferFrame: Value, resume: MachineBlock): void;
  // These add operands to the instruction under way, and leave it to the caller to emit.
  jumpThroughTable(s: Selector, index: Value, cases: readonly MachineBlock[]): Print;
  branch(s: Selector, condition: Value): Branch;
  inBounds(s: Selector, x: Value, y: Value, strict: boolean): [Branch, BoundsArguments];
}

export interface Printing {
  /** The powers of two that the entry of a function with loops, and the top of a loop, are aligned to. */
  readonly functionAlignment: number;
  readonly loopAlignment: number;
  /** Up to this many lines of assembly, every branch of a function reaches every label in it. */
  readonly shortFunction: number;
  move(out: Printer, move: Move): void;
  /** From or to a register. */
  moveVector(out: Printer, move: Move, size: number): void;
  remake(out: Printer, recipe: Recipe, to: Location): void;
  addConstant(out: Printer, register: Location, value: number): void;
  jump(out: Printer, label: string): void;
  call(out: Printer, symbol: string): void;
  callRegister(out: Printer, code: Operand): void;
  readonly callClosure: Print;
  readonly trap: Print;
  checkStack(out: Printer, retry: string): void;
  /** Pushes the return address and the frame pointer, and points the frame pointer at them. */
  readonly linkFrame: Print;
  /** The unwinding directives that hold without a frame, and after `linkFrame`. */
  readonly frameRules: readonly [string, string];
  /** Makes the rest of the frame. */
  readonly extendFrame: Print;
  /** Derives the stack pointer from the frame pointer. */
  readonly resetStack: Print;
  readonly removeFrame: Print;
}

export interface WideVectorPrinting {
  /** Clears the upper parts of the vector registers. Unless `isSure`, the processor may have none. */
  clearUpperParts(out: Printer, isSure: boolean): void;
  /** The form of an instruction that is not slowed by what the upper parts hold. */
  respell(mnemonic: string, operands: readonly string[]): readonly [string, readonly string[]];
}

export interface Target {
  readonly arch: Arch;
  readonly registers: RegisterFile;
  readonly instructions: InstructionTable;
  readonly selection: Selection;
  readonly printing: Printing;
  /** Only where vectors may be wider than 16 bytes. */
  readonly wideVectors: WideVectorPrinting | null;
  readonly simd: SimdSelection;
}

// The shape of the tables of arm64's instructions. Go writes most operands in the reverse of the standard order.

import type { Instruction, Operand } from "../operands.ts";
import type { Printer, Width } from "./operands.ts";

/** Gets the groups of its pattern, with the whole name first. */
export type Translator = (
  p: Printer,
  operands: readonly Operand[],
  groups: readonly string[],
  instruction: Instruction,
) => void;

export type Rule = readonly [name: RegExp, operandCounts: readonly number[], translate: Translator];

/** A W at the end of a name makes it work on 32 bits. */
export const widthFor = (suffix: string): Width => (suffix === "W" ? "w" : "x");

/** `OP a, b` is short for `OP a, b, b`, and `OP a` for `OP a, a`. */
export const inFull = (operands: readonly Operand[], count: number): readonly Operand[] =>
  operands.length < count ? [...operands, operands[operands.length - 1]] : operands;

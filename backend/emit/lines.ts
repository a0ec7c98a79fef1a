// A function's code after allocation, as data. Passes and listings read these lines, and they become text once, last.

import type { Position } from "../../middle/ssa/ir.ts";

export enum LineKind {
  Instruction,
  Label,
  /** Its operand is the power of two to align to. */
  Padding,
  Data,
}

export interface Line {
  readonly kind: LineKind;
  /** The mnemonic, the label or the directive. */
  readonly name: string;
  /** As the system assembler spells and orders them. */
  readonly operands: readonly string[];
  readonly pos: Position;
  /** Whether the frame pointer is the function's own here. */
  readonly isFramed: boolean;
}

export enum InstructionTrait {
  KeepsFlags = 1,
  /** Its last operand may be a label of the function, which it reaches by a distance. */
  Relative = 2,
  /** With a register or memory for its operand, it may go to any label in a table of jumps. */
  Jumps = 4,
}

/** A target's instructions. Any other may change the flags, and names no label by a distance. */
export class InstructionTable {
  private readonly traits = new Map<string, number>();

  constructor(
    /** What stands between operands. */
    readonly separator: string,
    rows: readonly (readonly [traits: number, mnemonics: string])[],
  ) {
    for (const [traits, mnemonics] of rows) for (const name of mnemonics.split(" ")) this.traits.set(name, traits);
  }

  has({ kind, name }: Line, trait: InstructionTrait): boolean {
    return kind === LineKind.Instruction && ((this.traits.get(name) ?? 0) & trait) !== 0;
  }
}

export const noOperands: readonly string[] = [];

/** Without a label's colon. */
export function textOf({ name, operands }: Pick<Line, "name" | "operands">, separator: string): string {
  let text = name;
  for (let i = 0; i < operands.length; i++) text += (i === 0 ? " " : separator) + operands[i];
  return text;
}

export const printLine = (line: Line, separator: string): string =>
  line.kind === LineKind.Label ? `${line.name}:\n` : `\t${textOf(line, separator)}\n`;

// One translated function as it grows: its lines, its literals and the rows of its tables.

import { type FunctionText, FunctionWriter, labelPrefixOf } from "../backend/emit/function-text.ts";
import { type Line, LineKind, noOperands, printLine } from "../backend/emit/lines.ts";
import { printTables } from "../backend/emit/pc-table.ts";
import type { Row } from "../backend/emit/printer.ts";
import { asmSymbol, withOffset } from "../backend/emit/spelling.ts";
import { specialMaps } from "../backend/frame/maps.ts";
import type { Position } from "../middle/ssa/ir.ts";
import type { Text } from "./file.ts";
import type { Instruction, Memory, Operand, SymbolName } from "./operands.ts";
import { fail, type Place } from "./tokens.ts";

export interface AssembledFunc {
  readonly name: string;
  /** `FuncFlag` bits. */
  readonly flags: number;
  readonly pos: Position;
  readonly references: readonly string[];
  /** Its name in tracebacks. */
  readonly shown: string;
  /** The directives before it. */
  readonly heading: string;
  readonly lines: readonly Line[];
  /** Each names one of the labels. */
  readonly rows: readonly Row[];
  /** The data that follows its code. */
  readonly literals: string;
}

export const operandSeparator = ", ";

export function printAssembled(fn: AssembledFunc, isRelocatable: boolean): FunctionText {
  const { name, shown, flags, pos, rows } = fn;
  const prefix = labelPrefixOf(name);
  const out = new FunctionWriter(name, prefix, fn.heading, isRelocatable);
  let row = 0;
  for (const line of fn.lines) {
    out.add(printLine(line, operandSeparator));
    if (line.name !== rows.at(row)?.label) continue;
    out.locate(line.pos.file, line.pos.line);
    row++;
  }
  out.endCode();
  out.add(fn.literals + printTables({ name: shown, flags, pos }, rows, specialMaps.unknown, prefix, isRelocatable));
  return out.finish();
}

/** Gives the name in the executable. A call can only mean a function. */
export type Resolver = (symbol: SymbolName, isCall: boolean) => string;

const positionAt = ({ file, line }: Place): Position => ({ file, line, column: 0, inlined: null });

export class Body {
  /** How far the stack pointer is below where it was at the entry. A wrapper counts from its frame pointer. */
  depth = 0;
  place: Place;
  private readonly lines: Line[] = [];
  private readonly rows: Row[] = [];
  private readonly literals: string[] = [];
  private readonly references = new Set<string>();
  private readonly prefix: string;
  private text: Text | null = null;
  private index = 0;

  constructor(
    private readonly start: Place,
    private readonly name: string,
    private readonly resolve: Resolver,
  ) {
    this.place = start;
    this.prefix = labelPrefixOf(name);
    this.define("0");
  }

  /** Calls `translate` for each instruction, with the labels between. */
  walk(text: Text, translate: (instruction: Instruction) => void): void {
    const { instructions, labels } = text;
    this.text = text;
    const targets = new Set(labels.values());
    for (const [index, { operands }] of instructions.entries())
      for (const operand of operands)
        if ("base" in operand && operand.base === "PC") targets.add(index + Number(operand.offset));
    for (this.index = 0; this.index <= instructions.length; this.index++) {
      if (targets.has(this.index)) this.define(`i${this.index}`);
      if (this.index === instructions.length) break;
      this.place = instructions[this.index];
      translate(instructions[this.index]);
    }
  }

  line(name: string, ...operands: readonly string[]): void {
    const { place, rows, depth } = this;
    const last = rows.at(-1);
    if (last?.pos.line !== place.line || last.pos.file !== place.file || last.depth !== depth) {
      rows.push({ label: this.label(`p${rows.length}`), pos: positionAt(place), isFramed: true, depth });
      this.define(`p${rows.length - 1}`);
    }
    this.add(LineKind.Instruction, name, operands);
  }

  private add(kind: LineKind, name: string, operands: readonly string[]): void {
    this.lines.push({ kind, name, operands, pos: positionAt(this.place), isFramed: true });
  }

  label(name: string): string {
    return `${this.prefix}_${name}`;
  }

  define(name: string): void {
    this.add(LineKind.Label, this.label(name), noOperands);
  }

  /** The label or the symbol that a branch goes to, or null if it is computed. */
  target(operand: Operand): string | null {
    const { labels, instructions = [] } = this.text ?? {};
    if (operand.kind === "name")
      return this.label(`i${labels?.get(operand.name) ?? this.fail(`undefined label ${operand.name}`)}`);
    if (operand.kind !== "memory" || operand.isIndirect || operand.index !== null) return null;
    if (operand.base === "SB") return this.address(operand, true);
    if (operand.base !== "PC") return null;
    const index = this.index + Number(operand.offset);
    return index >= 0 && index <= instructions.length
      ? this.label(`i${index}`)
      : this.fail("a branch leaves its function");
  }

  address({ symbol, offset }: Memory, isCall = false): string {
    if (symbol === null) this.fail("an operand with SB needs a name");
    return withOffset(this.refer(this.resolve(symbol, isCall)), Number(offset));
  }

  refer(symbol: string): string {
    this.references.add(symbol);
    return asmSymbol(symbol);
  }

  /** The label of these 64-bit words, which follow the code. */
  literal(...words: readonly bigint[]): string {
    const label = this.label(`k${this.literals.length}`);
    this.literals.push(
      `\t.balign ${8 * words.length}\n${label}:\t.quad ${words.map((word) => BigInt.asIntN(64, word))}\n`,
    );
    return label;
  }

  fail(message: string): never {
    return fail(this.place, message);
  }

  finish(shown: string, flags: number, heading: string): AssembledFunc {
    const { name, lines, rows } = this;
    const [pos, references, literals] = [positionAt(this.start), [...this.references], this.literals.join("")];
    return { name, flags, pos, references, shown, heading, lines, rows, literals };
  }
}

// The text of one translated function as it grows, with its labels, its literals and the rows of its tables.

import { printTables } from "../backend/emit/pc-table.ts";
import type { Row } from "../backend/emit/printer.ts";
import { asmSymbol, asmText, withOffset } from "../backend/emit/spelling.ts";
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
  readonly assembly: string;
}

/** Gives the name in the executable. A call can only mean a function. */
export type Resolver = (symbol: SymbolName, isCall: boolean) => string;

const positionAt = ({ file, line }: Place): Position => ({ file, line, column: 0, inlined: null });

export class Body {
  /** How far the stack pointer is below where it was at the entry. A wrapper counts from its frame pointer. */
  depth = 0;
  place: Place;
  private readonly lines: string[] = [];
  private readonly rows: Row[] = [];
  private readonly literals: string[] = [];
  private readonly references = new Set<string>();
  private readonly prefix: string;
  private text: Text | null = null;
  private index = 0;

  constructor(
    private readonly start: Place,
    private readonly mark: string,
    private readonly resolve: Resolver,
  ) {
    this.place = start;
    this.prefix = `.L${mark}`;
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
      this.lines.push(`${rows[rows.length - 1].label}:\n\t.loc ${asmText(place.file)} ${place.line}`);
    }
    this.lines.push(operands.length === 0 ? `\t${name}` : `\t${name} ${operands.join(", ")}`);
  }

  label(name: string): string {
    return `${this.prefix}_${name}`;
  }

  define(name: string): void {
    this.lines.push(`${this.label(name)}:`);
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

  /** `shown` is its name in tracebacks. */
  finish(name: string, shown: string, flags: number, heading: string): AssembledFunc {
    const { prefix, lines } = this;
    const symbol = asmSymbol(name);
    const pos = positionAt(this.start);
    const assembly =
      `\t.section .text.${this.mark},"ax",%progbits\n${heading}\t.globl ${symbol}\n\t.type ${symbol},%function\n${symbol}:\n` +
      `${prefix}_0:\n${lines.join("\n")}\n${prefix}e:\n\t.size ${symbol},${prefix}e-${prefix}_0\n${this.literals.join("")}` +
      printTables({ name: shown, flags, pos }, this.rows, { address: "0", data: "" }, prefix);
    return { name, flags, pos, references: [...this.references], assembly };
  }
}

// A file of assembly, as bytes. One that has functions is a compilation unit of DWARF.

import { unitEnd, unitStart } from "./dwarf.ts";
import type { FunctionText } from "./function-text.ts";
import { asmText } from "./spelling.ts";

/** The stack is not executable. */
const trailer = '\t.section .note.GNU-stack,"",%progbits\n';
const longestNumber = 10;

export class AssemblyWriter {
  private bytes = Buffer.allocUnsafe(1 << 16);
  private length = 0;
  private readonly sourceNumbers = new Map<string, string>();

  /** Without a name of its own, the linker would put that of the object in the symbol table. */
  constructor(
    name: string,
    private readonly hasFunctions: boolean,
  ) {
    this.add(`${hasFunctions ? unitStart(name) : ""}\t.file ${asmText(name)}\n`);
  }

  add(text: string): void {
    this.reserve(3 * text.length);
    this.length += this.bytes.write(text, this.length);
  }

  addFunction({ bytes: text, sources, gaps }: FunctionText): void {
    const numbers = sources.map((source) => this.numberOf(source));
    // The text goes beyond its place, and each piece is moved back from there.
    const room = (longestNumber * gaps.length) / 2;
    this.reserve(room + text.length);
    const { bytes } = this;
    const start = this.length + room;
    bytes.set(text, start);
    for (let at = 0, from = 0; at <= gaps.length; at += 2) {
      const to = at < gaps.length ? gaps[at] : text.length;
      bytes.copyWithin(this.length, start + from, start + to);
      this.length += to - from;
      from = to;
      const number = at < gaps.length ? numbers[gaps[at + 1]] : "";
      for (let digit = 0; digit < number.length; digit++) bytes[this.length++] = number.charCodeAt(digit);
    }
  }

  finish(): Buffer {
    this.add(this.hasFunctions ? trailer + unitEnd : trailer);
    return this.bytes.subarray(0, this.length);
  }

  private numberOf(source: string): string {
    let number = this.sourceNumbers.get(source);
    if (number === undefined) {
      number = `${this.sourceNumbers.size + 1}`;
      this.sourceNumbers.set(source, number);
      this.add(`\t.file ${number} ${asmText(source)}\n`);
    }
    return number;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = Buffer.allocUnsafe(2 * (this.length + count));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
  }
}

// Gathers one file's statements into its functions and its data.

import { floatBits, type Instruction, type Memory, type Operand, type SymbolName } from "./operands.ts";
import { Parser, type RegisterNames } from "./parser.ts";
import type { Line } from "./preprocessor.ts";
import { fail, isName, type Place } from "./tokens.ts";

/** Those of textflag.h that change what we do. */
export enum TextFlag {
  DuplicatesAllowed = 2,
  NoSplit = 4,
  ReadOnly = 8,
  NoFrame = 512,
}

export interface Text extends Place {
  readonly symbol: SymbolName;
  readonly flags: number;
  readonly frameSize: number;
  /** Null where it is not given. */
  readonly argumentSize: number | null;
  readonly instructions: Instruction[];
  /** The index of the instruction that each stands before. */
  readonly labels: Map<string, number>;
}

export interface Piece extends Place {
  readonly offset: number;
  readonly size: number;
  /** Bytes, or an address. */
  readonly value: string | Memory;
}

export interface Variable extends Place {
  readonly symbol: SymbolName;
  readonly pieces: Piece[];
  flags: number;
  /** Null until its GLOBL. */
  size: number | null;
}

const largestSize = 2 ** 30;
/** These tell gc's collector and linker what ours find out for themselves. They make no code, but `n(PC)` counts them. */
const annotations = new Set(["PCDATA", "FUNCDATA", "END"]);

export class AssemblyFile {
  readonly texts: Text[] = [];
  readonly variables = new Map<string, Variable>();

  constructor(private readonly registerNamed: RegisterNames) {}

  add(line: Line): void {
    const parser = new Parser(line, this.registerNamed);
    while (isName(parser.peek()) && parser.peek(1) === ":") {
      const { labels, instructions } = this.current(line);
      const label = parser.name().replaceAll("·", ".");
      if (labels.has(label)) fail(line, `label ${label} is defined twice`);
      labels.set(label, instructions.length);
      parser.expect(":");
    }
    if (parser.peek() === "") return;
    const name = parser.name();
    if (name === "TEXT") this.addText(parser);
    else if (name === "DATA") this.addPiece(parser);
    else if (name === "GLOBL") this.declare(parser);
    else if (annotations.has(name)) {
      const { file, line: number } = line;
      this.texts.at(-1)?.instructions.push({ file, line: number, name: "NOP", suffixes: [], operands: [] });
    } else {
      const suffixes: string[] = [];
      while (parser.accept(".")) suffixes.push(parser.name());
      const { file, line: number } = line;
      this.current(line).instructions.push({ file, line: number, name, suffixes, operands: parser.operands() });
    }
  }

  private current(place: Place): Text {
    return this.texts.at(-1) ?? fail(place, "an instruction or a label must follow a TEXT");
  }

  private addText(parser: Parser): void {
    const { file, line } = parser.place;
    const { symbol } = readSymbol(parser);
    const flags = readFlags(parser);
    const frameSize = sizeFrom(parser, parser.factor(), -largestSize);
    const argumentSize = parser.accept("-") ? sizeFrom(parser, parser.expression(), 0) : null;
    parser.expect("");
    this.texts.push({ file, line, symbol, flags, frameSize, argumentSize, instructions: [], labels: new Map() });
  }

  private variableFor(symbol: SymbolName, { file, line }: Place): Variable {
    const key = `${symbol.name} ${symbol.selector}`;
    const variable = this.variables.get(key) ?? { file, line, symbol, pieces: [], flags: 0, size: null };
    this.variables.set(key, variable);
    return variable;
  }

  private addPiece(parser: Parser): void {
    const { place } = parser;
    const { symbol, offset } = readSymbol(parser);
    parser.expect("/");
    const size = sizeFrom(parser, parser.expression(), 0);
    parser.expect(",");
    const value = contentsOf(parser.operand(), size) ?? fail(place, `DATA: that value cannot have ${size} bytes`);
    parser.expect("");
    const { pieces } = this.variableFor(symbol, place);
    const last = pieces.at(-1);
    if (offset < (last === undefined ? 0 : last.offset + last.size))
      fail(place, `DATA for ${symbol.name} is out of order`);
    pieces.push({ file: place.file, line: place.line, offset, size, value });
  }

  private declare(parser: Parser): void {
    const variable = this.variableFor(readSymbol(parser).symbol, parser.place);
    if (variable.size !== null) fail(parser.place, `${variable.symbol.name} is declared twice`);
    variable.flags = readFlags(parser);
    variable.size = sizeFrom(parser, parser.expression(), 0);
    parser.expect("");
  }
}

function readSymbol(parser: Parser): { symbol: SymbolName; offset: number } {
  const operand = parser.operand();
  if (operand.kind !== "memory" || operand.base !== "SB" || operand.symbol === null)
    fail(parser.place, "expected a symbol, as in ·name(SB)");
  return { symbol: operand.symbol, offset: sizeFrom(parser, operand.offset, 0) };
}

/** Reads on to the `$` of the size. */
function readFlags(parser: Parser): number {
  parser.expect(",");
  if (parser.accept("$")) return 0;
  // gc takes a lone NOSPLIT without its header for no flags, and published code relies on that.
  const isUndefined = isName(parser.peek()) && parser.peek(1) === "," && parser.name() !== "";
  const flags = isUndefined ? 0 : Number(parser.expression());
  parser.expect(",");
  parser.expect("$");
  return flags;
}

const sizeFrom = ({ place }: Parser, size: bigint, least: number): number =>
  size >= least && size <= largestSize ? Number(size) : fail(place, `${size} is out of range for a size or an offset`);

function contentsOf(operand: Operand, size: number): Piece["value"] | null {
  if (operand.kind === "string") return operand.value.length <= size ? operand.value : null;
  if (operand.kind === "address") return operand.base === "SB" && size === 8 ? operand : null;
  const isFloat = operand.kind === "float" && size >= 4;
  if (![1, 2, 4, 8].includes(size) || !(isFloat || operand.kind === "integer")) return null;
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(operand.kind === "float" ? floatBits(operand.value, size) : BigInt.asUintN(64, operand.value));
  return bytes.toString("latin1", 0, size);
}

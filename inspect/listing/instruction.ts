// An instruction in gc's syntax, in which both compilers' listings are compared.

import type { Line } from "../../backend/emit/lines.ts";

export interface Instruction {
  readonly op: string;
  /** Sources first. */
  readonly operands: readonly string[];
}

export const instructionText = ({ op, operands }: Instruction): string => `${op} ${operands.join(", ")}`.trimEnd();

/** Splits at the separators that are outside quotes and brackets. */
export function splitOperands(text: string, separator = ","): string[] {
  const operands: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:\\.|[^"\\])*"|[[\](){},]/g)) {
    if ("[({".includes(token)) depth++;
    else if ("])}".includes(token)) depth--;
    else if (depth === 0 && text.startsWith(separator, index)) {
      operands.push(text.slice(start, index).trim());
      start = index + 1;
    }
  }
  return text.trim() === "" ? [] : [...operands, text.slice(start).trim()];
}

/** Drops what makes a function's labels unique, which matters only in a whole file. */
export function withShortLabels(lines: readonly Line[], prefix: string): Line[] {
  const shorten = (text: string) => text.replace(`${prefix}_`, ".L");
  return lines.map((line) => ({ ...line, name: shorten(line.name), operands: line.operands.map(shorten) }));
}

export const gcLabel = (label: string): string => label.slice(".".length);

/** A label, or a symbol with its offset. */
export function gcSymbol(text: string): string {
  if (text.startsWith(".L")) return gcLabel(text);
  const unescaped = (_: string, code: string) => String.fromCharCode(Number.parseInt(code, 16));
  return `${text.replaceAll('"', "").replace(/`([0-9a-f]{2})/g, unescaped)}(SB)`;
}

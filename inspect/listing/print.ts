// `funcval asm`: a function's lines with their offsets and bytes, under the source lines that they came from.

import type { Arch } from "../../middle/ssa/signature.ts";
import { counted, placeText } from "../phrases.ts";
import type { FuncFacts } from "../record/facts.ts";
import { clip, paint, sourceLine, type View, wrap } from "../terminal.ts";
import type { Line, Listing } from "./encode.ts";
import { amd64ToGc } from "./gc-syntax-amd64.ts";
import { arm64ToGc } from "./gc-syntax-arm64.ts";
import { gcLabel, instructionText } from "./instruction.ts";

export const toGcSyntax = { amd64: amd64ToGc, arm64: arm64ToGc };

export interface Spelling {
  readonly arch: Arch;
  readonly syntax: "gnu" | "gc";
}

function lineText({ kind, text, code }: Line, { arch, syntax }: Spelling): string {
  if (syntax === "gnu") return text;
  if (kind === "label") return gcLabel(text);
  if (kind === "padding") return `PCALIGN $${2 ** Number(code.operands[0])}`;
  if (kind === "data") return `${arch === "amd64" ? "LONG" : "WORD"} $${code.operands[0]}`;
  return instructionText(toGcSyntax[arch](code));
}

const hexOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

export function printListing(fn: FuncFacts, { lines, size }: Listing, spelling: Spelling, view: View): string[] {
  const title = `${fn.name} (${counted(size, "byte")}, ${placeText(fn.pos, view.shortPath)})`;
  const out = wrap(title, 0, view.width).map((line) => paint(view, "bold", line));
  const bytesWidth = lines.reduce((widest, { bytes }) => Math.max(widest, 2 * bytes.length), 8);
  let shown = "";
  for (const line of lines) {
    const text = lineText(line, spelling);
    if (line.kind === "label") {
      out.push(`${text}:`);
      continue;
    }
    const place = placeText({ ...line.pos, column: 0 }, view.shortPath);
    if (place !== shown)
      out.push(paint(view, "cyan", clip(`  ; ${place}  ${sourceLine(view, line.pos)}`.trimEnd(), view.width)));
    shown = place;
    const columns = `  ${line.offset.toString(16).padStart(4, "0")}  ${hexOf(line.bytes).padEnd(bytesWidth)}  `;
    out.push(paint(view, "dim", columns) + clip(text, view.width - columns.length));
  }
  return out;
}

export function listingAsJson(fn: FuncFacts, { lines, size }: Listing, spelling: Spelling) {
  return {
    name: fn.name,
    bytes: size,
    lines: lines.map((line) => {
      const { kind, offset, size, relocations, pos } = line;
      const text = lineText(line, spelling);
      return { kind, offset, size, bytes: hexOf(line.bytes), relocations, text, file: pos.file, line: pos.line };
    }),
  };
}

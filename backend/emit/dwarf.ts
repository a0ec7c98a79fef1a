// DWARF lines and unwinding, through the assembler's directives, and what makes a file a compilation unit.

import { abbreviationTable, dwarfCode, goLanguage } from "../../abi/dwarf.ts";
import type { Position } from "../../middle/ssa/ir.ts";
import type { Printing } from "../target.ts";
import { infoSection, outermost } from "./dwarf-variables.ts";
import type { FunctionWriter } from "./function-text.ts";
import { LineKind, printLine } from "./lines.ts";
import type { Printer } from "./printer.ts";
import { asmText } from "./spelling.ts";

const isAfter = (a: Position, b: Position): boolean => (a.line - b.line || a.column - b.column) > 0;

/** Writes a function's lines with the directives among them. A debugger that stops in it goes as far as `bodyStart`. */
export function writeCode(
  out: FunctionWriter,
  { lines, instructions }: Printer,
  { frameRules }: Printing,
  labels: ReadonlyMap<number, string>,
  bodyStart?: Position,
): void {
  out.add("\t.cfi_startproc\n");
  let last: Position | null = null;
  for (const [i, line] of lines.entries()) {
    const { pos, isFramed } = line;
    if (i > 0 && isFramed !== lines[i - 1].isFramed) out.add(frameRules[Number(isFramed)]);
    if (labels.size > 0 && labels.has(i)) out.add(`${labels.get(i)}:\n`);
    const endsPrologue = bodyStart !== undefined && isAfter(outermost(pos), bodyStart);
    const isNewLine = pos !== last && (pos.line !== last?.line || pos.file !== last.file);
    if ((isNewLine || endsPrologue) && line.kind !== LineKind.Label) {
      out.locate(pos.file, pos.line, endsPrologue);
      if (endsPrologue) bodyStart = undefined;
      last = pos;
    }
    out.add(printLine(line, instructions.separator));
  }
  out.add("\t.cfi_endproc\n");
  out.endCode();
}

/** The entries of the file's functions and types follow. */
export const unitStart = (name: string) => `\t.cfi_sections .debug_frame
\t.section .debug_abbrev,"",%progbits
.Labbrev:
\t.byte ${abbreviationTable}
${infoSection}\t.long .Linfo_end-.Linfo
.Linfo:
\t.short 4
\t.long .Labbrev
\t.byte 8,${dwarfCode("unit")}
\t.asciz ${asmText(name)}
\t.long .Lline
\t.quad .Ltext,.Ltext_end
\t.short ${goLanguage}
\t.text
.Ltext:
`;

export const unitEnd = `\t.section .text.end,"ax",%progbits
.Ltext_end:
${infoSection}\t.byte 0
.Linfo_end:
\t.section .debug_line,"",%progbits
.Lline:
`;

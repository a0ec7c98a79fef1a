// DWARF lines and unwinding, through the assembler's directives. An assembly file numbers its source files, and which
// functions it holds is known only at link time, so until then a `.loc` names its file in quotes.

import { abbreviationTable, dwarfCode, goLanguage } from "../../abi/dwarf.ts";
import type { Position } from "../../middle/ssa/ir.ts";
import type { Printing } from "../target.ts";
import { infoSection, outermost } from "./dwarf-variables.ts";
import type { Printer } from "./printer.ts";
import { asmText } from "./spelling.ts";

const isAfter = (a: Position, b: Position): boolean => (a.line - b.line || a.column - b.column) > 0;

/** A function's lines with the directives among them. A debugger that stops in it goes as far as `bodyStart`, if given. */
export function annotate(
  { lines, positions, framed }: Printer,
  { frameRules }: Printing,
  labels: ReadonlyMap<number, string>,
  bodyStart?: Position,
): string {
  let text = "\t.cfi_startproc\n";
  let last: Position | null = null;
  let file = "";
  for (let i = 0; i < lines.length; i++) {
    const pos = positions[i];
    if (i > 0 && framed[i] !== framed[i - 1]) text += frameRules[Number(framed[i])];
    if (labels.has(i)) text += `${labels.get(i)}:\n`;
    const endsPrologue = bodyStart !== undefined && isAfter(outermost(pos), bodyStart);
    const isNewLine = pos !== last && (pos.line !== last?.line || pos.file !== last.file);
    if ((isNewLine || endsPrologue) && lines[i][0] === "\t") {
      if (pos.file !== last?.file) file = asmText(pos.file);
      text += `\t.loc ${file} ${pos.line}${endsPrologue ? " prologue_end" : ""}\n`;
      if (endsPrologue) bodyStart = undefined;
      last = pos;
    }
    text += `${lines[i]}\n`;
  }
  return `${text}\t.cfi_endproc\n`;
}

/** The entries of the file's functions and types follow. */
const unitStart = (name: string) => `\t.section .debug_abbrev,"",%progbits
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

const unitEnd = `\t.section .text.end,"ax",%progbits
.Ltext_end:
${infoSection}\t.byte 0
.Linfo_end:
\t.section .debug_line,"",%progbits
.Lline:
`;

/** Numbers the files of a package's assembly, and makes it a compilation unit. */
export function withDebugUnit(name: string, assembly: string): string {
  const numbers = new Map<string, number>();
  const numbered = assembly.replace(/^\t\.loc (".*") /gm, (_, file: string) => {
    if (!numbers.has(file)) numbers.set(file, numbers.size + 1);
    return `\t.loc ${numbers.get(file)} `;
  });
  if (numbers.size === 0) return assembly;
  const files = [...numbers].map(([file, number]) => `\t.file ${number} ${file}\n`).join("");
  return `\t.cfi_sections .debug_frame\n${files}${unitStart(name)}${numbered}${unitEnd}`;
}

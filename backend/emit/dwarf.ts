// DWARF lines and unwinding, through the assembler's directives. An assembly file numbers its source files, and which
// functions it holds is known only at link time, so until then a `.loc` names its file in quotes.

import type { Position } from "../../middle/ssa/ir.ts";
import type { Printing } from "../target.ts";
import type { Printer } from "./printer.ts";
import { asmText } from "./spelling.ts";

/** A function's lines with the directives among them. */
export function annotate({ lines, positions, framed }: Printer, { frameRules }: Printing): string {
  let text = "\t.cfi_startproc\n";
  let last: Position | null = null;
  let file = "";
  for (let i = 0; i < lines.length; i++) {
    const pos = positions[i];
    if (i > 0 && framed[i] !== framed[i - 1]) text += frameRules[Number(framed[i])];
    if (pos !== last && (pos.line !== last?.line || pos.file !== last.file) && lines[i][0] === "\t") {
      if (pos.file !== last?.file) file = asmText(pos.file);
      text += `\t.loc ${file} ${pos.line}\n`;
      last = pos;
    }
    text += `${lines[i]}\n`;
  }
  return `${text}\t.cfi_endproc\n`;
}

/** One compilation unit with a name, a line table, a range of code, and "assembly" as its language. */
const unitRecord = (name: string) => `\t.section .text.end,"ax",%progbits
.Ltext_end:
\t.section .debug_abbrev,"",%progbits
.Labbrev:
\t.byte 1,0x11,0,0x03,0x08,0x10,0x17,0x11,0x01,0x12,0x01,0x13,0x05,0,0,0
\t.section .debug_info,"",%progbits
\t.long .Linfo_end-.Linfo
.Linfo:
\t.short 4
\t.long .Labbrev
\t.byte 8,1
\t.asciz ${asmText(name)}
\t.long .Lline
\t.quad .Ltext,.Ltext_end
\t.short 0x8001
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
  return `\t.cfi_sections .debug_frame\n${files}\t.text\n.Ltext:\n${numbered}${unitRecord(name)}`;
}

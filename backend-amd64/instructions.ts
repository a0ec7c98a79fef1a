// What passes and listings need to know of amd64's instructions.

import { InstructionTable, InstructionTrait } from "../backend/emit/lines.ts";

const { KeepsFlags, Relative, Jumps } = InstructionTrait;

export const instructions = new InstructionTable(",", [
  [KeepsFlags, "movb movw movl movq movabsq movd movss movsd movaps movups leal leaq xchgb xchgw xchgl xchgq"],
  [KeepsFlags, "movzbl movzwl movsbl movsbq movswl movswq movslq"],
  [Relative, "je jne jl jge jle jg jb jae jbe ja js jp"],
  [Relative | Jumps, "jmp"],
]);

// What passes and listings need to know of arm64's instructions.

import { InstructionTable, InstructionTrait } from "../backend/emit/lines.ts";

const { KeepsFlags, Relative, Jumps } = InstructionTrait;

export const instructions = new InstructionTable(", ", [
  [KeepsFlags, "mov movz movk movn ldr ldur str stur mul umulh"],
  [Relative, "b b.eq b.ne b.lt b.ge b.le b.gt b.lo b.hs b.ls b.hi b.mi b.pl cbz cbnz adr"],
  [Jumps, "br"],
]);

// Finds where assembly looks into the record of its goroutine. It follows copies down the text, and not along branches.

import type { Text } from "./file.ts";
import type { Instruction, Operand } from "./operands.ts";

/** `home` is the register that holds the record at the entry, and `isSource` tells an operand that gives it anew. */
export function* goroutineReads(
  { instructions, symbol }: Text,
  home: string,
  isSource: (operand: Operand) => boolean,
): Generator<readonly [Instruction, number]> {
  // A file's own helper takes whatever registers it likes.
  const holders = new Set(symbol.selector === "" ? [] : [home]);
  for (const instruction of instructions) {
    const { name, operands } = instruction;
    const [from] = operands;
    const to = operands.at(-1);
    if (/^(RET|JMP|B)$/.test(name) || /^(BYTE|WORD|LONG|QUAD)$/.test(name)) holders.clear();
    if (from === undefined || to === undefined) continue;
    const isMove = /^MOV/.test(name);
    if (isMove && from.kind === "memory" && holders.has(from.base ?? "") && from.index === null)
      yield [instruction, Number(from.offset)];
    const isCopy = isMove && (isSource(from) || (from.kind === "register" && holders.has(from.name)));
    const written = to.kind === "list" ? to.registers : operands.slice(/^(MULX|XCHG|XADD)/.test(name) ? 0 : -1);
    for (const register of written) if (register.kind === "register") holders.delete(register.name);
    if (isCopy && to.kind === "register") holders.add(to.name);
  }
}

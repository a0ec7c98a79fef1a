// amd64's operands in AT&T syntax. Go names a register alike at every width, so the instruction gives the size.

import type { Body } from "../body.ts";
import type { Memory, Operand } from "../operands.ts";

export type Size = 1 | 2 | 4 | 8;

export const sizes: Readonly<Record<string, Size>> = { B: 1, W: 2, L: 4, Q: 8 };

/** By Go's name: the spellings for 1, 2, 4 and 8 bytes. */
const general = new Map<string, readonly string[]>();
/** AL is AX, and SIB is SI. */
const aliases = new Map<string, string>([["g", "R14"]]);
for (const letter of "abcd") {
  general.set(`${letter.toUpperCase()}X`, [`${letter}l`, `${letter}x`, `e${letter}x`, `r${letter}x`]);
  aliases.set(`${letter.toUpperCase()}L`, `${letter.toUpperCase()}X`);
}
for (const name of ["si", "di", "bp", "sp"]) {
  general.set(name.toUpperCase(), [`${name}l`, name, `e${name}`, `r${name}`]);
  aliases.set(`${name.toUpperCase()}B`, name.toUpperCase());
}
for (let number = 8; number < 16; number++) {
  general.set(`R${number}`, [`r${number}b`, `r${number}w`, `r${number}d`, `r${number}`]);
  aliases.set(`R${number}B`, `R${number}`);
}

const others = /^([XYZ]([12]?\d|3[01])|[KM][0-7]|[ABCD]H|[CDEFGS]S|[CD]R\d|TLS)$/;

export const registerNamed = (word: string): string | null =>
  aliases.get(word) ?? (general.has(word) || others.test(word) ? word : null);

export const isGeneral = (operand: Operand): boolean => operand.kind === "register" && general.has(operand.name);

export const isInBank = (operand: Operand | undefined, letters: string): boolean =>
  operand?.kind === "register" && letters.includes(operand.name[0]) && /^.\d/.test(operand.name);

export function spellRegister(name: string, size: Size): string {
  const spelt = general.get(name)?.[Math.log2(size)];
  return `%${
    spelt ??
    name
      .toLowerCase()
      .replace(/^[xyz](?=\d)/, "$&mm")
      .replace(/^m(?=\d)/, "mm")
  }`;
}

/** A function that is being printed. */
export class Printer {
  constructor(
    readonly out: Body,
    /** The bytes below the return address that hold the caller's frame pointer. */
    readonly linkSize: number,
  ) {}

  operand(operand: Operand, size: Size): string {
    switch (operand.kind) {
      case "register":
        if (operand.form !== "" || operand.shift !== null || operand.lane !== null) break;
        return spellRegister(operand.name, size);
      case "list":
        return spellRegister(operand.registers[0].name, size);
      case "memory":
        return this.memory(operand);
      case "integer":
        return `$${size === 8 && operand.value >> 32n !== 0n ? operand.value : BigInt.asIntN(Math.min(8 * size, 32), operand.value)}`;
      case "address":
        if (operand.base === "SB" && operand.index === null) return `$${this.out.address(operand)}`;
        break;
      case "name":
        return this.out.fail(`undefined: ${operand.name}`);
    }
    return this.out.fail("invalid operand");
  }

  memory(memory: Memory): string {
    const { out } = this;
    const { symbol, base, index, scale } = memory;
    // The base of `(CX)(TLS*1)` already points at the slot.
    const indexed = index === null || index.name === "TLS" ? "" : `,${spellRegister(index.name, 8)},${scale}`;
    if (base === "SB") return `${out.address(memory)}(${indexed || "%rip"})`;
    if (base === "PC" || base === "TLS") out.fail(`${base} cannot be used in this instruction`);
    if (memory.offset >= 2n ** 32n || memory.offset < -(2n ** 31n)) out.fail("an offset does not fit in 32 bits");
    let offset = Number(BigInt.asIntN(32, memory.offset));
    if (base === "FP") offset += out.depth + 8;
    else if (base === "SP" && symbol !== null) offset += out.depth - this.linkSize;
    if (base === "FS" || base === "GS") return `${spellRegister(base, 8)}:${offset}${indexed && `(${indexed})`}`;
    if (base === null) return `${offset}${indexed && `(${indexed})`}`;
    return `${offset || ""}(${spellRegister(base === "FP" ? "SP" : base, 8)}${indexed})`;
  }
}

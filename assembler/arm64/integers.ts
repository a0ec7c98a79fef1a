// arm64's arithmetic on general registers, and its system instructions.

import type { Operand } from "../operands.ts";
import { bitsOf, fitsAddition, isBitmask, type Printer, type Width } from "./operands.ts";
import { inFull, type Rule, widthFor } from "./rules.ts";

const opposites: Readonly<Record<string, string>> = {
  add: "sub",
  sub: "add",
  adds: "subs",
  subs: "adds",
  cmp: "cmn",
  cmn: "cmp",
};
/** These take an immediate only as the other with its bits flipped. */
const complements: Readonly<Record<string, string>> = { bic: "and", bics: "ands", orn: "orr", eon: "eor" };

function inScratch(p: Printer, value: bigint, width: Width): string {
  p.loadConstant(`${width}27`, value);
  return `${width}27`;
}

function add(p: Printer, verb: string, width: Width, amount: Operand, registers: readonly string[]): void {
  if (amount.kind !== "integer") return p.out.line(verb, ...registers, p.shifted(amount, width));
  const value = BigInt.asIntN(bitsOf(width), amount.value);
  if (fitsAddition(value)) p.out.line(verb, ...registers, `#${value}`);
  else if (fitsAddition(-value)) p.out.line(opposites[verb], ...registers, `#${-value}`);
  else if ((verb === "add" || verb === "sub") && value > 0n && value < 1n << 24n)
    p.addConstant(registers[0], registers[1], verb === "add" ? value : -value);
  else p.out.line(verb, ...registers, inScratch(p, value, width));
}

function combine(p: Printer, verb: string, width: Width, mask: Operand, registers: readonly string[]): void {
  if (mask.kind !== "integer" || mask.value === 0n) return p.out.line(verb, ...registers, p.shifted(mask, width));
  const value = BigInt.asUintN(bitsOf(width), verb in complements ? ~mask.value : mask.value);
  // With an immediate, the number of ZR would mean the stack pointer.
  const isDiscarded = registers[0].endsWith("zr") && !/s$|tst/.test(verb);
  if (isDiscarded || !isBitmask(value, width)) return p.out.line(verb, ...registers, inScratch(p, mask.value, width));
  // The stack pointer can be the result of such an instruction, but not its source.
  if (registers[1] === "sp") p.out.line("mov", "x27", "sp");
  p.out.line(
    complements[verb] ?? verb,
    ...registers.map((name, at) => (at === 1 && name === "sp" ? "x27" : name)),
    `#${value}`,
  );
}

const generals = (p: Printer, width: Width, ...operands: Operand[]): string[] =>
  operands.map((each) => p.general(each, width));
const immediate = (p: Printer, operand: Operand): string => `#${p.integer(operand)}`;
const generalOrImmediate = (p: Printer, operand: Operand, width: Width): string =>
  operand.kind === "integer" ? immediate(p, operand) : p.general(operand, width);

export const integerRules: readonly Rule[] = [
  [
    /^(ADDS?|SUBS?)(W?)$/,
    [2, 3],
    (p, operands, [, verb, w]) => {
      const [m, n, d] = inFull(operands, 3);
      add(p, verb.toLowerCase(), widthFor(w), m, generals(p, widthFor(w), d, n));
    },
  ],
  [
    /^(CMP|CMN)(W?)$/,
    [2],
    (p, [m, n], [, verb, w]) => add(p, verb.toLowerCase(), widthFor(w), m, generals(p, widthFor(w), n)),
  ],
  [
    /^(ANDS?|BICS?|ORR|ORN|EOR|EON)(W?)$/,
    [2, 3],
    (p, operands, [, verb, w]) => {
      const [m, n, d] = inFull(operands, 3);
      combine(p, verb.toLowerCase(), widthFor(w), m, generals(p, widthFor(w), d, n));
    },
  ],
  [/^TST(W?)$/, [2], (p, [m, n], [, w]) => combine(p, "tst", widthFor(w), m, generals(p, widthFor(w), n))],
  [
    /^(ADCS?|SBCS?|MUL|MNEG|[SU]DIV|[SU]MULH)(W?)$/,
    [2, 3],
    (p, operands, [, verb, w]) =>
      p.out.line(verb.toLowerCase(), ...generals(p, widthFor(w), ...inFull(operands, 3).toReversed())),
  ],
  [
    /^(U?)REM(W?)$/,
    [2, 3],
    (p, operands, [, unsigned, w]) => {
      const [m, n, d] = generals(p, widthFor(w), ...inFull(operands, 3));
      p.out.line(unsigned ? "udiv" : "sdiv", `${widthFor(w)}27`, n, m);
      p.out.line("msub", d, `${widthFor(w)}27`, m, n);
    },
  ],
  [
    /^(LSL|LSR|ASR|ROR)(W?)$/,
    [2, 3],
    (p, operands, [, verb, w]) => {
      const [m, n, d] = inFull(operands, 3);
      p.out.line(verb.toLowerCase(), ...generals(p, widthFor(w), d, n), generalOrImmediate(p, m, widthFor(w)));
    },
  ],
  [
    /^(NEGS?|NGCS?|MVN|CLS|CLZ|RBIT|REV|REV16|REV32)(W?)$/,
    [1, 2],
    (p, operands, [, verb, w]) => {
      const [n, d] = inFull(operands, 2);
      p.out.line(verb.toLowerCase(), p.general(d, widthFor(w)), p.shifted(n, widthFor(w)));
    },
  ],
  [
    /^(MADD|MSUB)(W?)$/,
    [4],
    (p, [m, a, n, d], [, verb, w]) => p.out.line(verb.toLowerCase(), ...generals(p, widthFor(w), d, n, m, a)),
  ],
  [
    /^[SU]M(ADD|SUB)L$/,
    [4],
    (p, [m, a, n, d], [name]) =>
      p.out.line(name.toLowerCase(), p.general(d, "x"), ...generals(p, "w", n, m), p.general(a, "x")),
  ],
  [
    /^[SU]M(UL|NEG)L$/,
    [2, 3],
    (p, operands, [name]) => {
      const [m, n, d] = inFull(operands, 3);
      p.out.line(name.toLowerCase(), p.general(d, "x"), ...generals(p, "w", n, m));
    },
  ],
  [
    /^CRC32C?([BHWX])$/,
    [2, 3],
    (p, operands, [name, size]) => {
      const [m, n, d] = inFull(operands, 3);
      p.out.line(name.toLowerCase(), ...generals(p, "w", d, n), p.general(m, size === "X" ? "x" : "w"));
    },
  ],
  [
    /^([SU])XT([BHW])(W?)$/,
    [2],
    (p, [n, d], [, sign, size, w]) =>
      p.out.line(`${sign.toLowerCase()}bfx`, ...generals(p, widthFor(w), d, n), "#0", `#${8 << "BHW".indexOf(size)}`),
  ],
  [
    /^([SU]?BFM|BFI|BFXIL|[SU]BFIZ|[SU]BFX)(W?)$/,
    [4],
    (p, [first, n, second, d], [, verb, w]) =>
      p.out.line(verb.toLowerCase(), ...generals(p, widthFor(w), d, n), immediate(p, first), immediate(p, second)),
  ],
  [
    /^EXTR(W?)$/,
    [4],
    (p, [shift, m, n, d], [, w]) => p.out.line("extr", ...generals(p, widthFor(w), d, n, m), immediate(p, shift)),
  ],
  [
    /^(CSEL|CSINC|CSINV|CSNEG|CINC|CINV|CNEG|CSETM?)(W?)$/,
    [2, 3, 4],
    (p, [condition, ...rest], [, verb, w]) =>
      p.out.line(
        verb.toLowerCase(),
        ...generals(p, widthFor(w), ...rest.slice(-1), ...rest.slice(0, -1)),
        p.word(condition),
      ),
  ],
  [
    /^(CCMP|CCMN)(W?)$/,
    [4],
    (p, [condition, n, m, flags], [, verb, w]) =>
      p.out.line(
        verb.toLowerCase(),
        p.general(n, widthFor(w)),
        generalOrImmediate(p, m, widthFor(w)),
        immediate(p, flags),
        p.word(condition),
      ),
  ],
  [
    /^(MOV[KNZ])(W?)$/,
    [2],
    (p, [constant, d], [, verb, w]) => {
      const value = BigInt.asUintN(64, p.integer(constant));
      const shift = [0n, 16n, 32n, 48n].find((bits) => (value & ~(0xffffn << bits)) === 0n) ?? p.invalid();
      p.out.line(verb.toLowerCase(), p.general(d, widthFor(w)), `#${value >> shift}`, `lsl #${shift}`);
    },
  ],

  [
    /^(SVC|HVC|SMC|BRK|HLT|DCPS[123])$/,
    [0, 1],
    (p, [code], [name]) => p.out.line(name.toLowerCase(), code ? immediate(p, code) : "#0"),
  ],
  [
    /^(DMB|DSB|ISB|HINT|CLREX|BTI|SB|YIELD|WF[EI]|SEVL?|ERET|DRPS|(PAC|AUT)I[AB](SP|1716))$/,
    [0, 1],
    (p, operands, [name]) => p.out.line(name.toLowerCase(), ...operands.map((operand) => p.word(operand))),
  ],
  [/^NOOP$/, [0], (p) => p.out.line("nop")],
  [/^UNDEF$/, [0], (p) => p.out.line(".inst", "0")],
  [/^MRS$/, [2], (p, [from, to]) => p.out.line("mrs", p.general(to, "x"), p.word(from))],
  [
    /^MSR$/,
    [2],
    (p, [from, to]) =>
      p.out.line(
        "msr",
        p.word(to),
        /^(spsel|daif(set|clr)|dit|pan|uao|ssbs)$/.test(p.word(to))
          ? generalOrImmediate(p, from, "x")
          : p.general(from, "x"),
      ),
  ],
  [
    /^(DC|TLBI)$/,
    [1, 2],
    (p, [operation, ...rest], [name]) =>
      p.out.line(name.toLowerCase(), p.word(operation), ...generals(p, "x", ...rest)),
  ],
];

// arm64's floating point, NEON and cryptography. NEON's names are the standard ones after a V, and the system assembler
// has the last word on each.

import type { Operand, Register } from "../operands.ts";
import { isVector, type Printer } from "./operands.ts";
import { inFull, type Rule, widthFor } from "./rules.ts";

const elementLetters = "BHSDQ";
const elementSize = ({ form }: Register): number => 1 << elementLetters.indexOf(form[0]);

/** V1.B16 is v1.16b. */
const arranged = ({ name, form }: Register): string =>
  `v${name.slice(1)}.${form.slice(1)}${form.slice(0, 1).toLowerCase()}`;
const laneOf = ({ lane }: Register): string => (lane === null ? "" : `[${lane}]`);

/** One without an arrangement is a scalar of `letter`. A general register is as wide as `letter` needs. */
function spell(p: Printer, operand: Operand, letter: string): string {
  if (operand.kind === "integer") return `#${operand.value}`;
  if (operand.kind === "list") return `{${operand.registers.map(arranged).join(", ")}}`;
  if (!isVector(operand)) return p.general(operand, letter === "d" ? "x" : "w");
  return operand.form === "" ? p.scalar(operand, letter) : arranged(operand) + laneOf(operand);
}

function reversed(p: Printer, verb: string, operands: readonly Operand[], widening = 0): void {
  const form = operands.filter(isVector).find((operand) => operand.form !== "")?.form[0] ?? "D";
  const letter = (elementLetters[elementLetters.indexOf(form) + widening] ?? "D").toLowerCase();
  p.out.line(verb.toLowerCase(), ...operands.toReversed().map((operand) => spell(p, operand, letter)));
}

function transfer(p: Printer, name: string, registers: Operand, memory: Operand, isPostIndexed: boolean): void {
  const list =
    registers.kind === "list" ? registers.registers : isVector(registers) ? [registers] : p.invalid(registers);
  const [first] = list;
  const spelt = `{${list.map(arranged).join(", ")}}${laneOf(first)}`;
  if (!isPostIndexed) return p.out.line(name, spelt, p.bareAddress(memory));
  if (memory.kind !== "memory") p.invalid(memory);
  const [base, offset] = p.baseAndOffset(memory);
  const elements = first.lane !== null || name.endsWith("r") ? 1 : Number(first.form.slice(1));
  const step =
    memory.index === null ? `#${offset || list.length * elements * elementSize(first)}` : p.general(memory.index, "x");
  p.out.line(name, spelt, `[${base}]`, step);
}

/** What the operands of each are in the standard order, where Go lets the arrangement be left out. */
const cryptography: readonly (readonly [RegExp, readonly string[]])[] = [
  [/^AES(E|D|I?MC)$/, ["B16", "B16"]],
  [/^SHA1H$/, ["s", "s"]],
  [/^SHA1[CMP]$/, ["q", "s", "S4"]],
  [/^SHA256H2?$/, ["q", "q", "S4"]],
  [/^SHA512H2?$/, ["q", "q", "D2"]],
  [/^(SHA1SU1|SHA256SU0)$/, ["S4", "S4"]],
  [/^(SHA1SU0|SHA256SU1)$/, ["S4", "S4", "S4"]],
  [/^SHA512SU0$/, ["D2", "D2"]],
  [/^SHA512SU1$/, ["D2", "D2", "D2"]],
];

const scalars = (p: Printer, letter: string, ...operands: Operand[]): string[] =>
  operands.map((operand) => p.scalar(operand, letter.toLowerCase()));

export const vectorRules: readonly Rule[] = [
  [
    /^(F(?:ADD|SUB|N?MUL|DIV|MAX|MIN|MAXNM|MINNM))([SD])$/,
    [2, 3],
    (p, operands, [, verb, letter]) =>
      p.out.line(verb.toLowerCase(), ...scalars(p, letter, ...inFull(operands, 3).toReversed())),
  ],
  [
    /^(F(?:ABS|NEG|SQRT|RINT[AIMNPXZ]))([SD])$/,
    [2],
    (p, [n, d], [, verb, letter]) => p.out.line(verb.toLowerCase(), ...scalars(p, letter, d, n)),
  ],
  [
    /^(FN?M(?:ADD|SUB))([SD])$/,
    [4],
    (p, [m, a, n, d], [, verb, letter]) => p.out.line(verb.toLowerCase(), ...scalars(p, letter, d, n, m, a)),
  ],
  [
    /^(FCMPE?)([SD])$/,
    [2],
    (p, [m, n], [, verb, letter]) =>
      p.out.line(
        verb.toLowerCase(),
        ...scalars(p, letter, n),
        m.kind === "float" && m.value === 0 ? "#0.0" : scalars(p, letter, m)[0],
      ),
  ],
  [
    /^(FCCMPE?)([SD])$/,
    [4],
    (p, [condition, m, n, flags], [, verb, letter]) =>
      p.out.line(verb.toLowerCase(), ...scalars(p, letter, n, m), p.word(flags), p.word(condition)),
  ],
  [
    /^FCSEL([SD])$/,
    [4],
    (p, [condition, n, m, d], [, letter]) => p.out.line("fcsel", ...scalars(p, letter, d, n, m), p.word(condition)),
  ],
  [
    /^FCVT([HSD])([HSD])$/,
    [2],
    (p, [n, d], [, from, to]) => p.out.line("fcvt", ...scalars(p, to, d), ...scalars(p, from, n)),
  ],
  [
    /^(FCVTZ[SU])([SD])(W?)$/,
    [2],
    (p, [n, d], [, verb, letter, w]) =>
      p.out.line(verb.toLowerCase(), p.general(d, widthFor(w)), ...scalars(p, letter, n)),
  ],
  [
    /^([SU]CVTF)(W?)([SD])$/,
    [2],
    (p, [n, d], [, verb, w, letter]) =>
      p.out.line(verb.toLowerCase(), ...scalars(p, letter, d), p.general(n, widthFor(w))),
  ],

  ...cryptography.map(
    ([pattern, forms]): Rule => [
      pattern,
      [forms.length],
      (p, operands, [name]) => {
        const spelt = operands
          .toReversed()
          .map((operand, at) =>
            forms[at].length > 1 && isVector(operand)
              ? arranged({ ...operand, form: forms[at] })
              : p.scalar(operand, forms[at]),
          );
        p.out.line(name.toLowerCase(), ...spelt);
      },
    ],
  ),

  [
    /^V((LD|ST)[1-4]R?)$/,
    [2],
    (p, operands, [, name, verb], { suffixes }) => {
      const [registers, memory] = verb === "LD" ? operands.toReversed() : operands;
      transfer(p, name.toLowerCase(), registers, memory, suffixes[0] === "P");
    },
  ],
  [
    /^VMOV$/,
    [2],
    (p, [from, to]) => {
      const fills = isVector(to) && to.lane === null && !(isVector(from) && from.lane === null);
      reversed(p, fills ? "dup" : isVector(to) ? "mov" : "umov", [from, to]);
    },
  ],
  [
    /^V(TB[LX])$/,
    [3],
    (p, [indexes, table, to], [, verb]) => {
      // A table is whole registers, whatever it is written as.
      const registers =
        table.kind === "list" ? table.registers.map((each) => ({ ...each, form: "B16" })) : p.invalid(table);
      reversed(p, verb, [indexes, { kind: "list", registers }, to]);
    },
  ],
  [/^V([SU]ADDLV)$/, [2], (p, operands, [, verb]) => reversed(p, verb, operands, 1)],
  [/^V(ADD|SUB)$/, [2, 3], (p, operands, [, verb]) => reversed(p, verb, inFull(operands, 3))],
  [/^V([A-Z]\w+)$/, [2, 3, 4], (p, operands, [, verb]) => reversed(p, verb, operands)],
];

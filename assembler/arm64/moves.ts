// arm64's moves, loads, stores and atomic instructions.

import { floatBits, type Operand } from "../operands.ts";
import { isVector, type Printer, type Width } from "./operands.ts";
import { type Rule, widthFor } from "./rules.ts";

const sizes: Readonly<Record<string, number>> = { B: 1, H: 2, W: 4, S: 4, D: 8, Q: 16 };
const sizeLetter = (size: number): string => ["b", "h"][size - 1] ?? "";
const widthOf = (size: number): Width => (size === 8 ? "x" : "w");

function move(
  p: Printer,
  [from, to]: readonly Operand[],
  size: number,
  isSigned: boolean,
  suffixes: readonly string[],
) {
  const { out } = p;
  const width = widthOf(size);
  if (to.kind === "memory") out.line(`str${sizeLetter(size)}`, p.general(from, width), p.address(to, size, suffixes));
  else if (from.kind === "memory") {
    const verb = isSigned ? `ldrs${sizeLetter(size) || "w"}` : `ldr${sizeLetter(size)}`;
    out.line(verb, p.general(to, isSigned ? "x" : width), p.address(from, size, suffixes));
  } else if (from.kind === "address") p.loadAddress(p.general(to, "x"), from);
  else if (from.kind === "name") out.line("mrs", p.general(to, "x"), p.word(from));
  else if (to.kind === "name")
    out.line("msr", p.word(to), from.kind === "integer" ? p.word(from) : p.general(from, "x"));
  else if (from.kind === "integer" && from.value !== 0n) p.loadConstant(p.general(to, width), from.value);
  else if (size === 8 || (size === 4 && !isSigned) || p.general(from, "x") === "xzr")
    out.line("mov", p.general(to, width), p.general(from, width));
  else out.line(isSigned ? "sbfx" : "ubfx", p.general(to, "x"), p.general(from, "x"), "#0", `#${8 * size}`);
}

/** A sixteenth of 16 to 31, times a power of two from an eighth to 16. */
const fitsFloatMove = (value: number): boolean =>
  [-3, -2, -1, 0, 1, 2, 3, 4]
    .map((power) => (Math.abs(value) * 16) / 2 ** power)
    .some((n) => Number.isInteger(n) && n >= 16 && n < 32);

function moveFloat(p: Printer, [from, to]: readonly Operand[], letter: string, suffixes: readonly string[]): void {
  const { out } = p;
  const size = sizes[letter];
  const spell = (operand: Operand) =>
    isVector(operand) ? p.scalar(operand, letter.toLowerCase()) : p.general(operand, widthOf(size));
  if (to.kind === "memory") {
    const isZero = from.kind === "float" && Object.is(from.value, 0);
    out.line("str", isZero ? `${widthOf(size)}zr` : spell(from), p.address(to, size, suffixes));
  } else if (from.kind === "memory") out.line("ldr", spell(to), p.address(from, size, suffixes));
  else if (from.kind !== "float") out.line("fmov", spell(to), spell(from));
  else if (Object.is(from.value, 0)) out.line("fmov", spell(to), `${widthOf(size)}zr`);
  else if (fitsFloatMove(from.value)) out.line("fmov", spell(to), `#${from.value.toFixed(8)}`);
  else out.line("ldr", spell(to), out.literal(floatBits(from.value, size)));
}

export const moveRules: readonly Rule[] = [
  [
    /^MOV([BHW]U?|D)$/,
    [2],
    (p, operands, [, type], { suffixes }) => move(p, operands, sizes[type[0]], /^[BHW]$/.test(type), suffixes),
  ],
  [/^FMOV([SDQ])$/, [2], (p, operands, [, letter], { suffixes }) => moveFloat(p, operands, letter, suffixes)],
  [
    /^VMOV([SDQ])$/,
    [2, 3],
    (p, operands, [, letter]) => {
      const words = operands.slice(0, -1).map((operand) => p.integer(operand));
      if (words.length !== (letter === "Q" ? 2 : 1)) p.invalid();
      p.out.line("ldr", p.scalar(operands.at(-1), letter.toLowerCase()), p.out.literal(...words));
    },
  ],
  [
    /^(LD|ST)P(W|SW)?$/,
    [2],
    (p, operands, [, verb, type], { suffixes }) => {
      const [pair, memory] = verb === "LD" ? operands.toReversed() : operands;
      const registers = p.pair(pair).map((register) => p.general(register, widthFor(type)));
      p.out.line(
        type === "SW" ? "ldpsw" : `${verb.toLowerCase()}p`,
        ...registers,
        p.address(memory, type ? 4 : 8, suffixes, true),
      );
    },
  ],
  [
    /^F(LD|ST)P([SDQ])$/,
    [2],
    (p, operands, [, verb, letter], { suffixes }) => {
      const [pair, memory] = verb === "LD" ? operands.toReversed() : operands;
      const registers = p.pair(pair).map((register) => p.scalar(register, letter.toLowerCase()));
      p.out.line(`${verb.toLowerCase()}p`, ...registers, p.address(memory, sizes[letter], suffixes, true));
    },
  ],
  [/^PRFM$/, [2], (p, [memory, hint]) => p.out.line("prfm", p.word(hint), p.address(memory, 8, []))],

  [
    /^(LDAR|LDA?XR|STLR)([BHW]?)$/,
    [2],
    (p, operands, [, verb, type]) => {
      const [register, memory] = verb === "STLR" ? operands : operands.toReversed();
      const size = sizes[type || "D"];
      p.out.line(verb.toLowerCase() + sizeLetter(size), p.general(register, widthOf(size)), p.bareAddress(memory));
    },
  ],
  [
    /^(STL?XR)([BHW]?)$/,
    [3],
    (p, [value, memory, status], [, verb, type]) => {
      const size = sizes[type || "D"];
      p.out.line(
        verb.toLowerCase() + sizeLetter(size),
        p.general(status, "w"),
        p.general(value, widthOf(size)),
        p.bareAddress(memory),
      );
    },
  ],
  [
    /^(LDA?XP)(W?)$/,
    [2],
    (p, [memory, pair], [, verb, w]) =>
      p.out.line(
        verb.toLowerCase(),
        ...p.pair(pair).map((each) => p.general(each, widthFor(w))),
        p.bareAddress(memory),
      ),
  ],
  [
    /^(STL?XP)(W?)$/,
    [3],
    (p, [pair, memory, status], [, verb, w]) =>
      p.out.line(
        verb.toLowerCase(),
        p.general(status, "w"),
        ...p.pair(pair).map((each) => p.general(each, widthFor(w))),
        p.bareAddress(memory),
      ),
  ],
  [
    /^(SWP|CASP?|LDADD|LDCLR|LDEOR|LDOR)(A?L?)([BHWD])$/,
    [3],
    (p, [source, memory, target], [, verb, order, type]) => {
      const registers = [source, target].flatMap((operand): readonly Operand[] =>
        verb === "CASP" ? p.pair(operand) : [operand],
      );
      const name = (verb.replace("LDOR", "LDSET") + order).toLowerCase() + sizeLetter(sizes[type]);
      p.out.line(
        name,
        ...registers.map((register) => p.general(register, widthOf(sizes[type]))),
        p.bareAddress(memory),
      );
    },
  ],
];

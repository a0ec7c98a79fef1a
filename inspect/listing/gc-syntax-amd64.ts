// Respells our AT&T instructions as gc would print them. Both put the destination last, except in a comparison.

import type { Line } from "../../backend/emit/lines.ts";
import { gcSymbol, type Instruction } from "./instruction.ts";

const conditions: Readonly<Record<string, string>> = {
  ...{ e: "EQ", ne: "NE", l: "LT", le: "LE", g: "GT", ge: "GE", b: "CS", be: "LS", a: "HI", ae: "CC" },
  ...{ s: "MI", ns: "PL", p: "PS", np: "PC", o: "OS", no: "OC", z: "EQ", nz: "NE", c: "CS", nc: "CC" },
};

const renamed: Readonly<Record<string, string>> = {
  ...{ cqto: "CQO", cltd: "CDQ", movabsq: "MOVQ", movd: "MOVL", int3: "INT $3", movdqu: "MOVOU", movdqa: "MOVO" },
  ...{ cvtsi2sdq: "CVTSQ2SD", cvtsi2ssq: "CVTSQ2SS", cvtsi2sdl: "CVTSL2SD", cvtsi2ssl: "CVTSL2SS" },
};

/** gc names a register alike at every width. */
function register(name: string): string {
  const [, number] = /^%r(\d+)/.exec(name) ?? [];
  if (number !== undefined) return `R${number}`;
  if (/^%[xyz]mm/.test(name)) return name[1].toUpperCase() + name.slice(4);
  if (/^%k/.test(name)) return name.slice(1).toUpperCase();
  return name.replace(/^%[re]?(?:([a-d])[xl]|(\w\w)l?)$/, (_, letter, pair) => pair ?? `${letter}x`).toUpperCase();
}

function operand(text: string): string {
  if (text.startsWith("*")) return operand(text.slice(1));
  if (text.startsWith("%")) return register(text);
  if (text.startsWith("$")) return /^\$-?\d/.test(text) ? text : `$${gcSymbol(text.replace(/^\$\((.*)\)$|^\$/, "$1"))}`;
  const memory = /^(.*)\((%\w+)?(?:,(%\w+)(?:,(\d))?)?\)$/.exec(text);
  if (memory === null) return gcSymbol(text);
  const [, displacement, base, index, scale = "1"] = memory;
  const start = /^(-?\d*)$/.test(displacement) ? displacement.replace(/^0$/, "") : gcSymbol(displacement);
  const through = base === undefined || base === "%rip" ? "" : `(${register(base)})`;
  return start + through + (index === undefined ? "" : `(${register(index)}*${scale})`);
}

function mnemonic(name: string, operands: readonly string[]): string {
  const width = /^%(e|r\d+d)/.test(operands.at(-1) ?? "") ? "L" : "Q";
  const [, family, condition] = /^(j|set|cmov)(\w+)$/.exec(name) ?? [];
  if (family !== undefined && Object.hasOwn(conditions, condition)) {
    return family.toUpperCase() + (family === "cmov" ? width : "") + conditions[condition];
  }
  if (Object.hasOwn(renamed, name)) return renamed[name];
  if (/^cvtts[sd]2si$/.test(name)) return name.slice(0, -1).toUpperCase() + width;
  if (name.startsWith("imul") && operands.length === 3) return `IMUL3${width}`;
  return name.replace(/^mov([sz])([bwl][wlq])$/, "mov$2$1x").toUpperCase();
}

export function amd64ToGc({ name: words, operands: written }: Pick<Line, "name" | "operands">): Instruction {
  const [name, prefix] = words.split(" ").reverse();
  // A mask is an operand before the one that it follows here, and zeroing is a suffix.
  const operands = written
    .flatMap((text) => (text.endsWith("}") ? text.replace("{z}", "").split(/[{}]/, 2).reverse() : text))
    .map(operand);
  const zeroing = written.at(-1)?.endsWith("{z}") ? ".Z" : "";
  const op = (prefix === undefined ? "" : `${prefix.toUpperCase()}; `) + mnemonic(name, written) + zeroing;
  return { op, operands: /^cmp[bwlq]$/.test(name) ? operands.reverse() : operands };
}

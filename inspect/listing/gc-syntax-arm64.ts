// Respells our GNU arm64 instructions as gc would print them: the operands reversed, and the width in the mnemonic.

import type { Line } from "../../backend/emit/lines.ts";
import { gcSymbol, type Instruction, splitOperands } from "./instruction.ts";

const isRegister = (text: string): boolean => /^([xwbhsdqv]\d+(\.\w+(\[\d+\])?)?|[xw]zr|w?sp)$/.test(text);
const isFloat = (text: string): boolean => /^[bhsdqv]\d/.test(text);
const shifts: Readonly<Record<string, string>> = { lsl: "<<", lsr: ">>", asr: "->", ror: "@>" };
const extensions: Readonly<Record<string, string>> = {
  ...{ sxtb: "MOVB", sxth: "MOVH", sxtw: "MOVW", uxtb: "MOVBU", uxth: "MOVHU", uxtw: "MOVWU" },
};

function register(text: string): string {
  if (text === "x28") return "g";
  if (text.endsWith("sp")) return "RSP";
  if (text.endsWith("zr")) return "ZR";
  if (text[0] === "v") return text.replace(/\.(\d+)(\w)$/, ".$2$1").toUpperCase();
  return (isFloat(text) ? "F" : "R") + text.slice(1);
}

/** Joins each shift or extension to the operand before it. */
function respell(written: readonly string[]): string[] {
  const operands: string[] = [];
  for (const text of written) {
    const [, modifier, amount] = /^(lsl|lsr|asr|ror|[su]xt[bhwx])(?: #(\d+))?$/.exec(text) ?? [];
    if (modifier === undefined) {
      operands.push(operand(text));
      continue;
    }
    const last = operands.pop() ?? "";
    if (last.startsWith("$")) operands.push(amount === "0" ? last : `$(${last.slice(1)}<<${amount})`);
    else if (Object.hasOwn(shifts, modifier)) operands.push(last + shifts[modifier] + amount);
    else operands.push(`${last}.${modifier.toUpperCase()}${amount === undefined ? "" : `<<${amount}`}`);
  }
  return operands;
}

function operand(text: string): string {
  if (isRegister(text)) return register(text);
  if (/^#?:lo12:/.test(text)) return `$lo12:${gcSymbol(text.replace(/^#?:lo12:/, ""))}`;
  if (text.startsWith("{")) return `[${register(text.slice(1, -1).trim())}]`;
  if (text.startsWith("#")) return `$${text.slice(1)}`;
  if (/^(eq|ne|lt|le|gt|ge|lo|ls|hi|hs|mi|pl|vs|vc|cs|cc)$/.test(text)) return text.toUpperCase();
  if (!text.startsWith("[")) return gcSymbol(text);
  const [base, second = ""] = respell(splitOperands(text.replace(/^\[|\]!?$/g, "")));
  return second === "" || second.startsWith("$") ? `${second.slice(1)}(${base})` : `(${base})(${second})`;
}

/** `D` or `S` or `Q` for a float register, `W` for a narrow integer one. */
const widthOf = (text: string): string => (isFloat(text) ? text[0].toUpperCase() : text[0] === "w" ? "W" : "");

function access(name: string, written: readonly string[]): Instruction {
  const at = written.findIndex((text) => text.startsWith("["));
  const after = written[at + 1];
  const address = operand(after === undefined ? written[at] : written[at].replace("]", `, ${after}]`));
  const indexing = after !== undefined ? ".P" : written[at].endsWith("!") ? ".W" : "";
  const registers = written.slice(0, at).map(register);
  const value = written[at - 1];
  const isLoad = name.startsWith("ld");
  const [, signed, narrow] = /^(?:ld|st)u?r(s?)([bhw]?)$/.exec(name) ?? [];
  let op = name.toUpperCase() + widthOf(value);
  if (narrow !== undefined) {
    const size = narrow.toUpperCase() || widthOf(value) || "D";
    op = isFloat(value) ? `FMOV${size}` : `MOV${size}${isLoad && signed === "" && size !== "D" ? "U" : ""}`;
  } else if (/^(ld|st)p$/.test(name)) {
    op = (isFloat(value) ? "F" : "") + op;
    registers.splice(0, 2, `(${registers.join(", ")})`);
  }
  const [last, ...status] = registers.reverse();
  return { op: op + indexing, operands: isLoad ? [address, last] : [last, address, ...status] };
}

export function arm64ToGc({ name, operands: written }: Pick<Line, "name" | "operands">): Instruction {
  if (written.some((part) => part.startsWith("["))) return access(name, written);
  const operands = respell(written);
  const [first = "", second = ""] = written;
  const upper = name.toUpperCase();
  if (name === "ret") return { op: "RET", operands: ["(R30)"] };
  if (name === "b" || name === "bl") return { op: name === "b" ? "JMP" : "CALL", operands };
  if (name === "br" || name === "blr") return { op: name === "br" ? "JMP" : "CALL", operands: [`(${operands[0]})`] };
  if (name.startsWith("b.")) return { op: upper.replace(".", ""), operands };
  if (/^cbn?z$/.test(name)) return { op: upper + widthOf(first), operands };
  if (/^tbn?z$/.test(name)) return { op: upper, operands: [operands[1], operands[0], operands[2]] };
  if (/^f?cs(el|inc|inv|neg)$/.test(name)) {
    return { op: upper + widthOf(first), operands: [operands[3], operands[1], operands[2], operands[0]] };
  }
  if (/^f?n?m(add|sub)$/.test(name)) {
    return { op: upper + widthOf(first), operands: [operands[2], operands[3], operands[1], operands[0]] };
  }
  if (/^[su]bf(x|iz)$/.test(name)) {
    return { op: upper + widthOf(first), operands: [operands[2], operands[1], operands[3], operands[0]] };
  }
  operands.reverse();
  if (written.some((text) => /^v\d/.test(text))) {
    return {
      op: /^u?mov$/.test(name) ? "VMOV" : `V${upper}`,
      operands: operands.map((text) => text.replace(/^F(?=\d+$)/, "V")),
    };
  }
  if (Object.hasOwn(extensions, name)) return { op: extensions[name], operands };
  if (name === "mov" || (name === "movz" && !operands[0].includes("<<"))) {
    return { op: first[0] === "w" ? (isRegister(second) ? "MOVWU" : "MOVW") : "MOVD", operands };
  }
  if (name === "fmov") return { op: upper + widthOf(isFloat(first) ? first : second), operands };
  return { op: upper + (name.includes("cvt") ? widthOf(second) : "") + widthOf(first), operands };
}

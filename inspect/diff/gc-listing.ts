// Reads what `go tool compile -S` prints. A line is understood only if each of its operands has a known form;
// any other is kept and reported, never dropped.

import { type Instruction, splitOperands } from "../listing/instruction.ts";

export interface GcInstruction extends Instruction {
  readonly offset: number;
  readonly file: string;
  readonly line: number;
}

export interface GcFunction {
  readonly name: string;
  readonly size: number;
  readonly isWrapper: boolean;
  frame: number;
  usesContext: boolean;
  /** Without pseudo-instructions and padding. */
  readonly instructions: GcInstruction[];
  /** The offsets that its jump tables hold. */
  readonly tableTargets: number[];
}

export interface GcListing {
  readonly functions: readonly GcFunction[];
  readonly unparsed: readonly string[];
}

const symbolLine = /^(.*) (S[A-Z]+)((?: [a-zA-Z]+)*) size=(\d+)((?: \w+(?:=\w+)?)*)$/;
const instructionLine = /^\t0x[0-9a-f]+ (\d+) \((.*?)\)\t([A-Z][A-Z0-9.]*)(?:\t(.*))?$/;
const contentsLine = /^\t0x[0-9a-f]+( [0-9a-f]{2})+ {2}/;
const pseudoInstruction = /^(PCDATA|FUNCDATA|NOP|NOOP|PCALIGN|PCALIGNMAX)$/;
const wrapperId = "funcid=0x17";

const register = String.raw`(?:[A-Za-z]+\d*B?(?:\.\w+(?:\[\d+\])?)?(?:(?:<<|>>|->|@>)\d+)?)`;
const operandForm = new RegExp(
  `^(?:${[
    register,
    String.raw`\d+`,
    String.raw`\$-?\d+`,
    String.raw`\$\([^()]+\)`,
    String.raw`[([]${register}(?:, ?${register})*[)\]]`,
    String.raw`\$?(?:-?\d+)?(?:\(${register}(?:\*\d)?\)){1,2}`,
    String.raw`\$?.+\((?:SB|SP|FP)\)(?:\(${register}\*\d\))?`,
  ].join("|")})$`,
);

/** What gc leaves as the mark of an inlined call. */
const isMark = ({ op, operands }: Instruction): boolean =>
  (op === "XCHGL" && operands.join() === "AX,AX") || (op === "HINT" && operands[0] === "$0");

/** Says whether the line was understood. */
function addInstruction(fn: GcFunction, [, offset, place, op, rest = ""]: RegExpExecArray): boolean {
  if (op === "TEXT") {
    const frame = /\$(-?\d+)-\d+$/.exec(rest);
    fn.frame = Math.max(Number(frame?.[1] ?? 0), 0);
    fn.usesContext = /\bNEEDCTXT\b/.test(rest);
    return frame !== null;
  }
  // A symbol may have a bare comma, as in `go:itab.*os.File,io.Writer`.
  const operands = splitOperands(rest, ", ");
  if (pseudoInstruction.test(op) || isMark({ op, operands })) return true;
  // After a //line directive the place that it names comes first, and the real one follows in brackets.
  const [, file, line] = /^(.*?):(\d+)(?::\d+)?(?:\[.*\])?$/.exec(place) ?? [];
  const previous = fn.instructions.at(-1);
  const where = { file: file ?? previous?.file ?? "", line: Number(line ?? previous?.line ?? 0) };
  if (previous !== undefined && /^(LOCK|REP)$/.test(previous.op)) {
    fn.instructions[fn.instructions.length - 1] = { ...previous, op: `${previous.op}; ${op}`, operands };
  } else fn.instructions.push({ offset: Number(offset), ...where, op, operands });
  return operands.every((operand) => operandForm.test(operand));
}

export function parseGcListing(text: string): GcListing {
  const functions: GcFunction[] = [];
  const unparsed: string[] = [];
  let current: GcFunction | null = null;
  let tabled: GcFunction | undefined;
  for (const line of text.split("\n")) {
    const instruction = instructionLine.exec(line);
    const symbol = line.startsWith("\t") ? null : symbolLine.exec(line);
    if (symbol !== null) {
      const [, name, kind, , size, details] = symbol;
      const isWrapper = details.split(" ").includes(wrapperId);
      const isCode = kind.startsWith("STEXT");
      const blank = { frame: 0, usesContext: false, instructions: [], tableTargets: [] };
      current = isCode ? { name, size: Number(size), isWrapper, ...blank } : null;
      tabled = /\.jump\d+$/.test(name) ? functions.find((fn) => fn.name === name.replace(/\.jump\d+$/, "")) : undefined;
      // A closure that was inlined everywhere is listed without code.
      if (current !== null && current.size > 0) functions.push(current);
    } else if (instruction !== null && current !== null) {
      if (!addInstruction(current, instruction)) unparsed.push(line);
    } else if (line.startsWith("\trel ")) tabled?.tableTargets.push(Number(/\+(\d+)$/.exec(line)?.[1]));
    else if (line !== "" && !contentsLine.test(line)) unparsed.push(line);
  }
  return { functions, unparsed };
}

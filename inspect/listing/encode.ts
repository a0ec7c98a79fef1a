// Gives each line of a function its offset and bytes, as the assembler will. A function starts at an address that is
// aligned at least as strictly as anything in it. On amd64 every branch starts short, and grows until all reach.

import { type Line as CodeLine, InstructionTrait, LineKind, textOf } from "../../backend/emit/lines.ts";
import { instructions as amd64 } from "../../backend-amd64/instructions.ts";
import { instructions as arm64 } from "../../backend-arm64/instructions.ts";
import { alignUp } from "../../middle/ssa/signature.ts";
import type { Code, Place } from "../record/facts.ts";
import type { Encoder, Relocation } from "./keystone.ts";

export interface Line {
  readonly kind: "label" | "instruction" | "data" | "padding";
  /** In GNU syntax. A label has no colon. */
  readonly text: string;
  readonly code: CodeLine;
  readonly pos: Place;
  offset: number;
  size: number;
  /** Empty for padding, which each assembler fills in its own way. */
  bytes: Uint8Array;
  relocations: readonly Relocation[];
}

export interface Listing {
  readonly lines: readonly Line[];
  readonly size: number;
}

interface Branch {
  /** Its text up to the target. */
  readonly head: string;
  readonly target: Line;
}

const shortBranch = 2;
const noBytes = new Uint8Array(0);
export const instructionTables = { amd64, arm64 };
/** By `LineKind`. */
const kinds = ["instruction", "label", "padding", "data"] as const;

/**
 * One pass over the function, which says whether anything moved. `grow` may enlarge a line, and is told how far this
 * pass has moved it.
 */
function layOut(lines: readonly Line[], grow: (line: Line, movedBy: number) => void): boolean {
  let offset = 0;
  let moved = false;
  for (const line of lines) {
    const movedBy = offset - line.offset;
    const { size } = line;
    line.offset = offset;
    if (line.kind === "padding") line.size = alignUp(offset, 2 ** Number(line.code.operands[0])) - offset;
    else grow(line, movedBy);
    moved ||= movedBy !== 0 || size !== line.size;
    offset += line.size;
  }
  return moved;
}

/**
 * Which branches end up long depends on the order of trying, so this does as GNU as does: a later label is taken to have
 * moved with the branch, unless padding lies between them.
 */
function relax(lines: readonly Line[], branches: ReadonlyMap<Line, Branch>, encoder: Encoder): void {
  const places = new Map<Line, { readonly index: number; readonly region: number }>();
  let region = 0;
  for (const [index, line] of lines.entries())
    places.set(line, { index, region: line.kind === "padding" ? region++ : region });
  const grow = (line: Line, movedBy: number): void => {
    const branch = branches.get(line);
    const [from, to] = [places.get(line), branch && places.get(branch.target)];
    if (branch === undefined || from === undefined || to === undefined || line.size !== shortBranch) return;
    let target = branch.target.offset;
    if (to.index > from.index && movedBy !== 0) {
      if (movedBy < 0 || from.region === to.region) target += movedBy;
      else if (target <= line.offset) return;
    }
    const distance = target - line.offset - shortBranch;
    if (distance < -128 || distance > 127) line.size = encoder.branch(branch.head, 1 << 20).length;
  };
  while (layOut(lines, grow));
}

function branchBytes(line: Line, { head, target }: Branch, encoder: Encoder): Uint8Array {
  const distance = target.offset - line.offset;
  if (line.code.name === "adr") {
    // Keystone takes no address here. The distance is a multiple of 4, so only its high field is set.
    const word = Buffer.alloc(4);
    word.writeInt32LE(
      0x1000_0000 | (((distance >> 2) & 0x7ffff) << 5) | Number.parseInt(line.code.operands[0].slice("x".length), 10),
    );
    return word;
  }
  if (encoder.arch === "arm64") return encoder.branch(head, distance);
  const isShort = line.size === shortBranch;
  const bytes = Buffer.from(encoder.branch(head, isShort ? shortBranch : 1 << 20));
  const width = isShort ? 1 : 4;
  bytes.writeIntLE(distance - line.size, line.size - width, width);
  return bytes;
}

export function encodeFunction(code: Code, encoder: Encoder): Listing {
  const table = instructionTables[encoder.arch];
  const lines = code.lines.map((line): Line => {
    const [kind, text] = [kinds[line.kind], textOf(line, table.separator)];
    return { kind, text, code: line, pos: line.pos, offset: 0, size: 0, bytes: noBytes, relocations: [] };
  });
  const labels = new Map(lines.filter(({ kind }) => kind === "label").map((line) => [line.text, line]));
  const branches = new Map<Line, Branch>();
  for (const line of lines) {
    const { operands } = line.code;
    const target = table.has(line.code, InstructionTrait.Relative) ? labels.get(operands.at(-1) ?? "") : undefined;
    if (target !== undefined) {
      const head = textOf({ ...line.code, operands: operands.with(-1, "") }, table.separator);
      branches.set(line, { head, target });
    } else if (line.code.kind === LineKind.Instruction) Object.assign(line, encoder.encode(line.text));
    else if (line.code.kind === LineKind.Data) line.bytes = new Uint8Array(Uint32Array.from(operands, Number).buffer);
    line.size = target === undefined ? line.bytes.length : encoder.arch === "amd64" ? shortBranch : 4;
  }
  layOut(lines, () => {});
  if (encoder.arch === "amd64") relax(lines, branches, encoder);
  for (const [line, branch] of branches) line.bytes = branchBytes(line, branch, encoder);

  // Most labels are only for the table of lines. One that no branch names may still be in a table of jumps.
  const mentioned = new Set(
    code.lines.flatMap(({ operands }) => operands.flatMap((text) => text.match(/\.L\w+/) ?? [])),
  );
  const hasTable = lines.some((line) => table.has(line.code, InstructionTrait.Jumps) && !branches.has(line));
  return {
    lines: lines.filter(({ kind, text, size }) => (kind === "label" ? hasTable || mentioned.has(text) : size > 0)),
    size: lines.reduce((sum, { size }) => sum + size, 0),
  };
}

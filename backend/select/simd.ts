// Selects an operation on vectors from its line in the target's table.

import type { Value } from "../../middle/ssa/ir.ts";
import { isFloatTy, Ty } from "../../middle/ssa/ops.ts";
import { laneOf, operationOf, Simd } from "../../middle/ssa/simd.ts";
import { Bank, type Location, Move, type Operand } from "../machine.ts";
import type { Selector } from "./selector.ts";

/**
 * Instructions, with semicolons between them. `{x}`, `{y}` and `{w}` are the operands, `{z}` the result, and `{t}` and
 * `{u}` temporary vectors. A size in bytes may follow the letter, and `*` names the lanes. The result may have the first
 * operand's register. Without `{x}`, it starts as a copy of that operand.
 */
type Lines = string;

export interface SimdPrinting {
  /** The lines for a type of lane come before those for its family. */
  readonly table: Readonly<Record<Simd, Lines | Readonly<Partial<Record<Ty | "integer" | "float", Lines>>>>>;
  laneName(lane: Ty): string;
  registerName(register: Location, size: number | null): string;
}

function linesFor(simd: SimdPrinting, aux: number): Lines {
  const [row, lane] = [simd.table[operationOf(aux)], laneOf(aux)];
  const lines = typeof row === "string" ? row : (row[lane] ?? row[isFloatTy(lane) ? "float" : "integer"]);
  if (lines === undefined) throw new Error(`no instruction does ${Simd[operationOf(aux)]} on lanes of ${Ty[lane]}`);
  return lines.replaceAll("*", simd.laneName(lane));
}

export function selectSimd(s: Selector, value: Value): void {
  const { simd, printing } = s.target;
  const lines = linesFor(simd, value.aux);
  const has = (letter: string) => lines.includes(`{${letter}`);
  const operands: Record<string, Operand> = { x: s.use(value.args[0]) };
  for (const [i, letter] of ["y", "w"].entries()) if (has(letter)) operands[letter] = s.lateUse(value.args[i + 1]);
  for (const letter of ["t", "u"]) if (has(letter)) operands[letter] = s.temporary(Bank.Float);
  operands.z = s.def(value);
  s.emit((out) => {
    const { x, z } = operands;
    if (!has("x") && x.location !== z.location) printing.moveVector(out, new Move(x.value, x.location, z.location));
    const spell = (operand: string) =>
      operand.replace(/\{(\w)(\d*)\}/, (_, letter: string, size: string) =>
        simd.registerName(operands[letter].location, size === "" ? null : Number(size)),
      );
    for (const line of lines.split("; ")) {
      const [mnemonic] = line.split(" ", 1);
      out.emit(
        mnemonic,
        ...line
          .slice(mnemonic.length + 1)
          .split(/, ?/)
          .map(spell),
      );
    }
  }).overwrites = !has("x");
}
